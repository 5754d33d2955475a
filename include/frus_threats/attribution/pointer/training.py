"""Fine-tuning the encoder to point."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from frus_threats.attribution.candidates import CANDIDATES
from frus_threats.attribution.pointer.inputs import Spelt, inputs_of
from frus_threats.attribution.pointer.network import Pointer
from frus_threats.models.encoder.recipe import Recipe
from frus_threats.models.encoder.training import Training, best_device


class PointerTraining(Training):
    """`answers` has a row for each case: the places of its perceiver and its source, and its domain's number."""

    head_learning_rate = 2.5e-3

    def __init__(self, pretrained: Path, cases: Sequence[Spelt], answers: np.ndarray, recipe: Recipe, threads: int):
        self.cases = cases
        super().__init__(pretrained, [each.tokens for each in cases], answers, recipe, threads, best_device())

    def new_network(self, pretrained: Path, recipe: Recipe) -> Pointer:
        network = Pointer(pretrained, recipe.layers, inputs_of(self.cases[:1], len(self.tokens[0])))
        network.head.train()
        return network.to(self.device)

    def loss(self, batch: np.ndarray) -> torch.Tensor:
        inputs = inputs_of([self.cases[row] for row in batch], max(len(self.tokens[row]) for row in batch))
        pairs, domains = self.network(*(torch.from_numpy(each).to(self.device) for each in inputs))
        perceiver, source, domain = self.targets[batch].long().T
        of_pairs = cross_entropy(pairs.flatten(1), perceiver * CANDIDATES + source, reduction="sum")
        return of_pairs + cross_entropy(domains, domain, reduction="sum")
