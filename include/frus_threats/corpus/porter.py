"""NLTK's Porter stemmer, asked only for the steps that could change a word.

NLTK rebuilds and tries every rule of every step for each word, which was a fifth of the time to read a volume.
A test holds the result equal to `PorterStemmer().stem`.
"""

from collections.abc import Callable
from functools import cache, lru_cache

Step = tuple[tuple[str, ...], Callable[[str], str]]

_LONGEST_WORD = 60
_INFLECTIONS = 3
_ENDINGS = {
    "_step1a": "s",
    "_step1b": "ed ing",
    "_step1c": "y",
    "_step2": "tional nci izer li ation ator alism ness iti logi",
    "_step3": "icate ative alize iciti ical ful ness",
    "_step4": "al nce er ic ble nt ion ou ism ate iti ous ive ize",
    "_step5a": "e",
    "_step5b": "ll",
}


@lru_cache(maxsize=1 << 18)
def stem(word: str) -> str:
    """The stem of a word in lower case."""
    irregular, steps = _nltk()
    if word in irregular or not 2 < len(word) <= _LONGEST_WORD:
        return irregular.get(word, word)
    return _last_steps(_apply(steps[:_INFLECTIONS], word))


@lru_cache(maxsize=1 << 18)
def _last_steps(word: str) -> str:
    """Cached apart, since a word's inflections all arrive here in one form."""
    return _apply(_nltk()[1][_INFLECTIONS:], word)


def _apply(steps: list[Step], word: str) -> str:
    for endings, step in steps:
        if word.endswith(endings):
            word = step(word)
    return word


@cache
def _nltk() -> tuple[dict[str, str], list[Step]]:
    from nltk.stem import PorterStemmer

    stemmer = PorterStemmer()
    return stemmer.pool, [(tuple(endings.split()), getattr(stemmer, step)) for step, endings in _ENDINGS.items()]
