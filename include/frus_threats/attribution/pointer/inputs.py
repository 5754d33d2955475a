"""What the encoder is given: a sentence's tokens, where each candidate stands in them, and who was named before."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from frus_threats.attribution.candidates import CANDIDATES, Case, places_in
from frus_threats.attribution.padding import allowed_pairs, stacked
from frus_threats.attribution.references import words_by_token

_MANNERS = ("name", "capital", "half", "person", "group")
# How much a sentence counts, against the next.
_DECAY = 0.7


class Inputs(NamedTuple):
    """Of several cases, padded to one size. The names are those of the ONNX file's inputs."""

    tokens: np.ndarray
    # Cases by candidates by tokens.
    places: np.ndarray
    features: np.ndarray
    pairs: np.ndarray
    passage: np.ndarray
    allowed: np.ndarray


class Spelt(NamedTuple):
    case: Case
    tokens: list[int]
    places: np.ndarray
    lately: np.ndarray


def spelt(case: Case, tokenizer: Tokenizer) -> Spelt:
    """The speaker's side comes first, as in a transcript. The end of a very long sentence is left out."""
    sentence = case.sentences[-1]
    opening, said = f"{case.side}:".split(), words_by_token(sentence.text)
    token_of_word = np.repeat(np.arange(len(said)), [len(words) for _, words in said]) + len(opening)
    tokens = [*opening, *(token for token, _ in said)]
    if sentence.text.isupper():
        # Cables of the 1970s are in capitals, which the tokenizer would spell out.
        named = {token_of_word[each.start] for each in sentence.references}
        tokens[len(opening) :] = [
            token.title() if at in named else token.lower() for at, token in enumerate(tokens) if at >= len(opening)
        ]
    encoded = tokenizer.encode(tokens, is_pretokenized=True)
    origins = np.array([-1 if each is None else each for each in encoded.word_ids])
    places = places_in(sentence, case.actors, case.communist) @ (token_of_word[:, None] == origins)
    places[case.actors.index(case.side), (origins >= 0) & (origins < len(opening))] = 1
    return Spelt(case, encoded.ids, places.clip(max=1), _lately(case))


def inputs_of(batch: Sequence[Spelt], length: int) -> Inputs:
    cases = [each.case for each in batch]
    features = [np.hstack([each.case.features, each.lately]) for each in batch]
    return Inputs(
        stacked([np.array(each.tokens) for each in batch], length).astype(np.int64),
        stacked([each.places for each in batch], CANDIDATES, length),
        stacked(features, CANDIDATES),
        stacked([case.pairs for case in cases], CANDIDATES, CANDIDATES),
        np.stack([case.passage for case in cases]),
        allowed_pairs(cases),
    )


def _lately(case: Case) -> np.ndarray:
    """For each candidate, signs that it is whom "he" or "they" means, and how the sentence itself refers to it."""
    *earlier, own = case.sentences
    actors = np.array(case.actors)
    persons, others, speakers = (np.zeros(len(actors)) for _ in range(3))
    last_person = last_other = ""
    for sentence in earlier:
        persons, others = persons * _DECAY, others * _DECAY
        speakers = _DECAY * speakers + (actors == sentence.side) / 2
        for each in sorted(sentence.references, key=lambda each: each.start):
            if each.manner == "person":
                persons, last_person = np.maximum(persons, actors == each.actor), each.actor
            elif each.actor != own.side:
                others, last_other = np.maximum(others, actors == each.actor), each.actor
    manners = [np.isin(actors, [each.actor for each in own.references if each.manner == one]) for one in _MANNERS]
    return np.stack([persons, others, speakers, actors == last_person, actors == last_other, *manners], 1)
