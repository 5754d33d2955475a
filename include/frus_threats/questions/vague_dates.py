"""A question of time has no answer for a document whose date does not settle it, or that has none."""

from copy import deepcopy

from duckdb import DuckDBPyConnection

from frus_threats.measure.documents import GRAINS
from frus_threats.questions.sql_trees import (
    Node,
    as_sql,
    column_references,
    count_unnests,
    first_query,
    names_in,
    nodes_of,
    parsed,
)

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


def if_settled(files: DuckDBPyConnection, tree: Node) -> str:
    """The expression's SQL, null where the date leaves it open."""
    sql, names = as_sql(files, _without_guesses(files, tree)), names_in(tree)
    classes = {node.get("class") for node in nodes_of(tree, in_subqueries=False)}
    # With a window or an unnest, a row has no one value of its own.
    if "date" not in names or "WINDOW" in classes or count_unnests(tree):
        return sql
    return (_SETTLED_BY_SPAN if names == {"date"} or "SUBQUERY" in classes else _SETTLED_BY_ROW).format(sql=sql)


def _without_guesses(files: DuckDBPyConnection, tree: Node) -> Node:
    """In `CASE WHEN year < 1961 THEN 'before' ELSE 'after' END`, an undated document is not after."""
    tree = deepcopy(tree)
    # The innermost come first, as the SQL of a condition is copied.
    for node in reversed([*nodes_of(tree, in_subqueries=False)]):
        if node.get("function_name") == "if" and len(node["arguments"]) == 3:
            parts = [as_sql(files, each["expression"]) for each in node["arguments"]]
            node.clear()
            node |= _expression(files, "CASE WHEN {} THEN {} ELSE {} END".format(*parts))
        if node.get("class") == "CASE":
            node["case_checks"] = _guarded(files, node["case_checks"])
    return tree


def _guarded(files: DuckDBPyConnection, checks: list[Node]) -> list[Node]:
    """SQL passes over a condition that is null. This stops at one that is null for want of a date, though not before
    the user's own tests for that."""
    guarded, waiting = [], []
    for place, check in enumerate(checks):
        guarded.append(check)
        if times := _times_in(condition := check["when_expr"]):
            lacking = " OR ".join(f"{name} IS NULL" for name in times)
            guard = f"CASE WHEN {as_sql(files, condition)} IS NULL AND ({lacking}) THEN NULL END"
            waiting += _expression(files, guard)["case_checks"]
        later = nodes_of(checks[place + 1 :], in_subqueries=False)
        if not any(each.get("type") == "OPERATOR_IS_NULL" and _times_in(each) for each in later):
            guarded, waiting = guarded + waiting, []
    return guarded


def _times_in(tree: Node) -> list[str]:
    names = {each["column_names"][-1].lower() for each in column_references(tree, in_subqueries=False)}
    return sorted(names & {"date", *GRAINS})


def _expression(files: DuckDBPyConnection, sql: str) -> Node:
    return first_query(parsed(files, f"SELECT {sql}"))["select_list"][0]
