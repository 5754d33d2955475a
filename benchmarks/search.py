"""Times the same searches in the index, in SQLite's FTS5 and in plain DuckDB over the Parquet files.

    python benchmarks/search.py HOME [--copies 10]

The figures are CPU milliseconds, without the web server. The index and FTS5 count the matches and pick the first page.
DuckDB only counts, on the first third of the searches, so its times are lower bounds.
`--copies` leaves DuckDB out, and times the others at that many times the size.
"""

import argparse
import os
import random
import re
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import numpy as np
from pages import FILTERS, PHRASES, WORDS, multiply

from frus_threats.search.criteria import Criteria
from frus_threats.search.engine import search
from frus_threats.search.index import VolumeIndex
from frus_threats.search.steps import index_text
from frus_threats.settings import Settings
from frus_threats.steps import run_step
from frus_threats.store import Store
from frus_threats.store.query import literal
from frus_threats.store.snapshot import Snapshot

Engine = Callable[[Criteria], int]


def index(store: Store) -> Engine:
    snapshot = Snapshot(store)
    return lambda criteria: search(snapshot, criteria, 0, 25).sentences


def duckdb(store: Store) -> Engine:
    files = store.connect()
    return lambda criteria: files.sql(f"SELECT count(*) FROM ({criteria.sql()})").fetchall()[0][0]


def duckdb_one_substring(store: Store) -> Engine:
    """Less than any search needs: no word boundaries, letter case, filters or order."""
    files = store.connect()

    def count(criteria: Criteria) -> int:
        word = literal((criteria.stems or criteria.phrases[0])[0])
        return files.sql(f"SELECT count(*) FROM sentences WHERE contains(text, {word})").fetchall()[0][0]

    return count


def fts5(store: Store) -> Engine:
    """A file for each volume, as the store would keep it. It takes the place of the index's two look-ups."""
    files = {}
    for record in store.records("corpus").values():
        volume = str(record.volume)
        files[volume] = store.home / f"{re.sub(r'x[0-9]+$', '', volume)}.sqlite"
        if not files[volume].exists():
            rows = store.read(record, "sentences", ["text", "stems"]).to_pylist()
            with closing(sqlite3.connect(files[volume])) as database, database:
                database.execute("CREATE VIRTUAL TABLE words USING fts5(text, stems, content='', columnsize=0)")
                database.executemany(
                    "INSERT INTO words (rowid, text, stems) VALUES (?, ?, ?)",
                    ((at, row["text"], " ".join(row["stems"])) for at, row in enumerate(rows)),
                )
                database.execute("INSERT INTO words (words) VALUES ('optimize')")
    snapshot = Snapshot(store)
    # Left open, which is the best case: a server could not count on a thousand open files.
    connections = {file: sqlite3.connect(file) for file in set(files.values())}
    by_folder = {store.home / record.folder: files[str(record.volume)] for record in store.records("search").values()}

    def matching_rows(index: VolumeIndex, criteria: Criteria) -> np.ndarray:
        terms = [f'text: "{" ".join(phrase)}"' for phrase in criteria.phrases]
        terms += [f'stems: "{stem}"' for stem in criteria.stems]
        query = "SELECT group_concat(rowid) FROM words WHERE words MATCH ?"
        [rows] = connections[by_folder[index.folder]].execute(query, [" AND ".join(terms)]).fetchone()
        return np.fromstring(rows or "", np.int32, sep=",")

    def count(criteria: Criteria) -> int:
        with patch("frus_threats.search.engine._matching_rows", matching_rows):
            return search(snapshot, criteria, 0, 25).sentences

    return count


def searches(count: int) -> list[Criteria]:
    """The mix of benchmarks/pages.py."""
    pick = random.Random(1).choice
    return [
        Criteria.parse({"q": pick(queries), "match": match, "order": pick(["date", "score"]), **pick(FILTERS)})
        for _ in range(count // 3)
        for match, queries in (("words", WORDS), ("stems", WORDS), ("phrase", PHRASES))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--copies", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.home.resolve().parent) as folder:
        for part in ("records", "outputs"):
            shutil.copytree(options.home / part, Path(folder) / part, copy_function=os.link)
        store = Store(Settings.load(Path(folder)))
        run_step(store, index_text)
        multiply(store, options.copies)
        print(f"{'':22}{'median':>8}{'95th':>8}{'slowest':>9}{'matches':>12}")
        for make in [index, fts5] if options.copies > 1 else [index, fts5, duckdb_one_substring, duckdb]:
            engine, times, matches = make(store), [], 0
            for criteria in searches(60 if make in (duckdb, duckdb_one_substring) else 180):
                start = time.process_time()
                matches += engine(criteria)
                times.append(1000 * (time.process_time() - start))
            median, high, slowest = np.percentile(times, [50, 95, 100])
            print(f"{make.__name__:22}{median:8.0f}{high:8.0f}{slowest:9.0f}{matches:12,}", flush=True)


if __name__ == "__main__":
    main()
