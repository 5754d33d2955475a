"""A collection's documents with their periods and pooled scores, which every measurement starts from."""

from duckdb import DuckDBPyConnection

from frus_threats.steps import Work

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


def scored_constructs(files: DuckDBPyConnection) -> list[str]:
    return [name for (name,) in files.sql("SELECT DISTINCT construct FROM document_scores ORDER BY ALL").fetchall()]


def naming(work: Work, construct: str) -> dict[str, str]:
    """The columns that name a collection's measure of a construct."""
    return {"collection": work.partition, "construct": construct, "model_id": work.model_id}
