"""A finished figure, and the files that it is saved as."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from frus_threats.errors import FrusError
from frus_threats.files import write_whole
from frus_threats.report.figures.drawing import FONT_SIZE, LETTER_WIDTH, PAPER, Drawing, Row, Spec, config
from frus_threats.sheets import csv_file

if TYPE_CHECKING:
    import altair as alt
    import pandas as pd

IMAGES = ("svg", "pdf", "png")
# The text block of most journals, in inches.
PAGE_WIDTH = 6.5
PIXELS_AN_INCH, POINTS_AN_INCH, PNG_DOTS_AN_INCH = 96, 72, 300
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(repr=False)
class Figure:
    title: str
    # Its panels, from the top.
    panels: list[Spec]
    drawing: Drawing
    # What a reader must know even if the figure travels without its caption, such as the volumes that it lacks.
    notes: list[str] = field(default_factory=list)
    explanation: str = ""
    rows: list[Row] = field(default_factory=list)
    # The columns of the rows that name a group.
    by: Sequence[str] = ()
    width: float = PAGE_WIDTH
    # The caption has the title and all the notes, whatever the image shows.
    shows_title: bool = True
    shown_notes: list[str] | None = None

    @property
    def caption(self) -> str:
        return " ".join(filter(None, [f"{self.title}.", self.explanation, *self.notes]))

    @property
    def data(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame(self.rows)

    @property
    def chart(self) -> alt.VConcatChart:
        """As an Altair chart, to restyle or to combine with others."""
        import altair as alt

        return alt.VConcatChart.from_dict(self.spec())

    def spec(self, *, with_text: bool = True) -> Spec:
        """The Vega-Lite specification. A page sets the title and the notes by itself."""
        pixels = round(self.width * PIXELS_AN_INCH)
        *panels, last = self.panels
        spec: Spec = {
            "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
            "background": PAPER,
            "config": config(self.drawing.key_columns(pixels)),
            "vconcat": [*panels, _with_layer(last, self.drawing.key())],
        }
        # Vega-Lite cannot fit panels that stand side by side, so those have widths of their own.
        if "layer" in last:
            spec["autosize"] = {"type": "fit-x", "contains": "padding"}
            spec["vconcat"] = [each | {"width": pixels} for each in spec["vconcat"]]
        notes = self.notes if self.shown_notes is None else self.shown_notes
        if with_text and (self.shows_title or notes):
            letters = int(pixels / LETTER_WIDTH * 1.08)
            title = textwrap.wrap(self.title, int(letters * 0.86)) if self.shows_title else " "
            spec["title"] = {"text": title, "fontSize": FONT_SIZE + 1, "subtitlePadding": 5, "offset": 10}
            if notes:
                spec["title"]["subtitle"] = textwrap.wrap(" ".join(notes), letters, break_on_hyphens=False)
        return spec

    def content(self, kind: str) -> bytes:
        """An image, or the data as csv, or the caption as txt."""
        import vl_convert

        if kind == "txt":
            return f"{self.caption}\n".encode()
        if kind == "csv":
            return csv_file([*self.rows[0]], (row.values() for row in self.rows))
        if kind == "svg":
            return _sized(self._svg, "pt").encode()
        # The converters take a number with no unit for points.
        svg = _sized(self._svg, "")
        return vl_convert.svg_to_pdf(svg) if kind == "pdf" else vl_convert.svg_to_png(svg, ppi=PNG_DOTS_AN_INCH)

    def save(self, file: str | Path) -> list[Path]:
        """Writes the image, and beside it NAME-data.csv and NAME-caption.txt."""
        file = Path(file).expanduser()
        kinds = {
            file: image_kind(file),
            file.with_name(f"{file.stem}-data.csv"): "csv",
            file.with_name(f"{file.stem}-caption.txt"): "txt",
        }
        for path, kind in kinds.items():
            try:
                write_whole(path, self.content(kind))
            except OSError as error:
                raise FrusError(f"{path} cannot be written: {error.strerror}.") from error
        return [*kinds]

    def __repr__(self) -> str:
        return f"<Figure: {self.title}>"

    def _repr_svg_(self) -> str:
        return self.content("svg").decode()

    @cached_property
    def _svg(self) -> str:
        import vl_convert

        return vl_convert.vegalite_to_svg(_fit_for_xml(self.spec()), allowed_base_urls=[])


def image_kind(file: Path) -> str:
    if (kind := file.suffix.lower().removeprefix(".")) not in IMAGES:
        raise FrusError(f"A figure's file must end in .svg, .pdf or .png, and {file.name!r} does not.")
    return kind


def _with_layer(view: Spec, added: Spec) -> Spec:
    if "layer" in view:
        return view | {"layer": [*view["layer"], added]}
    first, *others = view["hconcat"]
    return view | {"hconcat": [_with_layer(first, added), *others]}


def _fit_for_xml(part: Any) -> Any:
    """vl-convert ends the whole process, be it the server's, at a character that XML forbids."""
    match part:
        case str():
            return NOT_IN_XML.sub(" ", part)
        case dict():
            return {name: _fit_for_xml(value) for name, value in part.items()}
        case list() | tuple():
            return [*map(_fit_for_xml, part)]
    return part


def _sized(svg: str, unit: str) -> str:
    """At its size on paper."""

    def in_points(size: re.Match[str]) -> str:
        return f' {size[1]}="{float(size[2]) * POINTS_AN_INCH / PIXELS_AN_INCH:g}{unit}"'

    return re.sub(r' (width|height)="([\d.]+)"', in_points, svg, count=2)
