"""Measure threat in the Foreign Relations of the United States."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd
    from duckdb import DuckDBPyConnection

    from frus_threats.report.figures.figure import Figure

__all__ = ["connect", "estimate", "figure", "score"]

# These libraries report on their use unless told not to before they are imported. Every way in passes through here.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", GX_ANALYTICS_ENABLED="false")


def connect(home: str | Path | None = None) -> DuckDBPyConnection:
    """A read-only connection to the database of `home`, or else of $FRUS_HOME. It never holds up publishing."""
    from frus_threats.publishing.database import open_published
    from frus_threats.settings import Settings
    from frus_threats.store import Store

    # DuckDB's own settings, since it refuses two connections of one process that differ in them.
    return open_published(Store(Settings.load(home)), config={})


def estimate(
    collection: str | None = None,
    construct: str = "threat",
    *,
    perceiver: str | None = None,
    source: str | None = None,
    where: str | Iterable[str] | None = None,
    by: str | Iterable[str] | None = None,
    compare: bool = False,
    against: object = None,
    holding: str | Iterable[str] | None = None,
    interval: str | None = None,
    people: bool = False,
    outcomes: bool = False,
    release: str | Path | None = None,
    home: str | Path | None = None,
) -> pd.DataFrame:
    """A row for each group, with its share and a 95% interval. The arguments are those of `frus-threats estimate`.

    `where`, `by` and `holding` are SQL expressions. The frame's `attrs["notices"]` say how to read it.
    """
    from frus_threats.questions.estimating import answer
    from frus_threats.questions.question import Question
    from frus_threats.settings import Settings
    from frus_threats.store import Store

    question = Question(
        collection=collection,
        construct=construct,
        perceiver=perceiver,
        source=source,
        where=_listed(where),
        by=_listed(by),
        compare=compare,
        against=None if against is None else str(against),
        holding=_listed(holding),
        interval=interval,
        people=people,
        outcomes=outcomes,
        release=None if release is None else Path(release),
    )
    return answer(Store(Settings.load(home)), question)


def figure(
    collection: str | None = None,
    construct: str | Iterable[str] = "threat",
    *,
    perceiver: str | None = None,
    source: str | None = None,
    pairs: Iterable[tuple[str, str]] = (),
    who_fears_whom: bool = False,
    where: str | Iterable[str] | None = None,
    by: str | Iterable[str] | None = None,
    groups: object = None,
    compare: bool = False,
    against: object = None,
    holding: str | Iterable[str] | None = None,
    interval: str | None = None,
    people: bool = False,
    grain: str | None = None,
    start: object = None,
    end: object = None,
    events: Mapping[object, str] | None = None,
    timeline: str | Iterable[str] | None = None,
    regimes: bool = False,
    title: str | None = None,
    notes: bool = True,
    strips: bool = True,
    width: float = 6.5,
    release: str | Path | None = None,
    home: str | Path | None = None,
) -> Figure:
    """A chart with its `data` and `caption`, which `save` writes. The arguments are those of `frus-threats figure`.

    `start` and `end` are its --from and --to, and `events` maps dates to texts. A notebook shows the figure by itself,
    and its `chart` is the same in Altair.
    """
    from frus_threats.report.figures.choices import Choices
    from frus_threats.report.figures.choosing import draw_from_files
    from frus_threats.settings import Settings
    from frus_threats.store import Store

    def day(given: object) -> str | None:
        return None if given is None else str(given).removesuffix(" 00:00:00")

    choices = Choices().with_options(
        collection=collection,
        constructs=_listed(construct),
        perceiver=perceiver,
        source=source,
        pairs=list(pairs),
        who_fears_whom=who_fears_whom,
        where=_listed(where),
        by=_listed(by),
        groups=_listed(groups),
        compare=compare,
        against=None if against is None else str(against),
        holding=_listed(holding),
        interval=interval,
        people=people,
        grain=grain,
        start=day(start),
        end=day(end),
        events=[f"{day(date)}={text}" for date, text in (events or {}).items()],
        timelines=_listed(timeline),
        regimes=regimes,
        title=title,
        notes=notes,
        strips=strips,
        width=width,
        release=None if release is None else Path(release),
    )
    return draw_from_files(Store(Settings.load(home)), choices)


def score(texts: str | Iterable[str], model_id: str | None = None, home: str | Path | None = None) -> pd.DataFrame:
    """A row for each text, with a probability for each construct. The model is the one in use, unless one is named."""
    from frus_threats.models.scorer import Scorer
    from frus_threats.settings import Settings
    from frus_threats.store import Store

    return Scorer(Store(Settings.load(home)), model_id).score(texts)


def _listed(given: object) -> list:
    return [] if given is None else [*given] if isinstance(given, Iterable) and not isinstance(given, str) else [given]
