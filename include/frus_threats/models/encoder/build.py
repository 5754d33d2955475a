"""Making an encoder in a folder: first its weights, which takes hours, and then the files that score."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from frus_threats.files import put_in_place
from frus_threats.models.encoder.cache import packed, text_keys
from frus_threats.models.encoder.recipe import LABELS_FILE, Recipe
from frus_threats.models.examples import Examples
from frus_threats.store import digest
from frus_threats.store.datasets import EncoderInfo

log = logging.getLogger(__name__)
# The fine-tuned weights as they were before quantization.
WEIGHTS_FILE = "weights.safetensors"
VOCABULARY = 36_000


class Build:
    """Its folder should be named by its `key`, which changes with the recipe and the labels."""

    def __init__(self, recipe: Recipe, constructs: Sequence[Examples]) -> None:
        self.recipe, self.constructs, self.pretrained = recipe, constructs, recipe.fetch()
        tested = pd.concat([part.fingerprint for each in constructs for part in (each.held_out, each.sealed)])
        columns = {each.construct: each.training.groupby(["fingerprint", "text"]).value.mean() for each in constructs}
        targets = pd.DataFrame(columns).sort_index()
        self.targets = targets[~targets.index.get_level_values("fingerprint").isin(tested)]
        self.texts = self.targets.index.get_level_values("text").tolist()
        self.key = digest(recipe.key, self.texts, self.targets.fillna(-1).to_dict("list"))

    def info(self, folder: Path) -> EncoderInfo:
        return EncoderInfo(
            recipe=asdict(self.recipe),
            recipe_key=self.recipe.key,
            constructs=[*self.targets],
            sentences=len(trained_fingerprints(folder)),
        )

    def fine_tune(self, folder: Path, threads: int) -> None:
        """Resumes from the folder's checkpoint, and does nothing if the weights are there."""
        from safetensors.torch import save_file

        from frus_threats.models.encoder.training import train

        if (folder / WEIGHTS_FILE).exists():
            return
        log.info("Fine-tuning %s on %d sentences", self.recipe.pretrained, len(self.texts))
        folder.mkdir(parents=True, exist_ok=True)
        targets, checkpoint = self.targets.to_numpy(float), folder / "checkpoint.safetensors"
        network = train(self.pretrained, self._tokens(self.texts), targets, self.recipe, threads, checkpoint)
        own = {f"labels_{each.construct}": own_label_keys(each) for each in self.constructs}
        fingerprints = text_keys(self.targets.index.get_level_values("fingerprint"))
        (folder / LABELS_FILE).write_bytes(packed(fingerprints=fingerprints, **own))
        save_file(network.trained(), folder / "weights.partial")
        put_in_place(folder / "weights.partial", folder / WEIGHTS_FILE)

    def export(self, folder: Path, corpus: Iterable[str] | None = None) -> None:
        """With the sentences of a `corpus`, the vocabulary is cut to the tokens that they use most."""
        from safetensors.torch import load_file

        from frus_threats.models.encoder import export, quantization, runtime, vocabulary
        from frus_threats.models.encoder.network import Network

        log.info("Quantizing the encoder")
        kept, tokenizer = None, (self.pretrained / runtime.TOKENIZER_FILE).read_text("utf-8")
        if corpus is not None:
            kept, tokenizer = vocabulary.cut_vocabulary(self.pretrained, corpus, VOCABULARY)
        (folder / runtime.TOKENIZER_FILE).write_text(tokenizer, "utf-8")
        network = Network(self.pretrained, len(self.constructs), self.recipe.layers)
        assert not network.load_state_dict(load_file(folder / WEIGHTS_FILE), strict=False).unexpected_keys
        sample = self._tokens(self.texts[:: max(1, len(self.texts) // export.SAMPLE)])
        export.trace(network, sample, self.recipe.components, folder / "traced.onnx")
        del network
        quantization.quantize(folder / "traced.onnx", folder / runtime.MODEL_FILE, kept)

    def _tokens(self, texts: list[str]) -> list[list[int]]:
        from frus_threats.models.encoder.runtime import load_tokenizer

        tokenizer = load_tokenizer(self.pretrained)
        return [tokenizer.encode(text).ids for text in texts]


def trained_fingerprints(folder: Path) -> np.ndarray:
    with np.load(folder / LABELS_FILE) as file:
        return file["fingerprints"]


def own_label_keys(examples: Examples) -> np.ndarray:
    own = examples.training[examples.training.own]
    return np.unique(text_keys(own.text) ^ own.value.to_numpy(np.uint64))
