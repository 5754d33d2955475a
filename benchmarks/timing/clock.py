"""The time and memory of a command, or of a call."""

import os
import re
import resource
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import psutil

PROGRAM = str(Path(sys.executable).with_name("frus-threats"))
# A look at the memory takes some milliseconds from the command.
SECONDS_BETWEEN_LOOKS = 1
MAXRSS_BYTES = 1 if sys.platform == "darwin" else 1024
KEPT_LINES = 2000
# A DAG's first task starts at the line `== name`.
END_OF_TASK = re.compile(r"\s*[\d:]+\s+(?:(\w+):|==)")


class Finished(NamedTuple):
    figures: dict[str, float]
    # What it printed last, each line with the seconds since the start.
    lines: list[tuple[float, str]]

    def seconds_in(self, *steps: str) -> float:
        """`run` does one task at a time, and prints its name as each ends. Other lines tell of a task's progress."""
        ends = [(seconds, found[1]) for seconds, line in self.lines if (found := END_OF_TASK.match(line))]
        return sum(end - start for (start, _), (end, name) in pairwise(ends) if name in steps)


def command(home: Path, *arguments: object, program: str = PROGRAM, **environment: str) -> Finished:
    """Runs `frus-threats` as a user would, and ends the script if it fails."""
    environment = os.environ | {"FRUS_HOME": str(home), "FRUS_SOURCE": str(home / "source")} | environment
    call, start, peak = [program, *map(str, arguments)], time.perf_counter(), 0
    lines: deque[tuple[float, str]] = deque(maxlen=KEPT_LINES)
    process = psutil.Popen(call, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    def follow() -> tuple[int, resource.struct_rusage, float]:
        lines.extend((time.perf_counter() - start, line) for line in process.stdout)
        return *os.wait4(process.pid, 0)[1:], time.perf_counter() - start

    with ThreadPoolExecutor(1) as pool:
        ended = pool.submit(follow)
        while not wait([ended], SECONDS_BETWEEN_LOOKS).done:
            peak = max(peak, memory(process))
    status, usage, seconds = ended.result()
    if status:
        sys.exit("".join(line for _, line in list(lines)[-40:]) + f"This failed: {' '.join(call)}")
    gb = max(peak, usage.ru_maxrss * MAXRSS_BYTES) / 1e9
    return Finished({"seconds": seconds, "cpu_seconds": usage.ru_utime + usage.ru_stime, "gb": gb}, list(lines))


def memory(process: psutil.Process) -> int:
    """The bytes that it and its children hold. Pages that they share count once."""
    held = 0
    with suppress(psutil.Error):
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                held += getattr(info := each.memory_full_info(), "pss", info.uss)
    return held


def timed(call: Callable[[], object]) -> dict[str, float]:
    """The CPU seconds include those of the processes that it forks."""
    start, before = time.perf_counter(), sum(os.times()[:4])
    call()
    return {"seconds": time.perf_counter() - start, "cpu_seconds": sum(os.times()[:4]) - before}
