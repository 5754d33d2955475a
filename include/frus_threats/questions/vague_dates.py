"""A question of time has no answer for a document whose date does not settle it, or that has none."""

from copy import deepcopy

from duckdb import DuckDBPyConnection

from frus_threats.measure.documents import GRAINS
from frus_threats.questions.sql_trees import Node, as_sql, count_unnests, names_in, nodes_of, parsed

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
# What SQL's own CASE and `if` give for a null condition is what they give for a false one.
_UNLESS_NULL = "SELECT CASE WHEN condition IS NOT NULL THEN otherwise END"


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
    for node in [*nodes_of(tree, in_subqueries=False)]:
        if node.get("class") == "CASE":
            conditions, holder, key = [each["when_expr"] for each in node["case_checks"]], node, "else_expr"
        elif node.get("function_name") == "if" and len(arguments := node["arguments"]) == 3:
            conditions, holder, key = [arguments[0]["expression"]], arguments[2], "expression"
        else:
            continue
        for condition in conditions:
            if names_in(condition) & {"date", *GRAINS}:
                [guard] = parsed(files, _UNLESS_NULL)["statements"][0]["node"]["select_list"]
                [check] = guard["case_checks"]
                check["when_expr"]["children"], check["then_expr"], holder[key] = [condition], holder[key], guard
    return tree
