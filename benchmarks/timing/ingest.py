"""Times the product from XML to Parquet against the two baselines, in CPU seconds on one core.

usage: python benchmarks/ingest.py [--no-paper] [VOLUME.xml[.xz]...]        (default: the five Berlin volumes)

The product builds all of its tables, metadata and correspondents included, and writes the sentences with their stems.
Writing the other tables is timed apart. Each run has a fresh process, which first reads a two-word file so that no
clock counts loading libraries. The figures are medians of three rounds.
"""

import argparse
import lzma
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pyarrow as pa
from archives import volume_files
from baselines import BASELINES

from frus_threats.archives.frus import read_volume
from frus_threats.corpus.tabulate import tabulate
from frus_threats.store import parquet

BERLIN = ("1955-57v26", "1958-60v08", "1958-60v09", "1961-63v15", "1964-68v15")
ROUNDS = 3
TINY = '<div xmlns="http://www.tei-c.org/ns/1.0" type="document" xml:id="d1"><p>Libraries load.</p></div>'


def product(path: Path) -> dict[str, pa.Table]:
    tables = tabulate(read_volume(path.stem, path.read_bytes()))
    parquet.write("sentences", tables.pop("sentences"), path.with_suffix(".sentences.parquet"))
    return tables


def write_others(tables: dict[str, pa.Table], path: Path) -> None:
    for name, rows in tables.items():
        parquet.write(name, rows, path.with_suffix(f".{name}.parquet"))


def unpack(source: Path, folder: Path) -> Path:
    path = folder / source.name.removesuffix(".xz")
    path.write_bytes(lzma.decompress(source.read_bytes()) if source.suffix == ".xz" else source.read_bytes())
    return path


def time_one(name: str, paths: list[Path], tiny: Path) -> dict[str, float]:
    """CPU seconds for one contender, and for the product also those with every table written."""
    pa.set_cpu_count(1)
    read = product if name == "product" else BASELINES[name]
    read(tiny)
    start, writing_others = time.process_time(), 0.0
    for path in paths:
        result = read(path)
        if name == "product":
            paused = time.process_time()
            write_others(result, path)
            writing_others += time.process_time() - paused
    total = time.process_time() - start
    return {name: total - writing_others} | ({"all tables": total} if name == "product" else {})


def main(sources: list[Path], baselines: list[str]) -> None:
    seconds: dict[str, list[float]] = defaultdict(list)
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        paths = [unpack(source, Path(folder)) for source in sources]
        (tiny := Path(folder) / "tiny.xml").write_text(TINY)
        for name in ("product", *baselines) * ROUNDS:
            for key, value in fresh.submit(time_one, name, paths, tiny).result().items():
                seconds[key].append(value)
    ours, all_tables = median(seconds["product"]), median(seconds["all tables"])
    print(f"product\t{ours:.2f} s\t({all_tables:.2f} s with every table written)")
    for name in baselines:
        theirs = median(seconds[name])
        print(f"{name}\t{theirs:.2f} s\t{theirs / ours:.1f}x\t({theirs / all_tables:.1f}x)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Times the product from XML to Parquet against the baselines.")
    parser.add_argument("volumes", nargs="*", type=Path)
    parser.add_argument("--no-paper", action="store_true", help="leave out the paper's recipe, which is very slow")
    chosen = parser.parse_args()
    files = chosen.volumes or volume_files([f"frus{volume}" for volume in BERLIN])
    main(files, ["spacy"] if chosen.no_paper else ["spacy", "paper"])
