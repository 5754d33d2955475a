"""A collection's documents with their pooled scores, which every measurement starts from."""

from collections.abc import Iterator

import pandas as pd
from duckdb import DuckDBPyConnection

# In a record of talks, the sender and recipient are only the first two who speak.
WRITTEN = "kind NOT IN ('conversation', 'meeting')"
TOO_COARSE = {"week": ["month", "year"], "month": ["year"], "quarter": ["year"], "year": []}
SCORED = """
    SELECT volume, document, date, date_precision, kind, sentences, flagged, expected
    FROM collections JOIN documents USING (volume, document) JOIN document_scores USING (volume, document)
    WHERE construct = ?
    ORDER BY date, volume, ordinal
"""


def scored_constructs(files: DuckDBPyConnection, collection: str) -> list[dict[str, str]]:
    """For each construct, the columns that name a measure of it."""
    scored = files.sql("SELECT DISTINCT construct, model_id FROM document_scores ORDER BY ALL").fetchall()
    return [{"collection": collection, "construct": construct, "model_id": model} for construct, model in scored]


def scored_documents(files: DuckDBPyConnection, collection: str) -> Iterator[tuple[dict[str, str], pd.DataFrame]]:
    """Each of `scored_constructs`, with the connection's collection in order of date."""
    for names in scored_constructs(files, collection):
        yield names, files.execute(SCORED, [names["construct"]]).df()


def dated_within(documents: pd.DataFrame, grain: str) -> pd.DataFrame:
    """The documents whose date places them in one period. "May 1962" is in no one week, and "1962" in no month."""
    return documents[~documents["date_precision"].isin(TOO_COARSE[grain])]


def period_starts(dates: pd.Series, grain: str) -> pd.Series:
    """As DuckDB's date_trunc: weeks start on Monday."""
    return dates.dt.to_period(grain[0].upper()).dt.start_time
