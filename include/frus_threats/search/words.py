"""What a word is, said once for Python and once for SQL. A test holds the two together."""

import re
import unicodedata
from collections.abc import Sequence

from frus_threats.store.query import literal

WORD = re.compile(r"[^\W_]+")


def words(text: str) -> list[str]:
    """Runs of letters and digits, in lower case and without accents."""
    if text.isascii():
        return WORD.findall(text.lower())
    # Letter by letter, because str.lower() would otherwise treat a final sigma differently from DuckDB.
    letters = unicodedata.normalize("NFD", "".join(letter.lower() for letter in text))
    unmarked = "".join(letter for letter in letters if not unicodedata.category(letter).startswith("M"))
    return WORD.findall(unicodedata.normalize("NFC", unmarked))


def phrase_sql(column: str, phrase: Sequence[str]) -> str:
    """The condition that a column has these words, one after the other."""
    pattern = r"(^|[^\pL\pN])" + r"[^\pL\pN]+".join(phrase) + r"($|[^\pL\pN])"
    return f"regexp_matches(strip_accents(lower({column})), {literal(pattern)})"
