"""A home that has a user's own documents, and no FRUS."""

import pytest
from support import attach_labels, ingest, run

from frus_threats.cli import main, pipeline
from frus_threats.labels.coding import answer
from frus_threats.labels.constructs import save_construct
from frus_threats.labels.importing import import_labels
from frus_threats.labels.journal import SentenceKey
from frus_threats.labels.loading import confirm_labelled, plan_labelled, wanted_volumes
from frus_threats.measure import steps as measure
from frus_threats.models import registry
from frus_threats.models.steps import score, take_shipped_linear_stage, train_linear
from frus_threats.settings import Settings
from frus_threats.steps import run_step
from frus_threats.store.datasets import MODELS
from frus_threats.voices.steps import find_voices


@pytest.fixture
def store(define, load, tmp_path):
    """Its source is not there, so any look at that fails."""
    (tmp_path / "talks.csv").write_text("date,text\n1990-01-05,They may attack the city. The harvest was good.\n")
    load(store := define("talks: {documents: talks.csv}"), "talks")
    return store


def label(store, construct):
    with store.connect() as files:
        key = SentenceKey(*files.sql("SELECT volume, document, fingerprint FROM sentences").fetchall()[0])
    answer(store, "ann", construct, key, 1, "reading")


def test_the_collections_file_is_remembered_although_the_source_is_down(store, monkeypatch):
    monkeypatch.setattr(pipeline, "run_once", lambda store, runs: 0)
    assert main(["run", "--collection", "talks"]) == 0
    monkeypatch.delenv("FRUS_COLLECTIONS")
    monkeypatch.delenv("FRUS_SOURCE")
    assert (Settings.load().source, Settings.load().collection_files) == ("github", store.settings.collection_files)


def test_the_shipped_model_gives_intervals_without_any_volume(store):
    assert plan_labelled(store) == []
    confirm_labelled(store)
    attach_labels(store)
    run(store, find_voices, take_shipped_linear_stage, train_linear, score, measure.pool_documents)
    run_step(store, measure.fit_errors, only=["threat"])
    run(store, measure.series)
    with store.connect() as files:
        found = files.sql("SELECT DISTINCT method, low < high FROM series WHERE construct = 'threat'").fetchall()
    assert found == [("borrowed", True)]
    assert plan_labelled(store) == []


def test_the_volumes_are_fetched_once_a_label_refits_the_shipped_model(store):
    save_construct(store, "resolve", "Firmness, in invented words.", [], "ann")
    label(store, "resolve")
    assert not wanted_volumes(store, to_train=False)
    label(store, "threat")
    assert len(wanted_volumes(store, to_train=False) - {"own-talks"}) == 18


def test_or_to_fine_tune_or_for_a_label_of_frus(store, tmp_path):
    assert len(wanted_volumes(store, to_train=True)) > 18
    save_construct(store, "resolve", "Firmness, in invented words.", [], "ann")
    (tmp_path / "in.csv").write_text("volume,document,text,label\nfrus1900,d1,We shall stand firm.,1\n")
    import_labels(store, tmp_path / "in.csv", "ann", "resolve")
    assert "frus1900" in wanted_volumes(store, to_train=False)


def test_or_for_a_model_that_this_release_does_not_ship(store):
    store.put(MODELS.name("older"), "older", info={"classifiers": {"threat": "a", "danger": "b", "issued": "c"}})
    registry.choose(store, "older")
    assert len(wanted_volumes(store, to_train=False)) == 18


def test_a_run_does_not_dwell_on_the_volumes_that_it_lacks(define, load, tmp_path, monkeypatch, capsys):
    (tmp_path / "source").mkdir()
    (tmp_path / "talks.csv").write_text("date,text\n1990-01-05,The harvest was good this year.\n")
    store, started = define("talks: {documents: talks.csv}"), []
    monkeypatch.setattr(pipeline, "run_once", lambda store, runs: started.append([*runs]))
    main(["run"])
    main(["run", "--collection", "berlin"])
    assert started == [["ingest_talks", "refresh_models"], ["ingest_berlin", "refresh_models"]]

    load(store, "talks")
    ingest(store, "berlin")
    assert attach_labels(store).detail == "0 of your 0 labels attach"
    capsys.readouterr()
    main(["status"])
    printed = capsys.readouterr().out
    assert "No volume in the source: berlin" in printed and "frus19" not in printed
