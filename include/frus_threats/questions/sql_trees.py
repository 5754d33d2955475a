"""SQL as the tree that DuckDB's parser makes of it, and back."""

import json
from collections.abc import Iterator
from typing import Any

from duckdb import DuckDBPyConnection

type Node = dict[str, Any]


def parsed(files: DuckDBPyConnection, sql: str) -> Node:
    [(tree,)] = files.execute("SELECT json_serialize_sql(?::VARCHAR)", [sql]).fetchall()
    return json.loads(tree)


def first_query(tree: Node) -> Node:
    return tree["statements"][0]["node"]


def as_sql(files: DuckDBPyConnection, expression: Node) -> str:
    query = parsed(files, "SELECT 1")
    first_query(query)["select_list"] = [{**expression, "alias": ""}]
    [(select,)] = files.execute("SELECT json_deserialize_sql(?::JSON)", [json.dumps(query)]).fetchall()
    return f"({select.removeprefix('SELECT ')})"


def nodes_of(node: object, *, in_subqueries: bool) -> Iterator[Node]:
    if isinstance(node, dict):
        yield node
        node = [child for key, child in node.items() if in_subqueries or key != "subquery"]
    if isinstance(node, list):
        for child in node:
            yield from nodes_of(child, in_subqueries=in_subqueries)


def column_references(tree: Node, *, in_subqueries: bool) -> list[Node]:
    return [node for node in nodes_of(tree, in_subqueries=in_subqueries) if node.get("class") == "COLUMN_REF"]


def names_in(tree: Node) -> set[str]:
    """Of columns and their tables, in lower case."""
    return {name.lower() for each in column_references(tree, in_subqueries=True) for name in each["column_names"]}


def count_unnests(tree: Node) -> int:
    return sum(node.get("function_name") in ("unnest", "unlist") for node in nodes_of(tree, in_subqueries=False))
