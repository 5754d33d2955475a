"""Shares of groups side by side, and the differences between them."""

from collections.abc import Sequence
from itertools import groupby

from frus_threats.errors import FrusError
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
from frus_threats.report.figures.scope import Scope
from frus_threats.report.figures.shares import Series
from frus_threats.report.formats import group_key, listing

DIFFERENCE = Symbol("Difference", "point", INK, "square")
ZERO = Symbol("No difference", "rule", GREY, dash=(1, 2))
MOST_GROUPS, MOST_IN_WORDS, MOST_LEFT_OUT_NAMED = 24, 6, 4
ROW_HEIGHT, MARGIN, LONGEST_NAME = 19, 150, 44


def draw_groups(scope: Scope, link: Link | None = None) -> Figure:
    choices, asked, drawing = scope.choices, scope.question, Drawing(MARGIN)
    everything = shares.by_group(scope, asked.by, (choices.first, choices.last))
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
        top = max(rows, key=lambda row: row["estimate"])
        highest.append(f"{wording.topic_name(*topic)} is highest for {top['group']}, at {wording.share_text(top)}.")
    subject = wording.topic_name(*topics[0]) if len(topics) == 1 else wording.shared_name(topics)
    explanation = [
        f"Each point is the share of a group's sentences that show {wording.shown(topics)}.",
        "A group's n is its number of sentences.",
        *highest,
        *differences_text(found),
        *[f"The differences hold {listing(asked.holding)} fixed, and the shares do not."] * bool(asked.holding),
        wording.method(scope, found, as_sample=is_sample(scope)),
    ]
    dates = dates_text(choices.first, choices.last)
    return Figure(
        f"{subject} in {scope.name}, by {wording.columns_name(found[0])}{dates}",
        panels,
        drawing,
        notes=[*wording.notes(scope), *left_out],
        explanation=" ".join(explanation),
        rows=shares.table(scope, everything if left_out else found),
        by=[*found[0].group],
    )


def is_sample(scope: Scope) -> bool:
    """Whether the intervals of groups, or of the times around an event, treat the documents as a sample."""
    return scope.question.interval == "sample" or (scope.question.compare and not scope.question.interval)


def comparison_interval(scope: Scope) -> Symbol:
    return Symbol(interval_label(as_sample=is_sample(scope)), "line", BLUE, rank=2)


def largest(scope: Scope, found: list[Series], most: int) -> tuple[list[Series], list[str]]:
    """The groups that were picked, as many as can be read, and a note on any others."""
    if not found:
        raise FrusError(f"No document is dated closely enough for a {scope.grain}. Choose a longer --grain.")
    known = {group_key(value) for series in found for value in series.group.values()}
    picked = {*map(group_key, scope.choices.groups)}
    if unknown := sorted(picked - known):
        raise FrusError(f"No group is named {unknown[0]!r}. There are: {listing(sorted(known), 30)}.")
    if picked:
        found = [each for each in found if picked & {*map(group_key, each.group.values())}]

    def size(series: Series) -> tuple[int, float]:
        # Groups of sources or domains all have the same sentences.
        return series.sentences, sum(row["estimate"] * row["sentences"] for row in series.rows)

    ranked = sorted(found, key=size, reverse=True)
    enough = [each for each in ranked if picked or not each.group or each.sentences >= FEW_SENTENCES] or ranked
    kept = {*map(id, enough[:most])}
    others = [*dict.fromkeys(wording.group_name(each) for each in ranked if id(each) not in kept)]
    note = "The smallest groups ({}) are" if len(others) > 1 else "The smallest group ({}) is"
    notes = [f"{note.format(listing(others, MOST_LEFT_OUT_NAMED))} only in the data."] * bool(others)
    return [each for each in found if id(each) in kept], notes


def differences_text(found: Sequence[Series]) -> list[str]:
    compared = [each for each in found if each.rows[0].get("difference") is not None]
    are_many = len(compared) > MOST_IN_WORDS
    sentences = [
        f"{wording.topic_name(*topic)}, against {_reference(own[0])}: "
        + "; ".join(f"{wording.group_name(each)}, {wording.difference_text(each.rows[0])}" for each in own)
        + "."
        for topic, members in groupby(compared, lambda each: each.topic)
        for own in [_extremes([*members]) if are_many else [*members]]
    ]
    return sentences + ["Those are the highest and the lowest. The data give every difference."] * are_many


def _extremes(compared: list[Series]) -> list[Series]:
    enough = [each for each in compared if each.sentences >= FEW_SENTENCES] or compared
    highest, *others = sorted(enough, key=lambda each: -each.rows[0]["difference"])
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
