"""The words of a figure: its names, its notes and its caption."""

import re
from collections.abc import Sequence

from frus_threats.models.following import outdated_results
from frus_threats.questions.columns import ATTRIBUTION
from frus_threats.report.figures import coverage
from frus_threats.report.figures.conditions import conditions_text
from frus_threats.report.figures.drawing import Row
from frus_threats.report.figures.periods import day_name, period_name
from frus_threats.report.figures.scope import Scope
from frus_threats.report.figures.shares import Series
from frus_threats.report.formats import listing, number, percent, value_name
from frus_threats.settings import DEMO_NOTICE
from frus_threats.tables.attributions import NONE, UNKNOWN

CONSTRUCTS = {"threat": "Perceived threat", "danger": "Perceived grave danger", "issued": "Threats issued"}
ACTORS = {NONE: "no one actor", UNKNOWN: "an unknown actor", "non-state": "non-state actors"}
WITH_ARTICLE = ("United ", "Union", "Republic", " bloc", "Empire", "Netherlands", "Philippines")
MOST_DISAGREEING_NAMED = 3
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


def shown(topics: Sequence[tuple[str, str | None, str | None]]) -> str:
    """What follows "sentences that show"."""
    name = topic_name(*topics[0]) if len(topics) == 1 else "what its panel names"
    return name[0].lower() + name[1:]


def columns_name(series: Series) -> str:
    return listing([*map(_column_name, series.group)])


def group_name(series: Series) -> str:
    """A text speaks for itself. A number, a truth value or a blank needs the name of its column."""
    return ", ".join(_value_name(column, value) for column, value in series.group.items())


def share_text(row: Row) -> str:
    if row["low"] is None:
        return f"{percent(row['estimate'])} (uncorrected)"
    return f"{percent(row['estimate'])} (95% interval {percent(row['low'])} to {percent(row['high'])})"


def evidence_text(row: Row) -> str:
    return f"{share_text(row)} of {row['sentences']:,} sentences" + ", too few to judge" * row["few_sentences"]


def difference_text(scope: Scope, row: Row) -> str:
    points, low, high = (row[f"difference{end}"] for end in ("", "_low", "_high"))
    interval = "uncorrected" if low is None else f"95% interval {number(100 * low, 1)} to {number(100 * high, 1)}"
    whose = "the group's" if scope.question.by else "the later"
    matched = f", on {row['compared']:,} of {whose} {row['sentences']:,} sentences" * bool(scope.question.holding)
    return f"{number(100 * points, 1)} percentage points ({interval}){matched}"


def notes(scope: Scope) -> list[str]:
    """What is printed on the figure itself."""
    return [*warnings(scope), *conditions_text(scope), *coverage.gaps(scope)]


def warnings(scope: Scope) -> list[str]:
    """Why the figure is no result. No option removes these."""
    untested = scope.query(
        """SELECT construct FROM models SEMI JOIN model_in_use USING (model_id)
        WHERE decision = 'unvalidated' AND list_contains(?, construct) ORDER BY 1""",
        [[*scope.choices.constructs]],
    )
    if scope.release:
        notices = [*scope.release.notices]
    else:
        outdated = outdated_results(scope.store)
        notices = [DEMO_NOTICE] * scope.store.settings.demo
        notices += [f"Out of date: {outdated[name]}" for name in scope.choices.constructs if name in outdated]
    return [
        *notices,
        *(f"Not a result yet: the model of {row['construct']} is unvalidated." for row in untested),
    ]


def method(scope: Scope, found: Sequence[Series], *, as_sample: bool) -> str:
    """Where the numbers come from, and what the intervals allow for."""
    choices, rows = scope.choices, [row for series in found for row in series.rows]
    methods = {row["method"] for row in rows}
    parts = []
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
                f"The {"periods' " * choices.is_over_time}95% intervals allow for those errors"
                + (", and treat the documents as a sample." if as_sample else " alone, in these documents.")
            )
    parts += _disagreements(scope, found)
    if "uncorrected" in methods:
        parts.append("An uncorrected share is its mean probability, whose error is unknown.")
    return " ".join([*parts, *coverage.sources(scope)])


def _disagreements(scope: Scope, found: Sequence[Series]) -> list[str]:
    """Which shares the design-based check doubts, and what it gives instead. Those of a comparison come first."""
    doubted = [(series, row) for series in found for row in series.rows if row.get("disagrees")]
    doubted.sort(key=lambda each: "period" in each[1])
    has_topics = len({series.topic for series in found}) > 1
    said = []
    for series, row in doubted[:MOST_DISAGREEING_NAMED]:
        which = [topic_name(*series.topic)] * has_topics
        if scope.question.by:
            which.append(group_name(series))
        elif series.group:
            side = "from" if series.group["after_event"] else "before"
            which.append(f"the time {side} {day_name(scope.choices.marked[0].date)}")
        if "period" in row:
            which.append(period_name(row["period"], scope.grain))
        check = {name: row[f"design_{name}"] for name in ("estimate", "low", "high")}
        said.append(f"for {', '.join(which)} it gives {share_text(check)}, not {percent(row['estimate'])}")
    if others := len(doubted) - len(said):
        said.append(f"the data give {others:,} more")
    return [f"A design-based check, which assumes less, disagrees: {'; '.join(said)}."] * bool(said)


def _value_name(column: str, value: object) -> str:
    if isinstance(value, str):
        return value_name(value, column)
    reads_on = value is None or (column.isidentifier() and not isinstance(value, bool))
    return ("{} {}" if reads_on else "{} ({})").format(_column_name(column), value_name(value))


def _column_name(column: str) -> str:
    """An expression with no name stays as it was typed."""
    return column.replace("_", " ") if column.isidentifier() else column
