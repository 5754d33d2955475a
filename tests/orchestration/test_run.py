import csv
import io
import os
import signal
import socket
import subprocess
import sys

import psutil
import pytest
from airflow_server import wait_for
from support import COMMAND, edit_volume, frus_threats, published_rows

from frus_threats.models.shipped import files as shipped
from frus_threats.publishing.database import open_read_only
from frus_threats.settings import DEMO_NOTICE


def query(home, sql):
    with open_read_only(home / "frus.duckdb") as database:
        return database.sql(sql).fetchall()


def test_a_run_ends_with_sizes_and_the_metrics_that_it_stored(demo_run):
    ending = demo_run.output.rpartition(DEMO_NOTICE)[2].splitlines()
    rows = {line.split()[0]: line.split()[1:] for line in ending if line.strip()}
    assert rows["marenport"][:2] == ["2", "220"]
    stored = "SELECT model, value FROM results WHERE experiment = 'paper_cv' AND fold IS NULL AND metric = 'f1'"
    f1 = dict(query(demo_run.home, stored))
    assert f1.keys() == {"naive_bayes", "svm", "always_no"}
    assert {model: float(rows[model][-1]) for model in f1} == {model: round(value, 3) for model, value in f1.items()}
    assert "Traceback" not in demo_run.output
    assert f"Model in use: {shipped.model_id()}" in ending


def test_measurements_that_are_made_side_by_side_each_report_their_own_outcome(demo_run):
    outcomes = dict(query(demo_run.home, "SELECT step, list(outcome) FROM refreshes GROUP BY step"))
    for step in ("series", "seniority", "regimes", "forecasts", "exchanges", "dyad_series"):
        assert outcomes[step] == ["made for 3 collections"], step
    assert outcomes["dyad_years"] == ["made for 1 collection"]


def test_a_second_run_only_logs_that_nothing_changed(refreshed_store, tmp_path):
    home, own_airflow = refreshed_store.home, tmp_path / "own"
    before = published_rows(home / "frus.duckdb"), query(home, "FROM results ORDER BY ALL")
    foreign = {"AIRFLOW_HOME": str(own_airflow), "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": f"sqlite:///{own_airflow}"}
    done = frus_threats(home, "run", **foreign)
    assert done.returncode == 0, done.stderr
    assert "marenport: 0 volumes to read, 2 unchanged" in done.stdout
    assert (published_rows(home / "frus.duckdb"), query(home, "FROM results ORDER BY ALL")) == before
    outcomes = query(home, "SELECT outcome FROM refreshes QUALIFY run_id = arg_max(run_id, finished_at) OVER ()")
    assert len(outcomes) > 20
    assert [outcome for (outcome,) in outcomes if not outcome.startswith(("unchanged", "skipped"))] == []
    assert not own_airflow.exists()


def test_a_bad_volume_fails_the_run_after_the_rest_is_published(refreshed_store):
    edit_volume(refreshed_store, "demo1961v01", lambda xml: xml[:5000])
    edit_volume(refreshed_store, "demo1962v02", lambda xml: xml.replace("<p>", "<p>This one is fine. ", 1))
    done = frus_threats(refreshed_store.home, "run", "--collection", "Marenport", "--ingest-only")
    assert done.returncode == 1
    assert "FAILED: demo1961v01 is set aside" in done.stderr
    assert query(refreshed_store.home, "SELECT volume FROM sentences WHERE text = 'This one is fine.'")
    assert query(refreshed_store.home, "SELECT count(*) FROM documents WHERE volume = 'demo1961v01'") == [(110,)]


@pytest.mark.slow
def test_without_labelled_volumes_a_quick_run_scores_and_the_paper_says_why_not(demo_store, tmp_path):
    (tmp_path / "own.yaml").write_text("own: [demo1962v03]")
    own = {"FRUS_SOURCE": demo_store.settings.source, "FRUS_COLLECTIONS": str(tmp_path / "own.yaml")}
    done = frus_threats(tmp_path / "plain", "run", "--quick", "--collection", "own", **own)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "cross_validate: skipped" in done.stdout
    assert "Model in use: linear-" in done.stdout
    assert "Labelled volumes that are not loaded: frus19" in done.stdout
    assert "`status --all`" in " ".join(done.stdout.split())
    assert query(tmp_path / "plain", "SELECT count(*) FROM collections") == [(70,)]


def test_with_no_route_the_run_names_the_ways_out(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nowhere = f"http://127.0.0.1:{closed.getsockname()[1]}"
        done = frus_threats(tmp_path, "run", FRUS_SOURCE="github", FRUS_GITHUB_API=nowhere, FRUS_GITHUB_RAW=nowhere)
    assert done.returncode == 1
    assert "FRUS_SOURCE" in done.stderr
    assert "make demo" in done.stderr
    assert "Traceback" not in done.stderr


def test_ctrl_c_ends_the_run_and_all_its_processes(tmp_path):
    environment = os.environ | {"FRUS_HOME": str(tmp_path), "FRUS_WORKERS": "2"}
    with subprocess.Popen(
        [*COMMAND, "--demo", "run"], env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as run:
        assert any("volumes to read" in line for line in run.stdout)
        children = psutil.Process(run.pid).children(recursive=True)
        os.killpg(run.pid, signal.SIGINT)
        assert "== refresh_models" not in run.stdout.read()
    assert run.returncode == 130
    assert wait_for(lambda: not any(child.is_running() for child in children), "the children to end", 20)


def test_sql_is_read_only_and_its_csv_holds_no_formula(demo_run):
    done = frus_threats(demo_run.home, "sql", "SELECT '=1+1' AS text, -2 AS n, count(*) FROM volumes", "--csv")
    assert list(csv.reader(io.StringIO(done.stdout)))[1] == ["'=1+1", "-2", "4"]
    refused = frus_threats(demo_run.home, "sql", "DELETE FROM volumes")
    assert refused.returncode == 1
    assert "read-only" in refused.stderr


def test_a_failure_stops_what_depends_on_it_and_nothing_else(refreshed_store):
    (refreshed_store.settings.default_labels / "labels.csv").write_text("volume\n")
    refreshed_store.remove("mentions/demo1961v01")
    done = frus_threats(refreshed_store.home, "run", "--collection", "letters")
    assert done.returncode == 1
    assert "find_mentions: made for 1 volume  [The states and blocs that each sentence names]" in done.stdout
    assert "train_linear" not in done.stdout
    assert query(refreshed_store.home, "FROM refreshes WHERE step = 'find_mentions' AND outcome = 'made for 1 volume'")


def test_two_first_demos_at_once_both_get_the_corpus(tmp_path):
    environment = os.environ | {"FRUS_HOME": str(tmp_path)}
    commands = [subprocess.Popen([*COMMAND, "--demo", "paths", "dags"], env=environment) for _ in range(4)]
    assert [command.wait() for command in commands] == [0] * 4
    assert len(list(tmp_path.glob("demo/invented/*.xml"))) == 4


def test_native_libraries_start_no_threads_of_their_own(tmp_path):
    check = """from frus_threats.cli import main
main(["paths", "dags"])
import sklearn.svm, threadpoolctl
from frus_threats.store import Store
print({pool["num_threads"] for pool in threadpoolctl.threadpool_info()})
print(Store().connect().sql("SELECT current_setting('threads')").fetchall())"""
    environment = {"FRUS_HOME": str(tmp_path), "FRUS_WORKERS": "1"}
    assert subprocess.check_output([sys.executable, "-c", check], env=environment, text=True).endswith("{1}\n[(1,)]\n")


KILLING_SENIORITY = """
import os, sys
from frus_threats.cli import main
from frus_threats.measure import seniority
seniority.measure_seniority = lambda work: os.kill(os.getpid(), 9)
sys.exit(main())
"""


@pytest.mark.slow
def test_a_killed_worker_fails_only_its_own_measurement(refreshed_store):
    for name in refreshed_store.records("measure"):
        if name.startswith(("measure/seniority", "measure/series", "measure/exchanges")):
            refreshed_store.remove(name)
    home = refreshed_store.home
    environment = os.environ | {"FRUS_HOME": str(home), "FRUS_SOURCE": str(home / "no source"), "FRUS_WORKERS": "2"}
    subprocess.run([sys.executable, "-c", KILLING_SENIORITY, "run"], env=environment, capture_output=True, timeout=900)
    outcomes = dict(query(home, "SELECT step, arg_max(outcome, finished_at) FROM refreshes GROUP BY step"))
    assert [step for step, outcome in outcomes.items() if outcome.startswith("failed")] == ["seniority"]
    assert outcomes["series"] == outcomes["exchanges"] == "made for 3 collections"
