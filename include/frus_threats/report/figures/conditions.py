"""The conditions of --where in words, for a reader who knows no SQL."""

from contextlib import suppress
from datetime import date

from frus_threats.questions.expressions import Node, parse
from frus_threats.report.figures.periods import day_name
from frus_threats.report.figures.scope import Scope
from frus_threats.report.formats import value_name
from frus_threats.store.query import open_memory

COLUMNS = {
    **{name: f"the speaker's {name}" for name in ("side", "agency", "seniority")},
    **{"person": "the speaker", "kind": "the kind of document"},
}
# As it is said of a number, and of a date.
COMPARISONS = {
    "COMPARE_EQUAL": ("", ""),
    "COMPARE_NOTEQUAL": ("not ", "not "),
    "COMPARE_LESSTHAN": ("under ", "before "),
    "COMPARE_LESSTHANOREQUALTO": ("at most ", "no later than "),
    "COMPARE_GREATERTHAN": ("over ", "after "),
    "COMPARE_GREATERTHANOREQUALTO": ("at least ", "no earlier than "),
}


class NoWords(Exception):
    """The condition is more than a column beside constants."""


def conditions_text(scope: Scope) -> list[str]:
    """A condition that has no plain reading is quoted, so that nothing is left out."""
    if not scope.question.where:
        return []
    with open_memory(scope.store.settings) as connection:
        conditions = [each for text in scope.question.where for each in parse(connection, "where", text, split=True)]
    said = []
    for condition in conditions:
        try:
            said.append(_words(condition.tree))
        except NoWords:
            said.append(f"the condition {condition.sql} holds")
    return [f"Sentences are counted only where {'; and where '.join(said)}."]


def _words(node: Node) -> str:
    match node["type"]:
        case "CONJUNCTION_OR":
            return ", or ".join(map(_words, node["children"]))
        case "CONJUNCTION_AND":
            return "both " + " and ".join(map(_words, node["children"]))
        case "COMPARE_BETWEEN":
            return _said(node["input"], "from {} to {}", node["lower"], node["upper"])
        case "COMPARE_IN" | "COMPARE_NOT_IN" as kind:
            column, *values = node["children"]
            return _said(column, "not " * ("NOT" in kind) + " or ".join(["{}"] * len(values)), *values)
        case "OPERATOR_IS_NULL" | "OPERATOR_IS_NOT_NULL" as kind:
            return _said(node["children"][0], "known" if "NOT" in kind else "not known")
        case kind if kind in COMPARISONS:
            is_time = _column(node["left"]) in ("date", "year")
            return _said(node["left"], COMPARISONS[kind][is_time] + "{}", node["right"])
    raise NoWords


def _said(column: Node, form: str, *constants: Node) -> str:
    name = _column(column)
    return f"{COLUMNS.get(name, f'the {name}')} is {form.format(*(_value(name, each) for each in constants))}"


def _column(node: Node) -> str:
    if node["class"] != "COLUMN_REF":
        raise NoWords
    return node["column_names"][-1].lower()


def _value(column: str, node: Node) -> str:
    if node["class"] == "CAST" and column == "date":
        node = node["child"]
    if not (value := node.get("literal", {}).get("text")):
        raise NoWords
    if column == "date":
        with suppress(ValueError):
            return day_name(date.fromisoformat(value))
    return f"“{value_name(value, column)}”" if node["literal"]["kind"] == "STRING" else value
