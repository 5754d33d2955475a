"""Coders' names. `ann` and `Ann` are one coder."""

import sqlite3
from unicodedata import normalize

from frus_threats.errors import FrusError

DEFAULT_CODER = "default-model"
PEOPLE = "(people)"
# Begins the coder of an answer that settles a disagreement, as in "(settled by ada)".
SETTLED_BY = "(settled by "
MAX_CODER_CHARACTERS = 256


def fold_name(coder: str) -> str:
    """Equal for names that differ only in case, spacing, or how an accent is encoded."""
    return " ".join(normalize("NFKC", coder).casefold().split())


def check_coder(coder: str) -> None:
    if len(coder) > MAX_CODER_CHARACTERS or fold_name(coder) in ("", DEFAULT_CODER, PEOPLE):
        raise FrusError(f"{coder[:80]!r} cannot name a coder.")


def recorded_name(journal: sqlite3.Connection, coder: str) -> str:
    """The spelling under which the coder's answers are kept."""
    known = journal.execute("SELECT name FROM coders WHERE folded = ?", [fold_name(coder)]).fetchone()
    return known[0] if known else " ".join(coder.split())


def enrol(journal: sqlite3.Connection, coder: str) -> str:
    """As `recorded_name`, and fixes the spelling of a new coder."""
    name = recorded_name(journal, coder)
    journal.execute("INSERT OR IGNORE INTO coders VALUES (?, ?)", [fold_name(name), name])
    return name
