"""A user's SQL expressions, read by DuckDB's own parser."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from frus_threats.errors import FrusError
from frus_threats.questions.sql_trees import Node, as_sql, column_references, first_query, names_in, nodes_of, parsed
from frus_threats.questions.vague_dates import if_settled

# Their columns stand side by side, so `voices.side` is `side`.
MERGED_TABLES = {"sentences", "documents", "voices", "attributions", "collections", "sentence"}
EQUALITIES = ("COMPARE_EQUAL", "COMPARE_NOTEQUAL", "COMPARE_IN", "COMPARE_NOT_IN")


class Expression(NamedTuple):
    # As the user gave it, for messages.
    given: str
    sql: str
    name: str
    # The names that it uses, in lower case: outside its subqueries, and anywhere.
    columns: set[str]
    all_columns: set[str]
    tree: Node
    # As `sql`, but null for a document that is dated too vaguely to settle it, as "1961" is for date < '1961-07-01'.
    if_settled: str


def parse(files: DuckDBPyConnection, option: str, text: str, *, split: bool = False) -> list[Expression]:
    """One expression, or with `split` each of the conditions that AND joins in it."""
    given = f"--{option} {text!r}"
    if not isinstance(text, str) or not text.strip():
        raise FrusError(f"{given} must be an SQL expression, such as kind or year >= 1961.")
    tree = parsed(files, f"SELECT {text}")
    if tree["error"] and tree["error_type"] == "parser":
        raise FrusError(f"{given} is not SQL: {tree['error_message']}. Text goes in single quotes: kind = 'telegram'.")
    nodes = _select_list(tree, first_query(parsed(files, "SELECT 1")))
    if len(nodes) != 1 or nodes[0]["class"] == "STAR":
        raise FrusError(f"{given} must be one expression, such as kind or year >= 1961. Repeat --{option} for more.")

    def expression(node: Node) -> Expression:
        outer = [each["column_names"] for each in column_references(node, in_subqueries=False)]
        for names in outer:
            if len(names) == 2 and names[0].lower() in MERGED_TABLES:
                del names[0]
        name = node["alias"] or (outer[0][-1] if node["class"] == "COLUMN_REF" else text.strip())
        columns = {each[0].lower() for each in outer}
        return Expression(given, as_sql(files, node), name, columns, names_in(node), node, if_settled(files, node))

    return [*map(expression, _conditions(nodes[0]) if split else nodes)]


def compared_texts(tree: Node) -> Iterator[tuple[str, str]]:
    """Each column that is tested for being equal to a text, or among some, with that text."""
    for node in nodes_of(tree, in_subqueries=False):
        if node.get("type") in EQUALITIES:
            sides = node.get("children") or [node["left"], node["right"]]
            columns = [each["column_names"][-1].lower() for each in sides if each["class"] == "COLUMN_REF"]
            literals = [each["literal"] for each in sides if each["class"] == "CONSTANT"]
            yield from product(columns, [each["text"] for each in literals if each["kind"] == "STRING"])


def first_lines(error: Exception) -> str:
    """Without the part that quotes our query."""
    return str(error).partition("\n\nLINE ")[0].partition("\n\tCandidate")[0].strip()


def _select_list(tree: Node, bare_query: Node) -> list[Node]:
    """Nothing, if the text has a clause or a statement beyond it."""
    if tree["error"] or len(tree["statements"]) != 1:
        return []
    query = first_query(tree)
    return query["select_list"] if {**query, "select_list": []} == {**bare_query, "select_list": []} else []


def _conditions(node: Node) -> Iterator[Node]:
    if node["type"] == "CONJUNCTION_AND":
        for child in node["children"]:
            yield from _conditions(child)
    else:
        yield node
