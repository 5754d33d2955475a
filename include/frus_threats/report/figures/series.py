"""Shares over time. Each series has a panel of its own, so that none needs a colour to be told apart."""

from datetime import timedelta
from itertools import groupby, pairwise

from frus_threats.report.figures import shares, wording
from frus_threats.report.figures.choices import MOST_PANELS
from frus_threats.report.figures.comparison import LEVEL, compared, levels, result_panels
from frus_threats.report.figures.drawing import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    RED,
    SHARE_AXIS,
    SILVER,
    SKY,
    Row,
    Spec,
    Symbol,
    numbers,
    targets,
)
from frus_threats.report.figures.estimates import Link, interval_label, points
from frus_threats.report.figures.figure import Figure
from frus_threats.report.figures.periods import has_gap
from frus_threats.report.figures.picking import largest, named
from frus_threats.report.figures.scope import Scope
from frus_threats.report.figures.shares import Series
from frus_threats.report.figures.timeline import STRIP_TITLE, Timeline, instant
from frus_threats.report.formats import listing

LINE = Symbol("Consecutive periods", "line", BLUE)
FEW = Symbol("Few sentences", "point", GREY, "M-1,-1L1,1M-1,1L1,-1")
ABOVE = Symbol("Few, above the scale", "point", GREY, "triangle-up")
# Each is taller and darker than the one before.
REGIMES = {
    name: Symbol(f"Regime: {name}", "rect", colour, f"M-1.5,1H1.5V{1 - level * 0.6:g}H-1.5Z", rank=3)
    for level, (name, colour) in enumerate({"calm": GREEN, "normal": SILVER, "tense": ORANGE, "crisis": RED}.items(), 1)
}
MARGIN = 80


def draw_series(scope: Scope, link: Link | None = None) -> Figure:
    choices, asked, timeline = scope.choices, scope.question, Timeline(scope, MARGIN)
    panels = timeline.event_names()
    everything = named(scope, shares.over_time(scope))
    found, left_out = largest(scope, everything, MOST_PANELS)
    contrasts, findings = compared(scope)
    topics = [*dict.fromkeys(series.topic for series in found)]
    # The shares of groups over all the dates are not drawn, so they do not set the scale.
    drawn = found if asked.by else found + contrasts
    unfitted = []
    for series in found:
        title = [wording.topic_name(*series.topic)] * (len(topics) > 1) + [wording.group_name(series)] * bool(asked.by)
        ceiling = _ceiling([row for each in drawn if each.construct == series.construct for row in each.rows])
        layers = _layers(timeline, series, ceiling)
        layers += [
            timeline.mark(
                LEVEL, levels(timeline, series, contrasts), {"type": "rule"}, x="start", x2="stop", y="estimate"
            )
        ]
        layers += [timeline.event_lines(), targets(timeline.leads(series, link), x="start", x2="stop")]
        y = numbers(
            "Share of sentences" if len(found) < 4 else "Share", [0, ceiling], grid=True, titleX=-44, **SHARE_AXIS
        )
        panels.append(
            timeline.panel(layers, y, {1: 170, 2: 115, 3: 100}.get(len(found), 70), ": ".join(title), dated=True)
        )
        if choices.regimes and not why_no_regimes(scope):
            panels += (strip := _regimes(timeline, series))
            unfitted += [] if strip else [wording.shown([series.topic])]
    no_strip = [f"No regimes have been fitted in these dates to {listing(unfitted)}."] * bool(unfitted)
    panels += [*timeline.footing(), *result_panels(timeline, contrasts)]
    subject = wording.topic_name(*topics[0]) if len(topics) == 1 else wording.shared_name(topics)
    by = f" and {wording.columns_name(found[0])}" * bool(asked.by)
    is_stored_pair = found[0].source and "flagged" in found[0].rows[0]
    lacking = "documents in which both actors figure" if is_stored_pair else "sentences to count"
    explanation = [
        f"Each point is the share of a {scope.grain}'s sentences{' in its group' * bool(asked.by)} "
        f"that show {wording.shown(topics)}.",
        *[f"A gap has no {lacking}."]
        * any(has_gap(each.rows, scope.window(scope.grain), scope.grain) for each in found),
        *["A period with few sentences has its interval only in the data."] * (FEW.label in timeline.symbols),
        *findings,
        *["The regime is each week's most likely state in a hidden Markov model."]
        * any(symbol.label in timeline.symbols for symbol in REGIMES.values()),
        wording.method(scope, found + contrasts, as_sample=asked.interval == "sample"),
    ]
    return Figure(
        f"{subject} in {scope.name}, by {scope.grain}{by}",
        panels,
        timeline,
        notes=[*wording.notes(scope), *left_out, *no_strip, *filter(None, [timeline.event_list])],
        explanation=" ".join(explanation),
        rows=shares.table(scope, [*everything, *contrasts]),
        by=[*found[0].group],
    )


def why_no_regimes(scope: Scope) -> list[str]:
    """A note, if --regimes asks for what no refresh fits."""
    choices, asked = scope.choices, scope.question
    reasons = {
        "drawn only beneath a series": choices.who_fears_whom,
        "fitted to whole collections, not to groups": asked.by,
        "fitted to whole collections, not to the sentences that meet a condition": asked.where,
        "fitted to one collection at a time": len(scope.collections) > 1,
        "fitted to pairs, not to a perceiver or a source alone": bool(asked.perceiver) != bool(asked.source),
    }
    notes = [f"There is no strip of regimes, as they are {why}." for why, holds in reasons.items() if holds]
    return notes[:1] if choices.regimes else []


def _ceiling(rows: list[Row]) -> float:
    """One short memo must not flatten the rest."""
    return min(max(0.001, *(1.05 * (row["high"] or row["estimate"]) for row in rows if not row["few_sentences"]), 0), 1)


def _layers(timeline: Timeline, series: Series, ceiling: float) -> list[Spec]:
    rows = timeline.place(series.rows)
    solid, few = ([row for row in rows if row["few_sentences"] == wanted] for wanted in (False, True))
    joined = [
        row | {"next": after["middle"], "next_estimate": after["estimate"]}
        for row, after in pairwise(solid)
        if row["stop"] == after["start"]
    ]
    room = timeline.pixels * (rows[0]["stop"] - rows[0]["start"]) / (instant(timeline.stop) - instant(timeline.first))
    size = 24 if room > 8 else 14 if room > 3 else 7
    banded = [row for row in solid if row["low"] is not None]
    label = interval_label(as_sample=timeline.scope.question.interval == "sample")
    # The comparison's own interval may be of the same kind, and has a place in the key too.
    band = Symbol(f"Period's {label}" if timeline.scope.question.compare else label, "rect", SKY, rank=2)
    return [
        timeline.mark(band, banded, x="start", x2="stop", y="low", y2="high"),
        timeline.mark(LINE, joined, {"type": "rule"}, x="middle", x2="next", y="estimate", y2="next_estimate"),
        *points(timeline, solid, size, x="middle", y="estimate"),
        timeline.mark(
            FEW, [row for row in few if row["estimate"] <= ceiling], {"size": size}, x="middle", y="estimate"
        ),
        timeline.mark(
            ABOVE, [row for row in few if row["estimate"] > ceiling], {"size": size}, x="middle", y={"value": 0}
        ),
    ]


def _regimes(timeline: Timeline, series: Series) -> list[Spec]:
    scope = timeline.scope
    which = "dyad_regimes WHERE perceiver = ? AND source = ?" if series.source else "regimes WHERE construct = ?"
    names = series.topic[1:] if series.source else [series.construct]
    weeks = scope.query(
        f"""SELECT period, state_name FROM {which}
        AND collection = ? AND most_likely AND period BETWEEN ? AND ? ORDER BY period""",
        [*names, *scope.collections, *scope.window(scope.grain)],
    )
    if not weeks or (series.source and series.construct != "threat"):
        return []
    # A week with no sentences ends a spell, as it shifts the Monday that the run counts from.
    runs = groupby(enumerate(weeks), lambda each: (each[1]["state_name"], each[1]["period"] - timedelta(7 * each[0])))
    spells: dict[str, list[Row]] = {name: [] for name in REGIMES}
    for (name, _), run in runs:
        mondays = [week["period"] for _, week in run]
        stop = min(mondays[-1] + timedelta(7), timeline.stop)
        spells[name].append({"start": instant(mondays[0]), "stop": instant(stop), "level": [*REGIMES].index(name) + 1})
    layers = [
        timeline.mark(REGIMES[name], rows, x="start", x2="stop", y="level", y2={"datum": 0})
        for name, rows in spells.items()
    ]
    return [timeline.panel(layers, numbers("Regime", [0, len(REGIMES)], values=[], domain=False, **STRIP_TITLE), 16)]
