"""Shares of groups side by side, and the differences between them."""

from itertools import groupby

from frus_threats.report.figures import shares, wording
from frus_threats.report.figures.drawing import (
    BLUE,
    GREY,
    INK,
    SHARE_AXIS,
    Drawing,
    Row,
    Spec,
    Symbol,
    names,
    numbers,
    panel,
    targets,
)
from frus_threats.report.figures.estimates import Link, interval_label, points
from frus_threats.report.figures.figure import Figure
from frus_threats.report.figures.periods import FEW_SENTENCES, dates_text
from frus_threats.report.figures.picking import largest, named_shares, with_enough
from frus_threats.report.figures.scope import Scope
from frus_threats.report.figures.shares import Series
from frus_threats.report.formats import listing

DIFFERENCE = Symbol("Difference", "point", INK, "square")
ZERO = Symbol("No difference", "rule", GREY, dash=(1, 2))
MOST_GROUPS, MOST_IN_WORDS = 24, 6
OF_ENOUGH = f"groups with {FEW_SENTENCES} sentences or more"
ROW_HEIGHT, MARGIN, LONGEST_NAME = 19, 150, 44


def draw_groups(scope: Scope, link: Link | None = None) -> Figure:
    choices, drawing = scope.choices, Drawing(MARGIN)
    everything = named_shares(scope, (choices.first, choices.last))
    found, left_out = largest(scope, everything, MOST_GROUPS)
    topics = [*dict.fromkeys(series.topic for series in found)]
    ceiling = max(0.001, *(1.04 * (each.rows[0]["high"] or each.rows[0]["estimate"]) for each in found))
    panels, highest = [], []
    for topic in topics:
        rows = _rows([series for series in found if series.topic == topic], link)
        layers = [
            drawing.mark(
                comparison_interval(scope),
                [row for row in rows if row["low"] is not None],
                {"type": "rule"},
                x="low",
                x2="high",
                y="name",
            ),
            *points(drawing, rows, 40, x="estimate", y="name"),
            targets(rows if link else [], y="name"),
        ]
        x = numbers("Share of sentences", [0, ceiling], grid=True, **SHARE_AXIS | {"tickCount": 6})
        panels.append(_panel(layers, rows, x, wording.topic_name(*topic) * (len(topics) > 1)))
        panels += _differences(drawing, scope, rows)
        if enough := [row for row in rows if not row["few_sentences"]]:
            top = max(enough, key=lambda row: row["estimate"])
            among = f", among the {OF_ENOUGH}" * (len(enough) < len(rows))
            highest.append(
                f"{wording.topic_name(*topic)} is highest for {top['group']}, at {wording.share_text(top)}{among}."
            )
    subject = wording.topic_name(*topics[0]) if len(topics) == 1 else wording.shared_name(topics)
    explanation = [
        f"Each point is the share of a group's sentences that show {wording.shown(topics)}.",
        "A group's n is its number of sentences.",
        *highest,
        *differences_text(scope, found, " that are drawn" * bool(left_out)),
        *holding_text(scope, found),
        wording.method(scope, found, as_sample=is_sample(scope)),
    ]
    dates = dates_text(choices.first, choices.last)
    return Figure(
        f"{subject} in {scope.name}, by {wording.columns_name(found[0])}{dates}",
        panels,
        drawing,
        notes=[*wording.notes(scope), *left_out],
        explanation=" ".join(explanation),
        rows=shares.table(scope, everything),
        by=[*found[0].group],
    )


def is_sample(scope: Scope) -> bool:
    """Whether the intervals of groups, or of the times around an event, treat the documents as a sample."""
    return scope.question.interval == "sample" or (scope.question.compare and not scope.question.interval)


def comparison_interval(scope: Scope) -> Symbol:
    return Symbol(interval_label(as_sample=is_sample(scope)), "line", BLUE, rank=2)


def differences_text(scope: Scope, found: list[Series], which: str = "") -> list[str]:
    compared = [each for each in found if each.rows[0].get("difference") is not None]
    are_many, enough = len(compared) > MOST_IN_WORDS, with_enough(compared) or compared
    sentences = [
        f"{wording.topic_name(*topic)}, against {_reference(own[0])}: "
        + "; ".join(f"{wording.group_name(each)}, {wording.difference_text(scope, each.rows[0])}" for each in own)
        + "."
        for topic, members in groupby(enough if are_many else compared, lambda each: each.topic)
        for own in [_extremes([*members]) if are_many else [*members]]
    ]
    among = f"{OF_ENOUGH if len(enough) < len(compared) else 'groups'}{which}"
    return (
        sentences + [f"Those are the highest and the lowest of the {among}. The data give every difference."] * are_many
    )


def holding_text(scope: Scope, found: list[Series]) -> list[str]:
    """What --holding adjusts, or why it leaves nothing to compare."""
    if not (held := listing(scope.question.holding)):
        return []
    if any(each.rows[0]["compared"] for each in found):
        return [f"Only a difference holds {held} fixed. The shares are not adjusted."]
    return [f"There is no difference to give, as no sentences on the two sides of the comparison have the same {held}."]


def _extremes(compared: list[Series]) -> list[Series]:
    highest, *others = sorted(compared, key=lambda each: -each.rows[0]["difference"])
    return [highest, *others[-1:]]


def _reference(series: Series) -> str:
    return wording.group_name(Series(*series.topic, [], {[*series.group][-1]: series.rows[0]["against"]}))


def _rows(found: list[Series], link: Link | None) -> list[Row]:
    """Names are ranked by their share. Numbers, dates and crossed groups keep their own order."""
    if (
        all(isinstance(value, str | None) for each in found for value in each.group.values())
        and len(found[0].group) == 1
    ):
        found = sorted(found, key=lambda each: -each.rows[0]["estimate"])
    rows = []
    for series in found:
        row, group = series.rows[0], wording.group_name(series)
        short = group if len(group) <= LONGEST_NAME else f"{group[: LONGEST_NAME // 2]}…{group[-LONGEST_NAME // 2 :]}"
        rows.append(
            row
            | {"group": group, "name": f"{short} (n = {row['sentences']:,})", "series": series}
            | {"tip": f"{group}: {wording.evidence_text(row)}"}
            | {"link": link and link(series.columns | row)}
        )
    return rows


def _differences(drawing: Drawing, scope: Scope, rows: list[Row]) -> list[Spec]:
    rows = [row for row in rows if row.get("difference") is not None]
    if not rows:
        return []
    bounded = [row for row in rows if row["difference_low"] is not None]
    layers = [
        drawing.mark(ZERO, [{"zero": 0}], x="zero"),
        drawing.mark(
            comparison_interval(scope), bounded, {"type": "rule"}, x="difference_low", x2="difference_high", y="name"
        ),
        drawing.mark(DIFFERENCE, rows, x="difference", y="name"),
    ]
    x = numbers("Percentage points", grid=True, labelExpr="format(100 * datum.value, '.2~f')")
    return [_panel(layers, rows, x, f"Difference from {_reference(rows[0]['series'])}")]


def _panel(layers: list[Spec], rows: list[Row], x: Spec, title: str) -> Spec:
    return panel(layers, x, names(row["name"] for row in rows), ROW_HEIGHT * len(rows) + 6, title)
