"""Making an encoder in a folder: first its weights, which takes hours, and then the files that score."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from frus_threats.files import put_in_place
from frus_threats.models.encoder.cache import packed, text_keys
from frus_threats.models.encoder.recipe import LABELS_FILE, Recipe
from frus_threats.models.examples import Examples
from frus_threats.store import digest
from frus_threats.store.datasets import EncoderInfo

if TYPE_CHECKING:
    from frus_threats.models.encoder.network import Network
    from frus_threats.models.encoder.vocabulary import Vocabulary

log = logging.getLogger(__name__)
# The fine-tuned weights as they were before quantization.
WEIGHTS_FILE = "weights.safetensors"


class Build:
    """Its folder should be named by its `key`, which changes with the recipe and the labels."""

    def __init__(self, recipe: Recipe, constructs: Sequence[Examples], vocabulary: Vocabulary | None = None) -> None:
        from frus_threats.models.encoder.vocabulary import Vocabulary

        self.recipe, self.constructs, self.pretrained = recipe, constructs, recipe.fetch()
        self.vocabulary = vocabulary or Vocabulary.whole(self.pretrained)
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

    def fine_tune(self, folder: Path, threads: int, earlier: Path | None = None) -> None:
        """Resumes from the folder's checkpoint, and does nothing if the weights are there.

        With `earlier`, the folder of another build, it goes on from that one's weights.
        """
        from safetensors.torch import save_file

        from frus_threats.models.encoder.training import Training, train

        if (folder / WEIGHTS_FILE).exists():
            return
        log.info("Fine-tuning %s on %d sentences", self.recipe.pretrained, len(self.texts))
        folder.mkdir(parents=True, exist_ok=True)
        tokens, checkpoint = self.vocabulary.tokens(self.texts), folder / "checkpoint.safetensors"
        targets, start = self.targets.to_numpy(float), earlier and earlier / WEIGHTS_FILE
        training = partial(Training, self.pretrained, tokens, targets, self.recipe, threads, start=start)
        network = train(training, checkpoint)
        own = {f"labels_{each.construct}": own_label_keys(each) for each in self.constructs}
        fingerprints = text_keys(self.targets.index.get_level_values("fingerprint"))
        (folder / LABELS_FILE).write_bytes(packed(fingerprints=fingerprints, **own))
        save_file(network.trained(), folder / "weights.partial")
        put_in_place(folder / "weights.partial", folder / WEIGHTS_FILE)

    def _network(self, folder: Path) -> Network:
        from frus_threats.models.encoder.network import Network

        network = Network(self.pretrained, len(self.constructs), self.recipe.layers)
        network.load_trained(folder / WEIGHTS_FILE)
        return network

    def export(self, folder: Path) -> None:
        from frus_threats.models.encoder import export, quantization, runtime

        log.info("Quantizing the encoder")
        (folder / runtime.TOKENIZER_FILE).write_text(self.vocabulary.tokenizer, "utf-8")
        sample = self.vocabulary.tokens(self.texts[:: max(1, len(self.texts) // export.SAMPLE)])
        export.trace(self._network(folder), sample, self.recipe.components, folder / "traced.onnx")
        quantization.quantize(folder / "traced.onnx", folder / runtime.MODEL_FILE, self.vocabulary.kept)


def trained_fingerprints(folder: Path) -> np.ndarray:
    with np.load(folder / LABELS_FILE) as file:
        return file["fingerprints"]


def own_label_keys(examples: Examples) -> np.ndarray:
    own = examples.training[examples.training.own]
    return np.unique(text_keys(own.text) ^ own.value.to_numpy(np.uint64))
