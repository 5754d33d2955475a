import subprocess
import sys
from dataclasses import replace

import pytest
from support import edit_volume, ingest

from frus_threats import progress
from frus_threats.errors import FrusError
from frus_threats.steps import Output, code_hash, due_partitions, run_step, step
from frus_threats.steps.run import run_together
from frus_threats.store.datasets import CORPUS, Dataset
from frus_threats.tables import TABLES
from frus_threats.tables.declare import COUNT, VOLUME, Column, table

SIZES = Dataset("sizes", "volume", ("sizes",))
ROWS, NEW_ROWS = {}, {}


@step(reads=[CORPUS], writes=SIZES)
def sizes(work):
    import numpy

    rows = ROWS.get(work.partition, [{"size": int(numpy.int32(work.one(CORPUS).info["sentences"]))}])
    new_rows = {"sizes": NEW_ROWS[work.partition]} if work.partition in NEW_ROWS else {}
    return Output({"sizes": [{"volume": work.partition, **row} for row in rows]}, new_rows=new_rows)


@step(reads=[CORPUS], writes=Dataset("one_volume"))
def one_volume(work):
    work.stop_if_read_is_same()
    work.reads_only(["demo1961v01"])
    return Output(info={"own": 1})


@pytest.fixture(autouse=True)
def declared(monkeypatch):
    declaration = table("sizes", "A test.", VOLUME, Column("size", "INTEGER", "Sentences.", COUNT), key="volume")
    monkeypatch.setenv("FRUS_WORKERS", "2")
    monkeypatch.setitem(TABLES, "sizes", declaration)
    yield
    ROWS.clear()
    NEW_ROWS.clear()


def shown(store):
    with store.connect() as files:
        return dict(files.sql("FROM sizes").fetchall())


def test_only_a_changed_partition_is_due_and_its_old_rows_are_hidden_meanwhile(demo_store):
    assert run_step(demo_store, sizes).detail == "made for 4 volumes"
    before = shown(demo_store)
    assert run_step(demo_store, sizes).status == "unchanged"
    edit_volume(demo_store, "demo1961v01", lambda xml: xml.replace("<p>", "<p>One more stands here. ", 1))
    ingest(demo_store, "marenport")
    assert due_partitions(demo_store, sizes) == ["demo1961v01"] == list(before.keys() - shown(demo_store))
    run_step(demo_store, sizes)
    assert shown(demo_store) == before | {"demo1961v01": before["demo1961v01"] + 1}


def test_a_partition_that_fails_holds_up_no_other(demo_store):
    ROWS["demo1961v01"] = [{"undeclared": 1}]
    with pytest.raises(ValueError, match="declares no column"):
        run_step(demo_store, sizes)
    assert due_partitions(demo_store, sizes) == ["demo1961v01"]


@pytest.mark.parametrize(
    ("rows", "check"), [([{"size": 1}] * 2, "BeUnique"), ([{}], "NotBeNull"), ([{"size": -1}], "BeBetween")]
)
def test_rows_that_break_their_declaration_are_never_shown(demo_store, rows, check):
    ROWS["demo1961v01"] = rows
    with pytest.raises(FrusError, match=f"rows of sizes fail the check .*{check}.*demo1961v01"):
        run_step(demo_store, sizes)
    assert len(shown(demo_store)) == 3
    assert "demo1961v01" not in shown(demo_store)


def test_of_a_table_with_kept_rows_the_new_ones_are_checked(demo_store):
    NEW_ROWS["demo1961v01"] = [{"volume": "demo1961v01", "size": -1}]
    with pytest.raises(FrusError, match="BeBetween"):
        run_step(demo_store, sizes)
    assert "demo1961v01" not in shown(demo_store)
    ROWS["demo1961v01"], NEW_ROWS["demo1961v01"] = [{"size": -1}], [{"volume": "demo1961v01", "size": 1}]
    run_step(demo_store, sizes)
    assert shown(demo_store)["demo1961v01"] == -1


def test_a_second_try_does_what_is_left_and_a_cleared_task_does_it_all_again(demo_store):
    run_step(demo_store, sizes, ["demo1961v01"])
    assert run_step(demo_store, sizes, even_if_current=True).detail == "made for 3 volumes"
    assert run_step(demo_store, sizes, even_if_current=True).detail == "made for 4 volumes"


def test_another_version_of_a_library_that_a_step_imports_makes_it_due(demo_store, monkeypatch):
    run_step(demo_store, sizes)
    installed = code_hash._version
    for library, due in (("scipy", 0), ("numpy", 4)):
        monkeypatch.setattr(code_hash, "_version", lambda name, new=library: "99" if name == new else installed(name))
        code_hash.code_behind.cache_clear()
        assert len(due_partitions(demo_store, sizes)) == due
    code_hash.code_behind.cache_clear()


def test_a_quiet_night_changes_nothing_and_loads_no_model_library(refreshed_store):
    before = refreshed_store.records()
    night = """import sys
from frus_threats import pipeline, steps, store
print({steps.run_step(store.Store(), step).status for step in pipeline.STEPS})
print({"sklearn", "vl_convert", "torch", "spacy", "great_expectations"} & set(sys.modules))"""
    found = subprocess.check_output([sys.executable, "-c", night], env={"FRUS_HOME": refreshed_store.home}, text=True)
    assert found == "{'unchanged'}\nset()\n"
    assert refreshed_store.records() == before


def test_long_work_is_not_silent(monkeypatch):
    assert progress.QUIET_SECONDS < 60
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0.01)
    said = []
    with progress.heartbeat("training", said.append):
        while len(said) < 2:
            pass
    assert said[0].startswith("training: still at work")


def test_a_step_that_reads_only_some_volumes_feels_no_other_and_keeps_its_own_info(demo_store):
    run_step(demo_store, one_volume)
    other = max(CORPUS.all(demo_store).keys() - {"demo1961v01"})
    for volume, status in ((other, "unchanged"), ("demo1961v01", "done")):
        demo_store.commit(replace(CORPUS.get(demo_store, volume), key="changed"))
        assert run_step(demo_store, one_volume).status == status
        assert demo_store.record("one_volume").info["own"] == 1


def test_steps_that_run_together_have_outcomes_of_their_own(demo_store):
    ROWS["demo1961v01"] = [{"undeclared": 1}]
    unplannable = replace(one_volume, function=lambda work: None, partitions=lambda store: 1 / 0)
    ran = run_together(demo_store, [sizes, unplannable, one_volume])
    with pytest.raises(ValueError, match="declares no column"):
        ran["sizes"].outcome()
    with pytest.raises(ZeroDivisionError):
        ran["<lambda>"].outcome()
    assert ran["one_volume"].outcome() == ("done", "made")
    assert (due_partitions(demo_store, sizes), due_partitions(demo_store, one_volume)) == (["demo1961v01"], [])
