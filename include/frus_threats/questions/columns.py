"""The columns that a question may name, and the joins that put them beside each sentence."""

from collections.abc import Collection, Iterable, Set
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from frus_threats.measure.documents import PERIOD_STARTS
from frus_threats.measure.estimator.chosen import SPEAKERS
from frus_threats.questions.expressions import Expression
from frus_threats.questions.vague_dates import FIRST_DAY, LAST_DAY
from frus_threats.store.query import literal, quoted
from frus_threats.tables import TABLES
from frus_threats.tables.corpus import LATEST

DOCUMENT, SENTENCE = "volume, document", "volume, document, position"
ATTRIBUTION = ("perceiver", "source", "domain")
OF_TEXT = ("paragraph", "attachment", "text")
OF_SENTENCES = ("volume", "document", "position", *OF_TEXT)
PERIODS = PERIOD_STARTS | {"year": "year(date)"}


class Join(NamedTuple):
    table: str
    key: str
    # The SQL of each column, by name.
    columns: dict[str, str]
    clause: str = ""


def _built_in() -> list[Join]:
    correspondents = {
        f"{role}_{name}": f"any_value({name}) FILTER (role = '{role}')"
        for role in ("sender", "recipient")
        for name in ("country", "agency", "seniority")
    }
    return [
        Join("documents", DOCUMENT, _declared("documents") | PERIODS),
        Join("collections", DOCUMENT, {"collection": "collection"}),
        Join("correspondents", DOCUMENT, correspondents, "GROUP BY ALL"),
        Join("voices", SENTENCE, _declared("voices")),
        Join("mentions", SENTENCE, {"mentions": "list_sort(list(actor))"}, "GROUP BY ALL"),
    ]


def own_column(name: str) -> str:
    """What a question calls a column of the user's sheet."""
    return f"own_{name}" if name in column_names(_built_in()) else name


def joins(files: DuckDBPyConnection) -> list[Join]:
    own = {
        own_column(name): f"any_value(value) FILTER (name = {literal(name)})"
        for (name,) in files.sql("SELECT DISTINCT name FROM document_columns ORDER BY name").fetchall()
    }
    return [*_built_in(), Join("document_columns", DOCUMENT, own, "GROUP BY ALL")]


def column_names(available: Collection[Join]) -> list[str]:
    return [*OF_SENTENCES, *(name for join in available for name in join.columns), *ATTRIBUTION]


def shadow_notices(files: DuckDBPyConnection, volumes: Collection[str], expressions: Iterable[Expression]) -> list[str]:
    """For each built-in column that is named, and that a sheet among the volumes has too."""
    # A sheet's `year` is most often that of the date.
    named = {name for each in expressions for name in each.columns} & {*column_names(_built_in())} - {"year"}
    query = "SELECT DISTINCT name FROM document_columns WHERE volume IN ? AND name IN ? ORDER BY name"
    found = files.execute(query, [[*volumes], [*named]]).fetchall()
    return [f"`{name}` is the built-in column. Yours is `{own_column(name)}`." for (name,) in found]


def has_speakers(named: Set[str]) -> bool:
    """Each sentence of the frame has one voice. So unless a question needs the text, `voices` stands for `sentences`,
    which spares the largest join, and gives the estimator its `SPEAKERS` too."""
    return named.isdisjoint(OF_TEXT)


def sentences_query(available: Collection[Join], named: Set[str], collection: str | None) -> str:
    """The in-frame sentences of one collection, or of all, with the columns that are named."""
    members = "collections" if collection is None else f"(FROM collections WHERE collection = {literal(collection)})"
    parts = {DOCUMENT: [f"FROM (SELECT DISTINCT {DOCUMENT} FROM {members})"], SENTENCE: []}
    sentences = f"SELECT {', '.join(OF_SENTENCES)} FROM sentences WHERE in_frame"
    for join in available:
        columns = [f"{sql} AS {quoted(name)}" for name, sql in join.columns.items() if name in named]
        if join.table == "documents" and "date" in named:
            columns.append(f"date AS {FIRST_DAY}, {LATEST} AS {LAST_DAY}")
        if join.table == "voices" and has_speakers(named):
            sentences = f"SELECT {', '.join([SENTENCE, SPEAKERS, *columns])} FROM voices AS __voice"
        elif columns:
            table = members if join.table == "collections" else join.table
            rows = f"SELECT {join.key}, {', '.join(columns)} FROM {table} {join.clause}"
            parts[join.key].append(f"LEFT JOIN ({rows}) USING ({join.key})")
    # A sentence that names nobody has an empty list, so that `NOT 'Cuba' IN mentions` holds for it.
    replaced = "REPLACE (coalesce(mentions, []) AS mentions)" if "mentions" in named else ""
    # The documents' columns are gathered first, or DuckDB would hold all sentences in memory to join them.
    return f"""WITH "#documents" AS MATERIALIZED ({" ".join(parts[DOCUMENT])})
        SELECT * {replaced} FROM ({sentences}) JOIN "#documents" USING ({DOCUMENT}) {" ".join(parts[SENTENCE])}"""


def _declared(table: str) -> dict[str, str]:
    return {name: quoted(name) for name in TABLES[table].column_names if name not in OF_SENTENCES}
