"""Times estimates, measuring and the export, on copies of the volumes of a home that has been run.

    python benchmarks/estimates.py HOME FOLDER [--sentences 7000000] [--only estimates|measuring|export]

FOLDER becomes a home with that many sentences, all in the collection `everything`. A later call uses it as it is.
"""

import argparse
import os
import resource
import secrets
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

from frus_threats import pipeline
from frus_threats.settings import Settings
from frus_threats.steps import run_step
from frus_threats.store import Record, Store
from frus_threats.store.datasets import COLLECTIONS, CORPUS

QUESTIONS = [
    ["--collection", "berlin"],
    ["--by", "year"],
    ["--by", "week"],
    ["--by", "year", "--where", "'Cuba' IN mentions"],
    ["--by", "year", "--where", "text LIKE '%nuclear%'"],
    ["--by", "agency", "--compare", "--holding", "kind", "--holding", "year"],
    ["--by", "year", "--perceiver", "United States", "--source", "Soviet Union"],
    ["--by", "source"],
    ["--by", "domain"],
    ["--by", "kind", "--outcomes", "--csv"],
]
# Copies have no labels, as most volumes have none.
NOT_COPIED = {"label_places", "attribution_labels"}


def multiply(store: Store, sentences: int) -> None:
    loaded = CORPUS.all(store)
    size = sum(record.info["sentences"] for record in loaded.values())
    for record in store.live():
        if record.volume in loaded and record.tables:
            tables = {name: store.read(record, name) for name in record.tables}
            for copy in range(1, round(sentences / size)):
                volume = f"{record.volume}x{copy}"
                requires = {name.replace(record.volume, volume): key for name, key in record.requires.items()}
                copied = replace(record, name=record.name.replace(record.volume, volume), requires=requires)
                put(store, replace(copied, volume=volume), {n: _copied(n, t, volume, copy) for n, t in tables.items()})
    collect(store)


def _copied(name: str, rows: pa.Table, volume: str, copy: int) -> pa.Table:
    rows = rows[:0] if name in NOT_COPIED else rows
    columns = dict(zip(rows.column_names, rows.columns, strict=True)) | {"volume": pa.repeat(volume, len(rows))}
    if name == "documents":
        columns["date"] = pc.subtract(rows["date"], timedelta(days=copy % 20 * 1826)).cast(pa.date32())
    return pa.table(columns)


def put(store: Store, like: Record, tables: dict[str, pa.Table]) -> None:
    store.put(like.name, like.key, tables, volume=like.volume, requires=like.requires, info=like.info)


def collect(store: Store) -> None:
    with store.connect() as files:
        members = files.sql("SELECT 'everything' AS collection, volume, document FROM documents").to_arrow_table()
    loaded = CORPUS.all(store)
    sentences = sum(record.info["sentences"] for record in loaded.values())
    info = {"volumes": sorted(loaded), "documents": len(members), "sentences": sentences, "fault": None}
    store.put(COLLECTIONS.name("everything"), secrets.token_hex(8), {"collections": members}, info=info)


def drop_a_document(store: Store, volume: str) -> None:
    """Leaves the volume's records as reading and scoring it again would."""
    records, key = [record for record in store.live() if record.volume == volume], secrets.token_hex(8)
    gone = pc.field("document") == store.read(CORPUS.get(store, volume), "documents")["document"][-1]
    for record in records:
        tables = {name: store.read(record, name) for name in record.tables}
        tables = {
            name: rows.filter(~gone) if "document" in rows.column_names else rows for name, rows in tables.items()
        }
        requires = {name: key if name.endswith(volume) else old for name, old in record.requires.items()}
        put(store, replace(record, key=key, requires=requires), tables)
    collect(store)


def timed(label: str, call: Callable[[], object], who: int = resource.RUSAGE_SELF) -> None:
    started, before = time.perf_counter(), resource.getrusage(who)
    call()
    wall, after = time.perf_counter() - started, resource.getrusage(who)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{wall:6.1f} s, {cpu:5.1f} s of CPU, {after.ru_maxrss / 1e6:.1f} GB so far: {label}", flush=True)


def command(store: Store, *arguments: str) -> None:
    call = [sys.executable, "-m", "frus_threats.cli", *arguments]
    run = partial(subprocess.run, call, env=os.environ | {"FRUS_HOME": str(store.home)}, check=True)
    timed(" ".join(arguments), partial(run, capture_output=True), resource.RUSAGE_CHILDREN)


def measure(store: Store, volume: str) -> None:
    for step in pipeline.MEASUREMENTS:
        only = {"volume": [volume], "collection": ["everything", "all"]}.get(step.writes.per)
        timed(step.name, partial(run_step, store, step, only))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sentences", type=int, default=0)
    parser.add_argument("--only", choices=["estimates", "measuring", "export"])
    options = parser.parse_args()
    if is_new := not options.folder.exists():
        for part in ("records", "outputs"):
            shutil.copytree(options.home / part, options.folder / part, copy_function=os.link)
        shutil.copy(options.home / "format.json", options.folder)
    store = Store(Settings.load(options.folder))
    if is_new:
        multiply(store, options.sentences)
    print(f"{COLLECTIONS.get(store, 'everything').info['sentences']:,} sentences")
    if options.only in (None, "estimates"):
        for question in QUESTIONS:
            command(store, "estimate", *question)
    if options.only in (None, "measuring"):
        volume = max(CORPUS.all(store))
        timed("all that is due", partial(measure, store, volume))
        drop_a_document(store, volume)
        timed("all, after one volume has changed", partial(measure, store, volume))
    if options.only in (None, "export"):
        with tempfile.TemporaryDirectory(dir=options.folder) as release:
            command(store, "export", release)
