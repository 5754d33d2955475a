"""Training and encoding take hours, so a version says when they are redone. These fail if it was not raised.

After a change that is meant, raise the version and put it here with the new outputs.
"""

import numpy as np
import pytest

from frus_threats.models.encoder import cache, runtime
from frus_threats.models.encoder.recipe import Recipe

pytestmark = pytest.mark.xdist_group("encoder")
TRAINED = {1: [0.4293, 0.5036, 0.4424, 0.535, 0.4008, 0.5224, 0.4335, 0.5048]}
ENCODED = {1: [4.12, 0.98, 0.69, 3.67, 0.58, 1.14, 2.4, 1.96, 2.04, 4.1, 0.31, 1.43]}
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


@pytest.fixture
def training(pretrained, monkeypatch):
    from frus_threats.models.encoder import training

    monkeypatch.setattr(training, "device", lambda: "cpu")
    monkeypatch.setattr(training, "has_bfloat16", lambda: False)
    tokens = [each.ids for each in runtime.load_tokenizer(pretrained).encode_batch(TEXTS)]
    targets = np.array([["seize" in text, np.nan if at % 3 else "grain" in text] for at, text in enumerate(TEXTS)])
    return training.Training(pretrained, tokens, targets, Recipe(str(pretrained)), 1)


def test_training_gives_what_its_version_gave(training, tmp_path):
    from frus_threats.models.encoder.network import padded

    logits = training.run(tmp_path / "checkpoint")(*padded(training.tokens[:4])).detach().numpy().ravel()
    assert logits == pytest.approx(TRAINED[Recipe.version], abs=1e-3), f"Raise Recipe.version: {logits.round(4)}"


def test_the_runtime_gives_what_its_version_gave(pretrained, tmp_path):
    import torch

    from frus_threats.models.encoder import export
    from frus_threats.models.encoder.network import Network

    tokenizer, network = runtime.load_tokenizer(pretrained), Network(pretrained, 2)
    network.head.weight.data = torch.tensor(np.random.RandomState(2).normal(0, 0.5, (2, 32)), dtype=torch.float32)
    network.head.bias.data.zero_()
    export.trace(network, [each.ids for each in tokenizer.encode_batch(TEXTS[:50])], 1, tmp_path / "traced.onnx")
    export.quantize(tmp_path / "traced.onnx", tmp_path / runtime.MODEL_FILE)
    tokenizer.save(str(tmp_path / runtime.TOKENIZER_FILE))
    several_windows = " ".join(TEXTS[:20])
    outputs = runtime.Encoder(tmp_path, 1).encode([*TEXTS[:2], "An unknown word.", several_windows]).astype(float)
    # A principal component's sign is arbitrary.
    outputs[:, 2] = abs(outputs[:, 2])
    expected = pytest.approx(ENCODED[cache.OUTPUTS_VERSION], abs=0.03)
    assert outputs.ravel() == expected, f"Raise cache.OUTPUTS_VERSION: {outputs.ravel().round(2)}"
