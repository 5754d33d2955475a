"""Sentence scores pooled by document. Every other measure starts from these, so none reads sentences again."""

from collections.abc import Iterator

import pandas as pd
from duckdb import DuckDBPyConnection

from frus_threats.measure.parts import Part
from frus_threats.store import Store

POOL = """
    SELECT volume, document, construct, model_id,
        count(*) AS sentences,
        count(*) FILTER (predicted) AS flagged,
        -- Decimals add up to the same total in any order.
        sum(probability::DECIMAL(18, 9))::DOUBLE AS expected,
        expected / count(*) AS share,
        max(probability) AS highest
    FROM scores JOIN sentences USING (volume, document, position)
    WHERE in_frame
    GROUP BY volume, document, construct, model_id
    ORDER BY construct, document
"""
# In a record of talks, the sender and recipient are only the first two who speak.
WRITTEN = "kind NOT IN ('conversation', 'meeting')"
SCORED = """
    SELECT volume, document, date, date_precision, kind, sentences, flagged, expected
    FROM collections JOIN documents USING (volume, document) JOIN document_scores USING (volume, document)
    WHERE construct = ?
    ORDER BY date, volume, ordinal
"""


def refresh(store: Store, part: Part) -> bool:
    return pool_volume(store, part, "document_scores", POOL)


def pool_volume(store: Store, part: Part, table: str, query: str) -> bool:
    """The rows are live for as long as all that they were pooled from is."""
    with store.connect(part.records) as files:
        rows = files.sql(query).to_arrow_table()
    requires = {
        name: key for record in part.records for name, key in {**record.requires, record.name: record.key}.items()
    }
    store.put(part.name, part.key, {table: rows}, volume=part.subject, requires=requires)
    return True


def scored_documents(files: DuckDBPyConnection, collection: str) -> Iterator[tuple[dict[str, str], pd.DataFrame]]:
    """For each construct, the columns that name a measure of it, and the connection's collection in order of date."""
    scored = files.sql("SELECT DISTINCT construct, model_id FROM document_scores ORDER BY ALL").fetchall()
    for construct, model in scored:
        names = {"collection": collection, "construct": construct, "model_id": model}
        yield names, files.execute(SCORED, [construct]).df()


def dated_within(documents: pd.DataFrame, grain: str) -> pd.DataFrame:
    """The documents whose date places them in one period. "May 1962" is in no one week."""
    return documents[documents["date_precision"] != "month"] if grain == "week" else documents


def period_starts(dates: pd.Series, grain: str) -> pd.Series:
    """As DuckDB's date_trunc: weeks start on Monday."""
    return dates.dt.to_period(grain[0].upper()).dt.start_time
