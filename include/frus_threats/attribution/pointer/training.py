"""Fine-tuning the encoder to point, and writing it for ONNX Runtime."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from frus_threats.attribution.candidates import CANDIDATES
from frus_threats.attribution.pointer.inputs import Spelt, inputs_of, spelt
from frus_threats.attribution.pointer.network import Pointer
from frus_threats.attribution.training import Example
from frus_threats.models.encoder.export import write_onnx
from frus_threats.models.encoder.quantization import quantize
from frus_threats.models.encoder.recipe import Recipe
from frus_threats.models.encoder.runtime import load_tokenizer
from frus_threats.models.encoder.training import Training, train
from frus_threats.models.encoder.vocabulary import Vocabulary
from frus_threats.store import Store, digest

RECIPE = Recipe(layers=8, frozen_share=3 / 8, learning_rate=2e-4, batch_tokens=800, epochs=2)


def fine_tune(store: Store, examples: Sequence[Example], path: Path, recipe: Recipe = RECIPE) -> None:
    """Writes `path`, for the tokenizer beside it. After an interruption it goes on from a checkpoint in the home."""
    pretrained, tokenizer = recipe.fetch(), load_tokenizer(path.parent)
    kept = np.array(Vocabulary.of_cut(pretrained, path.parent).kept)
    cases = [spelt(each.case, tokenizer) for each in examples]
    cases = [each._replace(tokens=kept[each.tokens].tolist()) for each in cases]
    answers = [each.answer for each in examples]
    folder = store.home / "training" / digest(recipe.key, [each.tokens for each in cases], answers)
    folder.mkdir(parents=True, exist_ok=True)
    training = partial(PointerTraining, pretrained, cases, np.array(answers), recipe, store.settings.workers)
    network = train(training, folder / "checkpoint.safetensors").cpu().requires_grad_(False)
    sample = inputs_of(cases[:1] * 2, len(cases[0].tokens))
    inputs = {name: torch.from_numpy(values) for name, values in sample._asdict().items()}
    write_onnx(network, inputs, {"tokens": 1, "places": 2}, folder / "traced.onnx")
    quantize(folder / "traced.onnx", path, kept.tolist())


class PointerTraining(Training):
    """`answers` has a row for each case: the places of its perceiver and its source, and its domain's number."""

    head_learning_rate = 2.5e-3

    def __init__(
        self, pretrained: Path, cases: Sequence[Spelt], answers: np.ndarray, recipe: Recipe, threads: int, device: str
    ) -> None:
        self.cases = cases
        super().__init__(pretrained, [each.tokens for each in cases], answers, recipe, threads, device)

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
