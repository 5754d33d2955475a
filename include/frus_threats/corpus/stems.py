"""Porter stems for many texts at once: Arrow finds the words, and NLTK sees each distinct one once."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.corpus.word_lists import word_list

_STOP_WORDS = word_list("stop_words")
_LONGEST_WORD = 60
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_INITIALS = re.compile(r"(?<![^\W\d_])(?:[^\W\d_]\.){2,}")


def stem_texts(texts: Sequence[str] | pa.Array | pa.ChunkedArray, *, keep_stop_words: bool = False) -> pa.ListArray:
    """The stems of each text, in order. A word is two or more letters; "U.S." is read as "US"."""
    strings = pa.chunked_array([texts]) if isinstance(texts, pa.Array) else texts
    strings = strings.combine_chunks() if isinstance(strings, pa.ChunkedArray) else pa.array(strings, pa.string())
    tokens = pc.ascii_split_whitespace(pc.utf8_lower(strings))
    distinct = pc.dictionary_encode(tokens.flatten())
    stems = pa.array(
        [_stems(token, keep_stop_words) for token in distinct.dictionary.to_pylist()], pa.list_(pa.string())
    )
    by_token = stems.take(distinct.indices)
    offsets = np.asarray(by_token.offsets)[np.asarray(tokens.offsets)]
    return pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), by_token.flatten())


@lru_cache(maxsize=1 << 18)
def _stems(token: str, keep_stop_words: bool) -> list[str]:
    if "." in token[:-1]:
        token = _INITIALS.sub(lambda initials: initials[0].replace(".", "") + " ", token)
    words = [token] if token.isalpha() and len(token) > 1 else _LETTERS.findall(token)
    return [_stem(word) for word in words if keep_stop_words or word not in _STOP_WORDS]


@lru_cache(maxsize=1 << 18)
def _stem(word: str) -> str:
    return _stemmer()(word) if len(word) <= _LONGEST_WORD else word


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem import PorterStemmer

    return PorterStemmer().stem
