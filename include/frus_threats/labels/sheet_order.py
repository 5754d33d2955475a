"""Noticing that a row's text is not the sentence of its key, as after a column was sorted alone."""

import re
from collections.abc import Set

import pandas as pd

from frus_threats.corpus.fingerprints import fingerprint
from frus_threats.labels.journal import Answer
from frus_threats.labels.matching import GIVEN_KEY, place_all, search_homes
from frus_threats.labels.sheet_cells import has_words
from frus_threats.store import Store

# A text with a note added, its end cut off or its accents spoilt has more of its words in common with the sentence.
MIN_SHARED_WORDS = 0.6
FAULT = (
    "its text is not the sentence of its fingerprint. Was a column sorted alone? If each label is for the text "
    "beside it, delete the columns volume, document and fingerprint."
)


def displaced_texts(store: Store, rows: list[tuple[int, Answer]], sheet_fingerprints: Set[str]) -> dict[int, str]:
    """The rows whose text is that of another row or another loaded sentence, or is unlike their own."""
    changed = {
        number: (answer, answer.text, fingerprint(answer.text))
        for number, answer in rows
        if answer.text and fingerprint(answer.text) != answer.fingerprint and has_words(answer.text)
    }
    if not changed:
        return {}
    answers, _, read = zip(*changed.values(), strict=True)
    homes = search_homes(store, {*read, *(answer.fingerprint for answer in answers)})
    others = sheet_fingerprints | {home.fingerprint for home in homes}
    loaded = place_all(store, pd.DataFrame(homes, columns=GIVEN_KEY), ["text"])
    sentences = dict(zip(loaded.fingerprint, loaded.text, strict=True))
    return {
        number: FAULT
        for number, (answer, text, read_as) in changed.items()
        if read_as in others or not _alike(text, sentences.get(answer.fingerprint, text))
    }


def _alike(one: str, other: str) -> bool:
    words, other_words = (set(re.findall(r"[a-z0-9]+", text.lower())) for text in (one, other))
    return len(words & other_words) >= MIN_SHARED_WORDS * min(len(words), len(other_words))
