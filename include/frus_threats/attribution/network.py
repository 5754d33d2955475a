"""A small network that points at the perceiver and the source among a sentence's candidates, and names the domain.

It is written once for NumPy, which runs it, and for torch, which trains it.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from frus_threats.attribution.candidates import CANDIDATES, LONGEST, Case
from frus_threats.attribution.padding import allowed_pairs, filled, numbered, stacked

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
    # For each case, the candidates that its sentence refers to, numbered through the whole batch.
    referred_to: Array
    # For each of those, weights of the words at its references, after them and before them.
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
    said = [case.words for case in cases]
    length = max(1, *map(len, said))
    places = stacked([case.places for case in cases], CANDIDATES, length)
    weights = places.sum(-1, keepdims=True)
    # Most candidates are not in the sentence. Those that are come first here, and the rest are left out.
    most = max(1, np.count_nonzero(weights, axis=1).max())
    referred_to = np.argsort(weights[..., 0] == 0, axis=1, kind="stable")[:, :most]
    places = (places / np.sqrt(weights.clip(min=1)))[np.arange(len(cases))[:, None], referred_to]
    following = _FOLLOWING[:length, :length]
    return Batch(
        numbered(said, words, length),
        filled(said, length)[..., None].astype(np.float32),
        numbered([case.actors for case in cases], actors, CANDIDATES),
        referred_to + CANDIDATES * np.arange(len(cases))[:, None],
        np.stack([places, places @ following, places @ following.T], 2).reshape(len(cases), -1, length),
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

    def convolved(name: str, values: Array) -> Array:
        edge = xp.zeros_like(values[:, :1])
        padded = xp.concatenate([edge, values, edge], 1)
        return layer(name, padded[:, :-2], values, padded[:, 2:]).clip(min=0) * batch.present

    local = convolved("local", words[0] * batch.present)
    hidden = local + convolved("wider", local)
    topical = words[1] * batch.present
    total = (batch.present.swapaxes(1, 2) @ topical)[:, 0] / (batch.present.sum(1) + 1) ** 0.5
    wording = drop(xp.concatenate([xp.amax(hidden, 1), xp.amax(topical, 1), total / 3], -1))
    sentence = layer("sentence", wording, batch.passage) + weights["actor_bias"]

    # The layer "actor" takes the words around a candidate, which most lack, and then its features.
    features = batch.features.reshape(-1, size := batch.features.shape[-1])
    in_sentence = drop((batch.places @ hidden).reshape(*batch.referred_to.shape, -1))
    actors = features @ weights["actor"][-size:]
    actors[batch.referred_to.reshape(-1)] += in_sentence.reshape(-1, in_sentence.shape[-1]) @ weights["actor"][:-size]
    actors = actors.reshape(*batch.actors.shape, -1) + weights["actors"][batch.actors] + sentence[:, None]
    actors = drop(actors.clip(min=0))
    # Each candidate is also compared with the strongest of the others.
    actors = actors + (layer("again", actors) + layer("rivals", xp.amax(actors, 1))[:, None]).clip(min=0)
    perceivers, sources = layer("perceiver", actors), layer("source", actors)
    alone = layer("alone", actors, batch.features)
    pairs = perceivers @ sources.swapaxes(1, 2) / 4 + alone[:, :, None, 0] + alone[:, None, :, 1]
    pairs = pairs + layer("pair", batch.pairs)[..., 0] * 3 + weights["same"] * xp.eye(CANDIDATES, dtype=xp.float32) * 3
    return Logits(pairs + batch.allowed, layer("domain", wording, batch.passage))


def _linear(weights: Mapping[str, Array], name: str, values: Array) -> Array:
    flat = values.reshape(-1, values.shape[-1]) @ weights[name]
    flat += weights[f"{name}_bias"]
    return flat.reshape(*values.shape[:-1], -1)
