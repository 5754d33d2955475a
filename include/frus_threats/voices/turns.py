"""Weighs the evidence, and gives each sentence of a paper to one speaker.

The weights are those of a conditional logit, in which the author scores 0. benchmarks/fit_voices.py fits them.
"""

import json
import math
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Literal

from frus_threats.voices.evidence import Choice, Evidence
from frus_threats.voices.voice import Voice

type Basis = Literal["author", "label", "reported", "continued", "letter"]

WEIGHTS = Path(__file__).with_name("weights.json")
_OPENING = ("sentence", "paragraph")


def follow(evidence: Evidence, author: Voice) -> Iterator[tuple[Voice, Basis]]:
    is_talking = False
    for at, (choice, voice) in enumerate(decide(evidence.choices(), author, _weights(evidence.genre))):
        subjects = {sign.subject for sign in choice.signs if sign.verb == "saying" or sign.subject == "comment"}
        # What follows "I said" is still what the writer said there, as far as the paragraph goes.
        is_talking = is_talking and not (voice or choice.opens_paragraph or "comment" in subjects)
        if at in evidence.labelled:
            yield evidence.labelled[at], "label"
        elif voice and at in evidence.carried and voice.key == evidence.carried[at].key:
            yield voice, "letter"
        elif voice:
            yield (
                voice,
                "reported"
                if any(sign.voice == voice or sign.subject == "he" for sign in choice.signs)
                else "continued",
            )
        elif subjects & {"I", "we"}:
            is_talking = True
            yield author, "reported"
        else:
            yield author, "continued" if is_talking else "author"


def decide(
    choices: Iterable[Choice], author: Voice, weights: dict[str, float]
) -> Iterator[tuple[Choice, Voice | None]]:
    """Each sentence's speaker, or None for the author. Who had the sentence before is added to its evidence."""
    last = other = None
    for choice in choices:
        sign = choice.signs[0] if choice.signs else None
        break_ = f"{choice.opens_paragraph} {sign and sign.subject} {sign and sign.verb == 'saying'}"
        candidates = []
        for voice, features in choice.candidates:
            before = "self" if last and voice.key == last.key else "another" if last else "author"
            is_named = any(sign.voice == voice for sign in choice.signs)
            spoke_last = bool(other and voice.key == other.key)
            added = f"after {before}: {break_} {is_named}", f"after {before}: {spoke_last} {sign and sign.subject}"
            candidates.append((voice, [*features, *added]))
        choice = choice._replace(candidates=candidates)
        last = _likeliest(choice, author, weights)
        other = last or other
        yield choice, last


def _likeliest(choice: Choice, author: Voice, weights: dict[str, float]) -> Voice | None:
    """The likeliest speaker of the likeliest side, or None for the author."""
    if not choice.candidates:
        return None
    shared = sum(weights.get(feature, 0) for feature in choice.shared)
    # A sentence that opens with "He said" is never the author's.
    is_reported = any(one.subject == "he" and one.verb == "saying" and one.place in _OPENING for one in choice.signs)
    odds: list[tuple[float, Voice | None]] = [(0 if is_reported else 1, None)]
    odds += [(math.exp(shared + sum(weights.get(one, 0) for one in own)), voice) for voice, own in choice.candidates]
    by_side: dict[str | None, float] = {}
    for chance, voice in odds:
        side = (voice or author).side
        by_side[side] = by_side.get(side, 0) + chance
    return max(odds, key=lambda pair: (by_side[(pair[1] or author).side], pair[0]))[1]


@cache
def _weights(genre: str) -> dict[str, float]:
    return json.loads(WEIGHTS.read_bytes())[genre]
