"""The years of each volume, with a hash of all that a year's measurements read. Most changes touch few of them."""

from dataclasses import replace

from duckdb import DuckDBPyConnection

from frus_threats.measure.documents import PERIOD_STARTS
from frus_threats.steps import Work
from frus_threats.steps.by_volume import Gathered, gather
from frus_threats.steps.parts import Tables
from frus_threats.store import Record
from frus_threats.store.datasets import COLLECTIONS
from frus_threats.store.query import quoted
from frus_threats.tables import TABLES

_WHOLE = (
    *("voices", "scores", "document_scores"),
    *("attributions", "attribution_labels", "document_actors", "pair_probabilities", "pair_scores"),
)
# Measurements by period see only this of a volume. Its other tables are empty to them, and its other columns null.
SEEN = {
    "documents": ["volume", "document", "date", "date_precision", "kind"],
    **{name: TABLES[name].column_names for name in _WHOLE},
}
# A week belongs to the year of its Monday, so a document can be in two years.
_DOCUMENT_YEARS = f"""
    CREATE TABLE document_years AS SELECT volume, document, date, sentences,
        unnest(list_distinct([year(date), year({PERIOD_STARTS["week"]})])) AS year
    FROM {{documents}} JOIN (SELECT DISTINCT volume, document, sentences FROM document_scores) USING (volume, document)
"""
_YEARS = """
    SELECT volume, year, sum(sentences)::BIGINT AS sentences, sum(content)::VARCHAR AS content
    FROM document_years JOIN (SELECT volume, document, sum(content) AS content FROM ({rows}) GROUP BY ALL)
        USING (volume, document)
    GROUP BY ALL ORDER BY ALL
"""


def documents_of(work: Work) -> str:
    return "(FROM documents SEMI JOIN collections USING (volume, document))" if work.of(COLLECTIONS) else "documents"


def as_seen(work: Work) -> Work:
    def narrowed(record: Record) -> Record:
        tables = {name: [*filter(SEEN[name].__contains__, own)] for name, own in record.tables.items() if name in SEEN}
        return replace(record, tables=tables)

    return replace(work, records=[narrowed(record) if record.volume else record for record in work.records])


def gather_years(work: Work, hashed: bool, queries: dict[str, str]) -> Gathered:
    """The table `years`, whose `content` is a hash of all that is seen, or unless `hashed` of the documents alone.

    `queries` give further tables, and may read `document_years`.
    """
    rows = " UNION ALL ".join(
        f"SELECT volume, document, hash({', '.join(map(quoted, SEEN[name]))}) AS content FROM {name}"
        for name in (SEEN if hashed else ["documents"])
    )

    def read(files: DuckDBPyConnection) -> Tables:
        files.execute(_DOCUMENT_YEARS.format(documents=documents_of(work)))
        wanted = {"years": _YEARS.format(rows=rows), **queries}
        return {name: files.sql(query).to_arrow_table() for name, query in wanted.items()}

    return gather(work, read, shared=hashed)
