"""Times a first run on the built-in collections, and then one with nothing new. It leaves the home for other parts.

usage: python benchmarks/timing/first_run.py HOME [--shipped] [--command OTHER_FRUS_THREATS]
"""

import argparse
from pathlib import Path

from clock import PROGRAM, Finished, command
from figures import report
from homes import new_home, volume_files


def first_results(run: Finished) -> float:
    """When the first series were published."""
    refresh = next(seconds for seconds, line in run.lines if "== refresh_models" in line)
    return next(seconds for seconds, line in run.lines if seconds > refresh and "publish: " in line)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--shipped", action="store_true", help="score with the whole shipped model, not `--quick`")
    parser.add_argument("--command", default=PROGRAM, help="another installation's frus-threats")
    options = parser.parse_args()
    home, arguments = new_home(options.home, volume_files()), ["run"] if options.shipped else ["run", "--quick"]
    first = command(home, *arguments, program=options.command)
    report("A first run", **first.figures)
    report("Until the series are published", seconds=first_results(first))
    if options.command == PROGRAM:
        report("Who fears whom", seconds=first.seconds_in("attribute"))
    report("A run with nothing new", **command(home, *arguments, program=options.command).figures)
