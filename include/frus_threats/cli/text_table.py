"""Rows as aligned text."""

import re
from collections.abc import Sequence
from decimal import Decimal

CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    from tabulate import tabulate

    numeric = [any(isinstance(value, int | float | Decimal) for value in column) for column in zip(*rows, strict=True)]
    alignment = ["right" if is_number else "left" for is_number in numeric]
    cells = [[*map(_cell, row)] for row in rows]
    # Left to parse numbers, tabulate would print the text "007" as 7.
    print(tabulate(cells, [*map(_cell, header)], disable_numparse=True, colalign=alignment))


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.1f}"
    # A document's text must not steer the terminal.
    return "" if value is None else CONTROLS.sub(" ", str(value))
