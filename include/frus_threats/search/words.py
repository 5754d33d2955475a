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


def starts_of(phrase: Phrase, spelled: list[str]) -> list[int]:
    """Where the phrase stands in a list of words."""

    def fits(spellings: tuple[str, ...], word: str) -> bool:
        return any(word.startswith(each[:-1]) if each.endswith("*") else word == each for each in spellings)

    return [at for at in range(len(spelled) - len(phrase) + 1) if all(map(fits, phrase, spelled[at:]))]


def phrase_sql(column: str, phrase: Phrase) -> str:
    """The condition that a column has these words, one after the other."""
    each_word = ("({})".format("|".join(spellings).replace("*", r"[\pL\pN]*")) for spellings in phrase)
    pattern = r"(^|[^\pL\pN])" + r"[^\pL\pN]+".join(each_word) + r"($|[^\pL\pN])"
    return f"regexp_matches(strip_accents(lower({column})), {literal(pattern)})"
