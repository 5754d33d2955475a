"""Times `frus-threats estimate`, imports included, and the regimes and forecasts of everything as one collection.

    python benchmarks/estimates.py HOME [--sentences 7000000]

It works on a linked copy of a home that has been run. `--sentences` adds copies of its volumes, without their text and
in other years, until there are that many.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.measure import steps
from frus_threats.settings import Settings
from frus_threats.steps import run_step
from frus_threats.store import Store
from frus_threats.store.datasets import COLLECTIONS, CORPUS

QUESTIONS = [
    ["--collection", "berlin"],
    ["--by", "year"],
    ["--by", "agency", "--compare", "--holding", "kind", "--holding", "year"],
    ["--by", "year", "--perceiver", "United States", "--source", "Soviet Union"],
]
READ = {"documents", "sentences", "scores", "document_scores", "voices"}
READ |= {"attributions", "pair_probabilities", "pair_scores"}


def multiply(store: Store, sentences: int) -> int:
    """Returns how many sentences the new collection `everything` has."""
    loaded = CORPUS.all(store)
    records = [record for record in store.live() if record.volume in loaded]
    size = sum(record.info["sentences"] for record in filter(CORPUS.holds, records))
    copies = max(1, round(sentences / size))
    for record in records if copies > 1 else ():
        tables = {name: store.read(record, name) for name in record.tables}
        for copy in range(1, copies):
            volume = f"{record.volume}x{copy}"
            changed = {name: _copied(name, rows, volume, copy) for name, rows in tables.items()}
            requires = {name.replace(record.volume, volume): key for name, key in record.requires.items()}
            name = record.name.replace(record.volume, volume)
            store.commit(
                replace(store.stage(name, record.key, changed, volume=volume), requires=requires, info=record.info)
            )
    with store.connect() as files:
        members = files.sql("SELECT 'everything' AS collection, volume, document FROM documents").to_arrow_table()
    info = {"volumes": sorted(CORPUS.all(store)), "documents": len(members), "sentences": size * copies, "fault": None}
    store.put(COLLECTIONS.name("everything"), "everything", {"collections": members}, info=info)
    return size * copies


def _copied(name: str, rows: pa.Table, volume: str, copy: int) -> pa.Table:
    rows = rows if name in READ else rows[:0]
    columns = dict(zip(rows.column_names, rows.columns, strict=True)) | {"volume": pa.repeat(volume, len(rows))}
    columns |= {text: pa.nulls(len(rows), rows[text].type) for text in columns.keys() & {"text", "stems"}}
    if name == "documents":
        columns["date"] = pc.subtract(rows["date"], timedelta(days=copy % 20 * 1826)).cast(pa.date32())
    return pa.table(columns)


def timed(label: str, call: Callable[[], object], who: int) -> None:
    started, before = time.perf_counter(), resource.getrusage(who)
    call()
    after = resource.getrusage(who)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(
        f"{time.perf_counter() - started:6.1f} s, {cpu:5.1f} s of CPU, {after.ru_maxrss / 1e6:.1f} GB so far: {label}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--sentences", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.home.resolve().parent) as folder:
        for part in ("records", "outputs"):
            shutil.copytree(options.home / part, Path(folder) / part, copy_function=os.link)
        shutil.copy(options.home / "format.json", folder)
        store = Store(Settings.load(Path(folder)))
        print(f"{multiply(store, options.sentences):,} sentences")
        for question in QUESTIONS:
            command = [sys.executable, "-m", "frus_threats.cli", "estimate", *question]
            run = partial(
                subprocess.run, command, env=os.environ | {"FRUS_HOME": folder}, stdout=subprocess.DEVNULL, check=True
            )
            timed(" ".join(question), run, resource.RUSAGE_CHILDREN)
        for step in (steps.regimes, steps.forecasts):
            timed(step.name, partial(run_step, store, step, ["everything"]), resource.RUSAGE_SELF)
