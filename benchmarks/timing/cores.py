"""Times a whole ingest of the 96 volumes through Airflow, on one core and on two, beside the spacy baseline.

usage: PYTHONPATH=tests python benchmarks/cores.py SCRATCH_FOLDER

"Read and split" runs from the first raw file to the last volume's record, so it includes the checks.
"""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from airflow_server import Server
from archives import prepare, volume_files
from baselines import BASELINES
from ingest import unpack
from support import frus_threats

from frus_threats.orchestration.environment import write_secrets


def by_command(environment: dict[str, str]) -> None:
    home = Path(environment["FRUS_HOME"])
    assert frus_threats(home, "run", "--ingest-only", "--collection", "everything", **environment).returncode == 0


def by_scheduler(environment: dict[str, str]) -> None:
    home = Path(environment["FRUS_HOME"])
    # Only the one DAG is to run, so the others must not start by themselves.
    (home / "airflow").mkdir(parents=True)
    write_secrets(home / "airflow" / "airflow.cfg")
    with (home / "airflow" / "airflow.cfg").open("a") as config:
        config.write("[scheduler]\nuse_job_schedule = False\n")
    with Server(home, **environment) as server:
        assert server.api.finish("ingest_everything", server.api.trigger("ingest_everything")) == "success"


def measure(ingest: Callable[[dict[str, str]], None], cores: int, folder: Path) -> tuple[float, float]:
    environment = prepare("all", folder) | {"FRUS_WORKERS": str(cores)}
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:cores])
    start = time.perf_counter()
    ingest(environment)
    whole = time.perf_counter() - start
    os.sched_setaffinity(0, allowed)
    written = [file.stat().st_mtime for part in ("raw", "corpus") for file in folder.glob(f"home/records/{part}/*")]
    return whole, max(written) - min(written)


def main(folder: Path) -> None:
    for ingest in (by_command, by_scheduler):
        (_, one), (whole, two) = (measure(ingest, cores, folder) for cores in (1, 2))
        print(f"{ingest.__name__}: read and split {one:.1f} s on one core, {two:.1f} s on two ({one / two:.2f}x)")
        print(
            f"{ingest.__name__}: {whole:.1f} s in all on two, with Airflow's start, checks and publishing", flush=True
        )
    baseline = 0.0
    for source in volume_files():
        path = unpack(source, folder)
        start = time.process_time()
        BASELINES["spacy"](path)
        baseline += time.process_time() - start
        path.unlink()
    print(f"spacy baseline: {baseline:.1f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
