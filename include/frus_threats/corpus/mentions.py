"""The states and blocs that each sentence names. A mention does not show who is feared.

spaCy's matchers decide, but they see little: Arrow cuts out the short runs of words that could be a name, all other
words are reduced to their shape, and each distinct run is matched once.
"""

from functools import cache, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.corpus.actors import BREAK, Actor, actor_names, words_of
from frus_threats.corpus.word_lists import name_table

_BATCH = 50_000
_KEYS = ["volume", "document", "position"]
_ACTOR = pa.struct([("actor", pa.string()), ("kind", pa.string())])
_PROPER, _OTHER = "Xx", "x"


def find_mentions(sentences: pa.Table) -> pa.Table:
    """One row for each sentence and actor: volume, document, position, actor, kind. Needs those keys and `text`."""
    parts = (sentences.slice(start, _BATCH) for start in range(0, max(len(sentences), 1), _BATCH))
    return pa.concat_tables(map(_find_in_batch, parts))


def _find_in_batch(sentences: pa.Table) -> pa.Table:
    rows, runs = _candidate_runs(sentences["text"].combine_chunks())
    distinct = pc.dictionary_encode(runs)
    actors = pa.array(map(_actors_in, distinct.dictionary.to_pylist()), pa.list_(_ACTOR)).take(distinct.indices)
    found = pa.Table.from_struct_array(actors.flatten())
    found = found.append_column("row", pa.array(rows[pc.list_parent_indices(actors).to_numpy()]))
    found = found.group_by(["row", "actor", "kind"], use_threads=False).aggregate([])
    found = found.sort_by([("row", "ascending"), ("actor", "ascending")])
    keys = sentences.select(_KEYS).take(found["row"])
    return keys.append_column("actor", found["actor"]).append_column("kind", found["kind"])


def _candidate_runs(texts: pa.Array) -> tuple[np.ndarray, pa.Array]:
    """Each run of tokens that the patterns know, with one more on either side, and the row that it is from."""
    split = pc.utf8_split_whitespace(
        pc.replace_substring(pc.replace_substring(texts, "U. S. S. R", "USSR"), "U. S.", "U.S.")
    )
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
    table = name_table("actors")
    in_names = {word for name in actor_names(capitals=True) for word in name}
    carriers = {word for word in in_names if word[0].isupper()} | {
        "free",
        "third",
        "socialist",
        "communist",
        "aligned",
        "nonaligned",
    }
    context = {BREAK, *table["before_pronoun"].split(), *table["after_country"].split()}
    return frozenset(in_names | context), frozenset(carriers)


@lru_cache(maxsize=1 << 18)
def _actors_in(run: str) -> list[Actor]:
    from spacy.tokens import Doc
    from spacy.util import filter_spans

    names, other_senses = _matchers()
    doc = Doc(names.vocab, words=[*run.split(), BREAK])
    spans = filter_spans(names(doc, as_spans=True))
    if not spans:
        return []
    excluded = {start + (doc.vocab.strings[sense] == "pronoun") for sense, start, _ in other_senses(doc)}
    actors = (
        actor_names(capitals=True)[tuple(word.text for word in span)]
        for span in spans
        if len(span) > 1 or span.start not in excluded
    )
    return [actor for actor in actors if actor and actor.kind != "organization"]


@cache
def _matchers() -> tuple[Any, Any]:
    from spacy.matcher import Matcher, PhraseMatcher
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

    vocab, table = Vocab(), name_table("actors")
    names = PhraseMatcher(vocab)
    names.add("name", [Doc(vocab, words=list(name)) for name in actor_names(capitals=True)])
    other_senses = Matcher(vocab)
    before, after = table["before_pronoun"].split(), table["after_country"].split()
    other_senses.add("pronoun", [[{"ORTH": {"IN": before}}, {"ORTH": "US"}, {"ORTH": {"NOT_IN": after}}]])
    other_senses.add("place", [[{"ORTH": "West"}, {"ORTH": {"REGEX": "^[A-Z][a-z]"}}]])
    return names, other_senses
