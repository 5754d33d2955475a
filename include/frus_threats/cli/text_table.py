"""Rows as aligned text."""

import re
import sys
from collections.abc import Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

SHOWN_ROWS = 1000
CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    from tabulate import tabulate

    numeric = [any(isinstance(value, int | float | Decimal) for value in column) for column in zip(*rows, strict=True)]
    alignment = ["right" if is_number else "left" for is_number in numeric]
    cells = [[*map(_cell, row)] for row in rows]
    # Left to parse numbers, tabulate would print the text "007" as 7.
    print(tabulate(cells, [*map(_cell, header)], disable_numparse=True, colalign=alignment))


def print_first_rows(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    print_table(header, rows[:SHOWN_ROWS])
    if len(rows) > SHOWN_ROWS:
        print(f"These are the first {SHOWN_ROWS:,} rows. --csv prints them all.", file=sys.stderr)


def print_frame(frame: pd.DataFrame, *, as_csv: bool = False) -> None:
    dates = frame.select_dtypes("datetime")
    frame = frame.assign(**{name: days.dt.date for name, days in dates.items() if days.equals(days.dt.normalize())})
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    if as_csv:
        from frus_threats.sheets import write_csv

        write_csv(sys.stdout, list(frame.columns), rows)
    else:
        print_first_rows(list(frame.columns), rows)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4g}" if abs(value) < 1000 else f"{value:.1f}"
    # A document's text must not steer the terminal.
    return "" if value is None else CONTROLS.sub(" ", str(value))
