"""The series of each directed pair. A period's pairs and the rest add up to its share of threats."""

from itertools import starmap

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection
from scipy import sparse

from frus_threats.corpus.actors import ccode
from frus_threats.measure.answers import PAIR, only, read_answers
from frus_threats.measure.documents import GRAINS
from frus_threats.measure.estimator import Chosen, Estimator
from frus_threats.measure.estimator.grouping import Grouping
from frus_threats.measure.estimator.loading import estimator_of
from frus_threats.measure.estimator.stored import Stored
from frus_threats.measure.estimator.weights import TRACE, Weights
from frus_threats.measure.presence import Presence
from frus_threats.measure.spans import IN_PERIODS, Spans
from frus_threats.steps import Output, Work
from frus_threats.store.query import exact_sum, open_memory
from frus_threats.tables.attributions import NONE, UNKNOWN
from frus_threats.tables.dyads import OTHER

PERIOD = ["grain", "period"]
# Expected threats that a pair needs in the collection, to have rows of its own.
LEAST_IN_COLLECTION = 2
# What it needs in a period in which no document has both actors. With less, the period says nothing of the pair.
LEAST_UNEXPOSED = 0.5

# The pairs that occur in each year of a volume. A document that is in two years has its threats counted in one.
_PAIRS = f"""
    SELECT volume, year, perceiver, source, {exact_sum("if(year = year(date), expected, 0)")} AS expected
    FROM (
        SELECT volume, document, perceiver, source, expected FROM pair_scores
        UNION ALL SELECT volume, document, perceiver, source, 0 FROM attribution_labels
    ) JOIN document_years USING (volume, document) GROUP BY volume, year, perceiver, source ORDER BY ALL
"""
_LISTED = f"""
    SELECT perceiver, source FROM pairs
    GROUP BY ALL HAVING {exact_sum("expected")} >= {LEAST_IN_COLLECTION} ORDER BY ALL
"""
_LISTED_BY_YEAR = """
    SELECT year, sum(DISTINCT hash(perceiver, source))::VARCHAR
    FROM pairs SEMI JOIN listed USING (perceiver, source) GROUP BY year
"""
_PRESENT = "FROM document_actors SEMI JOIN periods USING (volume, document)"
# What has no name figures in every document.
EVERYWHERE = (NONE, UNKNOWN, OTHER)
_FLAGGED = """
    WITH threats AS MATERIALIZED (
        FROM attributions JOIN scores USING (volume, document, position) WHERE construct = 'threat' AND predicted
    )
    SELECT grain, period, perceiver, source, count(*) AS flagged
    FROM threats JOIN document_periods USING (volume, document) GROUP BY ALL
"""
_WHOLE = "SELECT grain, period, estimate, mean_probability FROM series WHERE construct = 'threat'"


def measure_pairs(work: Work) -> Output:
    stored, estimator = Stored(work.store, work.records), estimator_of(work, "threat")

    def measure(span: DuckDBPyConnection) -> tuple[pd.DataFrame]:
        if (whole := span.sql(_WHOLE).df()).empty:
            return (pd.DataFrame(),)
        rows = _series(span.register("listed", listed), stored, estimator, whole)
        return (rows.assign(collection=work.partition, model_id=work.model_id),)

    spans = Spans(work, pairs=_PAIRS)
    with open_memory(work.store.settings) as files:
        listed = files.register("pairs", spans.gathered.tables["pairs"]).sql(_LISTED).to_arrow_table()
        felt = dict(files.register("listed", listed).sql(_LISTED_BY_YEAR).fetchall())
    return spans.measure(("dyad_series",), measure, felt)


def _series(files: DuckDBPyConnection, stored: Stored, estimator: Estimator, whole: pd.DataFrame) -> pd.DataFrame:
    chosen = Chosen(files, IN_PERIODS)
    weights = _with_the_rest(only(read_answers(chosen, stored), files.sql("FROM listed").to_arrow_table().to_pandas()))
    rows = estimator.select(chosen, weights, GRAINS).by_period(GRAINS, PAIR).table
    presence, exposure = Presence(chosen, _PRESENT, EVERYWHERE), np.zeros(len(rows), int)
    for grain, own in rows.groupby("grain").indices.items():
        exposure[own] = presence.exposure(rows[["period", *PAIR]].iloc[own], grain)
    rows = rows.assign(exposure=exposure)[(exposure > 0) | (rows.expected >= LEAST_UNEXPOSED)]
    flagged = files.sql(_FLAGGED).to_arrow_table().to_pandas(date_as_object=False)
    rows = add_up_to(rows.merge(flagged, how="left").fillna({"flagged": 0}), whole)
    for role in PAIR:
        names, codes = Grouping.of(rows[[role]].assign(year=rows.period.dt.year), [role, "year"])
        rows[f"{role}_ccode"] = pd.array([*starmap(ccode, names.itertuples(index=False))], "Int32")[codes]
    return rows


def _with_the_rest(pairs: Weights) -> Weights:
    def change(rows: sparse.csr_array, _: np.ndarray) -> sparse.csr_array:
        rest = (1 - rows.sum(axis=1)).clip(TRACE)
        return sparse.hstack([rows, sparse.csr_array(rest[:, None])], format="csr")

    groups = pd.concat([pairs.groups, pd.DataFrame([dict.fromkeys(PAIR, OTHER)])], ignore_index=True)
    return pairs.changed(groups, change)


def add_up_to(rows: pd.DataFrame, whole: pd.DataFrame) -> pd.DataFrame:
    """The rest takes what the pairs leave of each period's share. Pairs that exceed it are scaled down."""
    rows = rows.reset_index(drop=True)
    is_rest, totals = rows.perceiver == OTHER, rows[PERIOD].merge(whole, how="left")
    period = rows.groupby(PERIOD).ngroup()
    for column in ("estimate", "mean_probability"):
        total, pairs = totals[column], rows[column].mask(is_rest, 0).groupby(period).transform("sum")
        scaled = rows[column].where(pairs <= total, rows[column] * total / pairs)
        rows[column] = scaled.mask(is_rest, (total - pairs).clip(lower=0))
    return rows.assign(
        low=rows.low.clip(upper=rows.estimate),
        high=rows.high.clip(lower=rows.estimate),
        expected=rows.estimate * rows.sentences,
    )
