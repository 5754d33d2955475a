import stat
from pathlib import Path

import psutil
import pytest
import requests
from airflow_server import Server, wait_for
from support import frus_threats, published_rows

from frus_threats.demo import make_demo_home


@pytest.mark.xdist_group("server")
@pytest.mark.stops_server
def test_the_server_is_private_and_leaves_no_process(server):
    assert server.url in server.output
    assert requests.get(f"{server.url}/api/v2/dags", timeout=60).status_code == 401
    assert stat.S_IMODE((server.home / "airflow" / "passwords.json").stat().st_mode) == 0o600
    assert "already running" in frus_threats(server.home, "up").stderr
    run = server.api.trigger("ingest_letters")
    wait_for(lambda: any(each["start_date"] for each in server.api.tasks("ingest_letters", run)), "a task to start")

    processes = server.processes()
    listening = {
        tuple(each.laddr)
        for each in psutil.net_connections()
        if each.status == "LISTEN" and each.pid in {process.pid for process in processes}
    }
    assert listening == {("127.0.0.1", server.port)}
    server.stop()
    assert psutil.wait_procs(processes, timeout=5)[1] == []
    assert not Path(server.environment["HOME"], "airflow").exists()


@pytest.mark.slow
def test_the_scheduler_gives_the_rows_of_a_run(demo_run, tmp_path):
    make_demo_home(home := tmp_path / "été 1961")
    with Server(home) as server:
        forced = server.api.trigger("ingest_letters", force=["demo1961-62v04"])
        assert server.api.finish("ingest_letters", forced) == "success"
        server.api.settle()
        runs, dags = server.api.runs(), server.api.dags()
    assert {run["state"] for run in runs} == {"success"}
    assert sum(run["dag_id"] == "ingest_marenport" for run in runs) == 1
    assert any(run["run_type"] == "asset_triggered" for run in runs)
    assert all(dag["description"] and not dag["is_paused"] for dag in dags.values())

    expected, scheduled = published_rows(demo_run.home / "frus.duckdb"), published_rows(home / "frus.duckdb")
    assert [table for table in expected if scheduled[table] != expected[table]] == []
