"""A plan for labelling: how many labels each period takes, and the draw that gets them.

Each period has two frames: all its sentences, and those that score high. A sentence's chance is that of being drawn
from either, which the journal records like any other draw's.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from frus_threats.errors import FrusError
from frus_threats.labels.constructs import get_construct
from frus_threats.labels.defaults import default_labels
from frus_threats.labels.draws import checked_seed, describe_frame, record_draw, settled, whole_frame
from frus_threats.labels.exporting import blank_sheet
from frus_threats.labels.frames import Frame, Members, default_frames, drawn_frames, inclusion_probability
from frus_threats.labels.journal import KEY, open_journal
from frus_threats.labels.scope import find_scope
from frus_threats.labels.systematic import evenly_spread
from frus_threats.questions.allocation import Allocation, allocate, present_forecast
from frus_threats.questions.columns import PERIODS
from frus_threats.questions.estimating import answer
from frus_threats.questions.question import Question
from frus_threats.store import Store
from frus_threats.store.query import literal
from frus_threats.tables.corpus import LATEST

HIGH_SCORE = 0.05
# The share that is assumed of sentences that have no score.
GUESS = 0.1
# New labels bring a refit. The random labels of two documents in five then train it, and so cannot correct it.
CORRECTING_AFTER_REFIT = 0.6
SENTENCES = f"""
    CREATE TABLE planned AS
    SELECT {{period}} AS period, date, volume, document, position, fingerprint,
        coalesce(probability >= {HIGH_SCORE}, false) AS high, coalesce(probability, {GUESS}) AS score, least_chance,
        1 - (1 - least_chance) * coalesce(missed, 1) AS chance
    FROM candidates JOIN documents USING (volume, document) JOIN chances USING (volume, document)
    LEFT JOIN (SELECT volume, document, position, probability FROM scores WHERE construct = $construct)
        USING (volume, document, position)
    LEFT JOIN (SELECT volume, document, fingerprint, product(1 - chance) AS missed FROM listed GROUP BY ALL)
        USING (volume, document, fingerprint)
    WHERE period IS NOT NULL AND ($start IS NULL OR date >= $start) AND ($end IS NULL OR {LATEST} <= $end)
"""
# How much more the scores have erred than they promise. A few imagined errors steady it.
CELLS = f"""
    WITH errors AS (
        SELECT probability >= {HIGH_SCORE} AS high,
            (sum((value - probability) ** 2) + 5) / (sum(probability * (1 - probability)) + 5) AS excess
        FROM error_labels WHERE construct = $construct AND corrects
        GROUP BY standard, high QUALIFY standard = $standard OR count(*) OVER (PARTITION BY high) = 1
    )
    SELECT period, high, chance, least_chance, count(*) AS sentences,
        sum(score * (1 - score) * coalesce(excess, 1)) AS variance
    FROM planned LEFT JOIN errors USING (high) GROUP BY ALL ORDER BY ALL
"""
CORRECTING = """
    SELECT greatest(coalesce(avg(corrects::INTEGER), 0), 0.5) FROM error_labels
    WHERE construct = ? AND standard = 'everyone' AND inclusion_probability NOT NULL
"""


@dataclass(frozen=True, kw_only=True)
class Wanted:
    # Of the 95% interval, in points.
    width: float
    construct: str = "threat"
    collection: str | None = None
    start: date | None = None
    end: date | None = None
    grain: str | None = None
    people: bool = False
    seed: int | None = None


def plan(store: Store, wanted: Wanted, *, draw: bool) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """A row for each period. With `draw`, it records the draw, and returns its sheet too, if any label is needed."""
    if not 0 < wanted.width < 100:
        raise FrusError(f"--width is in points, above 0 and below 100, not {wanted.width:g}.")
    construct, scope = get_construct(store, wanted.construct), find_scope(store, wanted.collection)
    with open_journal(store) as journal:
        frames = drawn_frames(journal, people_only=wanted.people)
        done = settled(journal, construct.name)
    frames += [] if wanted.people else default_frames(default_labels(store))
    others = [record for record in store.live() if {"scores", "error_labels"} & record.tables.keys()]
    with scope.connect(store, others) as files:
        _register_chances(
            files, whole_frame(store, scope), [each for each in frames if each.construct == construct.name]
        )
        files.execute(
            SENTENCES.format(period=PERIODS[wanted.grain] if wanted.grain else "'all'"),
            {"construct": construct.name, "start": wanted.start, "end": wanted.end},
        )
        standard = "people" if wanted.people else "everyone"
        cells = files.execute(CELLS, {"construct": construct.name, "standard": standard}).df()
        if cells.empty:
            raise FrusError(f"{scope.name.capitalize()}: no sentence has a date that fits --from, --to and --grain.")
        [(correcting,)] = files.execute(CORRECTING, [construct.name]).fetchall()
        by_period, present = dict([*cells.groupby("period")]), _present_widths(store, wanted)
        found = {name: _allocated(rows, wanted, correcting, present.get(name)) for name, rows in by_period.items()}
        periods = pd.DataFrame([_row(name, rows, found[name]) for name, rows in by_period.items()])
        if not draw or not (size := int(periods["new_labels"].sum())):
            return periods, None
        seed = checked_seed(size, wanted.seed)
        orders = []
        for members, sentences, count in _frames(files, found):
            frame = describe_frame(store, members, len(sentences))
            places = evenly_spread(len(sentences), min(count + len(done), len(sentences)), f"{frame.id}/{seed}")
            orders.append((frame, sentences.iloc[places].drop_duplicates(KEY), count))
        # A sentence that has its label already counts as drawn, and is not offered again.
        with open_journal(store, write=True) as journal:
            drawn = [record_draw(journal, scope, frame, seed, order, count, done) for frame, order, count in orders]
        return periods, blank_sheet(_interleaved(files, drawn), construct)


def _register_chances(files: DuckDBPyConnection, documents: pd.DataFrame, frames: list[Frame]) -> None:
    """Of having been drawn already: for each document, and beyond that for the sentences that a frame lists."""
    near = {volume: [frame for frame in frames if volume in frame.documents] for volume in set(documents["volume"])}
    rows = documents[["volume", "document", "since"]].itertuples(index=False)
    files.register(
        "chances", documents.assign(least_chance=[inclusion_probability(near[row[0]], *row) for row in rows])
    )
    listed = [(*key, frame.probability) for frame in frames for key in frame.listed or ()]
    files.register("listed", pd.DataFrame(listed or [("", "", "", 0.0)], columns=[*KEY, "chance"]))


def _present_widths(store: Store, wanted: Wanted) -> dict[object, float]:
    """Those of the design-based intervals that `estimate` gives now, by period."""
    ends = {">=": wanted.start, "<=": wanted.end}
    where = [f"date {sign} {literal(day)}" for sign, day in ends.items() if day]
    by = [f"{wanted.grain or "'all'"} AS period"]
    asked = Question(collection=wanted.collection, construct=wanted.construct, where=where, by=by, people=wanted.people)
    try:
        rows = answer(store, asked).dropna(subset="design_low")
    except FrusError:
        # There are no scores yet, or too few labels.
        return {}
    return dict(zip(rows["period"], rows["design_high"] - rows["design_low"], strict=True))


def _allocated(cells: pd.DataFrame, wanted: Wanted, correcting: float, present: float | None) -> Allocation:
    if present is not None and present <= wanted.width / 100:
        return Allocation(0, 0, 0, present)
    # Labels that were not drawn at random narrow the interval too, which only the estimate shows.
    forecast = present_forecast(cells, correcting)
    tighter = present / forecast if present and present < forecast < np.inf else 1.0
    return allocate(cells, wanted.width / 100, min(correcting, CORRECTING_AFTER_REFIT), tighter)


def _row(period: object, cells: pd.DataFrame, found: Allocation) -> dict[str, object]:
    return {
        "period": period,
        "sentences": cells["sentences"].sum(),
        "labels": round(cells["sentences"] @ cells["chance"]),
        "new_labels": found.from_all + found.more_high,
        "by_score": found.more_high,
        "width": round(100 * found.width, 1),
    }


def _frames(files: DuckDBPyConnection, found: dict[Any, Allocation]) -> Iterator[tuple[Members, pd.DataFrame, int]]:
    """Each frame's members, its sentences in order of date and volume, and how many of them to draw."""
    query = "SELECT volume, document, fingerprint, high FROM planned WHERE period = ? ORDER BY date, 1, 2, position"
    for period, (from_all, from_high, *_) in found.items():
        if not from_all:
            continue
        sentences = files.execute(query, [period]).df()
        documents = sentences[["volume", "document"]].drop_duplicates().sort_values("document")
        yield dict(documents.groupby("volume")["document"].agg(list)), sentences, from_all
        if from_high:
            high, listed = sentences[sentences["high"]], dict[str, dict[str, list[str]]]()
            for volume, document, fingerprint in high[KEY].to_numpy():
                listed.setdefault(volume, {}).setdefault(document, []).append(fingerprint)
            yield listed, high, from_high


def _interleaved(files: DuckDBPyConnection, drawn: list[pd.DataFrame]) -> pd.DataFrame:
    """So that a coder who stops early has done the same part of every draw."""
    rows = pd.concat(each.assign(turn=[(rank + 0.5) / len(each) for rank in range(len(each))]) for each in drawn)
    files.register("offered", rows := rows.sort_values("turn", kind="stable").drop_duplicates(KEY))
    texts = files.sql(
        "SELECT volume, document, fingerprint, arg_min(text, position) AS text "
        "FROM candidates SEMI JOIN offered USING (volume, document, fingerprint) GROUP BY ALL"
    )
    return rows.merge(texts.df(), on=KEY)
