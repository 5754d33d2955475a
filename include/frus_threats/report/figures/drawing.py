"""Vega-Lite in one style. A mark is drawn from a Symbol, which also puts it in the key.

The specifications are plain dictionaries: Altair's objects take longer to build than a page may take to answer.
"""

from collections.abc import Iterable, Mapping
from itertools import batched
from typing import Any, Literal, NamedTuple

type Spec = dict[str, Any]
type Row = dict[str, Any]

# Any two that share a chart differ in lightness or in shape, so nothing is lost in greyscale.
# web/static/chart.css gives each a partner for the dark theme.
INK, GREY, SILVER, PALE, PAPER = "#1a1a1a", "#666666", "#aaaaaa", "#e6e6e6", "#ffffff"
BLUE, SKY, GREEN, ORANGE, RED = "#14507f", "#c3d8ea", "#3d8b6a", "#e8963c", "#8c1d13"
# The first two have the same widths, and vl-convert carries the second.
FONT = "Arial, Liberation Sans, Helvetica, sans-serif"
FONT_SIZE, LETTER_WIDTH = 11, 5.9
KEY_SYMBOL_WIDTH = 34
KEY_SHAPES = {"line": "M-2,0H2", "rule": "M0,-1.5V1.5", "rect": "M-1.5,-1H1.5V1H-1.5Z", "area": "M-1.5,-1H1.5V1H-1.5Z"}
SHARE_AXIS = {"format": ".2~%", "tickCount": 4}
# These take a row's value as it is, with no scale.
UNSCALED = ("text", "tooltip", "href", "detail")


class Symbol(NamedTuple):
    label: str
    mark: Literal["point", "line", "rule", "rect", "area"]
    colour: str
    shape: str | None = None
    hollow: bool = False
    dash: tuple[int, int] = (1, 0)
    # A higher one stands later in the key.
    rank: int = 1

    @property
    def style(self) -> Spec:
        is_line = self.mark in ("line", "rule")
        return {
            "fill": "transparent" if is_line else PAPER if self.hollow else self.colour,
            "stroke": self.colour if is_line or self.hollow or self.mark == "point" else "transparent",
            "strokeDash": [*self.dash],
            "shape": self.shape or KEY_SHAPES.get(self.mark, "circle"),
        }


class Drawing:
    """Makes the layers of one figure, and keeps the symbols that they use."""

    def __init__(self, margin: int = 50) -> None:
        # About how many pixels the labels on the left take.
        self.margin = margin
        self.symbols: dict[str, Symbol] = {}

    def mark(self, symbol: Symbol, rows: Iterable[Row], style: Spec | None = None, **channels: Any) -> Spec:
        drawn = layer({"type": symbol.mark, **symbol.style, **(style or {})}, rows, **channels)
        if drawn:
            self.symbols[symbol.label] = symbol
        return drawn

    @property
    def labels(self) -> list[str]:
        return sorted(self.symbols, key=lambda label: self.symbols[label].rank)

    def key_columns(self, pixels: int) -> int:
        """As many as fit."""
        for count in range(min(len(self.labels), 4), 1, -1):
            columns = batched(self.labels, -(-len(self.labels) // count), strict=False)
            widths = [max(map(len, each)) * LETTER_WIDTH + KEY_SYMBOL_WIDTH for each in columns]
            if len(widths) == count and sum(widths) <= pixels - self.margin:
                return count
        return 1

    def key(self) -> Spec:
        """A layer with no marks, whose scales Vega-Lite merges into one legend."""
        styles = [self.symbols[label].style for label in self.labels]
        encoding = {
            channel: {
                "field": "key",
                "type": "nominal",
                "scale": {"domain": self.labels, "range": [style[channel] for style in styles]},
            }
            for channel in ("shape", "fill", "stroke", "strokeDash")
        }
        return {"data": {"values": []}, "mark": "point", "encoding": encoding}


def layer(mark: Spec, rows: Iterable[Row], **channels: Any) -> Spec:
    """A channel is the name of a column, or a Vega-Lite definition. With no rows there is no layer."""
    encoding = {name: {"field": each} if isinstance(each, str) else dict(each) for name, each in channels.items()}
    for name in encoding.keys() & UNSCALED:
        encoding[name]["type"] = "nominal"
    fields = [each["field"] for each in encoding.values() if "field" in each]
    values = [{field: row[field] for field in fields} for row in rows]
    return {"data": {"values": values}, "mark": mark, "encoding": encoding} if values else {}


def words(rows: Iterable[Row], style: Spec, **channels: Any) -> Spec:
    return layer({"type": "text", "fill": INK, **style}, rows, **channels)


def targets(rows: Iterable[Row], **channels: Any) -> Spec:
    """On a page, what shows a row's `tip` under the pointer, and follows its `link`."""
    return layer(
        {"type": "rect", "fill": "transparent", "style": "target"}, rows, tooltip="tip", href="link", **channels
    )


def panel(layers: Iterable[Spec], x: Spec, y: Spec, height: float, title: str = "", **more: Any) -> Spec:
    """`x` and `y` hold the type, scale and axis that the layers share."""
    layers = [each for each in layers if each]
    for each in layers:
        for name, shared in (("x", x), ("y", y)):
            if "field" in each["encoding"].get(name, ()):
                each["encoding"][name] |= shared
    heading = {"title": {"text": title, "fontSize": FONT_SIZE, "frame": "group", "offset": 5}} if title else {}
    return {"layer": layers, "height": height, **heading, **more}


def numbers(title: str | None, domain: Iterable[float] | None = None, /, **axis: Any) -> Spec:
    scale = {"zero": False} if domain is None else {"domain": [*domain], "nice": False, "zero": False}
    return {"type": "quantitative", "scale": scale, "axis": {"title": title, "tickCount": 5, **axis}}


def names(domain: Iterable[str], /, **axis: Any) -> Spec:
    """A line break in a name is kept."""
    domain = [*domain]
    lines: Spec = {"labelExpr": "split(datum.label, '\\n')", "labelBaseline": "middle", "labelLimit": 0}
    lines["labelOffset"] = {"expr": f"{-FONT_SIZE / 2} * (length(split(datum.value, '\\n')) - 1)"}
    # Room to spare, for an SVG that is opened where the font is missing and a wider one stands in.
    lines["minExtent"] = 0.95 * LETTER_WIDTH * max(len(line) for name in domain for line in name.split("\n"))
    return {"type": "nominal", "scale": {"domain": domain}, "axis": {"title": None, "ticks": False, **lines, **axis}}


def free_lanes(spans: list[tuple[float, float]]) -> list[int]:
    """The first lane in which each span overlaps no earlier one."""
    taken: list[list[tuple[float, float]]] = []
    lanes = []
    for left, right in spans:
        # A lane's latest span is the likeliest to overlap.
        free = (lane for lane, own in enumerate(taken) if all(right <= a or b <= left for a, b in reversed(own)))
        lanes.append(lane := next(free, len(taken)))
        if lane == len(taken):
            taken.append([])
        taken[lane].append((left, right))
    return lanes


def config(key_columns: int) -> Mapping[str, Any]:
    sizes = {"labelFontSize": FONT_SIZE, "titleFontSize": FONT_SIZE, "labelColor": INK, "titleColor": INK}
    return {
        "font": FONT,
        # A description of each mark would double the time to draw. The caption and the data stand in for them.
        "aria": False,
        "view": {"stroke": None},
        "concat": {"spacing": 10},
        "title": {"anchor": "start", "color": INK, "subtitleColor": GREY, "subtitleFontSize": FONT_SIZE},
        "text": {"fontSize": FONT_SIZE},
        "point": {"opacity": 1, "size": 26, "strokeWidth": 1.1},
        "line": {"strokeWidth": 1.3},
        "axis": {
            **sizes,
            **{"titleFontWeight": "normal", "domainColor": GREY, "tickColor": GREY, "gridColor": PALE},
            **{"grid": False, "tickSize": 4, "labelPadding": 4},
        },
        "legend": {
            **sizes,
            **{"title": None, "orient": "bottom", "direction": "vertical", "columns": key_columns, "offset": 10},
            **{"symbolSize": 50, "symbolStrokeWidth": 1.2, "symbolOffset": 4, "labelOffset": 10, "labelLimit": 0},
            **{"columnPadding": 14, "rowPadding": 3},
        },
    }
