"""Times the DAGs under the real scheduler: a first load, then a night with nothing new.

usage: PYTHONPATH=tests python benchmarks/scheduler.py one|collections|all|full SCRATCH_FOLDER
"""

import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import psutil
from airflow_server import Api, Server
from archives import prepare


def print_task_times(title: str, api: Api, runs: list[tuple[str, str]]) -> None:
    seconds: Counter[str] = Counter()
    for dag, run in runs:
        for task in api.tasks(dag, run):
            seconds[task["task_id"]] += task["duration"] or 0
    longest = ", ".join(f"{name} {spent:.1f}" for name, spent in seconds.most_common(6))
    print(f"{title}: {seconds.total():.1f} s of task time ({longest})", flush=True)


def memory(process: psutil.Process) -> int:
    with suppress(psutil.NoSuchProcess):
        return process.memory_info().rss
    return 0


def main(size: str, folder: Path) -> None:
    environment = prepare(size, folder)
    # With the hub out of reach no encoder is trained; benchmarks/scoring.py times that.
    no_hub = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(folder.resolve() / "hub")}
    with Server(Path(environment["FRUS_HOME"]), **environment, **no_hub) as server:
        api = server.api
        start = time.perf_counter()
        with ThreadPoolExecutor(1) as pool:
            settled, peak = pool.submit(api.settle), 0
            while not wait([settled], 1).done:
                peak = max(peak, *map(memory, server.processes()))
            settled.result()
        print(f"{size}, first load: {time.perf_counter() - start:.0f} s; largest process {peak / 2**20:.0f} MB")
        assert {run["state"] for run in api.runs()} == {"success"}
        print_task_times(f"{size}, first load", api, [(run["dag_id"], run["dag_run_id"]) for run in api.runs()])
        night, start = [], time.perf_counter()
        for dag in sorted(dag for dag in api.dags() if dag.startswith(("ingest_", "refresh_")) and dag != "ingest_all"):
            night.append((dag, api.trigger(dag, required=False, quick=True)))
            assert api.finish(*night[-1]) == "success"
        print(f"{size}, nothing new: {time.perf_counter() - start:.0f} s, one DAG after another")
        print_task_times(f"{size}, nothing new", api, night)
        parsing = max(dag["last_parse_duration"] for dag in api.dags().values())
        print(f"slowest DAG file: {parsing:.2f} s to parse")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
