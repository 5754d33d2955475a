"""A home may be a folder that the user also keeps their own work in."""

import os

import pytest
from support import frus_threats, run

from frus_threats.errors import FrusError
from frus_threats.pipeline import write_report
from frus_threats.pruning import prune
from frus_threats.settings import Settings
from frus_threats.store import Store
from frus_threats.store.integrity import mend

THEIRS = [
    "outputs/chapter3/draft.docx",
    "outputs/table~1.csv",
    "outputs/labels~0123456789ab copy/given_labels.parquet",
    "logs/stata.log",
    "logs/run-1.log",
    "records/interviews.json",
    "records/results/survey.json",
    "records/.notes.partial",
    ".spill-of-oil/notes.txt",
    "airflow/logs/dag_id=theirs/run_id=1/attempt=1.log",
    "invented/story.txt",
]


def write_long_ago(home, names):
    for name in names:
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text('["theirs"]')
    for path in home.rglob("*"):
        os.utime(path, (0, 0))


def test_only_what_we_wrote_is_deleted():
    store = Store()
    superseded, _ = (store.put("labels", key, files={"a": b"1"}) for key in "12")
    write_long_ago(store.home, [*THEIRS, "logs/run-20200101-120000.log"])
    mend(store)
    assert prune(store).detail == "deleted 2 old outputs and logs"
    assert not (store.home / superseded.folder).exists()
    assert [name for name in THEIRS if not (store.home / name).exists()] == []
    assert list(store.records()) == ["labels"]
    assert not Settings.load().demo


def test_the_report_replaces_no_file_of_the_users(demo_store):
    write_long_ago(demo_store.home, ["report/report.html"])
    with pytest.raises(FrusError, match=r"would replace .*report\.html"):
        run(demo_store, write_report)
    assert (demo_store.home / "report" / "report.html").read_text() == '["theirs"]'


@pytest.mark.parametrize(("name", "command"), [("format.json", "status"), ("airflow/airflow.db", "up")])
def test_a_name_that_we_need_is_not_taken_from_the_user(tmp_path, name, command):
    write_long_ago(tmp_path, [name])
    done = frus_threats(tmp_path, command)
    assert "its name is needed" in done.stderr
    assert (tmp_path / name).read_text() == '["theirs"]'
