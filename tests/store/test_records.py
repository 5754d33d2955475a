import json
import os
import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frus_threats.errors import FrusError
from frus_threats.settings import Settings
from frus_threats.store import Store, listing


def members(*documents):
    return {"collections": [{"collection": "c", "volume": "v", "document": document} for document in documents]}


def documents(store):
    with store.connect() as files:
        return sorted(document for (document,) in files.sql("SELECT document FROM collections").fetchall())


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(st.sampled_from(["put", "stage", "remove"]), st.sampled_from("abc"), st.lists(st.text(), max_size=3)),
        max_size=6,
    )
)
def test_a_table_is_the_rows_of_the_last_commit_of_each_record(operations):
    with tempfile.TemporaryDirectory() as home:
        store, expected = Store(Settings.load(Path(home))), {}
        for operation, name, rows in operations:
            if operation == "put":
                store.put(name, "key", members(*rows))
                expected[name] = rows
            elif operation == "stage":
                store.stage(name, "key", members(*rows))
            else:
                store.remove(name)
                expected.pop(name, None)
        assert documents(store) == sorted(row for rows in expected.values() for row in rows)


def test_rows_show_only_while_what_they_require_holds():
    store = Store()
    store.put("text", "one")
    store.put("derived", "key", members("d1"), requires={"text": "one"})
    assert documents(store) == ["d1"]
    store.put("text", "two")
    assert documents(store) == []


def test_a_home_can_be_moved_to_any_path(tmp_path):
    Store().put("a", "key", members("d1"))
    moved = shutil.move(Store().home, tmp_path / "l'été [2] * x=1")
    assert documents(Store(Settings.load(moved))) == ["d1"]


def test_a_column_that_an_older_file_lacks_is_null():
    store = Store()
    record = store.stage("a", "key", members("d1"))
    store.commit(replace(record, tables={"collections": ["volume", "document"]}))
    assert store.connect().sql("SELECT collection, document FROM collections").fetchall() == [(None, "d1")]


def test_a_newer_format_is_refused():
    Store().put("a", "key")
    (Store().home / "format.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(FrusError, match=r"format 99.*Upgrade"):
        Store()


@pytest.mark.parametrize("name", ["../a", "a/../../b", "/a", "a//b", ""])
def test_a_name_cannot_leave_the_home(name):
    with pytest.raises(ValueError, match="cannot name"):
        Store().put(name, "key", members("d1"))


def test_pruning_takes_only_what_was_superseded_a_day_ago():
    store = Store()
    old, just_superseded, current = (store.put("a", key, members(key)) for key in "123")
    for record in (old, current):
        os.utime(store.home / record.folder, (0, 0))
    assert store.prune() == 1
    assert [(store.home / each.folder).exists() for each in (old, just_superseded, current)] == [False, True, True]


def test_a_folder_at_rest_is_read_once_and_again_after_any_change(tmp_path, monkeypatch):
    store = Store(Settings.load(tmp_path))
    for name in ("notes/one", "notes/deep/two"):
        store.put(name, "first")
    assert store.records()["notes/one"] is not store.records()["notes/one"]

    monkeypatch.setattr(listing, "LONGEST_TICK_NS", 50_000_000)
    time.sleep(0.1)
    before = store.records()
    assert store.records("notes")["notes/one"] is before["notes/one"]
    store.put("notes/three", "first")
    assert store.records()["notes/one"] is before["notes/one"]
    store.remove("notes/three")
    store.put("notes/deep/two", "second")
    store.remove("notes/one")
    assert {name: record.key for name, record in store.records().items()} == {"notes/deep/two": "second"}
