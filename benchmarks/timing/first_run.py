"""Times a first `run --quick` on the built-in collections, and then one with nothing new, for each installation.

usage: python benchmarks/first_run.py SCRATCH_FOLDER [OTHER_FRUS_THREATS_COMMAND ...]

They run one after the other, so the machine should be idle. "Results" is when the first series were published.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

from archives import prepare


def timed(command: str, environment: dict[str, str]) -> str:
    start, before, results, refreshing = time.perf_counter(), os.times(), float("nan"), False
    with subprocess.Popen([command, "run", "--quick"], env=environment, stdout=subprocess.PIPE, text=True) as run:
        for line in run.stdout or ():
            if refreshing and "publish: " in line:
                results, refreshing = time.perf_counter() - start, False
            refreshing |= "== refresh_models" in line
    if run.returncode:
        sys.exit(f"{command} failed. See {environment['FRUS_HOME']}/logs.")
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return f"{time.perf_counter() - start:.1f} s, {cpu:.1f} CPU s, results after {results:.1f} s"


def main(folder: str, *others: str) -> None:
    for number, command in enumerate([str(Path(sys.executable).with_name("frus-threats")), *others]):
        environment = os.environ | prepare("collections", Path(folder, str(number)))
        for which in ("first run", "nothing new"):
            print(f"{command}, {which}: {timed(command, environment)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
