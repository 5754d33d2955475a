"""Makes the homes that the other parts share, and times the runs that do so.

usage: python benchmarks/timing/large_homes.py HOME                     all real volumes, from empty
       python benchmarks/timing/large_homes.py HOME --copy OTHER_HOME   the archive's size, from copies of its volumes
"""

import argparse
import os
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
from clock import command
from figures import report
from homes import link_home, new_home, volume_files

from frus_threats import pipeline
from frus_threats.parallel import in_own_process, map_in_processes
from frus_threats.settings import Settings
from frus_threats.steps.plan import is_due, partitions_of, plan
from frus_threats.store import Record, Store
from frus_threats.store.datasets import ATTRIBUTION_LABELS, CORPUS, LABEL_PLACES

# The copies are spread over the decades, as the archive is. The first keeps its dates, so that it can be read again.
BETWEEN_COPIES = timedelta(days=5 * 365 + 1)


def multiply(store: Store, times: int) -> None:
    """Each volume stands that many times, as if it had been read, scored and attributed under each id."""
    loaded = CORPUS.all(store)
    by_volume = [each for each in store.live() if Path(each.name).name in loaded and not LABEL_PLACES.holds(each)]
    list(map_in_processes(lambda record: _copy(store, record, times), by_volume, store.settings.workers))
    for volume in loaded:
        file = store.home / "source" / f"{volume}.xml.xz"
        for copy in range(1, times):
            file.with_name(f"{volume}x{copy}.xml.xz").symlink_to(file.resolve())
    for step in pipeline.STEPS:
        for work in plan(store, step, partitions_of(store, step)) if step.writes.per == "volume" else ():
            if work.last and is_due(work):
                store.commit(replace(work.last, made_from=work.made_from))


def _copy(store: Store, record: Record, times: int) -> None:
    volume, tables = Path(record.name).name, {name: store.read(record, name) for name in record.tables}
    if ATTRIBUTION_LABELS.holds(record):
        # Copies have no labels, as most of the archive has none.
        tables = {name: rows[:0] for name, rows in tables.items()}
    for copy in range(1, times):
        new = f"{volume}x{copy}"
        staged = store.stage(
            record.name.replace(volume, new),
            record.key,
            {name: _moved(rows, new, (copy - 1) * BETWEEN_COPIES) for name, rows in tables.items()},
            volume=record.volume and new,
            requires={name.replace(volume, new): key for name, key in record.requires.items()},
            info=record.info,
            made_from=record.made_from,
        )
        for file in record.checksums.keys() - staged.checksums.keys():
            (store.home / staged.folder).mkdir(exist_ok=True)
            os.link(store.path(record, file), store.path(staged, file))
        store.commit(replace(staged, checksums=record.checksums | staged.checksums))


def _moved(rows: pa.Table, volume: str, back: timedelta) -> pa.Table:
    columns = {
        name: pc.subtract(column, back).cast(column.type) if pa.types.is_date(column.type) else column
        for name, column in zip(rows.column_names, rows.columns, strict=True)
    }
    return pa.table(columns | {"volume": pa.repeat(volume, len(rows))})


def report_size(home: Path) -> None:
    store = Store(Settings.load(home))
    sizes = {name: sum(each.info[name] for each in CORPUS.all(store).values()) for name in ("documents", "sentences")}
    report("Size", volumes=len(CORPUS.all(store)), **sizes, database_gb=store.settings.database.stat().st_size / 1e9)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--copy", type=Path, metavar="OTHER_HOME")
    parser.add_argument("--times", type=int, default=7, help="how often each volume stands (default: %(default)s)")
    options = parser.parse_args()
    if options.copy:
        home = link_home(options.copy, options.home)
        in_own_process(lambda: multiply(Store(Settings.load(home)), options.times))
        run = command(home, "run", "--quick", "--collection", "all")
        report("Measuring, publishing and reporting on all copies", **run.figures)
    else:
        home = new_home(options.home, volume_files())
        ingest = command(home, "run", "--ingest-only", "--collection", "all")
        report("Reading, checking and publishing all volumes", **ingest.figures)
        report("The first `run --quick` after that", **command(home, "run", "--quick").figures)
    report_size(home)
