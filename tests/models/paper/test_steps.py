import re
import shutil

import pandas as pd
import pytest
from support import attach_labels, edit_volume, ingest, run

from frus_threats.models.paper import reproduction, steps
from frus_threats.models.paper.sample import TooFewLabels, load_sample
from frus_threats.settings import Settings
from frus_threats.steps import by_volume, run_step
from frus_threats.store import Store
from frus_threats.store.datasets import PAPER_CV

TABLES = ["paper_numbers", "paper_claims", "paper_stems", "paper_differences", "paper_predictions"]


def cross_validate(store):
    return str(run(store, steps.cross_validate))


def reproduce_paper(*arguments):
    return str(reproduction.reproduce_paper(*arguments))


def headline(store):
    return PAPER_CV.get(store).info or None


@pytest.fixture
def store(demo_store):
    attach_labels(demo_store)
    return demo_store


@pytest.fixture(scope="module")
def reproduced_demo_home(ingested_demo_home, built_once):
    def build(home):
        store = Store(Settings.load(shutil.copytree(ingested_demo_home, home, dirs_exist_ok=True)))
        attach_labels(store)
        reproduce_paper(store)

    return built_once("reproduced", build)


@pytest.fixture
def reproduced_store(reproduced_demo_home, tmp_path):
    """A demo home of the test's own, with the paper reproduced."""
    return Store(Settings.load(shutil.copytree(reproduced_demo_home, tmp_path / "reproduced")))


def query(store, sql):
    with store.connect() as files:
        return files.sql(sql).fetchall()


def edit_labels(store, change):
    file = store.settings.default_labels / "labels.csv"
    change(pd.read_csv(file, dtype={"fingerprint": str})).to_csv(file, index=False)
    attach_labels(store)


def test_cross_validation_gives_one_overall_row_a_model_and_ten_folds(store):
    assert cross_validate(store).startswith("cross-validated")
    overall = query(
        store, "SELECT model, value FROM results WHERE experiment='paper_cv' AND fold IS NULL AND metric='f1'"
    )
    assert sorted(model for model, _ in overall) == ["always_no", "naive_bayes", "svm"]
    assert dict(overall) == {model: metrics["f1"] for model, metrics in headline(store)["metrics"].items()}
    assert dict(overall)["always_no"] == 0 < 0.4 < dict(overall)["svm"]
    assert query(store, "SELECT count(*) FROM results WHERE metric = 'recall' AND fold BETWEEN 1 AND 10") == [(30,)]
    random = "SELECT count(*) FROM labels WHERE construct = 'threat' AND sample = 'random' AND stratum = 'marenport'"
    assert query(store, random) == [(headline(store)["labels"],)]


def test_it_runs_again_only_for_a_change_to_its_own_labels_or_their_text(store):
    cross_validate(store)
    assert cross_validate(store) == "unchanged"
    edit_labels(store, lambda labels: labels[labels["stratum"] == "marenport"])
    assert cross_validate(store) == "unchanged"
    edit_labels(store, lambda labels: labels[1:])
    assert cross_validate(store).startswith("cross-validated")
    # Letter case is no part of a fingerprint, so the labels stay attached.
    edit_volume(store, "demo1961v01", lambda xml: xml.replace(" the ", " THE "))
    ingest(store, "marenport")
    attach_labels(store)
    assert cross_validate(store).startswith("cross-validated")
    assert query(store, "SELECT count(DISTINCT run_id) FROM results") == [(3,)]
    assert query(store, "SELECT DISTINCT run_id FROM latest_results") == [(headline(store)["run_id"],)]


def test_no_labels_or_one_class_give_a_reason_and_no_metrics(store):
    for step in (cross_validate, reproduce_paper):
        assert step(Store()) == "skipped: no random label of threat is attached to a loaded sentence"
    cross_validate(store)
    edit_labels(store, lambda labels: labels.assign(threat=0, degree=0))
    for step in (cross_validate, reproduce_paper):
        assert re.match("skipped: marenport .* only one class", step(store))
    assert headline(store) is None
    assert query(store, "SELECT count(DISTINCT run_id) FROM results") == [(1,)]


def test_a_collection_that_is_no_stratum_has_the_random_labels_of_its_documents(store):
    edit_labels(store, lambda labels: labels.assign(stratum=labels["stratum"].replace("marenport", "north")))
    sample = load_sample(store, "marenport", "threat")
    assert set(sample.labels["volume"][sample.rows]) == {"demo1961v01", "demo1962v02"}
    assert set(sample.labels["sample"]) == {"random"}
    with pytest.raises(TooFewLabels, match=r"suez has no random labels of threat; these have: .*north"):
        load_sample(store, "suez", "threat")


def test_the_reproduction_fills_every_table_and_repeats_itself_exactly(reproduced_store):
    def numbers():
        rows = {table: query(store, f"SELECT * EXCLUDE (run_id) FROM {table} ORDER BY ALL") for table in TABLES}
        return rows, query(store, "SELECT * EXCLUDE (run_id, finished_at) FROM latest_results ORDER BY ALL")

    store = reproduced_store
    first = numbers()
    assert all(first[0].values())
    assert reproduce_paper(store) == reproduce_paper(store, "marenport") == reproduce_paper(store) == "unchanged"
    for name in store.records("paper/reproduction"):
        store.remove(name)
    assert reproduce_paper(store).startswith("reproduced")
    assert numbers() == first


def test_stored_predictions_and_curves_agree_with_the_results(reproduced_store):
    store = reproduced_store
    accuracy = (
        "SELECT avg((predicted = (value = 1))::INT) FROM paper_predictions GROUP BY folds, model ORDER BY folds, model"
    )
    stored = """SELECT value FROM results WHERE experiment = 'paper_folds' AND metric = 'accuracy' AND fold IS NULL
        AND model <> 'always_no' ORDER BY variant, model"""
    assert [row[0] for row in query(store, accuracy)] == pytest.approx([row[0] for row in query(store, stored)])
    f1 = "2 * true_positives / (true_positives + false_positives + test_positives)"
    assert query(store, f"SELECT bool_and(abs(f1 - {f1}) < 1e-9), min(training_size) FROM paper_learning_curves") == [
        (True, 100)
    ]


def test_table_1_counts_a_collections_own_documents_and_each_stem_once(reproduced_store):
    store = reproduced_store
    counts = "SELECT collection, documents, sentences FROM {} ORDER BY 1"
    assert query(store, counts.format("paper_collections WHERE volume IS NULL AND documents > 0")) == query(
        store, counts.format("collection_sizes")
    )
    sentences = "SELECT stems FROM sentences NATURAL JOIN collections WHERE collection = 'marenport' AND in_frame"
    distinct = {stem for (stems,) in query(store, sentences) for stem in stems}
    totals = (
        "SELECT stems, paper_stems FROM paper_collections WHERE volume IS NULL AND collection IN ('cuba', 'marenport')"
    )
    assert set(query(store, totals)) == {(len(distinct), None), (None, 28969)}


def test_table_1_is_the_same_however_few_volumes_are_read_at_once(demo_store, monkeypatch):
    def counted():
        run_step(demo_store, steps.count_collections, even_if_current=True)
        return query(demo_store, "FROM paper_collections")

    together = counted()
    monkeypatch.setattr(by_volume, "VOLUMES_AT_ONCE", 1)
    assert counted() == together and len(together) > 5


def test_table_1_after_a_change_is_as_if_counted_afresh(demo_store):
    def counted(**options):
        run_step(demo_store, steps.count_collections, **options)
        return query(demo_store, "FROM paper_collections")

    before = counted()
    edit_volume(demo_store, "demo1961v01", lambda xml: xml.replace("<p>", "<p>One more zebra stands here. ", 1))
    ingest(demo_store, "marenport")
    assert before != counted() == counted(even_if_current=True)


def test_another_collection_and_construct_are_kept_beside_the_default(reproduced_store):
    assert reproduce_paper(reproduced_store, "sable-strait", "danger").startswith("reproduced")
    both = query(reproduced_store, "SELECT DISTINCT collection, construct FROM paper_claims ORDER BY 1")
    assert both == [("marenport", "threat"), ("sable-strait", "danger")]
