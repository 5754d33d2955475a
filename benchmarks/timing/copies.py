"""A home to time pages in: a linked copy, in which each volume may stand several times under new ids."""

import argparse
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from frus_threats.search.steps import index_text
from frus_threats.settings import Settings
from frus_threats.steps import run_step
from frus_threats.steps.plan import partitions_of, plan
from frus_threats.store import Record, Store

COPIED = ("corpus", "states", "scores", "voices", "attributions", "search")
# The pages find the large tables by their record, so only these need the new id.
RENAMED = {"volumes", "documents", "correspondents"}
EVERYTHING = "all"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("home", type=Path)
    parser.add_argument("--copies", type=int, default=1, help="of each volume; 9 make the size of the whole archive")


@contextmanager
def linked_copy(options: argparse.Namespace) -> Iterator[Store]:
    """Whatever is written to it, such as labels, is thrown away. All its documents are in the collection `all`."""
    with tempfile.TemporaryDirectory(dir=options.home.resolve().parent) as folder:
        for part in ("records", "outputs"):
            shutil.copytree(options.home / part, Path(folder) / part, copy_function=os.link)
        store = Store(Settings.load(Path(folder)))
        run_step(store, index_text)
        for record in store.live():
            for copy in range(1, options.copies) if record.name.partition("/")[0] in COPIED else ():
                _copy(store, record, f"{record.volume}x{copy}")
        for work in plan(store, index_text, partitions_of(store, index_text)):
            if work.last and work.last.made_from != work.made_from:
                store.commit(replace(work.last, made_from=work.made_from))
        _collect_everything(store)
        yield store


def _copy(store: Store, record: Record, volume: str) -> None:
    renamed = {}
    for table in record.tables.keys() & RENAMED:
        rows = store.read(record, table)
        renamed[table] = rows.set_column(0, "volume", pa.array([volume] * len(rows), pa.string()))
    name = record.name.replace(str(record.volume), volume)
    staged = store.stage(name, record.key, renamed, volume=volume, info=record.info)
    (store.home / staged.folder).mkdir(exist_ok=True)
    for path in (store.home / record.folder).glob("*"):
        with suppress(FileExistsError):
            os.link(path, store.path(staged, path.name))
    staged.tables.update(record.tables)
    store.commit(staged)


def _collect_everything(store: Store) -> None:
    corpus = store.records("corpus").values()
    members = pa.concat_tables(store.read(record, "documents", ["volume", "document"]) for record in corpus)
    sentences = sum(record.info["sentences"] for record in corpus)
    info = {
        "volumes": [each.volume for each in corpus],
        "documents": len(members),
        "sentences": sentences,
        "fault": None,
    }
    rows = members.append_column("collection", pa.repeat(EVERYTHING, len(members)))
    store.put(f"collections/{EVERYTHING}", "1", {"collections": rows}, info=info)
    print(f"{len(corpus)} volumes, {sentences:,} sentences in the frame", flush=True)
