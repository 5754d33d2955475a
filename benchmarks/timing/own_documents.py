"""Time and memory to load and publish many short documents, as a sheet and as a folder.

usage: PYTHONPATH=tests python benchmarks/timing/own_documents.py [SIZE ...]

The documents are invented, with three sentences and no id. Each load has a process and a home of its own.
"""

import csv
import datetime
import os
import random
import resource
import sys
import tempfile
import time
from pathlib import Path

from figures import report
from support import ingest

from frus_threats.ingest.steps import keep_columns
from frus_threats.parallel import in_own_process
from frus_threats.publishing.publish import publish
from frus_threats.steps import run_step
from frus_threats.store import Store
from frus_threats.store.datasets import CORPUS

SIZES = (10, 100_000)


def write_documents(folder: Path, count: int, as_sheet: bool) -> int:
    """Returns the bytes of text."""
    draw, size = random.Random(count), 0
    words = ["".join(draw.choices("aeioubdfglmnprst", k=draw.randint(3, 9))) for _ in range(20_000)]
    (folder / "files").mkdir()
    with (folder / ("sheet.csv" if as_sheet else "files/metadata.csv")).open("w", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(["date", "author", "country", "party", "text" if as_sheet else "file"])
        for number in range(count):
            text = " ".join(f"The {' '.join(draw.choices(words, k=14))}." for _ in range(3))
            size += len(text)
            if not as_sheet:
                (folder / "files" / f"{number}.txt").write_text(text)
            day = datetime.date(1990, 1, 1) + datetime.timedelta(draw.randrange(11_000))
            author = f"Member {draw.randrange(500)}"
            sheet.writerow([f"{day:%d %B %Y}", author, "France", draw.choice("ABC"), text if as_sheet else number])
    (folder / "own.yaml").write_text(f"many: {{documents: {'sheet.csv' if as_sheet else 'files'}}}")
    return size


def load(folder: Path, count: int) -> tuple[float, float, float]:
    """CPU seconds of the first run, its peak memory in GB, and the CPU seconds of a run with nothing changed."""
    os.environ.update(FRUS_HOME=str(folder / "home"), FRUS_COLLECTIONS=str(folder / "own.yaml"), FRUS_WORKERS="1")
    store, seconds = Store(), []
    for _ in range(2):
        start = time.process_time()
        ingest(store, "many")
        run_step(store, keep_columns)
        publish(store)
        seconds.append(time.process_time() - start)
    assert CORPUS.get(store, "own-many").info["documents"] == count
    return seconds[0], resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6, seconds[1]


def measure(count: int, as_sheet: bool) -> tuple[float, ...]:
    with tempfile.TemporaryDirectory() as folder:
        size = write_documents(Path(folder), count, as_sheet)
        return size / 1e6, *in_own_process(lambda: load(Path(folder), count))


if __name__ == "__main__":
    for form in ("sheet", "folder"):
        for count in map(int, sys.argv[1:] or SIZES):
            text, seconds, gb, again = measure(count, form == "sheet")
            label = f"A {form} of {count:,} documents"
            report(label, mb_of_text=text, cpu_seconds=seconds, gb=gb, cpu_seconds_with_nothing_new=again)
