"""The words of a figure: its names, its notes and its caption."""

import re
from collections.abc import Sequence

from frus_threats.models.following import outdated_results
from frus_threats.questions.columns import ATTRIBUTION
from frus_threats.report.figures import coverage
from frus_threats.report.figures.drawing import Row
from frus_threats.report.figures.scope import Scope
from frus_threats.report.figures.shares import Series
from frus_threats.report.formats import listing, number, percent, value_name
from frus_threats.settings import DEMO_NOTICE
from frus_threats.tables.attributions import NONE, UNKNOWN

CONSTRUCTS = {"threat": "Perceived threat", "danger": "Perceived grave danger", "issued": "Threats issued"}
ACTORS = {NONE: "no one actor", UNKNOWN: "an unknown actor", "non-state": "non-state actors"}
WITH_ARTICLE = ("United ", "Union", "Republic", " bloc", "Empire", "Netherlands", "Philippines")
LABELLED_BY = {
    ("model",): "model-labelled sentences",
    ("person",): "sentences that people labelled",
    ("model", "person"): "sentences, some model-labelled and some labelled by people",
}


def actor_name(actor: str) -> str:
    """As it stands in a sentence."""
    has_article = actor == "West" or any(word in actor for word in WITH_ARTICLE)
    return ACTORS.get(actor, f"the {actor}" if has_article else actor)


def topic_name(construct: str, perceiver: str | None, source: str | None) -> str:
    name = CONSTRUCTS.get(construct) or construct.replace("_", " ").capitalize()
    return (
        name + (f" to {actor_name(perceiver)}" if perceiver else "") + (f" from {actor_name(source)}" if source else "")
    )


def shared_name(topics: Sequence[tuple[str, str | None, str | None]]) -> str:
    """For a figure whose panels have several topics."""
    first, *others = dict.fromkeys(topic_name(construct, None, None) for construct, _, _ in topics)
    return listing([first, *map(str.lower, others)])


def columns_name(series: Series) -> str:
    return listing([*map(value_name, series.group)])


def group_name(series: Series) -> str:
    """A text speaks for itself. A number, a truth value or a blank needs the name of its column."""
    return ", ".join(
        value_name(value) if isinstance(value, str) else f"{value_name(column)}: {value_name(value)}"
        for column, value in series.group.items()
    )


def share_text(row: Row) -> str:
    if row["low"] is None:
        return f"{percent(row['estimate'])} (uncorrected)"
    return f"{percent(row['estimate'])} (95% interval {percent(row['low'])} to {percent(row['high'])})"


def evidence_text(row: Row) -> str:
    return f"{share_text(row)} of {row['sentences']:,} sentences" + ", too few to judge" * row["few_sentences"]


def difference_text(row: Row) -> str:
    points, low, high = (row[f"difference{end}"] for end in ("", "_low", "_high"))
    interval = "uncorrected" if low is None else f"95% interval {number(100 * low, 1)} to {number(100 * high, 1)}"
    return f"{number(100 * points, 1)} percentage points ({interval})"


def notes(scope: Scope) -> list[str]:
    """What is printed on the figure itself."""
    untested = scope.query(
        """SELECT construct FROM models SEMI JOIN model_in_use USING (model_id)
        WHERE decision = 'unvalidated' AND list_contains(?, construct) ORDER BY 1""",
        [[*scope.choices.constructs]],
    )
    if scope.question.release:
        notices = [*scope.release_notices]
    else:
        outdated = outdated_results(scope.store)
        notices = [DEMO_NOTICE] * scope.store.settings.demo
        notices += [f"Out of date: {outdated[name]}" for name in scope.choices.constructs if name in outdated]
    return [
        *notices,
        *(f"Not a result yet: the model of {row['construct']} is unvalidated." for row in untested),
        *coverage.gaps(scope),
    ]


def method(scope: Scope, found: Sequence[Series], *, as_sample: bool) -> str:
    """Where the numbers come from, and what the intervals allow for."""
    choices, rows = scope.choices, [row for series in found for row in series.rows]
    methods = {row["method"] for row in rows}
    conditions = " and ".join(f"({each})" if len(scope.question.where) > 1 else each for each in scope.question.where)
    parts = [f"Only sentences where {conditions} are counted."] * bool(conditions)
    if set(ATTRIBUTION) & {*re.findall(r"\w+", " ".join([*scope.question.where, *scope.question.by]).lower())}:
        parts.append("A perceiver, source or domain says which threats count, not which sentences the share is of.")
    parts.append(f"A classifier ({rows[0]['model_id']}) scored each sentence.")
    if methods - {"uncorrected"}:
        coders = scope.query(
            """SELECT DISTINCT coder_kind FROM error_labels
            WHERE corrects AND standard = ? AND list_contains(?, construct) ORDER BY 1""",
            ["people" if scope.question.people else "everyone", [*choices.constructs]],
        )
        labels = LABELLED_BY.get(tuple(row["coder_kind"] for row in coders), "labelled sentences")
        parts.append(f"Shares are corrected for its errors with a random sample of {labels}.")
        if not any(row["labels"] for row in rows):
            parts.append("None of those is among these sentences, so it is assumed to err here as it does elsewhere.")
        elif "borrowed" in methods and not choices.who_fears_whom:
            parts.append("A share with under 100 of those labels borrows its correction from other sentences.")
        if not choices.who_fears_whom:
            parts.append(
                "The 95% intervals that are drawn allow for those errors"
                + (", and treat the documents as a sample." if as_sample else " alone, in these documents.")
            )
    if disagreeing := sum(bool(row.get("disagrees")) for row in rows):
        parts.append(f"For {disagreeing} of the shares, the design-based estimate disagrees. The data say which.")
    if "uncorrected" in methods:
        parts.append("An uncorrected share is its mean probability, whose error is unknown.")
    return " ".join([*parts, *coverage.sources(scope)])
