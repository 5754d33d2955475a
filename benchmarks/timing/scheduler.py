"""Times two nights under the real scheduler: one with nothing new, and one after a Berlin volume has changed.

usage: PYTHONPATH=tests python benchmarks/timing/scheduler.py HOME
"""

import sys
import time
from pathlib import Path

from airflow_server import Api, Server
from figures import report
from homes import add_a_document, scratch_copy

from frus_threats.orchestration.environment import write_secrets


def night(api: Api, ingests: list[str]) -> dict[str, float]:
    start, in_tasks = time.perf_counter(), 0
    for dags, params in ((ingests, {"required": False}), (["refresh_models"], {"quick": True})):
        for dag, run in [(dag, api.trigger(dag, **params)) for dag in dags]:
            if api.finish(dag, run) != "success":
                sys.exit(f"{dag} failed.")
            in_tasks += sum(task["duration"] or 0 for task in api.tasks(dag, run))
    return {"seconds": time.perf_counter() - start, "seconds_in_tasks": in_tasks}


if __name__ == "__main__":
    with scratch_copy(Path(sys.argv[1])) as home:
        # A run that started by itself would not be a quick one, and would score everything again.
        (config := home / "airflow" / "airflow.cfg").parent.mkdir()
        write_secrets(config)
        config.write_text(f"{config.read_text()}[scheduler]\nuse_job_schedule = False\n")
        ingests = [f"ingest_{file.stem}" for file in sorted(home.glob("records/collections/*.json"))]
        with Server(home, FRUS_SOURCE=str(home / "source")) as server:
            report("A night with nothing new", **night(server.api, ingests))
            add_a_document(home, "frus1961-63v15")
            report("A night after a volume with random labels has changed", **night(server.api, ingests))
            parsing = max(dag["last_parse_duration"] for dag in server.api.dags().values())
            report("Parsing the slowest DAG file", seconds=parsing)
