from pathlib import Path

import pytest
from support import edit_volume, ingest, run

from frus_threats.collections import find_collection
from frus_threats.errors import FrusError
from frus_threats.ingest.confirming import confirm_loaded
from frus_threats.ingest.steps import assign_documents
from frus_threats.labels.loading import plan_labelled
from frus_threats.publishing.status import summarise


def define(store, text):
    store.settings.collection_files[0].write_text(text)


def members(store, name, columns="count(*)"):
    ingest(store, name)
    with store.connect() as files:
        query = f"SELECT {columns} FROM collections JOIN documents USING (volume, document) WHERE collection = ?"
        return files.execute(query, [name]).fetchall()[0]


@pytest.mark.parametrize(
    ("entry", "word"),
    [
        ("{volume: demo1962v03, chapters: [Sable, Fisheires]}", "Fisheires"),
        ("{volume: demo1962v03, except_chapters: 'Fisheries, Letters'}", "Fisheries, Letters"),
    ],
)
def test_a_chapter_word_that_matches_nothing_is_named_and_gives_no_rows(demo_store, entry, word):
    define(demo_store, f"own: [{entry}]")
    assert members(demo_store, "own") == (0,)
    with pytest.raises(FrusError, match=f"has '{word}' in its heading"):
        confirm_loaded(demo_store, find_collection(demo_store.settings, "own"), required=False)
    assert any(word in line for line in summarise(demo_store).stale)


def test_a_word_need_match_in_only_one_of_the_volumes(demo_store):
    define(demo_store, "own: {volumes: [demo1962v03, demo1961v01], chapters: [Sable, Marenport]}")
    assert members(demo_store, "own") == (170,)


def test_from_and_to_keep_the_documents_of_those_days(demo_store):
    define(demo_store, "own: {volumes: ['demo*'], from: December 1961, to: 1962-02}")
    first, last, count = members(demo_store, "own", "min(date)::VARCHAR, max(date)::VARCHAR, count(*)")
    assert (first[:7], last[:7]) == ("1961-12", "1962-02")
    with demo_store.connect() as files:
        assert files.sql(
            "SELECT count(*) FROM documents WHERE date BETWEEN '1961-12-01' AND '1962-02-28'"
        ).fetchall() == [(count,)]


def test_a_pattern_takes_only_the_last_edition(demo_store):
    source = Path(demo_store.settings.source)
    xml = (source / "demo1961v01.xml").read_text()
    (source / "demo1961v01Ed2.xml").write_text(xml.replace("demo1961v01", "demo1961v01Ed2"))
    define(demo_store, "last: ['demo1961v*']\nfirst: [demo1961v01]")
    assert members(demo_store, "last", "list(DISTINCT volume)") == (["demo1961v01Ed2"],)
    assert members(demo_store, "first", "list(DISTINCT volume)") == (["demo1961v01"],)


def test_a_changed_or_removed_collection_is_told_and_leaves_no_warning(demo_store):
    source = Path(demo_store.settings.source)
    for volume in ("spoilt", "withdrawn"):
        (source / f"{volume}.xml").write_text((source / "demo1961v01.xml").read_text().replace("demo1961v01", volume))
    define(demo_store, "own: [spoilt, withdrawn, absent]\nletters: [demo1961-62v04]")
    ingest(demo_store, "own")
    edit_volume(demo_store, "spoilt", lambda xml: xml[:500])
    (source / "withdrawn.xml").unlink()
    ingest(demo_store, "own")
    assert {each.state for each in summarise(demo_store).volumes} == {"loaded", "set_aside", "withdrawn", "missing"}

    define(demo_store, "letters: [demo1961v01]")
    assert run(demo_store, assign_documents).detail == "removed own; letters: 110 documents, from 50"
    plan_labelled(demo_store)
    assert {each.state for each in summarise(demo_store).volumes} == {"loaded"}
    assert demo_store.record("corpus/withdrawn")
    define(demo_store, "own: [spoilt]")
    ingest(demo_store, "own")
    assert demo_store.record("states/spoilt").info["state"] == "set_aside"
