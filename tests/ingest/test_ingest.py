import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from support import edit_volume, ingest, published_rows

from frus_threats.archives import ARCHIVES
from frus_threats.collections import find_collection
from frus_threats.errors import FrusError
from frus_threats.ingest import loading as ingesting
from frus_threats.ingest import planning, states
from frus_threats.ingest.confirming import confirm_loaded
from frus_threats.publishing.publish import publish
from frus_threats.settings import Settings
from frus_threats.sources.folder import FolderSource
from frus_threats.store import Store

FIRST, SECOND = "demo1961v01", "demo1962v02"


def query(store, sql):
    with store.connect() as files:
        return files.sql(sql).fetchall()


def state(store, volume):
    return store.record(f"states/{volume}").info["state"]


def define(store, text):
    with store.settings.collection_files[0].open("a") as file:
        file.write(text + "\n")


def test_a_second_run_reads_and_publishes_nothing(demo_store):
    ingest(demo_store, "marenport")
    publish(demo_store)
    before = demo_store.records(), demo_store.settings.database.stat()
    (Path(demo_store.settings.source) / f"{FIRST}.xml").touch()
    assert ingest(demo_store, "marenport") == []
    assert publish(demo_store).status == "unchanged"
    assert demo_store.records() == before[0]
    assert demo_store.settings.database.stat().st_mtime_ns == before[1].st_mtime_ns


def test_a_changed_volume_replaces_its_own_rows_and_no_others(demo_store):
    publish(demo_store)
    before = published_rows(demo_store.settings.database)
    edit_volume(demo_store, FIRST, lambda xml: xml.replace("<p>", "<p>A new sentence stands here. ", 1))
    assert ingest(demo_store, "marenport") == [FIRST]
    publish(demo_store)
    after = published_rows(demo_store.settings.database)
    assert len(after["sentences"]) == len(before["sentences"]) + 1
    for table, rows in after.items():
        assert [row for row in rows if FIRST not in row] == [row for row in before[table] if FIRST not in row]


def test_new_reader_code_reads_the_kept_file_even_of_a_withdrawn_volume(demo_store, monkeypatch):
    (Path(demo_store.settings.source) / f"{SECOND}.xml").unlink()
    for module in (states, planning, ingesting):
        monkeypatch.setattr(module, "reader_version", lambda archive: "next")
    monkeypatch.delattr(FolderSource, "fetch")
    key = demo_store.record(f"corpus/{FIRST}").key
    assert ingest(demo_store, "marenport") == [FIRST, SECOND]
    assert demo_store.record(f"corpus/{SECOND}").info["reader"] == "next"
    assert demo_store.record(f"corpus/{FIRST}").key == key


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda xml: xml[: len(xml) // 2], "XML"),
        (lambda xml: xml.replace("The Mayor", "&lt;b&gt;The Mayor&lt;/b&gt;"), "Check markup failed"),
        (lambda xml: xml.replace('when="1961', 'when="2061').replace(", 1961<", ", 2061<"), "dates_of_the_age"),
        (lambda xml: re.sub("<p>.*?</p>", "", xml), "text_kept"),
        (lambda xml: xml.replace('type="document"', 'type="other"'), "text_kept"),
    ],
    ids=["cut off", "markup", "dates", "no text", "no documents"],
)
def test_a_bad_version_is_set_aside_and_the_rest_goes_on(demo_store, spoil, reason):
    good = demo_store.record(f"corpus/{FIRST}")
    original = edit_volume(demo_store, FIRST, spoil)
    edit_volume(demo_store, SECOND, lambda xml: xml.replace("<p>", "<p>The other one changed. ", 1))
    ingest(demo_store, "marenport")
    assert demo_store.record(f"corpus/{FIRST}") == good
    assert query(demo_store, "SELECT volume FROM sentences WHERE text = 'The other one changed.'") == [(SECOND,)]
    assert ingest(demo_store, "marenport") == []
    with pytest.raises(FrusError, match=f"{FIRST} is set aside.*{reason}"):
        confirm_loaded(demo_store, find_collection(demo_store.settings, "marenport"), required=False)

    edit_volume(demo_store, FIRST, lambda _: original)
    ingest(demo_store, "marenport")
    assert state(demo_store, FIRST) == "loaded"


def test_a_warning_is_recorded_and_the_volume_loads(demo_store):
    edit_volume(demo_store, FIRST, lambda xml: re.sub("<dateline>.*?</dateline>", "", xml, count=20))
    ingest(demo_store, "marenport")
    assert query(demo_store, "SELECT volume, name, outcome FROM checks WHERE outcome != 'passed'") == [
        (FIRST, "dated", "warned")
    ]
    assert state(demo_store, FIRST) == "loaded"


def keep_documents(xml, count):
    for number in range(count + 1, 111):
        xml = re.sub(rf'(?s)<div [^>]*xml:id="d{number}".*?</div>', "", xml, count=1)
    return xml


@pytest.mark.parametrize("left", [0, 22, 95])
def test_a_loss_of_text_is_loaded_only_when_it_is_accepted(demo_store, left):
    good = demo_store.record(f"corpus/{FIRST}")
    edit_volume(demo_store, FIRST, lambda xml: keep_documents(xml, left))
    for force in ([], [FIRST]):
        assert ingest(demo_store, "marenport", force) == [FIRST]
        assert demo_store.record(f"corpus/{FIRST}") == good
        assert f"--accept-loss {FIRST}" in demo_store.record(f"states/{FIRST}").info["reason"]
    ingest(demo_store, "marenport", accept_loss=[FIRST])
    assert query(demo_store, f"SELECT count(*) FROM documents WHERE volume = '{FIRST}'") == [(left,)]


def test_a_few_lost_documents_are_warned_of(demo_store):
    edit_volume(demo_store, FIRST, lambda xml: keep_documents(xml, 108))
    ingest(demo_store, "marenport")
    assert demo_store.record(f"states/{FIRST}").info["warnings"] == ["documents_kept"]


def test_volumes_to_force_are_read_as_people_type_them(demo_store):
    assert ingest(demo_store, "marenport", force=[f" {FIRST.upper()}, {SECOND}\r", ""]) == [FIRST, SECOND]
    with pytest.raises(FrusError, match="Cannot force demo1962v03"):
        ingest(demo_store, "marenport", force=["demo1962v03"])


def test_missing_planned_and_withdrawn_volumes_are_no_failure(demo_store):
    source = Path(demo_store.settings.source)
    (source / "planned.xml").write_text(
        re.sub("(?s)<body>.*</body>", "<body/>", (source / f"{FIRST}.xml").read_text()).replace(FIRST, "planned")
    )
    (source / f"{SECOND}.xml").unlink()
    define(demo_store, f"mixed: [absent, planned, {SECOND}]")
    ingest(demo_store, "mixed")
    assert [state(demo_store, volume) for volume in ("absent", "planned", SECOND)] == [
        "missing",
        "no_documents",
        "withdrawn",
    ]
    assert "110 documents" in confirm_loaded(demo_store, find_collection(demo_store.settings, "mixed"), required=True)


def test_an_empty_collection_fails_only_if_required_or_alone(demo_store, tmp_path):
    define(demo_store, "empty: [absent]")
    ingest(demo_store, "empty")
    empty = find_collection(demo_store.settings, "empty")
    assert "no documents" in confirm_loaded(demo_store, empty, required=False)
    with pytest.raises(FrusError, match=re.escape(demo_store.settings.source)):
        confirm_loaded(demo_store, empty, required=True)

    (tmp_path / "source").mkdir()
    (tmp_path / "source" / "unrelated.xml").write_text("")
    alone = Store()
    ingest(alone, "cuba")
    with pytest.raises(FrusError, match="cuba has no documents"):
        confirm_loaded(alone, find_collection(alone.settings, "cuba"), required=False)


def test_a_volume_loads_whole_and_chapters_decide_membership(demo_store):
    assert demo_store.record("corpus/demo1962v03").info["documents"] == 70
    assert query(
        demo_store,
        "SELECT chapter, count(*) FROM collections JOIN documents USING (volume, document) "
        "WHERE collection = 'sable-strait' GROUP BY ALL",
    ) == [("Sable Strait", 60)]


def test_overlapping_collections_read_a_shared_volume_once(demo_store):
    edit_volume(demo_store, FIRST, lambda xml: xml.replace("<p>", "<p>It changed here. ", 1))
    [batch] = planning.plan_ingest(demo_store, find_collection(demo_store.settings, "marenport"))
    with ThreadPoolExecutor() as pool:
        outcomes = pool.map(lambda _: ingesting.ingest_batch(demo_store, batch), range(2))
    assert sorted(outcomes) == ["read 0 volumes", "read 1 volumes"]


def test_a_job_that_was_overtaken_does_not_set_the_newer_version_aside(demo_store):
    edit_volume(demo_store, FIRST, lambda xml: xml.replace("<p>", "<p>A first change. ", 1))
    [overtaken] = planning.plan_ingest(demo_store, find_collection(demo_store.settings, "marenport"))
    edit_volume(demo_store, FIRST, lambda xml: xml.replace("<p>", "<p>A second change. ", 1))
    ingest(demo_store, "marenport")
    ingesting.ingest_batch(demo_store, overtaken)
    assert state(demo_store, FIRST) == "loaded"


def test_a_fault_of_the_reader_sets_only_its_volume_aside(demo_store, monkeypatch):
    frus = ARCHIVES["frus"]

    def read(volume, *file):
        return frus.read(volume, *file) if volume == SECOND else 1 / 0

    for module in (states, ingesting):
        monkeypatch.setattr(module, "reader_version", lambda archive: "faulty")
    monkeypatch.setitem(ARCHIVES, "frus", replace(frus, read=read))
    ingest(demo_store, "marenport", force=[FIRST, SECOND])
    assert "ZeroDivisionError" in demo_store.record(f"states/{FIRST}").info["reason"]
    assert state(demo_store, SECOND) == "loaded"


def test_a_heading_over_a_whole_real_volume_picks_nothing(volumes_folder, monkeypatch, tmp_path):
    monkeypatch.setenv("FRUS_SOURCE", str(volumes_folder))
    monkeypatch.setenv("FRUS_COLLECTIONS", str(tmp_path / "own.yaml"))
    (tmp_path / "own.yaml").write_text("own: [{volume: frus1961-63v22, chapters: [china]}]")
    store = Store(Settings.load())
    ingest(store, "own")
    assert store.record("corpus/frus1961-63v22").info["documents"] == 385
    assert store.record("collections/own").info["documents"] == 197
