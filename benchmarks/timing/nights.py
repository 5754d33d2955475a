"""Times `run` on the full-size home: with nothing new, and after a change to one volume that has no labels.

usage: python benchmarks/timing/nights.py HOME
"""

import sys
from pathlib import Path

from clock import command
from figures import report
from homes import add_a_document, scratch_copy, volume_files

from frus_threats import pipeline

RUN = ("run", "--quick", "--collection", "all")

if __name__ == "__main__":
    with scratch_copy(Path(sys.argv[1])) as home:
        report("A run with nothing new", **command(home, *RUN).figures)
        # From the middle of the list, where the years are most crowded.
        files = volume_files()
        add_a_document(home, files[len(files) // 2].name.replace(".xml.xz", "x1"))
        run = command(home, *RUN)
    report("A run after one volume has changed", **run.figures)
    report("The measurements", seconds=run.seconds_in(*(step.name for step in pipeline.MEASUREMENTS)))
    report("Publishing", seconds=run.seconds_in("publish", "final_publish"))
    report("The report", seconds=run.seconds_in(pipeline.write_report.name))
