"""The model that ships, and what a home does with it."""

import json
import os
import subprocess
import sys
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest
from support import attach_labels, run

import frus_threats
from frus_threats.labels.coding import answer
from frus_threats.labels.defaults import ENCODER_PICKED_FILES
from frus_threats.labels.journal import SentenceKey
from frus_threats.labels.sealing import is_sealed
from frus_threats.models import registry, steps, tuning
from frus_threats.models.challengers import from_shipped
from frus_threats.models.encoder.cache import text_keys
from frus_threats.models.encoder.casing import in_mixed_case
from frus_threats.models.encoder.recipe import Recipe
from frus_threats.models.encoder.runtime import load_tokenizer
from frus_threats.models.examples import Examples
from frus_threats.models.linear import features
from frus_threats.models.out_of_fold import out_of_fold
from frus_threats.models.refit import refit
from frus_threats.models.scorer import Scorer
from frus_threats.models.shipped import files as shipped
from frus_threats.pruning import prune
from frus_threats.settings import INCLUDE
from frus_threats.store.datasets import CHOSEN, ENCODERS

pytestmark = pytest.mark.xdist_group("shipped")
TEXTS = [
    "The Minister fears that the Soviets may seize the canal by force before spring.",
    "The guerrillas are now strong enough to overrun the provincial capital.",
    "We should warn them that any further raid will be met with force.",
    "The Minister thanked the Ambassador for lunch.",
]
WITHOUT_TRAIN = f"""
import sys
import frus_threats
print(frus_threats.score({TEXTS}).threat.tolist())
assert sys.modules.keys().isdisjoint(["torch", "transformers", "onnx", "safetensors"])
"""


@pytest.fixture
def store(demo_store):
    attach_labels(demo_store)
    return demo_store


def chosen_scores(store, texts=TEXTS):
    return Scorer(store, CHOSEN.get(store).key).score(texts)


def label(store, construct, rows, values):
    for row, value in zip(rows.itertuples(), values, strict=True):
        answer(store, "ada", construct, SentenceKey(row.volume, row.document, row.fingerprint), value, "reading")
    attach_labels(store)


def test_the_files_are_small_and_of_the_present_recipe():
    assert sum(file.stat().st_size for file in shipped.FOLDER.iterdir()) < 90e6
    assert shipped.manifest()["encoder"]["recipe"] == asdict(Recipe()), "Run `make model`."


def test_it_has_learnt_from_no_random_label_and_no_sealed_document():
    labels = pd.concat(pd.read_csv(file) for file in (INCLUDE / "labels").glob("*.csv") if file.name != "memos.csv")
    sealed = np.array([*map(is_sealed, labels.volume, labels.document, strict=True)])
    allowed = labels.fingerprint[(labels["sample"] == "enriched") & ~sealed]
    for construct in shipped.manifest()["constructs"]:
        trained = shipped.classifier(construct, "cascade").trained
        assert len(trained) > 120_000
        # Three drawn sentences now belong to no frame that could have drawn them, and so only train.
        assert np.isin(trained, text_keys(labels.fingerprint[labels["sample"] == "random"])).sum() <= 3
        # A few labels attach to a sentence that is now split otherwise, and so has another fingerprint.
        assert np.isin(trained, text_keys(allowed)).mean() > 0.99


def test_the_linear_stage_that_serves_alone_has_learnt_from_no_label_that_an_encoder_picked():
    picked = text_keys(pd.concat(pd.read_csv(INCLUDE / "labels" / name) for name in ENCODER_PICKED_FILES).fingerprint)
    for construct in shipped.manifest()["constructs"]:
        assert not np.isin(picked, shipped.classifier(construct, "linear").trained).any()
        assert np.isin(picked, shipped.classifier(construct, "cascade").trained).mean() > 0.99


def test_a_newer_shipped_model_replaces_the_older_even_with_no_labels_to_test_it(store, monkeypatch):
    path, classifier_id = store.settings.default_labels / "labels.csv", shipped.classifier_id
    pd.read_csv(path)[:5].to_csv(path, index=False)
    attach_labels(store)
    with monkeypatch.context() as patched:
        patched.setattr(shipped, "classifier_id", lambda *which: f"0{classifier_id(*which)}")
        run(store, steps.take_shipped_model)
    older = CHOSEN.get(store).key
    run(store, steps.take_shipped_linear_stage, steps.train_linear)
    assert CHOSEN.get(store).key == older != shipped.model_id()
    run(store, steps.take_shipped_model)
    assert CHOSEN.get(store).key == shipped.model_id()


def test_it_scores_before_any_run_and_without_the_extra_train(tmp_path):
    scores = frus_threats.score(TEXTS)
    assert scores.threat[0] > 0.9 and scores.threat[1] > 0.3 and scores.threat[3] < 0.01
    assert scores.issued.idxmax() == 2
    assert json.loads(subprocess.check_output([sys.executable, "-c", WITHOUT_TRAIN], env=os.environ)) == [
        *scores.threat
    ]
    assert not (tmp_path / "home").exists()


def test_any_text_gets_a_score_that_does_not_depend_on_its_batch():
    texts = [f"They may attack {place} by force." for place in ("Łódź", "Москва", "北京", "🙂", "Zqxj", "us", "Paris")]
    together = frus_threats.score(texts).threat
    assert together.between(0.05, 1).all()
    assert [frus_threats.score(text).threat[0] for text in texts[-2:]] == [*together[-2:]]


@pytest.mark.parametrize("in_one_case", [str.upper, str.lower, lambda text: text.upper().replace("THE", "the", 1)])
def test_text_in_one_case_scores_as_it_would_in_mixed_case(store, in_one_case):
    texts = [*TEXTS, "2. Nasser didn't think that NATO would attack the Soviet Union."]
    changed = [*map(in_one_case, texts)]
    assert in_mixed_case(load_tokenizer(shipped.FOLDER), changed)[-1] == texts[-1]
    kept = Scorer(store).probabilities(changed, shelf="cables")["threat"]
    assert kept == pytest.approx(frus_threats.score(texts).threat, abs=0.03)
    assert [*kept] == [*frus_threats.score(changed).threat]


def test_a_quick_run_takes_the_linear_stage_and_never_replaces_the_cascade(store):
    run(store, steps.take_shipped_linear_stage, steps.train_linear)
    assert CHOSEN.get(store).key.startswith("linear-") and not ENCODERS.all(store)
    assert chosen_scores(store).threat[0] > 0.3 > chosen_scores(store).threat[3]
    run(store, steps.take_shipped_model)
    store.remove("refreshed/shipped_linear")
    for step in (steps.take_shipped_linear_stage, steps.train_linear, steps.train_encoder):
        assert run(store, step).status == "unchanged"
    pd.testing.assert_frame_equal(chosen_scores(store), frus_threats.score(TEXTS))


@pytest.mark.parametrize("lost", ["chosen", "encoders", "classifiers", "models"])
def test_a_lost_record_of_the_model_is_made_again(store, lost):
    run(store, steps.take_shipped_model)
    for name in store.records(lost) or [lost]:
        store.remove(name)
    run(store, steps.take_shipped_model)
    assert ENCODERS.all(store) and chosen_scores(store).threat.equals(frus_threats.score(TEXTS).threat)


def test_own_labels_refit_their_construct_alone_and_a_rollback_stays(store):
    run(store, steps.take_shipped_model)
    rows = Examples.load(store, "threat").training.query("value == 1").drop_duplicates("fingerprint")[:30]
    before = chosen_scores(store, rows.text)
    label(store, "threat", rows[:3], [0] * 3)
    assert run(store, steps.train_linear).detail.endswith(": threat accepted")
    after = chosen_scores(store, rows.text)
    assert not after.threat.equals(before.threat)
    assert after.issued.equals(before.issued)
    assert run(store, steps.train_encoder).status == "unchanged"
    assert (out_of_fold(store, registry.model_at(store, CHOSEN), "threat", rows[:3]) > after.threat[:3]).all()

    refitted = CHOSEN.get(store).key
    for model_id in (shipped.model_id(), ""):
        registry.pin(store, model_id)
    store.remove("refreshed/linear")
    assert run(store, steps.train_linear).status == "unchanged"

    for model_id in (refitted, ""):
        registry.pin(store, model_id)
    label(store, "threat", rows[:3], [1] * 3)
    run(store, steps.train_linear)
    assert chosen_scores(store, rows.text).threat.equals(before.threat)


def roll_back_to(store, model_id):
    for each in (model_id, ""):
        registry.pin(store, each)
    for step in (steps.take_shipped_model, steps.train_linear):
        store.remove(step.writes.prefix)


def test_a_rollback_is_not_undone_by_labels_that_the_gate_has_refused(store):
    run(store, steps.take_shipped_model)
    rows = Examples.load(store, "threat").training.query("value == 1").drop_duplicates("fingerprint")
    label(store, "threat", rows[:3], [0] * 3)
    assert run(store, steps.train_linear).detail.endswith(": threat accepted")
    label(store, "threat", rows, [0] * len(rows))
    assert run(store, steps.train_linear).detail.endswith(": threat refused")
    roll_back_to(store, shipped.model_id())
    assert run(store, steps.train_linear).status == "unchanged"


def test_after_a_rollback_to_the_linear_stage_new_labels_bring_the_encoder_back(store):
    run(store, steps.take_shipped_linear_stage)
    linear = CHOSEN.get(store).key
    run(store, steps.take_shipped_model)
    roll_back_to(store, linear)
    assert run(store, steps.take_shipped_model).status == "unchanged"
    rows = Examples.load(store, "threat").training[:1]
    label(store, "threat", rows, 1 - rows.value)
    run(store, steps.take_shipped_model)
    assert [*registry.model_at(store, CHOSEN).info["encoders"]] == ["threat"]


def test_the_shipped_model_can_be_pinned_however_many_have_followed_it(store, monkeypatch):
    monkeypatch.setattr(registry, "history", lambda _: [])
    run(store, steps.take_shipped_model)
    rows = Examples.load(store, "threat").training.query("value == 1")[:1]
    label(store, "threat", rows, [0])
    assert run(store, steps.train_linear).detail.endswith(": threat accepted")
    prune(store)
    registry.pin(store, shipped.model_id())
    assert chosen_scores(store).threat.equals(frus_threats.score(TEXTS).threat)


def test_a_refits_id_tells_which_default_labels_were_loaded_but_loading_others_calls_for_no_new_one(store):
    run(store, steps.take_shipped_linear_stage)
    rows, path = Examples.load(store, "threat").training[:3], store.settings.default_labels / "labels.csv"
    label(store, "threat", rows, 1 - rows.value)
    assert run(store, steps.train_linear).detail.endswith(": threat accepted")
    pd.read_csv(path)[:-40].to_csv(path, index=False)
    attach_labels(store)
    in_use = registry.model_at(store, CHOSEN).info["classifiers"]["threat"]
    assert from_shipped(store, Examples.load(store, "threat"), "linear").classifier_id != in_use
    assert run(store, steps.train_linear).status == "unchanged"


def test_a_refit_moves_towards_the_users_labels(store):
    examples = Examples.load(store, "threat")
    rows = examples.training[examples.training.text.str.contains("poor harvest")].drop_duplicates("fingerprint")
    label(store, "threat", rows[:20], [1] * 20)
    start, texts = shipped.classifier("threat", "linear"), rows.text[20:].to_numpy(object)
    without, with_them = (
        refit(start, each, encode=None).probabilities(texts, features(texts.tolist()), encode=None).mean()
        for each in (examples, Examples.load(store, "threat"))
    )
    assert with_them > 2 * without


def test_an_untested_refit_replaces_the_shipped_model_only_once_there_are_labels_to_test_it(store):
    run(store, steps.take_shipped_linear_stage)
    rows, path = Examples.load(store, "threat").training[:3], store.settings.default_labels / "labels.csv"
    defaults = pd.read_csv(path)
    defaults[:5].to_csv(path, index=False)
    label(store, "threat", rows, 1 - rows.value)
    assert run(store, steps.train_linear).detail.endswith(": threat refused")
    store.remove("refreshed/linear")
    assert run(store, steps.train_linear).status == "unchanged"

    defaults.to_csv(path, index=False)
    attach_labels(store)
    assert run(store, steps.train_linear).detail.endswith(": threat accepted")


def test_a_users_construct_gets_the_shipped_encoder_without_fine_tuning(store):
    examples = Examples.load(store, "threat")
    [challenger] = tuning.encoder_challengers(store, [examples, replace(examples, construct="resolve")])
    assert (challenger.examples.construct, challenger.encoder_id) == ("resolve", shipped.manifest()["encoder_id"])


def test_without_the_extra_many_labels_of_a_users_construct_still_get_the_shipped_encoder(store, monkeypatch):
    examples = Examples.load(store, "threat")
    own = replace(examples, construct="resolve", training=examples.training.assign(own=True))
    monkeypatch.setattr(tuning, "LABELS_TO_FINE_TUNE", 3)
    monkeypatch.setitem(sys.modules, "torch", None)
    [challenger] = tuning.encoder_challengers(store, [own])
    assert challenger.encoder_id == shipped.manifest()["encoder_id"]


def test_fine_tuning_says_how_to_get_what_it_needs(store, monkeypatch):
    run(store, steps.take_shipped_model)
    rows = Examples.load(store, "threat").training.drop_duplicates("fingerprint")[:9]
    label(store, "threat", rows, 1 - rows.value)
    monkeypatch.setattr(tuning, "LABELS_TO_FINE_TUNE", 3)
    monkeypatch.setitem(sys.modules, "torch", None)
    outcome = run(store, steps.train_encoder)
    assert outcome.status == "skipped" and "frus-threats[train]" in outcome.detail
