"""NLTK's Porter stemmer, asked once for each word that it could change."""

from functools import cache, lru_cache
from typing import Any

_LONGEST_WORD = 60
# Every rule of Porter's, and every irregular form that NLTK adds, applies to a word that ends in one of these.
_ENDINGS = tuple("s e y ci gi li ti ed ing al ful ll sion tion ator er ic ant ent ou ism".split())  # noqa: SIM905


@lru_cache(maxsize=1 << 18)
def stem(word: str) -> str:
    """The stem of a word in lower case."""
    if len(word) > _LONGEST_WORD or not word.endswith(_ENDINGS):
        return word
    return stem(word[:-1]) if _is_plain_plural(word) else _nltk().stem(word, False)


def _is_plain_plural(word: str) -> bool:
    """Whether Porter's first step only drops its "s", so that it has the stem of its singular."""
    if word[-1] != "s" or len(word) < 4 or word.endswith(("ss", "sses", "ies")):
        return False
    irregular = _nltk().pool
    return word not in irregular and word[:-1] not in irregular


@cache
def _nltk() -> Any:
    from nltk.stem import PorterStemmer  # Importing NLTK takes a second, which most commands are spared.

    return PorterStemmer()
