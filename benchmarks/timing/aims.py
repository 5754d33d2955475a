"""What the project aims at, each with the way to find its figure among the parts' rows."""

from collections.abc import Callable
from typing import NamedTuple

from figures import rounded

# By part, then by label, then by column.
type Rows = dict[str, dict[str, dict[str, float]]]
type Finder = Callable[[Rows], float]


def highest(part: str, column: str, label: str = "") -> Finder:
    """Among the rows whose labels start so."""
    return lambda rows: max(row[column] for name, row in rows[part].items() if name.startswith(label) and column in row)


def against_release(rows: Rows) -> float:
    return highest("release", "seconds", "A first run")(rows) / highest("small", "seconds", "A first run")(rows)


class Aim(NamedTuple):
    what: str
    find: Finder
    limit: float
    unit: str

    def row(self, rows: Rows) -> list[str]:
        is_ratio = self.unit == "times"
        aim = f"{'At least' if is_ratio else 'Under'} {self.limit:,} {self.unit}"
        try:
            value = self.find(rows)
        except KeyError, ValueError:
            return [self.what, aim, "Not measured", ""]
        is_met = value >= self.limit if is_ratio else value < self.limit
        return [self.what, aim, rounded(value), "Yes" if is_met else "**No**"]


AIMS = [
    Aim("A first run with the shipped model", highest("shipped", "seconds", "A first run"), 600, "s"),
    Aim("Its memory", highest("shipped", "gb", "A first run"), 2, "GB"),
    Aim("A first `run --quick`, against release 0.1.0", against_release, 1.5, "times"),
    Aim("A run with nothing new, small", highest("small", "seconds", "A run with nothing new"), 30, "s"),
    Aim("A run with nothing new, full", highest("nights-full", "seconds", "A run with nothing new"), 30, "s"),
    Aim("Measuring again after one volume has changed, full", highest("measuring-full", "seconds", "All"), 20, "s"),
    Aim("The slowest estimate, small", highest("estimates-small", "seconds"), 2, "s"),
    Aim("The slowest estimate, full", highest("estimates-full", "seconds"), 15, "s"),
    Aim("An export, full", highest("export-full", "seconds"), 120, "s"),
    Aim("The slowest page or queue at the 95th percentile, large", highest("pages-large", "p95_ms"), 300, "ms"),
    Aim("The same, full", highest("pages-full", "p95_ms"), 1000, "ms"),
    Aim("Scoring, against DeBERTa-v3-base", highest("scoring", "times_as_fast"), 60, "times"),
    Aim("Reading, against spaCy", highest("ingest", "times_as_fast", "spaCy"), 3, "times"),
    Aim("Reading, against the paper's recipe", highest("ingest", "times_as_fast", "BeautifulSoup"), 20, "times"),
    Aim("Reading on two cores, against one", highest("cores", "times_as_fast", "Reading"), 1.7, "times"),
]
