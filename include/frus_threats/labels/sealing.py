"""The documents whose labels only ever measure a model: a fifth of each volume, and some volumes whole."""

import hashlib
from functools import lru_cache
from typing import TYPE_CHECKING

from frus_threats.settings import INCLUDE

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

UNSEEN_VOLUMES = frozenset((INCLUDE / "labels" / "unseen-volumes.txt").read_text().split())


@lru_cache(maxsize=1 << 16)
def document_group(volume: str, document: str) -> int:
    """A number below 100, from the SHA-256 of volume/document."""
    return int(hashlib.sha256(f"{volume}/{document}".encode()).hexdigest(), 16) % 100


def is_sealed(volume: str, document: str) -> bool:
    return volume in UNSEEN_VOLUMES or document_group(volume, document) % 5 == 0


def sealed_rows(rows: pd.DataFrame) -> np.ndarray:
    """For each row, whether its `volume` and `document` are sealed."""
    import numpy as np

    return np.fromiter(map(is_sealed, rows["volume"].tolist(), rows["document"].tolist(), strict=True), bool)
