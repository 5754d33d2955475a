"""What the cells of a label sheet mean."""

import re

from frus_threats.corpus.fingerprints import fingerprint
from frus_threats.errors import FrusError

WORDS = {"yes": 1, "y": 1, "true": 1, "no": 0, "n": 0, "false": 0}
# What R, pandas and Excel write for an empty cell.
EMPTY = {"", "na", "n/a", "#n/a", "nan", "null"}
NUMBER = re.compile(r"(\d)([.,]0+)?([eE]\+?0+)?")
WHOLE_NUMBER = re.compile(r"(\d{1,9})[.,]0+([eE]\+?0+)?")
FINGERPRINT = re.compile(r"[0-9a-f]{16}")
# A spreadsheet takes one fingerprint in 800 for a number, and rounds it.
NUMERIC_FINGERPRINT = re.compile(r"\d+(e\d+)?")


def blanked(cells: dict[str, str]) -> dict[str, str]:
    """With every spelling of an empty cell made empty."""
    return {name: "" if cell.lower() in EMPTY else cell for name, cell in cells.items()}


def yes_or_no(column: str, cell: str) -> int:
    value = WORDS.get(cell.lower(), _digit(cell))
    if value is None or value > 1:
        raise FrusError(f"{column} is {cell[:80]!r}. Write 1 or 0, yes or no, TRUE or FALSE, or leave it empty.")
    return value


def degree_labels(cell: str) -> dict[str, int]:
    degree = _digit(cell)
    if degree is None or degree > 2:
        raise FrusError(f"degree is {cell[:80]!r}, and must be 0, 1 or 2.")
    return {"threat": int(degree > 0), "danger": int(degree == 2)}


def coder_name(cell: str) -> str:
    """Coders are often numbered, and a program may save 1 as 1.0."""
    return str(int(number[1])) if (number := WHOLE_NUMBER.fullmatch(cell)) else cell


def has_words(text: str | None) -> bool:
    return text is not None and fingerprint(text) != fingerprint("")


def row_fingerprint(cell: str, text: str | None) -> str:
    """The cell wins where it can be trusted, since saving may have spoilt the text's dashes and accents."""
    if FINGERPRINT.fullmatch(cell) and not (NUMERIC_FINGERPRINT.fullmatch(cell) and has_words(text)):
        return cell
    if text is None or not has_words(text):
        raise FrusError("it has a label, but neither a sentence nor a fingerprint of 16 hex digits.")
    return fingerprint(text)


def _digit(cell: str) -> int | None:
    return int(number[1]) if (number := NUMBER.fullmatch(cell)) else None
