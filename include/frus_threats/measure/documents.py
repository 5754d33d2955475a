"""A collection's documents with their periods and pooled scores, which every measurement starts from."""

from collections.abc import Iterator

import pandas as pd
from duckdb import DuckDBPyConnection

# In a record of talks, the sender and recipient are only the first two who speak.
WRITTEN = "kind NOT IN ('conversation', 'meeting')"
# The first day of a document's period, if its date places it in one. "May 1962" is in no week, and "1962" in no month.
PERIOD_STARTS = {
    grain: f"CASE WHEN coalesce(date_precision, 'day') IN ({precise}) THEN date_trunc('{grain}', date)::DATE END"
    for grain, precise in (
        ("week", "'day'"),
        ("month", "'day', 'month'"),
        ("quarter", "'day', 'month'"),
        ("year", "'day', 'month', 'year'"),
    )
}
GRAINS = tuple(PERIOD_STARTS)
IN_WEEKS = f"""
    SELECT volume, document, date, sentences, expected
    FROM collections JOIN documents USING (volume, document) JOIN document_scores USING (volume, document)
    WHERE construct = ? AND {PERIOD_STARTS["week"]} IS NOT NULL
    ORDER BY date, volume, ordinal
"""


def scored_constructs(files: DuckDBPyConnection, collection: str) -> list[dict[str, str]]:
    """For each construct, the columns that name a measure of it."""
    scored = files.sql("SELECT DISTINCT construct, model_id FROM document_scores ORDER BY ALL").fetchall()
    return [{"collection": collection, "construct": construct, "model_id": model} for construct, model in scored]


def documents_in_weeks(files: DuckDBPyConnection, collection: str) -> Iterator[tuple[dict[str, str], pd.DataFrame]]:
    """Each of `scored_constructs`, with the collection's documents that are dated to the day, in order of date."""
    for names in scored_constructs(files, collection):
        found = files.sql(IN_WEEKS, params=[names["construct"]]).to_arrow_table()
        yield names, found.to_pandas(date_as_object=False)
