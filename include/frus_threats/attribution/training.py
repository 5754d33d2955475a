"""Training the first stage."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import batched
from typing import Any, NamedTuple

import numpy as np

from frus_threats.attribution.calibration import Calibration
from frus_threats.attribution.candidates import CANDIDATES, Case
from frus_threats.attribution.model import Model
from frus_threats.attribution.network import Batch, batch_of, logits, word_layers
from frus_threats.tables.attributions import DOMAINS, UNKNOWN


class Recipe(NamedTuple):
    members: int = 4
    epochs: int = 10
    batch: int = 48
    learning_rate: float = 0.004
    weight_decay: float = 0.1
    dropout: float = 0.2
    # How often a word, or an actor's name, is hidden. Hiding names makes it work for actors that it never met.
    hidden_words: float = 0.1
    hidden_actors: float = 0.3
    labels_for_a_weight: int = 20
    word_size: int = 32
    size: int = 64


class Example(NamedTuple):
    volume: str
    case: Case
    perceiver: str
    source: str
    domain: str

    @property
    def answer(self) -> tuple[int, int, int]:
        listed = self.case.actors
        perceiver, source = (
            listed.index(each if each in listed else UNKNOWN) for each in (self.perceiver, self.source)
        )
        return perceiver, source, DOMAINS.index(self.domain)


def train(examples: Sequence[Example], words: list[str], vectors: np.ndarray, recipe: Recipe) -> Model:
    """The words' vectors stay as they are: learning them too fits the labels better, and new volumes worse."""
    counts = Counter(actor for each in examples for actor in (each.perceiver, each.source))
    actors = ["", *sorted(actor for actor, count in counts.items() if count >= recipe.labels_for_a_weight)]
    model = Model(words, vectors, actors, [], Calibration.neutral(1))
    return replace(model, members=[_member(model, examples, recipe, seed) for seed in range(recipe.members)])


def _member(model: Model, examples: Sequence[Example], recipe: Recipe, seed: int) -> dict[str, np.ndarray]:
    import torch
    from torch.nn.functional import cross_entropy

    torch.manual_seed(seed)
    chance = np.random.default_rng(seed)
    weights, vectors = _first_weights(model, examples[0].case, recipe), torch.from_numpy(model.vectors)
    order = np.argsort([len(each.case.words) for each in examples] + chance.normal(0, 3, len(examples)))
    batches = [
        (
            Batch(*map(torch.from_numpy, batch_of([examples[row].case for row in rows], *model.numbers))),
            torch.tensor([examples[row].answer for row in rows]),
        )
        for rows in batched(order, recipe.batch, strict=False)
    ]
    optimizer = torch.optim.AdamW(weights.values(), weight_decay=recipe.weight_decay, fused=True)
    steps = recipe.epochs * len(batches)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, recipe.learning_rate, steps, pct_start=0.15)

    def hide(values: Any, share: float) -> Any:
        return values * (torch.rand(values.shape) >= share)

    def drop(values: Any) -> Any:
        # One mask for a whole case, which is much quicker to draw.
        kept = torch.rand(len(values), *[1] * (values.dim() - 2), values.shape[-1]) >= recipe.dropout
        return values * (kept / (1 - recipe.dropout))

    for _ in range(recipe.epochs):
        for batch, answers in map(batches.__getitem__, chance.permutation(len(batches))):
            words, actors = hide(batch.words, recipe.hidden_words), hide(batch.actors, recipe.hidden_actors)
            layers = word_layers(weights, drop(vectors[words]))
            found = logits(weights, layers, batch._replace(actors=actors), torch, drop)
            loss = cross_entropy(found.pairs.flatten(1), answers[:, 0] * CANDIDATES + answers[:, 1])
            (loss + cross_entropy(found.domains, answers[:, 2])).backward()
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
    return {name: values.detach().numpy() for name, values in weights.items()}


def _first_weights(model: Model, case: Case, recipe: Recipe) -> dict[str, Any]:
    import torch

    size, word, pretrained = recipe.size, recipe.word_size, model.vectors.shape[1]
    features, wording = case.features.shape[-1], 3 * size + len(case.passage)
    shapes = {
        "project": (pretrained, word),
        "local": (3 * word, size),
        "wider": (3 * size, size),
        "topical": (pretrained, size),
        "sentence": (wording, size),
        "actor": (3 * size + features, size),
        "again": (size, size),
        "rivals": (size, size),
        "perceiver": (size, 16),
        "source": (size, 16),
        "alone": (size + features, 2),
        "pair": (case.pairs.shape[-1], 1),
        "domain": (wording, len(DOMAINS)),
    }
    weights = {name: torch.randn(shape) * 0.6 / shape[0] ** 0.5 for name, shape in shapes.items()}
    weights |= {f"{name}_bias": torch.zeros(shape[1]) for name, shape in shapes.items()}
    weights |= {"actors": torch.zeros(len(model.actors), size), "same": -torch.ones(1)}
    return {name: values.requires_grad_() for name, values in weights.items()}
