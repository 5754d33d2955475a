import subprocess
import sys

import numpy as np
import pytest
from support import ingest
from web.standalone import client_for

from frus_threats.errors import FrusError
from frus_threats.labels.attach import attach_labels
from frus_threats.labels.coding import answer
from frus_threats.labels.constructs import save_construct
from frus_threats.labels.journal import SentenceKey
from frus_threats.labels.sealing import is_sealed
from frus_threats.models import registry, steps
from frus_threats.models.examples import Examples
from frus_threats.models.scorer import Scorer
from frus_threats.orchestration import upkeep


def sealed(labels):
    return np.array([*map(is_sealed, labels.volume, labels.document)])


def test_every_sentence_is_scored_for_every_construct(linear_home):
    scores = linear_home.query("FROM sentences LEFT JOIN scores USING (volume, document, position, fingerprint)")
    wide = scores.pivot(index=["volume", "document", "position"], columns="construct")
    assert set(scores.construct) == {"threat", "danger", "issued"}
    assert wide.probability.stack().between(0, 1).all()
    assert (wide.probability.danger <= wide.probability.threat).all()
    assert not (wide.predicted.danger & ~wide.predicted.threat).any()


def test_sealed_results_are_those_of_the_stored_scores(linear_home):
    rows = linear_home.query("FROM sealed_predictions WHERE construct = 'threat'")
    results = linear_home.query(
        "FROM results WHERE (experiment, collection, construct, metric) = ('sealed', 'all', 'threat', 'f1')"
    ).set_index("model")
    f1 = 2 * (rows.predicted & (rows.value == 1)).sum() / (rows.predicted.sum() + rows.value.sum())
    assert sealed(rows).all()
    assert set(results.index) == {"linear", "svm", "naive_bayes", "always_no"}
    assert results.value["linear"] == pytest.approx(f1)
    assert f"threat: linear, F1 {f1:.2f}" in "\n".join(steps.headline(linear_home.store))


def test_a_night_with_no_change_trains_scores_and_imports_nothing(home):
    before = home.store.records()
    night = (
        "import sys; from frus_threats.models.steps import *; from frus_threats.store import Store; store = Store()\n"
        "print(refresh_linear(store), score_volumes(store, volumes_to_score(store)), serve(store), sep='\\n')\n"
        "assert not {'numpy', 'torch'} & set(sys.modules)"
    )
    environment = {"FRUS_HOME": str(home.store.home)}
    done = subprocess.run([sys.executable, "-c", night], env=environment, capture_output=True, text=True, check=True)
    assert [line.split(":")[0] for line in done.stdout.splitlines()] == ["unchanged"] * 3
    assert home.store.records() == before


@pytest.mark.parametrize("which", [lambda labels: labels["sample"] != "random", lambda labels: labels.threat >= 0])
def test_a_challenger_trained_on_corrupted_labels_is_refused(home, which):
    served = home.served()
    home.shuffle_labels(which)
    assert "threat refused" in home.night()[0]
    decisions = home.query("FROM models WHERE construct = 'threat' AND decision = 'refused'")
    assert decisions.compared_with.tolist() == served
    assert home.query("FROM models SEMI JOIN model_in_use USING (model_id) WHERE decision = 'refused'").empty
    assert Scorer(home.store).score("A test.").threat[0] == Scorer(home.store, served[0]).score("A test.").threat[0]
    home.store.remove("refreshed/linear")
    assert steps.refresh_linear(home.store).startswith("unchanged")


def test_labels_of_sealed_documents_never_reach_a_model(home):
    home.shuffle_labels(sealed)
    assert home.night()[0].startswith("unchanged")


def test_no_tested_sentence_is_trained_on(linear_home):
    examples = Examples.load(linear_home.store, "threat")
    assert not sealed(examples.training).any()
    assert not sealed(examples.held_out).any()
    assert set(examples.held_out["sample"]) == set(examples.sealed["sample"]) == {"random"}
    assert set(examples.training.fingerprint).isdisjoint({*examples.held_out.fingerprint, *examples.sealed.fingerprint})


def test_scores_switch_all_at_once_and_roll_back(home):
    store, (old,) = home.store, home.served()
    home.drop_a_few_labels()
    steps.pin(store, old)
    assert home.night()[0].startswith("skipped")
    steps.pin(store, "")
    assert "threat accepted" in steps.refresh_linear(store)

    first, *others = steps.volumes_to_score(store)
    steps.score_volumes(store, [first])
    assert steps.serve(store).startswith("skipped")
    assert home.served() == [old]
    steps.score_volumes(store, others)
    steps.serve(store)
    assert home.served() == [store.record(registry.CHOSEN).key] != [old]

    assert steps.pin(store, "previous") == f"pinned {old}"
    assert steps.volumes_to_score(store) == []
    steps.serve(store)
    assert home.served() == [old]
    assert home.query("FROM model_in_use").pinned[0]
    with pytest.raises(FrusError, match=old):
        steps.pin(store, "../no-such-model")


def test_a_volume_that_scoring_missed_does_not_hold_a_model_back(home):
    home.drop_a_few_labels()
    attach_labels(home.store)
    steps.refresh_linear(home.store)
    steps.score_volumes(home.store, steps.volumes_to_score(home.store)[1:])
    assert "is now in use" in upkeep.serve(home.store)
    assert home.served() == [home.store.record(registry.CHOSEN).key]


def test_pruning_keeps_the_history_and_the_last_models(home, monkeypatch):
    monkeypatch.setattr(registry, "KEPT_MODELS", 1)
    (old,) = home.served()
    home.drop_a_few_labels()
    home.night()
    assert steps.prune_models(home.store).startswith("removed")
    assert list(registry.stored_models(home.store)) == home.served() != [old]
    assert not home.store.records(f"scores/{old}")
    assert old in set(home.query("FROM models").model_id)


def test_a_changed_volume_loses_its_scores_and_is_scored_alone(home):
    (volume,) = home.query("SELECT DISTINCT volume FROM collections WHERE collection = 'letters'").volume
    path = home.store.home / "invented" / f"{volume}.xml"
    path.write_text(path.read_text().replace("</p>", " They may well attack at dawn.</p>", 9))
    ingest(home.store, "letters")
    assert volume not in set(home.query("FROM scores").volume)
    assert steps.volumes_to_score(home.store) == [volume]
    home.score()
    assert home.query("FROM sentences ANTI JOIN scores USING (volume, document, position, fingerprint)").empty


def test_a_users_construct_serves_unvalidated_from_a_few_labels(home):
    save_construct(home.store, "harbor", "The sentence speaks of the harbor.", [], "ada")
    sentences = home.query("FROM sentences WHERE in_frame ORDER BY fingerprint, volume, document")
    sentences["value"] = sentences.text.str.contains("harbor").astype(int)
    for row in sentences.drop_duplicates("fingerprint").groupby("value").head(12).itertuples():
        key = SentenceKey(row.volume, row.document, row.fingerprint)
        answer(home.store, "ada", "harbor", key, row.value, "reading")
    assert home.night()[0].endswith(": harbor unvalidated")
    assert "Not a result yet" in client_for(home.store).get("/", params={"construct": "harbor"}).text
    assert "Not a result yet" not in client_for(home.store).get("/").text
    scores = home.query("FROM scores JOIN sentences USING (volume, document, position) WHERE construct = 'harbor'")
    assert (scores.predicted == scores.text.str.contains("harbor")).mean() > 0.75
