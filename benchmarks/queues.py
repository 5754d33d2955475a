"""Times the next sentence of each queue, and an answer, in the package rather than through the pages.

    python benchmarks/queues.py HOME [--copies 7]

It works on a linked copy of the home, so the labels that it gives are thrown away. `--copies` repeats each volume
under new ids, and all are put in one collection.
"""

import argparse
import os
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa

from frus_threats.labels.coding import answer
from frus_threats.labels.constructs import save_construct
from frus_threats.labels.journal import SentenceKey
from frus_threats.labels.queues import next_sentence
from frus_threats.settings import Settings
from frus_threats.store import Store

ANSWERS = 100
QUEUES = [("random", "threat"), ("uncertain", "threat"), ("uncertain", "unscored"), ("second_opinion", "threat")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--copies", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.home.resolve().parent) as folder:
        for part in ("records", "outputs"):
            shutil.copytree(options.home / part, Path(folder) / part, copy_function=os.link)
        store = Store(Settings.load(Path(folder)))
        print(f"{enlarge(store, options.copies):,} sentences in the frame. Milliseconds, as CPU/wall:")
        save_construct(store, "unscored", "Has no model.", ["firm", "stand fast", "determined"], "benchmark")
        for queue, construct in QUEUES:
            offering, answering = [], []
            for turn in range(ANSWERS):
                start = clocks()
                offer = next_sentence(store, queue, construct, queue, "everything")
                offering.append((middle := clocks()) - start)
                answer(store, queue, construct, SentenceKey(*offer[:3]), turn % 2, queue, offer.draw)
                answering.append(clocks() - middle)
            figures = {
                "first": offering[0],
                "p95": np.percentile(offering, 95, axis=0),
                "answer p95": np.percentile(answering, 95, axis=0),
            }
            print(
                f"{queue:15}{construct:9}", *(f" {name} {cpu:.0f}/{wall:.0f}" for name, (cpu, wall) in figures.items())
            )


def clocks() -> np.ndarray:
    return np.array([time.process_time(), time.perf_counter()]) * 1000


def enlarge(store: Store, copies: int) -> int:
    for record in store.live():
        for copy in range(1, copies) if record.name.startswith(("corpus/", "scores/")) else ():
            volume = f"{record.volume}x{copy}"
            tables = {
                name: store.read(record, name) for name in record.tables.keys() & {"documents", "sentences", "scores"}
            }
            tables = {name: rows.set_column(0, "volume", pa.repeat(volume, len(rows))) for name, rows in tables.items()}
            store.put(f"{record.name}x{copy}", record.key, tables, volume=volume, info=record.info)
    corpus = store.records("corpus").values()
    with store.connect() as files:
        members = files.sql("SELECT 'everything' AS collection, volume, document FROM documents").df()
    info = {"volumes": [record.volume for record in corpus], "documents": len(members)}
    store.put("collections/everything", "1", {"collections": members}, info=info)
    return sum(record.info["sentences"] for record in corpus)


if __name__ == "__main__":
    main()
