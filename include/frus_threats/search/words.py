"""What a word is, said once for Python and once for SQL. A test holds the two together."""

import re
import unicodedata

from frus_threats.store.query import literal

WORD = re.compile(r"[^\W_]+")
# For each word in turn, the spellings that it may have. One that ends in * stands for all that begin so.
type Phrase = tuple[tuple[str, ...], ...]


def words(text: str) -> list[str]:
    """Runs of letters and digits, in lower case and without accents."""
    if text.isascii():
        return WORD.findall(text.lower())
    # Letter by letter, because str.lower() would otherwise treat a final sigma differently from DuckDB.
    letters = unicodedata.normalize("NFD", "".join(letter.lower() for letter in text))
    unmarked = "".join(letter for letter in letters if not unicodedata.category(letter).startswith("M"))
    return WORD.findall(unicodedata.normalize("NFC", unmarked))


def phrase_sql(column: str, phrase: Phrase) -> str:
    """The condition that a column has these words, one after the other."""
    each_word = ("({})".format("|".join(spellings).replace("*", r"[\pL\pN]*")) for spellings in phrase)
    pattern = r"(^|[^\pL\pN])" + r"[^\pL\pN]+".join(each_word) + r"($|[^\pL\pN])"
    return f"regexp_matches(strip_accents(lower({column})), {literal(pattern)})"
