"""The actors that a sentence may be about, with what is known of each."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from frus_threats.attribution.cues import AUDIENCE, SPEAKER, communist_in
from frus_threats.attribution.eras import in_eras
from frus_threats.attribution.reading import BLOC, NAMELESS, Document, Reading, Sentence
from frus_threats.attribution.references import references_in, words_in
from frus_threats.attribution.surroundings import (
    ACTS,
    NAMED,
    SPEAKS,
    Surroundings,
    after,
    before,
    passages,
    surroundings,
)
from frus_threats.corpus.actors import UNITED_STATES, actor_in, actors, ccode

CANDIDATES = 14
# How many sentences before its own a case keeps.
EARLIER = 4
LONGEST = 72
# What stands for a name in the sentence, so that the wording is learnt apart from the actor.
MASKS = ("<side>", "<audience>", "<other>", "<side person>", "<audience person>", "<other person>")
CUES = ("author", "label", "reported", "continued", "letter")
KINDS = ("conversation", "meeting", "telegram", "letter", "memorandum")
ERAS = (1914, 1946, 1954, 1961, 1969)


class Case(NamedTuple):
    """A sentence, ready for the network. There are CANDIDATES actors, or fewer in a small volume."""

    document: str
    position: int
    year: int | None
    words: list[str]
    actors: list[str]
    side: str
    # Actors by words: 1 where the word refers to the actor.
    places: np.ndarray
    features: np.ndarray
    pairs: np.ndarray
    passage: np.ndarray
    # Of each actor.
    communist: np.ndarray
    # Its own is the last.
    sentences: list[Sentence]


def cases(reading: Reading, wanted: Mapping[str, Collection[int]]) -> Iterator[Case]:
    """For the wanted positions of each document."""
    names = np.array(reading.actors, object)
    for era in in_eras(reading):
        for document, around in zip(era.documents, surroundings(era), strict=True):
            positions = wanted.get(document.id, ())
            if rows := [row for row, each in enumerate(document.sentences) if each.position in positions]:
                yield from _cases(reading, names, document, around, np.array(rows))


def _cases(
    reading: Reading, names: np.ndarray, document: Document, around: Surroundings, rows: np.ndarray
) -> Iterator[Case]:
    sentences = [document.sentences[row] for row in rows]
    wide = _scaled(around.counts[None])[0]
    prominence = _shares(around.counts[None])[0][..., [NAMED, ACTS, SPEAKS]].sum((1, 2))
    audiences = [reading.actors.index(each) for each in {each.audience for each in sentences} if each]
    prominent = [
        each
        for each in np.argsort(-prominence)[:CANDIDATES]
        if prominence[each] and actor_in(names[each], document.heading.year) == names[each]
    ]
    pool = np.unique([*range(len(NAMELESS)), *document.events[:, 1], *prominent, *audiences])
    near, named = passages(document, pool, rows), names[pool]
    is_side, is_audience = (
        np.array([getattr(each, role) for each in sentences], object)[:, None] == named for role in ("side", "audience")
    )
    salience = (near[..., NAMED] @ [4, 0.5, 1, 0.5, 0.1, 0.3]) + 2 * prominence[pool]
    salience += 1000 * (is_side | is_audience | (pool < len(NAMELESS)))
    chosen = np.argsort(-salience, axis=1, kind="stable")[:, :CANDIDATES]
    fixed = np.concatenate([wide[pool], _in_heading(reading, document, named)], 1)
    numbers, each_row = pool[chosen], np.arange(len(rows))[:, None]
    sides = pool[is_side.argmax(1)][:, None]
    features = np.concatenate(
        [
            _scaled(near)[each_row, chosen],
            fixed[chosen],
            np.stack([is_side, is_audience], -1)[each_row, chosen] * 2,
            around.pairs[sides, numbers],
            around.pairs[numbers, sides],
        ],
        -1,
        dtype=np.float32,
    )
    communist = np.array([actor in communist_in(document.heading.year) for actor in named])
    between = np.dstack([around.pairs[np.ix_(pool, pool)], communist[:, None] != communist]).reshape(len(pool) ** 2, -1)
    pairs = between.take(chosen[:, :, None] * len(pool) + chosen[:, None], axis=0)
    camps, passage = communist[chosen], _passage(document, rows)
    for row, (sentence, listed) in enumerate(zip(sentences, named[chosen].tolist(), strict=True)):
        words, places = _masked(sentence, listed, camps[row])
        yield Case(
            document.id,
            sentence.position,
            document.heading.year,
            words,
            listed,
            sentence.side,
            places,
            features[row],
            pairs[row],
            passage[row],
            camps[row],
            document.sentences[max(rows[row] - EARLIER, 0) : rows[row] + 1],
        )


def _shares(counts: np.ndarray) -> np.ndarray:
    return counts / (counts.sum(1, keepdims=True) + 1)


def _scaled(counts: np.ndarray) -> np.ndarray:
    """From sentences by actors by scopes by COUNTED: each share among the actors, and how often it is named at all."""
    shares = np.sqrt(_shares(counts)).reshape(*counts.shape[:2], -1)
    return np.concatenate([shares, np.tanh(counts[..., NAMED])], -1)


def _in_heading(reading: Reading, document: Document, named: np.ndarray) -> np.ndarray:
    heading = document.heading
    groups = [
        {each.actor for each in references_in(words_in(text), heading.year, reading.people)}
        for text in (heading.title, heading.chapter, heading.chapters, reading.title.partition(", ")[2])
    ]
    groups += [{heading.sender or ""}, {heading.recipient or ""}, {*communist_in(heading.year)}]
    groups += [{each} for each in NAMELESS]
    return np.array(
        [
            [
                *(actor in group for group in groups),
                actor in actors() and actors()[actor].kind != "state",
                bool(ccode(actor, heading.year)),
            ]
            for actor in named
        ]
    )


def _passage(document: Document, rows: np.ndarray) -> np.ndarray:
    """What is known of each sentence apart from any actor."""
    topics, heading = document.topics, document.heading
    nearby = np.tanh(before(topics, 0.6) + after(topics, 0.6))[rows]
    whole = [
        *np.sqrt(topics.mean(0)),
        *(heading.kind == kind for kind in KINDS),
        *((heading.year or 0) >= year for year in ERAS),
    ]
    own = [
        [
            *(each.cue == cue for cue in CUES),
            *(actor == UNITED_STATES for actor in (each.side, each.audience)),
            *(actor in communist_in(heading.year) for actor in (each.side, each.audience)),
            each.side == heading.sender,
            not each.references,
            len(each.words) / 40,
        ]
        for each in (document.sentences[row] for row in rows)
    ]
    return np.concatenate(
        [topics[rows], nearby, np.tile(whole, (len(rows), 1)), np.minimum(own, 2)], 1, dtype=np.float32
    )


def _masked(sentence: Sentence, listed: list[str], is_communist: np.ndarray) -> tuple[list[str], np.ndarray]:
    words, inside_names = sentence.words.copy(), set[int]()
    voices = [sentence.side, sentence.audience]
    for actor, start, end, manner in sentence.references:
        if manner != "group":
            words[start] = MASKS[(voices.index(actor) if actor in voices else 2) + 3 * (manner == "person")]
            inside_names.update(range(start + 1, end))
    places = places_in(sentence, listed, is_communist)
    if not inside_names:
        return words[:LONGEST], places[:, :LONGEST]
    kept = [index for index in range(len(words)) if index not in inside_names][:LONGEST]
    return [words[index] for index in kept], places.take(kept, axis=1)


def places_in(sentence: Sentence, listed: list[str], is_communist: np.ndarray) -> np.ndarray:
    """Actors by words: 1 at the first word of a reference, and a half where "the Communists" may mean the actor."""
    places, named = np.zeros((len(listed), len(sentence.words)), np.float32), set()
    for actor, start, _, manner in sentence.references:
        if manner != "group":
            named.add(start)
        elif actor == BLOC:
            places[is_communist, start] = 0.5
        if actor in listed:
            places[listed.index(actor), start] = 1
    for pronouns, meant in ((SPEAKER, sentence.side), (AUDIENCE, sentence.audience)):
        if meant and not pronouns.isdisjoint(sentence.words):
            # "US" is a name, although in lower case it looks like a pronoun.
            found = [index for index, word in enumerate(sentence.words) if word in pronouns and index not in named]
            places[listed.index(meant), found] = 1
    return places
