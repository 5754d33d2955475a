"""A small network that points at the perceiver and the source among a sentence's candidates, and names the domain.

It is written once for NumPy, which runs it, and for torch, which trains it.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from frus_threats.attribution.candidates import CANDIDATES, LONGEST, Case
from frus_threats.attribution.padding import allowed_pairs, stacked

# An array of NumPy or a tensor of torch.
type Array = Any

_GAP = np.arange(LONGEST) - np.arange(LONGEST)[:, None]
# How much each word counts as what follows a reference.
_FOLLOWING = np.where(_GAP > 0, 0.2 * 0.85**_GAP, 0).astype(np.float32)


class Batch(NamedTuple):
    """Cases, padded to one size. A word or an actor that the model does not know has the number 0."""

    words: Array
    present: Array
    actors: Array
    # For each candidate, weights of the words at its references, after them and before them.
    places: Array
    features: Array
    pairs: Array
    passage: Array
    # Added to each pair's logit, to rule out padding.
    allowed: Array


class Logits(NamedTuple):
    # Cases by perceiver by source.
    pairs: Array
    domains: Array


def batch_of(cases: Sequence[Case], words: Mapping[str, int], actors: Mapping[str, int]) -> Batch:
    count, length = len(cases), max(1, *(len(case.words) for case in cases))
    numbers = stacked([np.array([words.get(word, 0) for word in case.words]) for case in cases], length)
    known = stacked([np.array([actors.get(actor, 0) for actor in case.actors]) for case in cases], CANDIDATES)
    places = stacked([case.places for case in cases], CANDIDATES, length)
    places /= np.sqrt(places.sum(-1, keepdims=True).clip(min=1))
    following = _FOLLOWING[:length, :length]
    around = np.stack([places, places @ following, places @ following.T], 2).reshape(count, -1, length)
    return Batch(
        numbers.astype(np.int64),
        stacked([np.ones((len(case.words), 1)) for case in cases], length),
        known.astype(np.int64),
        around,
        stacked([case.features for case in cases], CANDIDATES),
        stacked([case.pairs for case in cases], CANDIDATES, CANDIDATES),
        np.stack([case.passage for case in cases]),
        allowed_pairs(cases),
    )


def word_layers(weights: Mapping[str, Array], vectors: Array) -> tuple[Array, Array]:
    """What follows from a word's pretrained vector alone. Outside training it is worked out once for each word."""
    return _linear(weights, "project", vectors), _linear(weights, "topical", vectors).clip(min=0)


def logits(
    weights: Mapping[str, Array], words: Sequence[Array], batch: Batch, xp: Any = np, drop: Callable = lambda same: same
) -> Logits:
    """`words` are the `word_layers` of the batch. `xp` is numpy or torch, and `drop` is dropout in training."""

    def layer(name: str, *inputs: Array) -> Array:
        return _linear(weights, name, xp.concatenate(inputs, -1) if len(inputs) > 1 else inputs[0])

    def convolved(name: str, values: Array, reach: int) -> Array:
        edge = [xp.zeros_like(values[:, :1])] * reach
        padded, length = xp.concatenate([*edge, values * batch.present, *edge], 1), values.shape[1]
        return layer(name, *(padded[:, start : start + length] for start in range(2 * reach + 1))).clip(min=0)

    count = len(batch.words)
    local = convolved("local", words[0], 1)
    hidden = (local + convolved("wider", local, 1)) * batch.present
    topical = words[1] * batch.present
    size = (batch.present.sum(1) + 1) ** 0.5
    wording = drop(xp.concatenate([xp.amax(hidden, 1), xp.amax(topical, 1), topical.sum(1) / size / 3], -1))
    sentence = layer("sentence", wording, batch.passage)

    in_sentence = drop((batch.places @ hidden).reshape(count, CANDIDATES, -1))
    actors = layer("actor", in_sentence, batch.features) + weights["actors"][batch.actors] + sentence[:, None]
    actors = drop(actors.clip(min=0))
    # Each candidate is also compared with the strongest of the others.
    actors = actors + (layer("again", actors) + layer("rivals", xp.amax(actors, 1))[:, None]).clip(min=0)
    perceivers, sources = layer("perceiver", actors), layer("source", actors)
    alone = layer("alone", actors, batch.features)
    pairs = perceivers @ sources.swapaxes(1, 2) / 4 + alone[:, :, None, 0] + alone[:, None, :, 1]
    pairs = pairs + layer("pair", batch.pairs)[..., 0] * 3 + weights["same"] * xp.eye(CANDIDATES, dtype=xp.float32) * 3
    return Logits(pairs + batch.allowed, layer("domain", wording, batch.passage))


def _linear(weights: Mapping[str, Array], name: str, values: Array) -> Array:
    flat = values.reshape(-1, values.shape[-1]) @ weights[name] + weights[f"{name}_bias"]
    return flat.reshape(*values.shape[:-1], -1)
