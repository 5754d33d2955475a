"""Porter stems for many texts at once: Arrow finds the words, and NLTK sees each distinct one once."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.corpus.porter import stem
from frus_threats.corpus.word_lists import word_list

_STOP_WORDS = word_list("stop_words")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_INITIALS = re.compile(r"(?<![^\W\d_])(?:[^\W\d_]\.){2,}")
# Lowers ASCII letters and blanks other ASCII but the full stop, byte for byte, so that offsets still hold.
_FOLD = bytes(
    byte if byte > 127 or byte == 46 else ord(chr(byte).lower() if chr(byte).isalpha() else " ") for byte in range(256)
)


def stem_texts(texts: Sequence[str] | pa.Array | pa.ChunkedArray, *, keep_stop_words: bool = False) -> pa.ListArray:
    """The stems of each text, in order. A word is two or more letters; "U.S." is read as "US"."""
    return coded_stems(texts, keep_stop_words=keep_stop_words).cast(pa.list_(pa.string()))


def coded_stems(texts: Sequence[str] | pa.Array | pa.ChunkedArray, *, keep_stop_words: bool = False) -> pa.ListArray:
    """The same as codes into a dictionary, which is how Parquet stores them."""
    strings = texts if isinstance(texts, pa.Array | pa.ChunkedArray) else pa.array(texts, pa.string())
    strings = pa.concat_arrays([pa.array([], pa.string()), *pa.chunked_array(strings.cast(pa.string())).chunks])
    valid, offsets, data = strings.buffers()
    folded = pa.StringArray.from_buffers(len(strings), offsets, pa.py_buffer(data.to_pybytes().translate(_FOLD)), valid)
    tokens = pc.ascii_split_whitespace(folded)
    distinct = pc.dictionary_encode(tokens.flatten())
    stems = list(map(_stemmer(keep_stop_words), distinct.dictionary.to_numpy(zero_copy_only=False)))
    by_distinct = pa.array(stems, pa.list_(pa.string()))
    coded, which = by_distinct.flatten().dictionary_encode(), np.asarray(distinct.indices)
    # A token has any number of stems: none for a stop word, and two for "Sino–Soviet".
    bounds = np.asarray(by_distinct.offsets)
    counts = np.diff(bounds)[which]
    starts = np.concatenate([[0], counts.cumsum()])
    places = np.repeat(bounds[which] - starts[:-1], counts) + np.arange(starts[-1])
    return pa.ListArray.from_arrays(pa.array(starts[np.asarray(tokens.offsets)], pa.int32()), coded.take(places))


@cache
def _stemmer(keep_stop_words: bool) -> Callable[[str], list[str]]:
    dropped = frozenset() if keep_stop_words else _STOP_WORDS

    @lru_cache(maxsize=1 << 18)
    def stems(token: str) -> list[str]:
        word = token.rstrip(".").lower()
        if word.isalpha():
            return [stem(word)] if len(word) > 1 and word not in dropped else []
        if "." in word:
            token = _INITIALS.sub(lambda initials: initials[0].replace(".", "") + " ", token)
        return [stem(word) for word in _LETTERS.findall(token.lower()) if word not in dropped]

    return stems
