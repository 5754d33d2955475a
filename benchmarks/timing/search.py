"""Times searches in the index, and the same as SQL over the Parquet files.

    python benchmarks/search.py HOME [--copies 9]

The figures are CPU milliseconds, without the web server. The index counts the matches and gives the first page.
DuckDB only counts, and only on the first few searches. `--copies` leaves DuckDB out. It needs PYTHONPATH=tests.
"""

import argparse
import random
import time
from collections.abc import Callable

import numpy as np
from copies import add_options, linked_copy
from pages import FILTERS, PHRASES, WORDS

from frus_threats.search.criteria import Criteria
from frus_threats.search.engine import search
from frus_threats.store.snapshot import Snapshot

SEARCHES = 180
SCANS = 9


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
    add_options(parser)
    options = parser.parse_args()
    with linked_copy(options) as store:
        snapshot, files = Snapshot(store), store.connect()
        print(f"{'':22}{'median':>8}{'95th':>8}{'slowest':>9}{'matches':>12}")
        report("index", searches(SEARCHES), lambda criteria: search(snapshot, criteria, 0, 25).sentences)
        if options.copies == 1:
            spelled_out = [search(snapshot, criteria, 0, 1).criteria for criteria in searches(SCANS)]
            report(
                "duckdb", spelled_out, lambda each: files.sql(f"SELECT count(*) FROM ({each.sql()})").fetchall()[0][0]
            )


def report(name: str, asked: list[Criteria], count: Callable[[Criteria], int]) -> None:
    times, matches = [], 0
    for criteria in asked:
        start = time.process_time()
        matches += count(criteria)
        times.append(1000 * (time.process_time() - start))
    median, high, slowest = np.percentile(times, [50, 95, 100])
    print(f"{name:22}{median:8.0f}{high:8.0f}{slowest:9.0f}{matches:12,}", flush=True)


if __name__ == "__main__":
    main()
