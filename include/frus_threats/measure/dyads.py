"""The series of each directed pair. A period's pairs and the rest add up to its share of threats."""

import pandas as pd
from duckdb import DuckDBPyConnection

from frus_threats.corpus.actors import ccode
from frus_threats.measure.documents import GRAINS
from frus_threats.measure.estimator import Chosen, Estimator
from frus_threats.measure.estimator.loading import estimator_of
from frus_threats.measure.pair_weights import PAIR, attributed, pair_weights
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
_OWN = f"FROM ({pair_weights('listed USING (perceiver, source)')}) SEMI JOIN periods USING (volume, document)"
_WEIGHTS = f"""
    FROM own_weights UNION ALL
    SELECT volume, document, position, '{OTHER}', '{OTHER}', greatest(1 - coalesce(taken, 0), 0),
        label.source IS NOT NULL AND NOT coalesce(is_listed, false)
    FROM ({IN_PERIODS})
    LEFT JOIN (
        SELECT volume, document, position, sum(weight) AS taken, bool_or(member) AS is_listed
        FROM own_weights GROUP BY ALL
    ) USING (volume, document, position)
    LEFT JOIN attribution_labels AS label USING (volume, document, position)
"""
# What has no name figures in every document. In a chain of inner joins DuckDB may start with the two that match
# most rows, so each of these joins has only two tables.
_EXPOSURE = f"""
    WITH present AS MATERIALIZED (
        SELECT volume, document, actor, sentences FROM (
            SELECT volume, document, actor FROM document_actors SEMI JOIN periods USING (volume, document)
            UNION SELECT volume, document, unnest(['{NONE}', '{UNKNOWN}', '{OTHER}']) FROM periods
        ) JOIN document_scores USING (volume, document) WHERE construct = 'threat'
    ), both_present AS MATERIALIZED (
        SELECT volume, document, one.actor AS perceiver, other.actor AS source, one.sentences
        FROM present AS one JOIN present AS other USING (volume, document)
    ), exposed AS MATERIALIZED (
        FROM both_present SEMI JOIN (FROM listed UNION ALL SELECT '{OTHER}', '{OTHER}') USING (perceiver, source)
    )
    SELECT grain, period, perceiver, source, sum(sentences)::BIGINT AS exposure
    FROM exposed JOIN document_periods USING (volume, document) GROUP BY ALL
"""
_FLAGGED = """
    WITH threats AS MATERIALIZED (
        FROM attributions JOIN scores USING (volume, document, position) WHERE construct = 'threat' AND predicted
    )
    SELECT grain, period, perceiver, source, count(*) AS flagged
    FROM threats JOIN document_periods USING (volume, document) GROUP BY ALL
"""
_WHOLE = "SELECT grain, period, estimate, mean_probability FROM series WHERE construct = 'threat'"


def measure_pairs(work: Work) -> Output:
    def measure(span: DuckDBPyConnection) -> tuple[pd.DataFrame]:
        if (whole := span.sql(_WHOLE).df()).empty:
            return (pd.DataFrame(),)
        rows = _series(span.register("listed", listed), estimator_of(work, "threat"), whole)
        return (rows.assign(collection=work.partition, model_id=work.model_id),)

    spans = Spans(work, pairs=_PAIRS)
    with open_memory(work.store.settings) as files:
        listed = files.register("pairs", spans.gathered.tables["pairs"]).sql(_LISTED).to_arrow_table()
        felt = dict(files.register("listed", listed).sql(_LISTED_BY_YEAR).fetchall())
    return spans.measure(("dyad_series",), measure, felt)


def _series(files: DuckDBPyConnection, estimator: Estimator, whole: pd.DataFrame) -> pd.DataFrame:
    files.execute(f"CREATE VIEW own_weights AS {_OWN}")
    rows = estimator.select(Chosen(files, IN_PERIODS), _WEIGHTS, attributed()).by_period(GRAINS, PAIR).table
    for name, query in (("exposure", _EXPOSURE), ("flagged", _FLAGGED)):
        counted = files.sql(query).to_arrow_table().to_pandas(date_as_object=False)
        rows = rows.merge(counted, how="left").fillna({name: 0})
    rows = add_up_to(rows[(rows.exposure > 0) | (rows.expected >= LEAST_UNEXPOSED)], whole)
    for role in PAIR:
        rows[f"{role}_ccode"] = pd.array([*map(ccode, rows[role].tolist(), rows.period.dt.year, strict=True)], "Int32")
    return rows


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
