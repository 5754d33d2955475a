"""Rows as aligned text."""

import re
from collections.abc import Sequence
from decimal import Decimal

CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    cells = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    numeric = [any(isinstance(row[index], int | float | Decimal) for row in rows) for index in range(len(header))]
    cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        padded = (
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(row, widths, numeric, strict=True)
        )
        print("  ".join(padded).rstrip())


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.1f}"
    # A document's text must not steer the terminal.
    return "" if value is None else CONTROLS.sub(" ", str(value))
