"""Times the product from XML to Parquet against the two baselines, in CPU seconds on one core.

usage: python benchmarks/ingest.py [VOLUME.xml[.xz]...]        (default: the five Berlin volumes in ../shared)

The product builds all of its tables, metadata and correspondents included, and writes the sentences with their stems.
Writing the other tables is timed apart. Libraries are imported before any clock starts, and every cache starts empty.
"""

import gc
import lzma
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas  # noqa: F401  Arrow would import it while the clock runs.
import pyarrow as pa
from baselines import BASELINES

from frus_threats.corpus.tabulate import tabulate
from frus_threats.corpus.tei import read_tei
from frus_threats.store import parquet

SHARED = Path(__file__).resolve().parents[2] / "shared" / "frus" / "volumes"
BERLIN = ("1955-57v26", "1958-60v08", "1958-60v09", "1961-63v15", "1964-68v15")


def product(path: Path) -> dict[str, pa.Table]:
    tables = tabulate(read_tei(path.stem, path.read_bytes()))
    parquet.write("sentences", tables.pop("sentences"), path.with_suffix(".sentences.parquet"))
    return tables


def write_others(tables: dict[str, pa.Table], path: Path) -> None:
    for name, rows in tables.items():
        parquet.write(name, rows, path.with_suffix(f".{name}.parquet"))


def unpack(source: Path, folder: Path) -> Path:
    path = folder / source.name.removesuffix(".xz")
    path.write_bytes(lzma.decompress(source.read_bytes()) if source.suffix == ".xz" else source.read_bytes())
    return path


def main(sources: list[Path]) -> None:
    pa.set_cpu_count(1)
    seconds: Counter[str] = Counter()

    def timed(name: str, work: Callable[..., Any], *arguments: object) -> Any:
        gc.collect()  # Nobody pays for another's garbage.
        start = time.process_time()
        result = work(*arguments)
        seconds[name] += time.process_time() - start
        return result

    with TemporaryDirectory() as folder:
        for source in sources:  # In turns, so that a change in the machine's load falls on all.
            path = unpack(source, Path(folder))
            timed("others", write_others, timed("product", product, path), path)
            for name in ("spacy", "paper"):
                timed(name, BASELINES[name], path)
    ours, all_tables = seconds["product"], seconds["product"] + seconds["others"]
    print(f"product\t{ours:.2f} s\t({all_tables:.2f} s with every table written)")
    for name in ("spacy", "paper"):
        print(f"{name}\t{seconds[name]:.2f} s\t{seconds[name] / ours:.1f}x\t({seconds[name] / all_tables:.1f}x)")


if __name__ == "__main__":
    main([Path(path) for path in sys.argv[1:]] or [SHARED / f"frus{volume}.xml.xz" for volume in BERLIN])
