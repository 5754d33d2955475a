"""Times estimates, measuring and the export, on copies of the volumes of a home that has been run.

    python benchmarks/timing/estimates.py HOME [FOLDER] [--sentences 7000000] [--only estimates|measuring|export]

FOLDER becomes a home with that many sentences, all in the collection `everything`. A later call uses it as it is.
"""

import argparse
import os
import secrets
import shlex
import shutil
import tempfile
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from clock import command, timed
from figures import report
from homes import scratch_copy

from frus_threats import pipeline
from frus_threats.measure import steps
from frus_threats.measure.estimator.loading import estimator_of
from frus_threats.parallel import collect_garbage_rarely, map_in_processes
from frus_threats.settings import Settings
from frus_threats.steps import Step, run_step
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
# `attribute` reads the text with a model, as scoring does, and so is no part of measuring.
MEASUREMENTS = [step for step in pipeline.MEASUREMENTS if step.name != "attribute"]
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
    name = "all" if COLLECTIONS.get(store, "all") else "everything"
    with store.connect() as files:
        members = files.sql(f"SELECT '{name}' AS collection, volume, document FROM documents").to_arrow_table()
    loaded = CORPUS.all(store)
    sentences = sum(record.info["sentences"] for record in loaded.values())
    info = {"volumes": sorted(loaded), "documents": len(members), "sentences": sentences, "fault": None}
    store.put(COLLECTIONS.name(name), secrets.token_hex(8), {"collections": members}, info=info)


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


def measure(store: Store, volume: str, step: Step) -> None:
    run_step(store, step, {"volume": [volume], "collection": ["everything", "all"]}.get(step.writes.per))


def side_by_side(store: Store, volume: str) -> None:
    """As the scheduler runs them: a step waits only for those that it reads, and for a free core."""
    first = [step for step in MEASUREMENTS if step.writes.per != "collection"]
    chain = [steps.series, steps.dyad_series]
    chains = [chain, *([step] for step in reversed(MEASUREMENTS) if step not in (*first, *chain))]
    for step in first:
        measure(store, volume, step)
    alone = Store(replace(store.settings, workers=1))
    list(map_in_processes(lambda own: [measure(alone, volume, step) for step in own], chains, store.settings.workers))


def measure_a_change(home: Path) -> None:
    with scratch_copy(home) as copy:
        store = Store(Settings.load(copy))
        volume = max(CORPUS.all(store))
        side_by_side(store, volume)

        drop_a_document(store, volume)
        each = {step.name: timed(partial(measure, store, volume, step)) for step in MEASUREMENTS}
        for name, figures in each.items():
            report(f"`{name}`", **figures)
        report("All measurements", **{name: sum(own[name] for own in each.values()) for name in figures})

        drop_a_document(store, volume)
        estimator_of.cache_clear()
        report("All measurements, side by side", **timed(partial(side_by_side, store, volume)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--sentences", type=int, default=0)
    parser.add_argument("--only", choices=["estimates", "measuring", "export"])
    options = parser.parse_args()
    collect_garbage_rarely()
    options.folder = options.folder or options.home
    if is_new := not options.folder.exists():
        for part in ("records", "outputs"):
            shutil.copytree(options.home / part, options.folder / part, copy_function=os.link)
        shutil.copy(options.home / "format.json", options.folder)
    store = Store(Settings.load(options.folder))
    if is_new:
        multiply(store, options.sentences)
    if options.only in (None, "estimates"):
        for question in QUESTIONS:
            report(f"`estimate {shlex.join(question)}`", **command(store.home, "estimate", *question).figures)
    if options.only in (None, "measuring"):
        measure_a_change(store.home)
    if options.only in (None, "export"):
        with tempfile.TemporaryDirectory(dir=options.folder) as release:
            report("`export`", **command(store.home, "export", release).figures)
