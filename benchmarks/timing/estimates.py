"""Times estimates, measuring again after one volume has changed, and the export, in a home that has been run.

usage: python benchmarks/timing/estimates.py HOME [--only estimates|measuring|export]

Measuring needs the collection `all`, which the homes of large_homes.py have.
"""

import argparse
import secrets
import shlex
import tempfile
from functools import partial
from pathlib import Path

import pyarrow.compute as pc
from clock import command, timed
from figures import report
from homes import scratch_copy

from frus_threats import pipeline
from frus_threats.ingest.steps import assign_documents
from frus_threats.measure.estimator.loading import estimator_of
from frus_threats.parallel import collect_garbage_rarely, limit_native_threads
from frus_threats.settings import Settings
from frus_threats.steps import Step, run_step
from frus_threats.steps.run import run_together
from frus_threats.store import Store
from frus_threats.store.datasets import COLLECTIONS, CORPUS

QUESTIONS = [
    "--collection berlin",
    "--by year",
    "--by week",
    "--by year --where \"'Cuba' IN mentions\"",
    "--by year --where \"text LIKE '%nuclear%'\"",
    "--by agency --compare --holding kind --holding year",
    "--by year --perceiver 'United States' --source 'Soviet Union'",
    "--by source",
    "--by domain",
    "--by kind --outcomes --csv",
]
# `attribute` reads the text with a model, as scoring does, and so is no part of measuring.
MEASUREMENTS = [step for step in pipeline.MEASUREMENTS if step.name != "attribute"]
# Only a dated document with scored sentences makes a period's measurements due. The fullest year comes first.
LAST_OF_EACH_YEAR = """
    SELECT arg_max(document, ordinal) AS document FROM documents SEMI JOIN document_scores USING (volume, document)
    WHERE date IS NOT NULL GROUP BY year(date) ORDER BY count(*) DESC, document
"""


def drop_documents(store: Store, volume: str, in_every_year: bool = False) -> None:
    """Leaves the volume's records as reading and scoring it again would."""
    records, key = [record for record in store.live() if record.volume == volume], secrets.token_hex(8)
    with store.connect(records) as files:
        last = files.sql(LAST_OF_EACH_YEAR).to_arrow_table()["document"].to_pylist()
    gone = pc.field("document").isin(last if in_every_year else last[:1])
    for record in records:
        tables = {name: store.read(record, name) for name in record.tables}
        tables = {
            name: rows.filter(~gone) if "document" in rows.column_names else rows for name, rows in tables.items()
        }
        requires = {name: key if name.endswith(volume) else old for name, old in record.requires.items()}
        store.put(record.name, key, tables, volume=volume, requires=requires, info=record.info)
    run_step(store, assign_documents, ["all"])


def measure(store: Store, volume: str, step: Step) -> None:
    run_step(store, step, {"volume": [volume], "collection": ["all"]}.get(step.writes.per))


def measure_all(store: Store) -> None:
    """As `run` does: the steps whose inputs are ready go together."""
    waiting = MEASUREMENTS
    while waiting:
        unmade = {dataset for step in waiting for dataset in step.outputs}
        ready = pipeline.next_together([step for step in waiting if unmade.isdisjoint(step.reads)])
        for ran in run_together(store, ready).values():
            ran.outcome()
        waiting = [step for step in waiting if step not in ready]


def measure_a_change(home: Path) -> None:
    with scratch_copy(home) as copy:
        store = Store(Settings.load(copy))
        assert COLLECTIONS.get(store, "all"), "With no collection `all`, the steps would have nothing to do."
        volume = max(CORPUS.all(store))
        measure_all(store)

        for change, in_every_year in (("one document", False), ("every year of the volume", True)):
            drop_documents(store, volume, in_every_year)
            estimator_of.cache_clear()
            report(f"All measurements, after a change in {change}", **timed(partial(measure_all, store)))

        drop_documents(store, volume, in_every_year=True)
        for step in MEASUREMENTS:
            report(f"`{step.name}`", **timed(partial(measure, store, volume, step)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--only", choices=["estimates", "measuring", "export"])
    options = parser.parse_args()
    # As every task and command does.
    limit_native_threads()
    collect_garbage_rarely()
    if options.only in (None, "estimates"):
        for question in QUESTIONS:
            report(f"`estimate {question}`", **command(options.home, "estimate", *shlex.split(question)).figures)
    if options.only in (None, "measuring"):
        measure_a_change(options.home)
    if options.only in (None, "export"):
        with tempfile.TemporaryDirectory(dir=options.home.parent) as release:
            report("`export`", **command(options.home, "export", release).figures)
