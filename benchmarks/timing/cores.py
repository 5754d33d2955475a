"""Times an ingest of every third volume through Airflow, on one core and on two.

usage: python benchmarks/timing/cores.py SCRATCH_HOME
"""

import os
import shutil
import sys
from pathlib import Path

from clock import command
from figures import report
from homes import new_home, volume_files


def ingest(home: Path, cores: list[int]) -> tuple[float, float]:
    """Seconds from the first raw file to the last volume's record, and in all."""
    home = new_home(home, volume_files()[::3])
    os.sched_setaffinity(0, cores)
    run = command(home, "run", "--ingest-only", "--collection", "all", FRUS_WORKERS=str(len(cores)))
    written = [file.stat().st_mtime for part in ("raw", "corpus") for file in home.glob(f"records/{part}/*")]
    shutil.rmtree(home)
    return max(written) - min(written), run.figures["seconds"]


if __name__ == "__main__":
    allowed = sorted(os.sched_getaffinity(0))
    on_one, on_two = (ingest(Path(sys.argv[1]), allowed[:count]) for count in (1, 2))
    labels = "Reading, splitting and checking", "The same, with Airflow's start and publishing"
    for label, one, two in zip(labels, on_one, on_two, strict=True):
        report(label, seconds_on_one_core=one, seconds_on_two=two, times_as_fast=one / two)
