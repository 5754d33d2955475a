"""A user's SQL expressions, read by DuckDB's own parser."""

import json
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from frus_threats.errors import FrusError

# Their columns stand side by side, so `voices.side` is `side`.
MERGED_TABLES = {"sentences", "documents", "voices", "attributions", "collections", "sentence"}
EQUALITIES = ("COMPARE_EQUAL", "COMPARE_NOTEQUAL", "COMPARE_IN", "COMPARE_NOT_IN")
# The first and last day that a document's `date` may stand for, as a question's rows have them.
FIRST_DAY, LAST_DAY = '"#first"', '"#last"'
_DAYS = f"generate_series(0, coalesce({LAST_DAY} - {FIRST_DAY}, 0))::INTEGER[]"
# Within these, `date` is each of those days in turn. DuckDB works out the first once for each span, but holds the other
# columns that it names in memory. The second cannot have a subquery in it.
_SETTLED_BY_SPAN = f"""(
    SELECT CASE WHEN count(DISTINCT ["#value"]) = 1 THEN any_value("#value") END
    FROM (SELECT {{sql}} AS "#value" FROM (SELECT {FIRST_DAY} + unnest({_DAYS}) AS date) AS sentence)
)"""
_SETTLED_BY_ROW = f"""(CASE WHEN {FIRST_DAY} < {LAST_DAY} THEN list_reduce(
    list_transform(list_transform({_DAYS}, lambda days: {FIRST_DAY} + days), lambda date: {{sql}}),
    lambda one, other: CASE WHEN one = other THEN one END
) ELSE {{sql}} END)"""

type Node = dict[str, Any]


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
    tree = _tree(files, f"SELECT {text}")
    if tree["error"] and tree["error_type"] == "parser":
        raise FrusError(f"{given} is not SQL: {tree['error_message']}. Text goes in single quotes: kind = 'telegram'.")
    alone = _tree(files, "SELECT 1")
    query = alone["statements"][0]["node"]
    nodes = _select_list(tree, query)
    if len(nodes) != 1 or nodes[0]["class"] == "STAR":
        raise FrusError(f"{given} must be one expression, such as kind or year >= 1961. Repeat --{option} for more.")

    def expression(node: Node) -> Expression:
        outer = [each["column_names"] for each in _column_references(node, in_subqueries=False)]
        for names in outer:
            if len(names) == 2 and names[0].lower() in MERGED_TABLES:
                del names[0]
        every = {name.lower() for each in _column_references(node, in_subqueries=True) for name in each["column_names"]}
        name = node["alias"] or (outer[0][-1] if node["class"] == "COLUMN_REF" else text.strip())
        columns = {each[0].lower() for each in outer}
        query["select_list"] = [{**node, "alias": ""}]
        [(select,)] = files.execute("SELECT json_deserialize_sql(?::JSON)", [json.dumps(alone)]).fetchall()
        sql = f"({select.removeprefix('SELECT ')})"
        return Expression(given, sql, name, columns, every, node, _if_settled(sql, node, every))

    return [*map(expression, _conditions(nodes[0]) if split else nodes)]


def compared_texts(tree: Node) -> Iterator[tuple[str, str]]:
    """Each column that is tested for being equal to a text, or among some, with that text."""
    for node in _nodes(tree, in_subqueries=False):
        if node.get("type") in EQUALITIES:
            sides = node.get("children") or [node["left"], node["right"]]
            columns = [each["column_names"][-1].lower() for each in sides if each["class"] == "COLUMN_REF"]
            literals = [each["literal"] for each in sides if each["class"] == "CONSTANT"]
            yield from product(columns, [each["text"] for each in literals if each["kind"] == "STRING"])


def count_unnests(tree: Node) -> int:
    return sum(node.get("function_name") in ("unnest", "unlist") for node in _nodes(tree, in_subqueries=False))


def first_lines(error: Exception) -> str:
    """Without the part that quotes our query."""
    return str(error).partition("\n\nLINE ")[0].partition("\n\tCandidate")[0].strip()


def _if_settled(sql: str, tree: Node, names: set[str]) -> str:
    classes = {node.get("class") for node in _nodes(tree, in_subqueries=False)}
    # With a window or an unnest, a row has no one value of its own.
    if "date" not in names or "WINDOW" in classes or count_unnests(tree):
        return sql
    return (_SETTLED_BY_SPAN if names == {"date"} or "SUBQUERY" in classes else _SETTLED_BY_ROW).format(sql=sql)


def _tree(files: DuckDBPyConnection, sql: str) -> Node:
    [(tree,)] = files.execute("SELECT json_serialize_sql(?::VARCHAR)", [sql]).fetchall()
    return json.loads(tree)


def _select_list(tree: Node, bare_query: Node) -> list[Node]:
    """Nothing, if the text has a clause or a statement beyond it."""
    if tree["error"] or len(tree["statements"]) != 1:
        return []
    query = tree["statements"][0]["node"]
    return query["select_list"] if {**query, "select_list": []} == {**bare_query, "select_list": []} else []


def _conditions(node: Node) -> Iterator[Node]:
    if node["type"] == "CONJUNCTION_AND":
        for child in node["children"]:
            yield from _conditions(child)
    else:
        yield node


def _column_references(tree: Node, *, in_subqueries: bool) -> list[Node]:
    return [node for node in _nodes(tree, in_subqueries=in_subqueries) if node.get("class") == "COLUMN_REF"]


def _nodes(node: object, *, in_subqueries: bool) -> Iterator[Node]:
    if isinstance(node, dict):
        yield node
        node = [child for key, child in node.items() if in_subqueries or key != "subquery"]
    if isinstance(node, list):
        for child in node:
            yield from _nodes(child, in_subqueries=in_subqueries)
