from contextlib import suppress

import psutil
import pytest
from airflow_server import wait_for
from cluster.topology import Cluster, compose_config, compose_services
from support import frus_threats, published_rows

pytestmark = pytest.mark.slow

VOLUMES = ("frus1961-63v06", "frus1969-76v01")


def test_the_file_has_no_secret_of_its_own_and_no_open_port(tmp_path):
    assert "run make .env" in compose_config(tmp_path, "--env-file", "/dev/null").stderr
    services = compose_services(tmp_path)
    assert [port["host_ip"] for service in services.values() for port in service.get("ports", [])] == ["127.0.0.1"]
    assert [name for name, service in services.items() if "healthcheck" not in service] == ["setup"]


def test_celery_gives_the_rows_of_a_local_run_although_a_worker_is_killed(tmp_path, volumes_folder):
    (tmp_path / "source").mkdir()
    for volume in VOLUMES:
        (tmp_path / "source" / f"{volume}.xml.xz").symlink_to(volumes_folder / f"{volume}.xml.xz")
    cluster = Cluster(tmp_path)
    with cluster.running() as api:
        wait_for(lambda: list(cluster.home.glob("records/raw/*.json")), "a worker to be in the middle of a batch")
        victim = wait_for(lambda: next(filter(is_ingesting, cluster.workers), None), "the worker that has it")
        for process in [victim, *victim.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        api.settle()
        assert {run["state"] for run in api.runs()} == {"success"}
        tasks = [task for run in api.runs() for task in api.tasks(run["dag_id"], run["dag_run_id"])]
        assert any(task["try_number"] > 1 and task["task_id"] == "read_volumes" for task in tasks)
        assert all(map(cluster.is_healthy, ["scheduler", "dag-processor", "api-server"]))
        ours = {process.pid for process in psutil.Process().children(recursive=True)}
        sockets = [each for each in psutil.net_connections() if each.status == "LISTEN" and each.pid in ours]
        assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}

    done = frus_threats(tmp_path / "local", "run", FRUS_SOURCE=str(tmp_path / "source"))
    assert done.returncode == 0, done.stderr
    local, celery = published_rows(tmp_path / "local" / "frus.duckdb"), published_rows(cluster.home / "frus.duckdb")
    assert local["scores"]
    assert [table for table in local if celery[table] != local[table]] == []


def is_ingesting(worker):
    with suppress(psutil.NoSuchProcess):
        return any("ingest~" in file.path for child in worker.children(recursive=True) for file in child.open_files())
