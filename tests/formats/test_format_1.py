"""A home that the first release wrote: labels, a draw, a construct, results, two models, a pin and a user's tables."""

import json
import os
import shutil
import tarfile
from itertools import count
from pathlib import Path

import duckdb
import pandas as pd
import pytest
from support import ingest, run

import frus_threats
from frus_threats import pipeline
from frus_threats.collections import load_collections
from frus_threats.errors import FrusError
from frus_threats.models import registry
from frus_threats.models.entries import past_entries
from frus_threats.models.steps import take_shipped_linear_stage, take_shipped_model
from frus_threats.publishing.publish import publish
from frus_threats.settings import Settings
from frus_threats.sources import open_source
from frus_threats.store import Store
from frus_threats.store.datasets import CHOSEN

STORED = {
    "labels": "SELECT coder, construct, fingerprint, value, sample, inclusion_probability, draw, position FROM labels",
    "draws": "SELECT draw, frame, sentences, seed, drawn_at FROM random_draws",
    "constructs": "SELECT construct, codebook, words FROM constructs WHERE NOT built_in",
    "models": "SELECT COLUMNS(lambda name: name != 'codebook_version') FROM models",
    "pin": "FROM model_in_use WHERE pinned",
    "own": "SELECT title, note FROM my_documents",
}
MADE = {
    table: f"FROM {table}" for table in ("results", "scores", "series", "regimes", "document_scores", "paper_claims")
}


@pytest.fixture
def home(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(tmp_path / "old", filter="data")
    return tmp_path / "old"


def rows(home, queries):
    with duckdb.connect(home / "frus.duckdb", read_only=True) as database:
        found = {name: database.sql(f"{query} ORDER BY ALL").fetchall() for name, query in queries.items()}
    assert all(found.values())
    return found


def test_it_opens_whole_and_its_pinned_model_gives_the_same_scores(home):
    with duckdb.connect(home / "frus.duckdb", read_only=True) as database:
        # A table may gain columns.
        queries = STORED | {name: f"SELECT COLUMNS({database.table(name).columns}) FROM {name}" for name in MADE}
    before, scored = rows(home, queries), pd.read_csv(home / "my-scores.csv")
    assert "changes" not in publish(Store(Settings.load(home))).detail
    assert json.loads((home / "format.json").read_text()) == {"format": 2}
    assert rows(home, queries) == before
    again = frus_threats.score(scored.text, home=home)
    pd.testing.assert_frame_equal(again[list(scored)], scored, check_dtype=False, atol=1e-3)
    assert scored.model_id[0].startswith("cascade-")


def test_a_refresh_keeps_all_that_was_stored_and_makes_each_result_once(home):
    stored, made = rows(home, STORED), rows(home, MADE)
    store = Store(Settings.load(home))
    ingest(store, "marenport")
    run(store, *pipeline.RESULTS, *pipeline.EVALUATION, *pipeline.PAPER)
    publish(store)
    now = rows(home, MADE)
    assert rows(home, STORED) == stored
    assert set(now.pop("results")) > set(made.pop("results"))
    # Every week of each construct now has a regime, and has it once.
    assert len({row[:4] for row in now["regimes"]}) == len(now.pop("regimes")) >= len(made.pop("regimes"))
    assert {name: len(found) for name, found in now.items()} == {name: len(found) for name, found in made.items()}


def test_the_shipped_model_waits_for_the_pin_and_then_goes_through_the_gate_once(home):
    store = Store(Settings.load(home))
    own = CHOSEN.get(store).key
    assert run(store, *pipeline.LABELS, take_shipped_model).status == "skipped"
    registry.pin(store, "")
    assert run(store, take_shipped_linear_stage).status == "unchanged"
    assert run(store, take_shipped_model).status == "done"
    [threat] = {each.row["reason"] for each in past_entries(store) if each.origin and each.row["construct"] == "threat"}
    assert "difference in average precision" in threat
    assert own in registry.stored_models(store)
    store.remove("refreshed/shipped")
    assert run(store, take_shipped_model).status == "unchanged"


def test_a_kill_at_any_point_of_the_migration_loses_nothing(home, tmp_path, monkeypatch):
    expected = Store(Settings.load(shutil.copytree(home, tmp_path / "clean"))).records()
    seen, kills = set(), count()

    def die_once_before(change):
        def changing(*paths, **options):
            if (point := (change, str(paths[-1]))) not in seen and not point[1].endswith((".partial", ".lock")):
                seen.add(point)
                raise KeyboardInterrupt
            return change(*paths, **options)

        return changing

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", die_once_before(os.replace))
        patch.setattr(os, "unlink", die_once_before(os.unlink))
        for _ in kills:
            try:
                Settings.load(home)
                break
            except KeyboardInterrupt:
                assert json.loads((home / "format.json").read_text()) == {"format": 1}
    assert next(kills) > len(expected)
    assert Store(Settings.load(home)).records() == expected


def test_a_moved_home_finds_its_collections_file_and_asks_for_its_folder(home, monkeypatch):
    monkeypatch.delenv("FRUS_SOURCE")
    (home / "invented").rename(home / "my sources")
    settings = Settings.load(home)
    assert load_collections(settings)["marenport"].file == home / "my sources" / "collections.yaml"
    with pytest.raises(FrusError, match="was loaded from a folder"):
        open_source(settings)
