"""Fits the weights that choose among a sentence's possible speakers, and writes them into the package.

    FRUS_HOME=... python benchmarks/fit_voices.py

The home must hold the labelled volumes. No label of a sealed document or an unseen volume is read.
"""

import gc
import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse
from sklearn.feature_extraction import DictVectorizer
from voice_labels import is_same_speaker, labelled_volumes

from frus_threats.labels.sealing import is_sealed
from frus_threats.voices.evidence import Choice, Evidence
from frus_threats.voices.papers import read_papers
from frus_threats.voices.scenes import Scenes
from frus_threats.voices.turns import WEIGHTS, decide
from frus_threats.voices.voice import Voice

GENRES = ("record", "account", "paper")
# Chosen by cross-validation over volumes. A feature has one weight for all genres, and a departure from it in each.
PENALTY, DEPARTURE = 10.0, 0.7
ROUNDS = 3

type Weights = dict[str, dict[str, float]]


class Example(NamedTuple):
    """One labelled sentence. Each list has the author first, and then the other candidates."""

    volume: str
    genre: str
    features: list[list[str]]
    sides: list[str | None]
    right_side: list[bool]
    right_speaker: list[bool]


class Labelled(NamedTuple):
    """A paper, as far as its last label."""

    volume: str
    genre: str
    author: Voice
    choices: list[Choice]
    labels: dict[int, dict[str, str]]


def labelled_papers(volumes: Iterable) -> Iterator[Labelled]:
    for volume, tables, labels in volumes:
        papers = list(read_papers(tables))
        scenes = Scenes(tables, papers)
        for paper in papers:
            places = enumerate((paper.document, sentence.position) for sentence in paper.sentences)
            if own := {at: labels[place] for at, place in places if place in labels}:
                evidence = Evidence(scenes.in_mixed_case(paper), cast := scenes.of(paper))
                if own := {at: label for at, label in own.items() if at not in evidence.labelled}:
                    yield Labelled(
                        volume, evidence.genre, cast.author, list(islice(evidence.choices(), max(own) + 1)), own
                    )


def examples(papers: list[Labelled], weights: Weights) -> Iterator[Example]:
    for paper in papers:
        for at, (choice, _) in enumerate(decide(paper.choices, paper.author, weights[paper.genre])):
            if (label := paper.labels.get(at)) and choice.candidates:
                voices = [paper.author, *(voice for voice, _ in choice.candidates)]
                yield Example(
                    paper.volume,
                    paper.genre,
                    [[], *([*choice.shared, *own] for _, own in choice.candidates)],
                    [voice.side for voice in voices],
                    [voice.side == label["side"] for voice in voices],
                    [is_same_speaker(label["speaker"], voice.speaker, voice.person) for voice in voices],
                )


def train(papers: list[Labelled]) -> Weights:
    """The sentence before a labelled one has no label, so each round takes its speaker from the round before."""
    weights: Weights = {genre: {} for genre in GENRES}
    for _ in range(ROUNDS):
        weights = fit(list(examples(papers, weights)))
    return weights


def fit(cases: list[Example]) -> Weights:
    """Maximizes the likelihood of the right side, plus that of the right speaker."""
    vectorizer = DictVectorizer()
    rows = [(case.genre, features) for case in cases for features in case.features]
    counts = sparse.csr_array(vectorizer.fit_transform({one: each.count(one) for one in each} for _, each in rows))
    in_genre = (sparse.diags_array([DEPARTURE * (own == genre) for own, _ in rows]) @ counts for genre in GENRES)
    design = sparse.hstack([counts, *in_genre]).tocsr()
    case_of = np.repeat(np.arange(len(cases)), [len(case.features) for case in cases])
    targets = [np.concatenate([getattr(case, name) for case in cases]) for name in ("right_side", "right_speaker")]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp((design @ weights).clip(-50, 50))
        total, value, slope = np.bincount(case_of, odds), PENALTY * weights @ weights / 2, np.zeros(len(odds))
        for target in targets:
            # A sentence whose speaker is not among the candidates teaches nothing.
            right = np.bincount(case_of, odds * target)
            right, target = np.where(right > 0, right, total), target | (right == 0)[case_of]
            value += np.log(total / right).sum()
            slope += odds / total[case_of] - odds * target / right[case_of]
        return value, design.T @ slope + PENALTY * weights

    found = optimize.minimize(loss, np.zeros(design.shape[1]), jac=True, method="L-BFGS-B").x
    shared, *departures = np.split(found, len(GENRES) + 1)
    return {
        genre: dict(zip(vectorizer.feature_names_, (shared + DEPARTURE * own).round(3).tolist(), strict=True))
        for genre, own in zip(GENRES, departures, strict=True)
    }


if __name__ == "__main__":
    gc.disable()  # It would walk the millions of features again and again.
    training = list(labelled_papers(labelled_volumes(lambda volume, document: not is_sealed(volume, document))))
    WEIGHTS.write_text(json.dumps(train(training), indent=0, ensure_ascii=False) + "\n", encoding="utf-8")
    print(f"Fitted on {sum(len(paper.labels) for paper in training):,} labels")
