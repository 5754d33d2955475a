import os
import resource
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import duckdb
import pytest
from support import edit_volume, ingest, published_rows

import frus_threats
from frus_threats.errors import FrusError
from frus_threats.pruning import prune
from frus_threats.publishing import publish as publishing
from frus_threats.publishing.database import DatabaseHeld
from frus_threats.publishing.publish import publish
from frus_threats.publishing.refreshes import log_outcome
from frus_threats.publishing.status import summarise
from frus_threats.tables import TABLES

NOTEBOOK = """
import duckdb, sys
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "True")
connection.execute(sys.argv[3])
print("open", flush=True)
sys.stdin.read()
connection.close()
"""


@contextmanager
def notebook(store, sql="SELECT 1", read_only=False):
    command = [sys.executable, "-c", NOTEBOOK, store.settings.database, str(read_only), sql]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.opened = process.stdout.readline() == b"open\n"
        yield process


@pytest.fixture
def store(demo_store):
    """Published, with one more row waiting."""
    publish(demo_store)
    demo_store.put("extra", "key", {"collections": [{"collection": "extra", "volume": "v", "document": "d1"}]})
    return demo_store


def query(store, sql):
    with duckdb.connect(store.settings.database, read_only=True) as connection:
        return connection.sql(sql).fetchall()


def has_extra(store):
    return query(store, "SELECT count(*) FROM collections WHERE collection = 'extra'") == [(1,)]


def test_every_table_and_column_is_as_declared_with_its_comment(store):
    columns = query(
        store, "SELECT table_name, column_name, data_type, comment FROM duckdb_columns() WHERE NOT internal"
    )
    assert {row for row in columns if row[0] in TABLES} == {
        (name, *column[:3]) for name, table in TABLES.items() for column in table.columns
    }


@pytest.mark.parametrize("opened_first", [False, True])
def test_the_file_has_a_format_that_duckdb_1_reads(demo_store, opened_first):
    if opened_first:
        duckdb.connect(demo_store.settings.database).close()
    publish(demo_store)
    version = "SELECT tags['storage_version'] FROM duckdb_databases() WHERE database_name = 'frus'"
    assert query(demo_store, version) == [("v1.2.0+",)]


def test_the_log_alone_is_published_only_when_asked(store):
    publish(store)
    log_outcome(store, "run", "step", "unchanged")
    assert publish(store, log_alone=False).status == "unchanged"
    publish(store)
    assert query(store, "SELECT outcome FROM refreshes") == [("unchanged",)]


def test_a_large_database_is_not_copied_for_the_log_alone(store, monkeypatch):
    publish(store)
    log_outcome(store, "run", "step", "unchanged")
    monkeypatch.setattr("frus_threats.publishing.publish.COPIED_FOR_LOG_BYTES", 1000)
    assert publish(store).status == "unchanged"


def test_a_reader_does_not_block_publishing(store):
    with notebook(store, read_only=True) as reader:
        assert reader.opened
        publish(store)
        assert has_extra(store)


def test_publishing_names_a_writer_waits_for_it_and_keeps_its_work(store):
    sql = "CREATE TABLE mine AS SELECT 7 AS n; CREATE VIEW my_view AS SELECT count(*) FROM collections, mine"
    with notebook(store, sql) as writer:
        with pytest.raises(DatabaseHeld, match=f"PID {writer.pid}"):
            publish(store)
        assert f"PID {writer.pid}" in summarise(store).stale[-1]
        threading.Timer(0.3, writer.stdin.close).start()
        publish(store, wait_seconds=60)
    assert has_extra(store)
    assert query(store, "FROM mine") == [(7,)]
    assert query(store, "FROM my_view") == query(store, "SELECT count(*) FROM collections")
    assert not any("PID" in line for line in summarise(store).stale)


def test_no_writer_gets_in_between_the_copy_and_the_rename(store, monkeypatch):
    original, opened = publishing._bring_up_to_date, []

    def meanwhile(*arguments):
        with notebook(store, "CREATE TABLE lost AS SELECT 1") as writer:
            opened.append(writer.opened)
        return original(*arguments)

    monkeypatch.setattr(publishing, "_bring_up_to_date", meanwhile)
    publish(store)
    assert opened == [False]


def test_the_log_of_a_killed_writer_is_taken_in_even_under_a_reader(store):
    with notebook(store, "CREATE TABLE mine AS SELECT 7") as writer:
        writer.kill()
    assert store.settings.database.with_suffix(".duckdb.wal").exists()
    with notebook(store, read_only=True):
        publish(store)
    assert query(store, "FROM mine") == [(7,)]
    assert has_extra(store)


def test_a_deleted_database_or_table_is_rebuilt(store):
    publish(store)
    expected = published_rows(store.settings.database)
    with notebook(store, "DROP TABLE documents") as writer:
        assert writer.opened
    publish(store)
    assert published_rows(store.settings.database) == expected
    with notebook(store, "CREATE TABLE mine AS SELECT 7") as writer:
        writer.kill()
    store.settings.database.unlink()
    publish(store)
    assert published_rows(store.settings.database) == expected


@pytest.mark.parametrize("published_first", [False, True])
def test_a_users_table_with_a_needed_name_stays_and_holds_nothing_up(demo_store, published_first):
    if published_first:
        publish(demo_store)
    with duckdb.connect(demo_store.settings.database) as connection:
        connection.execute("CREATE OR REPLACE TABLE results AS SELECT 7 AS mine")
    demo_store.put("results/one", "key", {"results": [{"run_id": "r", "value": 0.5}]})
    assert "ours is frus_threats.results" in publish(demo_store).detail
    assert query(demo_store, "FROM results") == [(7,)]
    assert query(demo_store, "SELECT value FROM latest_results") == [(0.5,)]
    assert publish(demo_store).status == "unchanged"
    assert "Your own results" in summarise(demo_store).stale[-1]

    with duckdb.connect(demo_store.settings.database) as connection:
        connection.execute("ALTER TABLE results RENAME TO my_results")
    publish(demo_store)
    assert query(demo_store, "SELECT value FROM results JOIN latest_results USING (value)") == [(0.5,)]


@pytest.mark.parametrize(
    ("edit", "kept"),
    [
        ("DELETE FROM documents", None),
        ("DELETE FROM documents WHERE document = 'd3'", None),
        ("ALTER TABLE documents DROP COLUMN kind", None),
        ("UPDATE documents SET kind = 'mine' WHERE document = 'd3'", "kind"),
        ("INSERT INTO documents (title) VALUES ('mine')", "title"),
        ("ALTER TABLE documents ADD COLUMN note VARCHAR; UPDATE documents SET note = 'mine'", "note"),
        ("CREATE OR REPLACE TABLE documents AS SELECT *, 'mine' AS note FROM documents", "note"),
    ],
)
def test_an_edited_table_of_ours_is_rebuilt_and_what_the_user_put_in_it_is_kept(store, edit, kept):
    publish(store)
    expected = published_rows(store.settings.database)
    with duckdb.connect(store.settings.database) as connection:
        connection.execute(edit)
    outcome = publish(store)
    assert published_rows(store.settings.database) == expected
    copies = query(store, "SELECT table_name FROM duckdb_tables() WHERE table_name LIKE '%edited%'")
    assert len(copies) == bool(kept)
    for (copy,) in copies:
        assert copy in outcome.detail
        assert query(store, f"FROM {copy} WHERE {kept} = 'mine'")
    assert publish(store).status == "unchanged"


def test_a_table_of_the_users_own_is_no_edit_of_ours(refreshed_store):
    with duckdb.connect(refreshed_store.settings.database) as connection:
        connection.execute("CREATE TABLE mine AS SELECT 7")
    assert publish(refreshed_store).status == "unchanged"


def test_updating_by_volume_gives_the_rows_of_a_rebuild(store):
    edit_volume(store, "demo1961v01", lambda xml: xml.replace('"d5"', '"d555"').replace("Mayor", "Prefect"))
    ingest(store, "marenport")
    publish(store)
    updated = published_rows(store.settings.database)
    store.settings.database.unlink()
    publish(store)
    assert published_rows(store.settings.database) == updated


@pytest.mark.parametrize("room", [100, 300_000, None], ids=["none", "part of the copy", "the copy alone"])
def test_a_full_disk_leaves_the_database_whole(store, room):
    database = store.settings.database
    before = published_rows(database)
    rows = [{"collection": "large", "volume": "v", "document": os.urandom(64).hex()} for _ in range(30_000)]
    store.put("large", "key", {"collections": rows})
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room or database.stat().st_size, limits[1]))
    try:
        with pytest.raises((OSError, FrusError), match="too large"):
            publish(store)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert published_rows(database) == before
    assert not list(store.home.glob(".*partial*"))
    publish(store)
    assert has_extra(store)


def test_a_change_is_kept_however_long_publishing_was_held_up(store, monkeypatch):
    publish(store)
    with duckdb.connect(store.settings.database) as connection:
        connection.execute("UPDATE collections SET document = 'mine' WHERE collection = 'extra'")
    store.remove("extra")
    monkeypatch.setattr("frus_threats.store.store.GRACE_SECONDS", -1)
    prune(store)
    assert "Your changes to collections" in publish(store).detail
    assert prune(store).status == "done"


def test_a_damaged_database_is_not_taken_for_a_held_one(store):
    with store.settings.database.open("r+b") as file:
        file.seek(3 * 4096 + 100)
        file.write(b"\xff" * (store.settings.database.stat().st_size - 4 * 4096))
    with pytest.raises(FrusError, match="If it is damaged, move it away"):
        publish(store)


def test_the_public_connection_opens_beside_a_plain_one(store):
    with duckdb.connect(store.settings.database, read_only=True), frus_threats.connect(store.home) as ours:
        assert ours.sql("SELECT count(*) FROM volumes").fetchall() == [(4,)]
