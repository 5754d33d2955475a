"""Finds the names of actors in many sentences at once.

spaCy's matcher decides, but it sees little: Arrow cuts out the short runs of words that could be a name, all other
words are reduced to their shape, and each distinct run is matched once.
"""

from functools import cache, lru_cache
from itertools import chain
from string import ascii_uppercase
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.corpus.actor_names import BREAK, Words, senses, words_of
from frus_threats.corpus.word_lists import name_table

# Cables write "GOI" for the Government of India, Iran, Israel or Italy. "GOD" is never one.
GOVERNMENT_OF = frozenset(("GO" + initial,) for initial in ascii_uppercase if initial != "D")

_BATCH = 50_000
_PROPER, _OTHER = "Xx", "x"
_CONTEXTS = "before_pronoun after_country before_surname surnames languages before_language after_language"


def find_names(texts: pa.ChunkedArray) -> tuple[np.ndarray, list[Words]]:
    """The row of each name in the texts, and the name: a key of `senses` or of GOVERNMENT_OF."""
    rows, names = [np.empty(0, int)], list[Words]()
    for start in range(0, len(texts), _BATCH):
        row, runs = _candidate_runs(texts.slice(start, _BATCH).combine_chunks())
        found = list(map(_names_in, runs.to_pylist()))
        rows.append(np.repeat(row + start, np.fromiter(map(len, found), int)))
        names += chain.from_iterable(found)
    return np.concatenate(rows), names


def _candidate_runs(texts: pa.Array) -> tuple[np.ndarray, pa.Array]:
    """Each run of tokens that the patterns know, with one more on either side, and the row that it is from."""
    spaced = pc.replace_substring_regex(texts, r"U\. (?:(S)\. (S)\. (R)|([SKN]\.))", r"U.\1\2\3\4")
    split = pc.utf8_split_whitespace(pc.replace_substring(spaced, "U.SSR", "USSR"))
    tokens = pc.dictionary_encode(split.flatten())
    row = pc.list_parent_indices(split).to_numpy()
    reduced = [_reduce(token) for token in tokens.dictionary.to_pylist()]
    known = np.array([is_known for _, is_known in reduced], bool)[tokens.indices.to_numpy()]
    same_row = row[1:] == row[:-1]
    kept = known.copy()
    kept[1:] |= known[:-1] & same_row
    kept[:-1] |= known[1:] & same_row
    first = kept.copy()
    first[1:] &= ~(kept[:-1] & same_row)
    words = pa.array([words for words, _ in reduced], pa.string()).take(tokens.indices.filter(pa.array(kept)))
    offsets = pa.array(np.append(np.flatnonzero(first[kept]), len(words)), pa.int32())
    return row[first], pc.binary_join(pa.ListArray.from_arrays(offsets, words), " ")


@lru_cache(maxsize=1 << 18)
def _reduce(token: str) -> tuple[str, bool]:
    """The token's words, with those that no pattern knows as shapes, and whether one could carry a name."""
    vocabulary, carriers = _vocabulary()
    words = words_of(token)
    shapes = (word if word in vocabulary else _PROPER if word.istitle() else _OTHER for word in words)
    return " ".join(shapes), not carriers.isdisjoint(words)


@cache
def _vocabulary() -> tuple[frozenset[str], frozenset[str]]:
    """All words of the patterns, and those that start a run. The rest, such as "of", only ever stand beside these."""
    names = [*senses(), *GOVERNMENT_OF]
    carriers = {word for name in names for word in name if word[0].isupper()} - {"THE", "OF", "AND"}
    carriers |= {name[name[0] == "the"] for name in names if carriers.isdisjoint(name)}
    return frozenset(chain([BREAK, "in", "into"], *names, *_contexts().values())), frozenset(carriers)


@cache
def _contexts() -> dict[str, frozenset[str]]:
    return {name: frozenset(name_table("actors")[name].split()) for name in _CONTEXTS.split()}


@lru_cache(maxsize=1 << 18)
def _names_in(run: str) -> list[Words]:
    from spacy.tokens import Doc

    matcher, words = _matcher(), [BREAK, BREAK, *run.split(), BREAK]
    found, taken = [], 0
    for start, length in sorted((start, start - end) for _, start, end in matcher(Doc(matcher.vocab, words=words))):
        if start >= taken:
            taken = start - length
            if length < -1 or not _has_another_sense(*words[start - 2 : start + 2]):
                found.append(tuple(words[start:taken]))
    return found


def _has_another_sense(earlier: str, before: str, word: str, after: str) -> bool:
    """Whether a name of one word is here a pronoun, part of a place's name, a surname or a language."""
    contexts = _contexts()
    if word == "US":
        return before in contexts["before_pronoun"] and after not in contexts["after_country"]
    if word in ("West", "Western") and after.istitle():
        return True
    if word in contexts["surnames"] and (earlier if before == BREAK else before) in contexts["before_surname"]:
        return True
    return word in contexts["languages"] and (
        after in contexts["after_language"]
        or before in contexts["before_language"]
        or (before in ("in", "into") and after == BREAK)
    )


@cache
def _matcher() -> Any:
    from spacy.matcher import PhraseMatcher
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

    matcher = PhraseMatcher(Vocab())
    matcher.add("name", [Doc(matcher.vocab, words=list(name)) for name in (*senses(), *GOVERNMENT_OF)])
    return matcher
