"""The point of an estimate, whose look says how far to trust it."""

from collections.abc import Callable, Sequence
from typing import Any

from frus_threats.report.figures.drawing import BLUE, GREY, Drawing, Row, Spec, Symbol

# On a page, the address of the sentences behind a row of the data. None if search cannot pick them out.
type Link = Callable[[Row], str | None]

METHODS = {
    "corrected": Symbol("Corrected share", "point", BLUE, rank=0),
    "borrowed": Symbol("Borrowed correction", "point", BLUE, hollow=True, rank=0),
    "uncorrected": Symbol("Uncorrected share", "point", GREY, "diamond", hollow=True, rank=0),
}


def interval_label(*, as_sample: bool) -> str:
    return f"95% interval: classifier {'and sampling ' * as_sample}error"


def points(drawing: Drawing, rows: Sequence[Row], size: int, **channels: Any) -> list[Spec]:
    return [
        drawing.mark(symbol, [row for row in rows if row["method"] == method], {"size": size}, **channels)
        for method, symbol in METHODS.items()
    ]
