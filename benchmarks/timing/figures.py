"""How a timing script hands its figures to `make bench`."""

import json
import os
from pathlib import Path

# Names the file that the running part's rows are added to.
ROWS_FILE = "BENCH_ROWS"


def report(label: str, **figures: float) -> None:
    """One row of a table. Each keyword is a column, with its unit in its name."""
    row = {name: float(value) for name, value in figures.items()}
    print(f"{label}: {', '.join(f'{name} {rounded(value)}' for name, value in row.items())}", flush=True)
    if file := os.environ.get(ROWS_FILE):
        with Path(file).open("a") as rows:
            rows.write(json.dumps([label, row]) + "\n")


def rounded(value: float) -> str:
    """Three digits, and never fewer than the whole number has."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
