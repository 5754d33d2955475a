"""What two adversaries said to each other, and each reply against what was said before it."""

import pandas as pd

from frus_threats.report.figures import wording
from frus_threats.report.figures.drawing import BLUE, ORANGE, SHARE_AXIS, Drawing, Spec, Symbol, numbers, panel
from frus_threats.report.figures.figure import Figure
from frus_threats.report.figures.scope import Scope
from frus_threats.report.figures.timeline import instant

# More replies than this are pooled into bins of equal count.
MOST_REPLIES_DRAWN, REPLY_BINS = 100, 20
SMALLEST, LARGEST = 8, 120


def draw_exchanges(scope: Scope, turns: pd.DataFrame) -> Figure:
    drawing = Drawing()
    layers: dict[str, list[Spec]] = {"issued": [], "threat": [], "replies": []}
    sides = turns.groupby("sender_country")
    size = {"field": "area", "type": "quantitative", "scale": None, "legend": None}
    for (side, own), colour, shape in zip(sides, (BLUE, ORANGE), ("circle", "triangle-up"), strict=False):
        symbol, style = (
            Symbol(f"{side} (larger: more sentences)", "point", colour, shape),
            {"fillOpacity": 0.6, "strokeWidth": 0.5},
        )
        documents = _pooled(own, [own["date"], own["volume"], own["document"]]).reset_index()
        dated = documents.assign(at=documents["date"].map(instant)).to_dict("records")
        for construct in ("issued", "threat"):
            layers[construct].append(drawing.mark(symbol, dated, style, x="at", y=construct, size=size))
        replies = own.dropna(subset="issued_before")
        bins = replies["issued_before"].rank(method="first")
        bins = pd.qcut(bins, REPLY_BINS) if len(replies) > MOST_REPLIES_DRAWN else bins
        pooled = _pooled(replies, [bins]).to_dict("records")
        layers["replies"].append(drawing.mark(symbol, pooled, style, x="issued_before", y="threat", size=size))
    time = {"type": "temporal", "scale": {"type": "utc"}, "axis": {"title": None, "tickCount": 6}}
    panels = [
        panel(layers[construct], time, _shares("Share of sentences"), 100, title)
        for construct, title in (("issued", "(a) Threats issued"), ("threat", "(b) Threats perceived"))
    ]
    if any(layers["replies"]):
        # Most replies follow next to no threat, and would otherwise pile up at 0.
        before = _shares("Threats issued just before (square-root scale)") | {"scale": {"type": "sqrt", "zero": True}}
        axes = before, _shares("Perceived in reply")
        panels.append(panel(layers["replies"], *axes, 130, "(c) Replies"))
    channel = "letters" if turns["channel"].iloc[0] == "letter" else "talks"
    return Figure(
        f"Threats in {channel} between {' and '.join(wording.actor_name(str(side)) for side in sides.groups)}, "
        f"in {scope.name}",
        panels,
        drawing,
        notes=wording.notes(scope),
        explanation="The two adversaries that said most to each other. In (a) and (b) a mark is the uncorrected share "
        "of one side's sentences in one document. In (c) it is a reply, or where replies are many a twentieth of them.",
    )


def _shares(title: str) -> Spec:
    return numbers(title, grid=True, **SHARE_AXIS) | {"scale": {"zero": True}}


def _pooled(turns: pd.DataFrame, by: list[pd.Series]) -> pd.DataFrame:
    sentences = turns["sentences"].groupby(by).sum()
    totals = turns[["issued", "threat", "issued_before"]].mul(turns["sentences"], axis=0).groupby(by).sum()
    return totals.div(sentences, axis=0).assign(area=SMALLEST + LARGEST * sentences / sentences.max())
