import os

import pytest
from support import ingest, published_rows, run

from frus_threats import pipeline
from frus_threats.cli import main
from frus_threats.errors import FrusError
from frus_threats.ingest.loading import ingest_batch
from frus_threats.labels.loading import plan_rereading
from frus_threats.publishing.publish import publish
from frus_threats.settings import Settings
from frus_threats.store import Store
from frus_threats.store.integrity import mend

VOLUME = "demo1961v01"


def flip_some_bytes(file):
    content = bytearray(file.read_bytes())
    half = len(content) // 2
    content[4:half] = bytes(half - 4)
    file.write_bytes(content)


def test_whatever_can_be_rebuilt_is(refreshed_store):
    store, home = refreshed_store, refreshed_store.home
    expected = published_rows(store.settings.database)
    model = store.record("in_use").key
    flip_some_bytes(store.path(store.record(f"corpus/{VOLUME}"), "sentences.parquet"))
    store.path(store.record(f"scores/{model}/demo1962v02"), "scores.parquet").unlink()
    store.path(store.record("raw/demo1962v03"), "volume.zst").write_bytes(b"")
    for name in (
        "corpus/demo1961-62v04",
        "states/demo1962v03",
        "published",
        "collections/letters",
        f"measure/series/{model}/letters",
    ):
        store.record_file(name).write_text('{"name": "')
    (home / "records" / "corpus" / f"._{VOLUME}.json").write_bytes(b"\0\5\26\7")
    (home / "format.json").write_bytes(b"")

    store = Store(Settings.load(home))
    ingest_batch(store, *plan_rereading(store))
    ingest(store, "sable-strait")
    run(store, *pipeline.RESULTS)
    publish(store)
    assert published_rows(store.settings.database) == expected


@pytest.mark.parametrize("in_the_record", [False, True])
def test_what_cannot_be_rebuilt_is_named_and_left(refreshed_store, in_the_record):
    store = refreshed_store
    record = next(iter(store.records("results").values()))
    file = store.record_file(record.name) if in_the_record else store.path(record, "results.parquet")
    flip_some_bytes(file)
    with pytest.raises(FrusError, match="cannot be rebuilt") as raised:
        mend(store)
    assert str(file) in str(raised.value)
    store.record_file(record.name).unlink()
    mend(store)


@pytest.mark.parametrize("command", [["publish"], ["export"], ["labels", "sample"]])
def test_a_command_that_meets_a_damaged_file_names_it(demo_store, command, monkeypatch, capsys):
    monkeypatch.setenv("FRUS_HOME", str(demo_store.home))
    file = demo_store.path(demo_store.record(f"corpus/{VOLUME}"), "sentences.parquet")
    flip_some_bytes(file)
    # As when a disk decays, and no write shows.
    os.utime(file, (0, 0))
    assert main(command) == 1
    assert f"{file} is damaged" in capsys.readouterr().err
    assert [job["volume"] for [job] in plan_rereading(demo_store)] == [VOLUME]
