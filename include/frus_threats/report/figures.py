"""Figures in one style, each as SVG and PNG."""

import io
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from frus_threats.parallel import map_in_processes
from frus_threats.settings import DEMO_NOTICE

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY = "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9"
GREY, PALE = "#666666", "#DDDDDD"
PAGE_WIDTH_INCHES = 7.0
STYLE = {
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=[BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY]),
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "savefig.dpi": 300,
    # A dollar sign in a collection's name stays one.
    "text.parse_math": False,
    # The same figure gives the same bytes.
    "svg.hashsalt": "frus-threats",
}


class Drawn(NamedTuple):
    name: str
    # Filled by `Figures.finish`.
    files: dict[str, bytes]

    @property
    def data_uri(self) -> str:
        return "data:image/svg+xml;base64," + b64encode(self.files[f"{self.name}.svg"]).decode()


@dataclass
class Figures:
    """Gathers the figures of a report, and then draws them side by side."""

    demo: bool
    files: dict[str, bytes] = field(default_factory=dict)
    _wanted: dict[str, tuple[Callable[[Figure], object], float]] = field(default_factory=dict)

    def draw(self, name: str, paint: Callable[[Figure], object], height: float = 2.8) -> Drawn:
        """`paint` is called with an empty figure of a journal page's width and `height` inches."""
        self._wanted[name] = paint, height
        return Drawn(name, self.files)

    def finish(self, workers: int) -> None:
        for files in map_in_processes(self._paint, list(self._wanted), workers):
            self.files.update(files)

    def _paint(self, name: str) -> dict[str, bytes]:
        (paint, height), files = self._wanted[name], {}
        with matplotlib.rc_context(STYLE):
            figure = Figure(figsize=(PAGE_WIDTH_INCHES, height), layout="constrained")
            paint(figure)
            if self.demo:
                figure.text(0.5, 0.5, DEMO_NOTICE, ha="center", va="center", size=15, color=VERMILION, alpha=0.45)
            for suffix, metadata in (("png", {}), ("svg", {"Date": None})):
                content = io.BytesIO()
                figure.savefig(content, format=suffix, metadata=metadata)
                files[f"{name}.{suffix}"] = content.getvalue()
                # Laying out takes as long as drawing, and once is enough.
                figure.set_layout_engine("none")
        return files
