"""The series of each directed pair. A period's pairs and the rest add up to its share of threats."""

import pandas as pd
from duckdb import DuckDBPyConnection

from frus_threats.corpus.actors import ccode
from frus_threats.measure.documents import scored_documents
from frus_threats.measure.estimator import Estimator
from frus_threats.measure.pair_weights import PAIR_WEIGHTS
from frus_threats.measure.series import GRAINS, IN_PERIODS, with_periods
from frus_threats.steps import Work
from frus_threats.tables.attributions import NONE, UNKNOWN
from frus_threats.tables.dyads import OTHER

PAIR = ["perceiver", "source"]
# Expected threats that a pair needs in the collection, to have rows of its own.
LEAST_IN_COLLECTION = 2
# What it needs in a period in which no document has both actors. With less, the period says nothing of the pair.
LEAST_UNEXPOSED = 0.5

_LISTED = f"""
    SELECT perceiver, source FROM pair_scores SEMI JOIN periods USING (volume, document)
    GROUP BY ALL HAVING sum(expected) >= {LEAST_IN_COLLECTION}
"""
_OWN = f"FROM ({PAIR_WEIGHTS}) SEMI JOIN listed USING (perceiver, source) SEMI JOIN periods USING (volume, document)"
_WEIGHTS = f"""
    FROM own_weights UNION ALL
    SELECT volume, document, position, '{OTHER}', '{OTHER}', greatest(1 - coalesce(taken, 0), 0),
        CASE WHEN label.source IS NOT NULL THEN NOT coalesce(is_listed, false) END
    FROM ({IN_PERIODS})
    LEFT JOIN (
        SELECT volume, document, position, sum(weight) AS taken, bool_or(member) AS is_listed
        FROM own_weights GROUP BY ALL
    ) USING (volume, document, position)
    LEFT JOIN attribution_labels AS label USING (volume, document, position)
"""
# What has no name figures in every document.
_EXPOSURE = f"""
    WITH present AS (
        SELECT volume, document, actor FROM document_actors SEMI JOIN periods USING (volume, document)
        UNION SELECT volume, document, unnest(['{NONE}', '{UNKNOWN}', '{OTHER}']) FROM periods
    )
    SELECT {{grain}}, perceiver, source, sum(sentences)::BIGINT AS exposure
    FROM (FROM listed UNION ALL SELECT '{OTHER}', '{OTHER}')
    JOIN present AS one ON one.actor = perceiver
    JOIN present AS other ON (other.volume, other.document, other.actor) = (one.volume, one.document, source)
    JOIN periods ON (periods.volume, periods.document) = (one.volume, one.document)
    JOIN document_scores AS sizes ON (sizes.volume, sizes.document) = (one.volume, one.document)
    WHERE construct = 'threat'
    GROUP BY ALL
"""
_FLAGGED = """
    SELECT {grain}, perceiver, source, count(*) AS flagged
    FROM attributions
    SEMI JOIN (FROM scores WHERE construct = 'threat' AND predicted) USING (volume, document, position)
    JOIN periods USING (volume, document)
    GROUP BY ALL
"""


def tables(work: Work) -> dict[str, pd.DataFrame]:
    with work.connect() as files:
        for names, documents in scored_documents(files, work.partition):
            if names["construct"] == "threat" and len(dated := with_periods(documents)):
                files.register("periods", dated[["volume", "document", *GRAINS]])
                return {"dyad_series": _series(files).assign(**names)}
    return {"dyad_series": pd.DataFrame()}


def _series(files: DuckDBPyConnection) -> pd.DataFrame:
    files.execute(f"CREATE TABLE listed AS {_LISTED}; CREATE TABLE own_weights AS {_OWN}")
    selection = Estimator.load(files, "threat").select(files, IN_PERIODS, weights=_WEIGHTS)
    parts = []
    for grain in GRAINS:
        rows = selection.by([grain, *PAIR]).table.dropna(subset=grain)
        for name, query in (("exposure", _EXPOSURE), ("flagged", _FLAGGED)):
            rows = rows.merge(files.sql(query.format(grain=grain)).df(), how="left").fillna({name: 0})
        rows = rows[(rows.exposure > 0) | (rows.expected >= LEAST_UNEXPOSED)]
        whole = files.execute(
            "SELECT period::TIMESTAMP AS period, estimate, mean_probability FROM series"
            " WHERE construct = 'threat' AND grain = ?",
            [grain],
        ).df()
        parts.append(add_up_to(rows.rename(columns={grain: "period"}), whole.set_index("period")).assign(grain=grain))
    rows = pd.concat(parts, ignore_index=True)
    for role in PAIR:
        rows[f"{role}_ccode"] = pd.array([*map(ccode, rows[role], rows.period.dt.year, strict=True)], "Int32")
    return rows


def add_up_to(rows: pd.DataFrame, whole: pd.DataFrame) -> pd.DataFrame:
    """The rest takes what the pairs leave of each period's share. Pairs that exceed it are scaled down."""
    is_rest, rows = rows.perceiver == OTHER, rows.copy()
    for column in ("estimate", "mean_probability"):
        total, pairs = (
            rows.period.map(whole[column]),
            rows[column].mask(is_rest, 0).groupby(rows.period).transform("sum"),
        )
        scaled = rows[column].where(pairs <= total, rows[column] * total / pairs)
        rows[column] = scaled.mask(is_rest, (total - pairs).clip(lower=0))
    return rows.assign(
        low=rows.low.clip(upper=rows.estimate),
        high=rows.high.clip(lower=rows.estimate),
        expected=rows.estimate * rows.sentences,
    )
