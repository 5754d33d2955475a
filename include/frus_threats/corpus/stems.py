"""Porter stems for many texts at once: Arrow finds the words, and NLTK sees each distinct one once."""

import re
from collections.abc import Sequence
from itertools import accumulate, chain

import numpy as np
import pyarrow as pa

from frus_threats.corpus.porter import stem
from frus_threats.corpus.word_lists import word_list

_MOST_REMEMBERED = 1 << 18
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
    tokens = _tokens(pa.chunked_array(strings.cast(pa.string())))
    distinct = tokens.values.dictionary_encode()
    known = _KNOWN[keep_stop_words]
    found = [known[token] for token in distinct.dictionary.to_numpy(zero_copy_only=False).tolist()]
    coded = pa.array(list(chain.from_iterable(found)), pa.string()).dictionary_encode()
    # A token has any number of stems: none for a stop word, and two for "Sino–Soviet".
    bounds = pa.array(np.fromiter(accumulate(map(len, found), initial=0), np.int32))
    by_token = pa.ListArray.from_arrays(bounds, coded.indices).take(distinct.indices)
    codes = pa.DictionaryArray.from_arrays(by_token.values, coded.dictionary)
    return pa.ListArray.from_arrays(by_token.offsets.take(tokens.offsets), codes)


def _tokens(texts: pa.ChunkedArray) -> pa.ListArray:
    """Each text, folded and cut after every blank. Unlike Arrow's own split, this copies no token."""
    strings = pa.concat_arrays([pa.array([], pa.string()), *texts.fill_null("").chunks])
    bounds = np.frombuffer(strings.buffers()[1], np.int32, len(strings) + 1)
    folded = strings.buffers()[2].to_pybytes().translate(_FOLD)
    is_cut = np.append(True, np.frombuffer(folded, np.uint8, bounds[-1]) == ord(" "))
    is_cut[bounds] = True
    cuts = np.flatnonzero(is_cut).astype(np.int32)
    tokens = pa.StringArray.from_buffers(len(cuts) - 1, pa.py_buffer(cuts), pa.py_buffer(folded))
    return pa.ListArray.from_arrays(pa.array(np.searchsorted(cuts, bounds), pa.int32()), tokens)


class _Stems(dict[str, tuple[str, ...]]):
    """Each token's stems, found when first asked for. Keeping an LRU cache's order cost more than the looking up."""

    def __init__(self, dropped: frozenset[str]) -> None:
        self._dropped = dropped

    def __missing__(self, token: str) -> tuple[str, ...]:
        if len(self) >= _MOST_REMEMBERED:
            self.clear()
        self[token] = stems = tuple([stem(word) for word in _words(token) if word not in self._dropped])
        return stems


_KNOWN = {True: _Stems(frozenset()), False: _Stems(word_list("stop_words"))}  # by whether stop words are kept


def _words(token: str) -> list[str]:
    word = token.rstrip(". ").lower()
    if word.isalpha():
        return [word] if len(word) > 1 else []
    if "." in word:
        token = _INITIALS.sub(lambda initials: initials[0].replace(".", "") + " ", token)
    return _LETTERS.findall(token.lower())
