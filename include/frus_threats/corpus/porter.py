"""NLTK's Porter stemmer, asked once for each word that it could change."""

from collections.abc import Callable
from functools import cache, lru_cache

_LONGEST_WORD = 60
# Every rule of Porter's, and every irregular form that NLTK adds, applies to a word that ends in one of these.
_ENDINGS = ("s", "e", "y", "i", "ed", "ing", "al", "ful", "ll", "ion", "ator", "er", "ic", "nt", "ou", "ism")


@lru_cache(maxsize=1 << 18)
def stem(word: str) -> str:
    """The stem of a word in lower case."""
    return _nltk_stem()(word, False) if len(word) <= _LONGEST_WORD and word.endswith(_ENDINGS) else word


@cache
def _nltk_stem() -> Callable[[str, bool], str]:
    from nltk.stem import PorterStemmer  # Importing NLTK takes a second, which most commands are spared.

    return PorterStemmer().stem
