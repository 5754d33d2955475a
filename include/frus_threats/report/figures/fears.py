"""Who fears whom: a row for each leading pair, shaded by its share of each period's sentences."""

from bisect import bisect_right
from itertools import pairwise
from math import floor, log10

from frus_threats.errors import FrusError
from frus_threats.report.figures import shares, wording
from frus_threats.report.figures.drawing import Row, Symbol, names, targets
from frus_threats.report.figures.estimates import Link
from frus_threats.report.figures.figure import Figure
from frus_threats.report.figures.periods import enough_sentences, has_gap
from frus_threats.report.figures.scope import Scope
from frus_threats.report.figures.series import FEW
from frus_threats.report.figures.shares import Series
from frus_threats.report.figures.timeline import Timeline, bounds_of
from frus_threats.tables.attributions import UNKNOWN
from frus_threats.tables.dyads import OTHER

MOST_PAIRS = 10
ROW_HEIGHT, MARGIN = 28, 200
# Even steps of lightness.
SHADES = ("#e3edf6", "#aecbe4", "#6ea3cf", "#3470a8", "#0b2f55")
PAIRS = f"""
    SELECT perceiver, source, sum(expected) AS expected, sum(expected) / sum(sum(expected)) OVER () AS part
    FROM dyad_series
    WHERE collection = ? AND grain = ? AND period BETWEEN ? AND ?
    GROUP BY perceiver, source HAVING sum(expected) > 0
    QUALIFY perceiver NOT IN ('{OTHER}', '{UNKNOWN}') AND source != '{UNKNOWN}'
    ORDER BY expected DESC, perceiver, source
"""


def leading_pairs(scope: Scope) -> list[Row]:
    """The most threats first, each with its `part` of all the threats."""
    return scope.query(PAIRS, [*scope.collections, scope.grain, *scope.window(scope.grain)])


def draw_fears(scope: Scope, link: Link | None = None) -> Figure:
    timeline, found = Timeline(scope, MARGIN), _series(scope)
    panels = timeline.event_names()
    pairs = {f"{each.perceiver}\nfears {wording.actor_name(str(each.source))}": each for each in found}
    leads = [row | {"pair": pair} for pair, each in pairs.items() for row in timeline.leads(each, link)]
    edges = _edges(max((row["estimate"] for each in found for row in each.rows if not row["few_sentences"]), default=0))
    shaded, few = _cells(pairs, edges, scope.grain)
    bounds = [f"{100 * edge:g}%" for edge in edges]
    labels = [f"Under {bounds[0]} of sentences", *map(" to ".join, pairwise(bounds)), f"{bounds[-1]} or more"]
    box = {"x": "start", "x2": "stop", "y": "pair"}
    layers = [
        timeline.mark(Symbol(label, "rect", shade), cells, None, **box)
        for label, shade, cells in zip(labels, SHADES, shaded, strict=True)
    ]
    layers += [
        timeline.mark(FEW, few, {"size": 10, "strokeWidth": 0.7}, x="middle", y="pair"),
        timeline.event_lines(),
        targets(leads, **box),
    ]
    y = names(pairs, domain=False)
    y["scale"]["paddingInner"] = 0.15
    panels += [timeline.panel(layers, y, ROW_HEIGHT * len(found), dated=True), *timeline.footing()]
    blank = "A blank has no document in which both figure. "
    has_blank = any(has_gap(each.rows, scope.window(scope.grain), scope.grain) for each in found)
    return Figure(
        f"Who fears whom in {scope.name}, by {scope.grain}",
        panels,
        timeline,
        notes=[*wording.notes(scope), *filter(None, [timeline.event_list])],
        explanation=(
            f"The pairs with most threats, from the top. A cell's shade is the share of all the {scope.grain}'s "
            f"sentences in which the one fears the other. {blank * has_blank}The data give "
            f"each cell's interval. {wording.method(scope, found, as_sample=False)}"
        ),
        rows=shares.table(scope, found),
    )


def _series(scope: Scope) -> list[Series]:
    wanted = {"perceiver": scope.question.perceiver, "source": scope.question.source}
    every = leading_pairs(scope)
    pairs = [
        row for row in every if all(row[role].lower() == (name or row[role]).lower() for role, name in wanted.items())
    ]
    if not every:
        raise FrusError(f"No pair has enough threats in {scope.name}, in these dates, to say who fears whom.")
    if not pairs:
        known = "; ".join("{perceiver} fearing {source}".format(**row) for row in every[:5])
        raise FrusError(f"No such pair has enough threats in {scope.name}. These do: {known}.")
    found = shares.stored(scope, "threat", [(row["perceiver"], row["source"]) for row in pairs[:MOST_PAIRS]])
    enough = enough_sentences([*{row["period"]: row for series in found for row in series.rows}.values()])
    for series in found:
        series.rows = [row | {"few_sentences": row["sentences"] < enough} for row in series.rows]
    return found


def _cells(pairs: dict[str, Series], edges: list[float], grain: str) -> tuple[list[list[Row]], list[Row]]:
    """Those of each shade, and those with few sentences. Neighbours of one shade are drawn as one."""
    shaded: list[list[Row]] = [[] for _ in SHADES]
    few = []
    for pair, series in pairs.items():
        for row in series.rows:
            place = bounds_of(row["period"], grain)
            cells = shaded[bisect_right(edges, row["estimate"])]
            if row["few_sentences"]:
                few.append({"pair": pair, "middle": place["middle"]})
            elif cells and cells[-1]["pair"] == pair and cells[-1]["stop"] == place["start"]:
                cells[-1]["stop"] = place["stop"]
            else:
                cells.append({"pair": pair, "start": place["start"], "stop": place["stop"]})
    return shaded, few


def _edges(highest: float) -> list[float]:
    """Round numbers that about triple, since the leading pair has many times the threats of the next."""
    power = floor(log10(max(highest, 0.001)))
    steps = [digit * 10.0**exponent for exponent in range(power - 3, power + 1) for digit in (1, 3)]
    return [step for step in steps if step < 0.8 * max(highest, 0.001)][1 - len(SHADES) :]
