import numpy as np
import pytest
from support import ingest, run
from web.standalone import client_for

from frus_threats import pipeline
from frus_threats.cli.status import model_lines
from frus_threats.errors import FrusError
from frus_threats.home_format import FORMAT_1_FEATURES
from frus_threats.labels.coding import answer
from frus_threats.labels.constructs import save_construct
from frus_threats.labels.journal import SentenceKey
from frus_threats.labels.sealing import is_sealed
from frus_threats.models import challenge, features_check, linear, registry, steps
from frus_threats.models.examples import Examples
from frus_threats.models.scorer import Scorer
from frus_threats.pruning import prune
from frus_threats.steps import due_partitions, run_step
from frus_threats.store.datasets import CHOSEN
from frus_threats.tables import TABLES


def sealed(labels):
    return np.array([*map(is_sealed, labels.volume, labels.document, strict=True)])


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
    assert f"threat: linear, F1 {f1:.2f}" in "\n".join(model_lines(linear_home.store))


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
    assert run(home.store, steps.train_linear).status == "unchanged"


def test_labels_of_sealed_documents_never_reach_a_model(home):
    home.shuffle_labels(sealed)
    assert home.night()[0].startswith("unchanged")


def test_no_tested_sentence_is_trained_on(linear_home):
    examples = Examples.load(linear_home.store, "threat")
    assert not sealed(examples.training).any()
    assert not sealed(examples.held_out).any()
    assert set(examples.held_out["sample"]) == set(examples.sealed["sample"]) == {"random"}
    assert set(examples.training.fingerprint).isdisjoint({*examples.held_out.fingerprint, *examples.sealed.fingerprint})


def models_shown(home):
    by_model = [table for step in pipeline.BY_MODEL for table in step.writes.tables if table != "exchanges"]
    named = [table for table in by_model if "model_id" in TABLES[table].column_names]
    with home.store.connect() as files:
        shown = {table: set(files.sql(f"FROM {table}").df().model_id) for table in [*named, "model_in_use"]}
    assert all(shown.values())
    return set.union(*shown.values())


def test_scores_and_measurements_switch_all_at_once_and_roll_back(measured_home):
    home = measured_home
    store, (old,) = home.store, home.served()
    home.drop_a_few_labels()
    registry.pin(store, old)
    assert home.night()[0].startswith("skipped")
    registry.pin(store, "")
    assert "threat accepted" in run(store, steps.train_linear).detail

    for step in (steps.score, *pipeline.MEASUREMENTS):
        run(store, step)
        assert models_shown(home) == {old}
    run(store, pipeline.switch_model)
    assert models_shown(home) == {CHOSEN.get(store).key} != {old}

    assert registry.pin(store, "previous").detail == f"pinned {old}"
    assert due_partitions(store, steps.score) == []
    run(store, pipeline.switch_model)
    assert models_shown(home) == {old}
    assert home.query("FROM model_in_use").pinned[0]
    with pytest.raises(FrusError, match=old):
        registry.pin(store, "../no-such-model")


def test_a_rollback_stays_until_there_are_new_labels(home):
    store, (old,) = home.store, home.served()
    home.drop_a_few_labels()
    home.night()
    registry.pin(store, "previous")
    registry.pin(store, "")
    store.remove("refreshed/linear")
    assert home.night()[0].startswith("unchanged")
    assert home.served() == [old]
    home.drop_a_few_labels()
    assert "threat accepted" in home.night()[0]


def test_a_volume_that_scoring_missed_does_not_hold_a_model_back(home, monkeypatch):
    # These read what other steps make of each volume. The collections' measurements would add only time.
    monkeypatch.setattr(pipeline, "BY_MODEL", [step for step in pipeline.BY_MODEL if step.writes.per == "volume"])
    home.drop_a_few_labels()
    run(home.store, *pipeline.LABELS, steps.train_linear)
    run_step(home.store, steps.score, due_partitions(home.store, steps.score)[1:])
    assert "is now in use" in run(home.store, pipeline.switch_model).detail
    assert home.served() == [CHOSEN.get(home.store).key]


def test_a_model_never_scores_with_features_other_than_its_own(home, monkeypatch):
    (old,) = home.served()
    monkeypatch.setattr(linear, "BITS", linear.BITS - 1)
    monkeypatch.setattr(features_check, "features_digest", features_check.features_digest.__wrapped__)
    monkeypatch.setattr(challenge, "features_digest", features_check.features_digest)
    with pytest.raises(FrusError, match="stemmed or hashed in another way"):
        Scorer(home.store)
    home.drop_a_few_labels()
    assert "threat accepted" in home.night()[0]
    assert Scorer(home.store).model_id != old


def test_the_features_are_still_those_that_released_models_were_trained_on():
    assert features_check.features_digest() == FORMAT_1_FEATURES


def test_pruning_keeps_the_history_and_the_last_models(home, monkeypatch):
    monkeypatch.setattr(registry, "KEPT_MODELS", 1)
    (old,) = home.served()
    home.drop_a_few_labels()
    home.night()
    assert prune(home.store).status == "done"
    assert list(registry.stored_models(home.store)) == home.served() != [old]
    assert not [name for name in home.store.records() if f"/{old}/" in name]
    assert old in set(home.query("FROM models").model_id)


def test_a_changed_volume_loses_its_scores_and_is_scored_alone(home):
    (volume,) = home.query("SELECT DISTINCT volume FROM collections WHERE collection = 'letters'").volume
    path = home.store.home / "invented" / f"{volume}.xml"
    path.write_text(path.read_text().replace("</p>", " They may well attack at dawn.</p>", 9))
    ingest(home.store, "letters")
    assert volume not in set(home.query("FROM scores").volume)
    assert due_partitions(home.store, steps.score) == [volume]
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
