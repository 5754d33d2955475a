"""How much each actor figures around a sentence: in its passage, its document, its chapter and its volume."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.signal import lfilter
from scipy.sparse import coo_array

from frus_threats.attribution.reading import COUNTED, Document, Reading

NAMED, ALARMED, ACTS, SUFFERS, FEARS, SPEAKS, LEADS = range(len(COUNTED))
# For the first actor of a pair and the second, what is counted of each in one sentence.
_TOGETHER = ((SPEAKS, ACTS), (SPEAKS, ALARMED), (SPEAKS, NAMED), (ALARMED, ALARMED), (SUFFERS, ACTS), (FEARS, NAMED))


class Surroundings(NamedTuple):
    """Of one document. Actors have their numbers in the volume."""

    # Actors, by scope (document, neighbouring documents, chapter, volume), by COUNTED.
    counts: np.ndarray
    # Actors by actors by features, in the whole volume.
    pairs: np.ndarray


def surroundings(reading: Reading) -> Iterator[Surroundings]:
    """One for each document."""
    if not reading.documents:
        return
    own = np.zeros((len(reading.documents), len(reading.actors), len(COUNTED)), np.float32)
    for counts, document in zip(own, reading.documents, strict=True):
        np.add.at(counts, (document.events[:, 1], document.events[:, 2]), 1)
    chapters = np.unique([each.heading.chapters for each in reading.documents], return_inverse=True)[1]
    by_chapter = np.zeros((chapters.max() + 1, *own.shape[1:]), np.float32)
    np.add.at(by_chapter, chapters, own)
    neighbours, whole, pairs = before(own, 0.8) + after(own, 0.8), own.sum(0), _pairs(reading)
    for index, chapter in enumerate(chapters):
        yield Surroundings(np.stack([own[index], neighbours[index], by_chapter[chapter], whole], 1), pairs)


def passages(document: Document, actors: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Counts in and around some sentences: `rows` by `actors` (which are sorted) by scope by COUNTED."""
    events = document.events[np.isin(document.events[:, 1], actors)]
    own = np.zeros((len(document.sentences), len(actors), len(COUNTED)), np.float32)
    np.add.at(own, (events[:, 0], np.searchsorted(actors, events[:, 1]), events[:, 2]), 1)
    _, starts, paragraphs = np.unique(
        [each.paragraph for each in document.sentences], return_index=True, return_inverse=True
    )
    scopes = [own[rows], np.add.reduceat(own, starts)[paragraphs[rows]]]
    scopes += [before(own, decay)[rows] for decay in (0.3, 0.7, 0.93)] + [after(own, 0.7)[rows]]
    return np.stack(scopes, 2)


def before(counts: np.ndarray, decay: float) -> np.ndarray:
    """For each row, the sum of the earlier ones, each counting `decay` times the next."""
    return lfilter([0, 1], [1, -decay], counts, axis=0).astype(np.float32)


def after(counts: np.ndarray, decay: float) -> np.ndarray:
    return before(counts[::-1], decay)[::-1]


def _pairs(reading: Reading) -> np.ndarray:
    """How often two actors meet in a sentence, as a share of the first one's meetings and of the second's."""
    starts = np.cumsum([0, *(len(each.sentences) for each in reading.documents)])
    events = np.concatenate(
        [each.events + np.array([start, 0, 0]) for each, start in zip(reading.documents, starts[:-1], strict=True)]
    )
    shape = (starts[-1], len(reading.actors))
    seen = [
        (coo_array((np.ones(len(some)), (some[:, 0], some[:, 1])), shape).tocsr() > 0).astype(np.float32)
        for some in (events[events[:, 2] == counted] for counted in range(len(COUNTED)))
    ]
    features = []
    for first, second in _TOGETHER:
        together = (seen[first].T @ seen[second]).toarray() * (1 - np.eye(shape[1]))
        features += [np.sqrt(together / (together.sum(axis, keepdims=True) + 5)) for axis in (1, 0)]
        if (first, second) == (SPEAKS, ACTS):
            acts = together
        elif (first, second) == (SPEAKS, NAMED):
            # Of the times that one side names an actor, how often it says that the actor threatens.
            features.append(3 * (acts + 0.5) / (together + 10))
    return np.stack(features, -1).astype(np.float32)
