"""A journal of format 1 opens whole."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Barrier

import pyarrow.parquet as pq
import pytest
from support import attach_labels

from frus_threats.errors import FrusError
from frus_threats.labels.agreement import compare
from frus_threats.labels.coding import Progress, answer, progress, undo
from frus_threats.labels.constructs import get_construct
from frus_threats.labels.exporting import sample_sheet
from frus_threats.labels.journal import Answer, SentenceKey, add_answers, journal_path, open_journal, version
from frus_threats.labels.revising import revise

LABELS = [
    *[("Ann", 0, "random")] * 3,
    ("Ann", 1, "random"),
    ("bob", 1, "random"),
    ("robot", 0, "imported"),
    ("robot", 1, "imported"),
]
# A cache of one page makes SQLite write into the file before it commits.
KILLED = """
import os, pathlib, signal, sys
from frus_threats.labels.journal_file import connect, migrate
with connect(pathlib.Path(sys.argv[1])) as journal:
    journal.execute("PRAGMA cache_size = 1")
    journal.set_trace_callback(lambda sql: sys.argv[2] in sql and os.kill(os.getpid(), signal.SIGKILL))
    migrate(journal)
"""


@pytest.fixture
def store(demo_store):
    journal_path(demo_store).parent.mkdir()
    execute(demo_store, Path(__file__).with_name("journal_format_1.sql").read_text(encoding="utf-8"))
    return demo_store


def execute(store, script):
    with closing(sqlite3.connect(journal_path(store))) as journal:
        journal.executescript(script)


def dump(path):
    with closing(sqlite3.connect(path)) as journal:
        return journal.execute("PRAGMA user_version").fetchone(), list(journal.iterdump())


def test_it_opens_whole_and_a_names_spellings_become_one(store, own, query):
    before = dump(journal_path(store))
    assert own("coder", "value", "sample") == LABELS
    assert query("SELECT count(*), count(undone_at), count(codebook_version) FROM label_history") == [(10, 1, 0)]
    assert query("SELECT seed FROM random_draws") == [(1,)]
    assert get_construct(store, "resolve").codebook == "Firmness, revised."
    assert progress(store, "resolve", "BOB") == Progress(labelled=1, positive=1, skipped=1, by_everyone=5)
    assert compare(store, "resolve")[0].coder.tolist() == ["(people)", "Ann"]
    assert dump(store.home / "label-backups" / "format-1.sqlite") == before


@pytest.mark.parametrize("statement", ["ADD COLUMN fields", "UPDATE answers SET coder", "DROP VIEW history", "COMMIT"])
def test_a_kill_in_the_middle_loses_nothing(store, own, statement):
    before = dump(journal_path(store))
    assert subprocess.run([sys.executable, "-c", KILLED, journal_path(store), statement]).returncode == -signal.SIGKILL
    assert dump(journal_path(store)) == before
    assert own("coder", "value", "sample") == LABELS


def test_several_may_open_it_at_once(store, sentences):
    together = Barrier(6)

    def use(number):
        together.wait()
        if number % 2:
            answer(store, f"coder {number}", "danger", sentences[0][0], 1, "reading")
        return progress(store, "resolve", "ann").labelled

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(use, range(6))) == [4] * 6
    assert progress(store, "danger", "ann").by_everyone == 3


def test_one_that_cannot_be_written_is_read_as_it_is(store, own, monkeypatch):
    connect = sqlite3.connect
    before = journal_path(store).read_bytes()
    # File permissions would not bind root.
    monkeypatch.setattr(sqlite3, "connect", lambda target, **options: connect(target.replace("=rw", "=ro"), **options))
    assert own("coder", "value", "sample") == LABELS
    assert journal_path(store).read_bytes() == before


def test_a_newer_journal_is_refused(store, command):
    execute(store, "PRAGMA user_version = 99")
    before = journal_path(store).read_bytes()
    for name in ("export", "restore", "accept-loss"):
        with pytest.raises(FrusError, match=r"has format 99.*Upgrade"):
            command(name)
    assert journal_path(store).read_bytes() == before


def test_a_correction_stays_on_top_when_the_clock_was_set_back(store, own, sentences):
    execute(store, "UPDATE answers SET given_at = '2999-01-01 00:00:00.000' WHERE id = 1")
    assert own("coder", "value", "sample") == LABELS
    with open_journal(store) as journal:
        key = journal.execute("SELECT volume, document, fingerprint FROM answers WHERE id = 1").fetchone()
    for value, yeses in ((1, 2), (0, 1)):
        answer(store, "ann", "resolve", SentenceKey(*key), value, "reading")
        assert progress(store, "resolve", "ann").positive == yeses


def test_the_refresh_of_a_home_of_format_1_completes_an_older_copy(store, command, own, tmp_path):
    original = shutil.copy(journal_path(store), tmp_path)
    attach_labels(store)
    history = store.path(store.record("labels"), "label_history.parquet")
    pq.write_table(pq.read_table(history).drop_columns(["uid", "fields", "codebook_version"]), history)
    shutil.rmtree(store.home / "label-backups")
    shutil.copy(original, journal_path(store))
    execute(store, "DELETE FROM answers WHERE id > 2; DELETE FROM undone")
    with pytest.raises(FrusError, match="2 of 10 answers"):
        attach_labels(store)
    command("restore")
    assert own("coder", "value", "sample") == LABELS
    assert command("merge", original).startswith("unchanged")


def test_a_label_need_not_be_yes_or_no(store, command, colleague, query, own, sentences):
    fields = json.dumps({"perceiver": "Marenport", "degree": 2})
    with open_journal(store, write=True) as journal:
        add_answers(
            journal, [Answer("cy", "person", "resolve", *sentences[0][0], None, None, "reading", None, None, fields)]
        )
    assert query("SELECT value, fields FROM label_history WHERE coder = 'cy'") == [(None, fields)]
    assert progress(store, "resolve", "cy")[:3] == (1, 0, 0)
    assert own("coder", "value", "sample") == LABELS
    command("merge", journal_path(store), home=colleague)
    with open_journal(colleague) as journal:
        assert journal.execute("SELECT fields FROM current_labels WHERE coder = 'cy'").fetchone()[0] == fields


def test_the_version_changes_with_each_write_and_no_read(store, sentences):
    def now():
        with open_journal(store) as journal:
            return json.dumps(version(journal))

    seen = [now()]
    for write in (
        lambda: answer(store, "ann", "threat", sentences[0][0], 1, "reading"),
        lambda: undo(store, "ann", "threat"),
        lambda: sample_sheet(store, "threat", 1),
        lambda: revise(store, "resolve", "ann", codebook="Firmness, revised.", words=["tolls"], keep_labels=True),
    ):
        assert now() == seen[-1]
        write()
        seen.append(now())
    assert len(set(seen)) == 5
