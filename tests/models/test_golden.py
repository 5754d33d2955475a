"""Training and encoding take hours, so a version says when they are redone. These fail if it was not raised.

After a change that is meant, raise the version and put it here with the new outputs.
"""

import numpy as np
import pytest

from frus_threats.models.encoder import cache, runtime
from frus_threats.models.encoder.recipe import Recipe

pytestmark = pytest.mark.xdist_group("encoder")
TRAINED = {2: [0.557, 0.602, 0.565, 0.608, 0.53, 0.571, 0.526, 0.653]}
ENCODED = {1: [4.125, 0.963, 0.675, 3.68, 0.53, 1.124, 2.383, 1.958, 2.074, 4.113, 0.272, 1.422]}
VOCABULARY = "they may seize close the harbor bridge by force we shall discuss grain visas on monday"
WORDS = VOCABULARY.split()
RANDOM = np.random.RandomState(0)
TEXTS = [" ".join(RANDOM.choice(WORDS, RANDOM.randint(3, 30))) for _ in range(600)]


@pytest.fixture(scope="module")
def pretrained(tmp_path_factory):
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import DebertaV2Config, DebertaV2Model

    folder = tmp_path_factory.mktemp("golden")
    tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(["[UNK]", *WORDS])}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / runtime.TOKENIZER_FILE))
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 3, "num_attention_heads": 2}
    attention = {"relative_attention": True, "share_att_key": True, "pos_att_type": ["p2c", "c2p"]}
    body = DebertaV2Model(DebertaV2Config(vocab_size=len(WORDS) + 1, position_buckets=256, **sizes, **attention))
    # NumPy's legacy generator gives the same numbers in every release.
    random = np.random.RandomState(1)
    for name, weights in sorted(body.named_parameters()):
        if "LayerNorm" not in name:
            weights.data = torch.tensor(random.normal(0, 0.2, weights.shape), dtype=torch.float32)
    body.save_pretrained(folder)
    return folder


def outputs_of(network, pretrained, folder, quantized):
    from frus_threats.models.encoder import export, quantization

    tokenizer, traced = (
        runtime.load_tokenizer(pretrained),
        folder / ("traced.onnx" if quantized else runtime.MODEL_FILE),
    )
    export.trace(network, [each.ids for each in tokenizer.encode_batch(TEXTS[:50])], 1, traced)
    if quantized:
        quantization.quantize(traced, folder / runtime.MODEL_FILE)
    tokenizer.save(str(folder / runtime.TOKENIZER_FILE))
    several_windows = " ".join(TEXTS[:20])
    outputs = runtime.Encoder(folder, 1).encode([*TEXTS[:2], "An unknown word.", several_windows]).astype(float)
    # A principal component's sign is arbitrary.
    outputs[:, 2] = abs(outputs[:, 2])
    return outputs


def test_training_and_exporting_give_what_their_version_gave(pretrained, tmp_path, monkeypatch):
    from frus_threats.models.encoder import training

    monkeypatch.setattr(training, "has_bfloat16", lambda device: False)
    tokens = [each.ids for each in runtime.load_tokenizer(pretrained).encode_batch(TEXTS)]
    targets = np.array([["seize" in text, np.nan if at % 3 else "grain" in text] for at, text in enumerate(TEXTS)])
    recipe = Recipe(str(pretrained), learning_rate=3e-3, batch_tokens=300)
    network = training.Training(pretrained, tokens, targets, recipe, 1).run(tmp_path / "checkpoint")
    logits = outputs_of(network, pretrained, tmp_path, quantized=True)[:, :2].ravel()
    assert logits == pytest.approx(TRAINED[Recipe.version], abs=0.02), f"Raise Recipe.version: {logits.round(3)}"


def test_the_runtime_gives_what_its_version_gave(pretrained, tmp_path):
    import torch

    from frus_threats.models.encoder.network import Network

    network = Network(pretrained, 2)
    network.head.weight.data = torch.tensor(np.random.RandomState(2).normal(0, 0.5, (2, 32)), dtype=torch.float32)
    network.head.bias.data.zero_()
    outputs = outputs_of(network, pretrained, tmp_path, quantized=False).ravel()
    expected = pytest.approx(ENCODED[cache.OUTPUTS_VERSION], abs=0.01)
    assert outputs == expected, f"Raise cache.OUTPUTS_VERSION: {outputs.round(3)}"
