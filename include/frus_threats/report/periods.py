"""What the report's figures and the workbench's charts both know of a series' periods."""

from collections.abc import Iterable
from statistics import median

MONTHS = {"month": 1, "quarter": 3, "year": 12}
THIN_SENTENCES, THIN_SHARE = 50, 0.25


def enough_sentences(counts: Iterable[int]) -> float:
    """In a period with fewer, or far fewer than usual, one short memo can look like a crisis."""
    usual = median(counts)
    return max(THIN_SHARE * usual, min(THIN_SENTENCES, usual))
