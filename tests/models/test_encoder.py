"""The encoder's whole path, with a tiny DeBERTa of random weights in place of the pretrained one."""

import logging
import os
import socket
import string
import subprocess
import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from support import run

from frus_threats.errors import FrusError
from frus_threats.labels.constructs import save_construct
from frus_threats.labels.renaming import rename
from frus_threats.models import registry, steps, tuning
from frus_threats.models.challengers import encoder_of
from frus_threats.models.encoder import runtime
from frus_threats.models.encoder.build import WEIGHTS_FILE
from frus_threats.models.encoder.recipe import DEFAULT, MAX_TOKENS, Recipe
from frus_threats.models.encoder.vocabulary import Vocabulary
from frus_threats.models.entries import standing_entries
from frus_threats.models.examples import Examples
from frus_threats.models.scorer import Scorer
from frus_threats.models.shipped import files as shipped
from frus_threats.models.shipped import rebuild
from frus_threats.settings import Settings
from frus_threats.store import Store

pytestmark = pytest.mark.xdist_group("encoder")
SIZES = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}


@pytest.fixture(scope="module")
def texts(linear_home):
    return linear_home.query("SELECT DISTINCT text FROM sentences ORDER BY hash(text)").text.tolist()


@pytest.fixture(scope="module")
def pretrained(texts, tmp_path_factory):
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers
    from transformers import DebertaV2Config, DebertaV2Model

    folder = tmp_path_factory.mktemp("pretrained")
    words = sorted({"▁" + word.strip(".,") for text in texts for word in text.split()})
    pieces = ["[PAD]", "[UNK]", "▁", *string.ascii_letters, ".", ",", *words]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], unk_id=1))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.add_special_tokens(pieces[:2])
    tokenizer.save(str(folder / "tokenizer.json"))
    torch.manual_seed(0)
    attention = {"relative_attention": True, "share_att_key": True, "pos_att_type": ["p2c", "c2p"]}
    config = DebertaV2Config(
        vocab_size=tokenizer.get_vocab_size(), position_buckets=256, initializer_range=0.2, **SIZES, **attention
    )
    DebertaV2Model(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def cascade_home(linear_home, pretrained, tmp_path_factory):
    """Random weights need not pass the gate, so the cascade is pinned for its scores and then unpinned."""
    home = linear_home.copy(tmp_path_factory.mktemp("cascade") / "home", pretrained)
    run(home.store, steps.train_encoder)
    decided = home.query("FROM models WHERE construct = 'threat' AND kind = 'cascade'")
    assert decided.difference.notna().all()
    registry.pin(home.store, decided.model_id[0])
    registry.pin(home.store, "")
    home.score()
    return home


def test_the_cascade_serves_and_no_score_depends_on_its_batch(cascade_home):
    stored = cascade_home.query(
        "FROM scores JOIN sentences USING (volume, document, position) WHERE construct = 'threat' ORDER BY hash(text)"
    )
    scorer = Scorer(cascade_home.store)
    assert cascade_home.served() == [scorer.model_id]
    assert scorer.model_id.startswith("cascade-")
    likely = stored[stored.probability > 0.3].head(10)
    alone = [scorer.score(text).threat[0] for text in likely.text]
    assert alone == pytest.approx(likely.probability.tolist(), abs=1e-4)
    assert "cascade" in set(cascade_home.query("FROM results WHERE experiment = 'sealed'").model)


def test_a_few_new_labels_refit_on_kept_outputs(cascade_home, tmp_path, monkeypatch):
    home, encoded, encode = cascade_home.copy(tmp_path / "home"), [], runtime.Encoder.encode
    monkeypatch.setattr(runtime.Encoder, "encode", lambda self, texts: encoded.extend(texts) or encode(self, texts))
    encoders = home.store.records("encoders")
    home.drop_a_few_labels()
    assert "threat accepted" in home.night(encoder=True)[0]
    assert home.store.records("encoders") == encoders
    assert home.served() != cascade_home.served()
    assert len(encoded) < 0.03 * len(home.query("FROM sentences"))
    home.night(encoder=True)
    assert all(outcome.startswith("unchanged") for outcome in home.night(encoder=True))


def test_only_many_labels_of_the_users_own_call_for_another_encoder(cascade_home, tmp_path, monkeypatch):
    store, examples = cascade_home.store, Examples.load(cascade_home.store, "threat")
    encoder = encoder_of(store, examples, standing_entries(store)["threat"])
    all_own = replace(examples, training=examples.training.assign(own=True))
    monkeypatch.setattr(tuning, "LABELS_TO_FINE_TUNE", 10)
    assert tuning.is_current(store, encoder, examples)
    assert not tuning.is_current(store, encoder, all_own)
    assert not tuning.is_current(Store(replace(store.settings, encoder="another/encoder@1")), encoder, examples)
    issued = Examples.load(store, "issued")
    for name in ("fine_tune", "encoder_of"):
        monkeypatch.setattr(tuning, name, lambda *_: encoder)
    assert [each.examples.construct for each in tuning.encoder_challengers(store, [all_own, issued])] == ["threat"]


def test_a_users_construct_has_an_encoder_of_its_own_and_keeps_it_when_renamed(
    linear_home, pretrained, tmp_path, monkeypatch
):
    store = linear_home.copy(tmp_path / "home").store
    monkeypatch.setattr(tuning, "LABELS_TO_FINE_TUNE", 10)
    monkeypatch.setattr(tuning, "OWN_RECIPE", replace(tuning.OWN_RECIPE, pretrained=str(pretrained), layers=1))
    save_construct(store, "harbor", "The sentence speaks of the harbor.", [], "ada")
    threat = Examples.load(store, "threat")
    harbor = replace(threat, construct="harbor", training=threat.training[:100].assign(own=True))
    [challenger] = tuning.encoder_challengers(store, [threat, harbor])
    assert challenger.encoder.info["constructs"] == ["harbor"]
    assert challenger.encoder.info["sentences"] <= 100

    rename(store, "harbor", "port", "ada")
    assert tuning.is_current(store, challenger.encoder, replace(harbor, construct="port"))
    assert not tuning.is_current(store, challenger.encoder, replace(harbor, construct="another"))


def test_one_command_rebuilds_the_shipped_files(linear_home, pretrained, texts, tmp_path, monkeypatch):
    store = linear_home.copy(tmp_path / "home", pretrained).store
    monkeypatch.setattr(rebuild, "VOCABULARY", 120)
    monkeypatch.setattr(shipped, "FOLDER", tmp_path / "model")
    rebuild.rebuild(store, shipped.FOLDER)
    tokenizer = runtime.load_tokenizer(shipped.FOLDER)
    assert tokenizer.get_vocab_size() == 120 < runtime.load_tokenizer(pretrained).get_vocab_size()
    assert "[UNK]" not in tokenizer.encode("Quizzical zebras").tokens
    labels = Examples.load(store, "threat").sealed
    scores = Scorer(Store(Settings.load(tmp_path / "new"))).score(labels.text)
    assert scores.model_id[0] == shipped.model_id()
    assert roc_auc_score(labels.value, scores.threat) > 0.9
    # Attribution's encoder reads by the same tokenizer, so another corpus must not change it.
    kept = rebuild._vocabulary(pretrained, ["Other words altogether"], shipped.FOLDER)
    assert kept.tokenizer == (shipped.FOLDER / runtime.TOKENIZER_FILE).read_text("utf-8")


def test_the_second_round_adds_its_labels_and_goes_on_from_the_first(linear_home, pretrained, tmp_path, monkeypatch):
    from safetensors.numpy import load_file

    threat = Examples.load(linear_home.store, "threat")
    threat = replace(threat, training=threat.training.drop_duplicates("fingerprint").head(60))
    monkeypatch.setattr(rebuild, "is_listed", lambda *_: np.arange(60) >= 40)
    recipe = Recipe(str(pretrained), batch_tokens=200, learning_rate=1e-2)
    first, second = rebuild._rounds(linear_home.store, recipe, [threat], Vocabulary.whole(pretrained))
    assert ({*first.texts}, {*second.texts}) == ({*threat.training.text[:40]}, {*threat.training.text})

    first.fine_tune(tmp_path / "first", 1)
    # At a rate of 0, the layers stay as they were given.
    second.recipe = replace(second.recipe, learning_rate=0)
    second.fine_tune(tmp_path / "second", 1, tmp_path / "first")
    before, after = (load_file(tmp_path / each / WEIGHTS_FILE) for each in ("first", "second"))
    assert {name for name in before if (before[name] != after[name]).any()} == {"head.weight", "head.bias"}


def test_a_gpu_that_fails_its_first_step_leaves_the_work_to_the_cpu(pretrained, tmp_path, monkeypatch, caplog):
    from frus_threats.models.encoder import training

    # PyTorch's device that holds shapes and no numbers.
    monkeypatch.setattr(training, "best_device", lambda: "meta")
    tokens, targets = [[3, 4, 5], [6, 7]] * 9, np.array([[0.0], [1.0]] * 9)
    training_on = partial(training.Training, pretrained, tokens, targets, Recipe(str(pretrained)), 1)
    network = training.train(training_on, tmp_path / "checkpoint")
    assert network.head.weight.device.type == "cpu"
    assert "The GPU failed" in caplog.text


def test_short_attention_equals_debertas_own(pretrained):
    import torch
    from transformers import AutoModel

    from frus_threats.models.encoder.network import Network, ShortAttention, padded

    tokens, mask = padded([[5, 9, 2], [2 + index % 50 for index in range(MAX_TOKENS)]])
    network = Network(pretrained, 1)
    assert isinstance(network.layers()[0].attention.self, ShortAttention)
    ours, theirs = (body(tokens, mask)[0][mask == 1] for body in (network.body, AutoModel.from_pretrained(pretrained)))
    torch.testing.assert_close(ours, theirs, atol=5e-3, rtol=0)


@pytest.mark.parametrize("kind", ["deberta", "bert"])
def test_training_resumes_exactly_and_survives_quantization(kind, pretrained, texts, tmp_path, monkeypatch, caplog):
    import torch
    from transformers import BertConfig, BertModel

    from frus_threats.models.encoder import export, quantization, training
    from frus_threats.models.encoder.network import padded

    tokenizer = runtime.load_tokenizer(pretrained)
    if kind == "bert":
        BertModel(BertConfig(vocab_size=tokenizer.get_vocab_size(), **SIZES)).save_pretrained(pretrained := tmp_path)
    tokens = [tokenizer.encode(text).ids for text in texts[:60]]
    targets = np.array([["the" in text, np.nan if index % 2 else 1] for index, text in enumerate(texts[:60])])
    recipe = Recipe(str(pretrained), batch_tokens=200, learning_rate=1e-2)
    whole = training.Training(pretrained, tokens, targets, recipe, 1).run(tmp_path / "whole")

    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    killed = training.Training(pretrained, tokens, targets, recipe, 1)
    stop, step = 3 if kind == "bert" else killed.total - 2, killed.step
    killed.step = lambda: step() if killed.done < stop else [][0]
    with pytest.raises(IndexError):
        killed.run(tmp_path / "checkpoint")
    with caplog.at_level(logging.INFO):
        resumed = training.Training(pretrained, tokens, targets, recipe, 1).run(tmp_path / "checkpoint")
    assert f"at step {stop} of" in caplog.text
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict())

    export.trace(whole, tokens, 4, tmp_path / "traced.onnx")
    quantization.quantize(tmp_path / "traced.onnx", tmp_path / runtime.MODEL_FILE)
    tokenizer.save(str(tmp_path / runtime.TOKENIZER_FILE))
    outputs = runtime.Encoder(tmp_path, 2).encode(texts[:60])
    assert outputs.shape == (60, 6)
    assert outputs[:, :2] == pytest.approx(whole(*padded(tokens)).numpy(), abs=0.03)


def test_a_long_sentence_is_read_to_its_end(pretrained, texts):
    tokenizer, text = runtime.load_tokenizer(pretrained), " ".join(texts[:60])
    first, *others = runtime.windows(tokenizer, text)
    assert max(map(len, others)) == MAX_TOKENS
    tokenizer.no_truncation()
    assert first + [token for window in others for token in window[runtime.OVERLAP :]] == tokenizer.encode(text).ids


def test_without_the_hub_the_model_in_use_stays(home, tmp_path):
    served = home.served()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}", "HF_HOME": str(tmp_path / "hub")}
        night = (
            # The hub's client would wait over 20 seconds between its tries.
            "import time; time.sleep = lambda seconds: None;"
            "from frus_threats import steps, store; from frus_threats.models.steps import train_encoder;"
            "print(steps.run_step(store.Store(), train_encoder))"
        )
        environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
        environment |= {"FRUS_HOME": str(home.store.home), "FRUS_ENCODER": DEFAULT, **hub}
        outcome = subprocess.check_output([sys.executable, "-c", night], env=environment, text=True)
    assert outcome.startswith("skipped: the model in use stays")
    assert "model hub" in outcome
    assert home.served() == served


def test_a_hub_name_needs_its_revision():
    with pytest.raises(FrusError, match="revision"):
        Recipe.named("some/encoder")


def test_a_folder_without_weights_is_named(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    with pytest.raises(FrusError, match=r"no model\.safetensors"):
        Recipe.named(str(tmp_path)).fetch()
