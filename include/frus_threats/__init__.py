"""Measure threat in the Foreign Relations of the United States."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd
    from duckdb import DuckDBPyConnection

__all__ = ["connect", "score"]

# These libraries report on their use unless told not to before they are imported. Every way in passes through here.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", GX_ANALYTICS_ENABLED="false")


def connect(home: str | Path | None = None) -> DuckDBPyConnection:
    """A read-only connection to the database of `home`, or else of $FRUS_HOME. It never holds up publishing."""
    from frus_threats.publishing.database import open_published
    from frus_threats.settings import Settings
    from frus_threats.store import Store

    # DuckDB's own settings, since it refuses two connections of one process that differ in them.
    return open_published(Store(Settings.load(home)), config={})


def score(texts: str | Iterable[str], model_id: str | None = None, home: str | Path | None = None) -> pd.DataFrame:
    """A row for each text, with a probability for each construct. The model is the one in use, unless one is named."""
    from frus_threats.models.scorer import Scorer
    from frus_threats.settings import Settings
    from frus_threats.store import Store

    return Scorer(Store(Settings.load(home)), model_id).score(texts)
