"""Under the real scheduler."""

import pytest
from airflow_server import wait_for

from frus_threats.settings import Settings
from frus_threats.store import Store

pytestmark = pytest.mark.xdist_group("server")


def task(server, dag, run, name):
    return next((each for each in server.api.tasks(dag, run) if each["task_id"] == name), {"state": None})


def test_a_typo_fails_at_the_first_try(server):
    run = server.api.trigger("ingest_letters", force=["demo1961-62v40", ""])
    assert server.api.finish("ingest_letters", run) == "failed"
    assert task(server, "ingest_letters", run, "plan")["try_number"] == 1


@pytest.mark.slow
def test_a_task_that_died_with_the_server_runs_again_at_once(server):
    with Store(Settings.load(server.home)).lock("publish"):
        run = server.api.trigger("publish_database")
        dag = "publish_database"
        wait_for(lambda: any(each["state"] == "running" for each in server.api.tasks(dag)), "a task to hang")
        server.kill()
    server.start()
    # Airflow by itself would wait five minutes for its heartbeat.
    wait_for(lambda: task(server, dag, run, "publish")["state"] in ("success", "skipped"), "the task to end", 120)
