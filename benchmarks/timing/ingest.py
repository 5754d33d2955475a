"""Times the product from XML to Parquet against the two baselines, in CPU seconds on one core.

usage: python benchmarks/timing/ingest.py

The product builds all of its tables, metadata and correspondents included, and writes the sentences with their stems.
Writing the other tables is timed apart. Each contender has a fresh process, which first reads a two-word file so that
no clock counts loading libraries.
"""

import lzma
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
from baselines import BASELINES
from figures import report
from homes import volume_files

from frus_threats.archives.frus import read_volume
from frus_threats.corpus.tabulate import tabulate
from frus_threats.parallel import in_own_process
from frus_threats.store import parquet

# Each baseline reads one volume in so many. The paper's recipe is very slow.
SAMPLES = {"spacy": ("spaCy's sentencizer and cached Porter", 5), "paper": ("BeautifulSoup, Punkt and Porter", 20)}
TINY = '<div xmlns="http://www.tei-c.org/ns/1.0" type="document" xml:id="d1"><p>Libraries load.</p></div>'


def product(path: Path) -> dict[str, pa.Table]:
    tables = tabulate(read_volume(path.stem, path.read_bytes()))
    parquet.write("sentences", tables.pop("sentences"), path.with_suffix(".sentences.parquet"))
    return tables


def cpu_seconds(name: str, paths: list[Path], tiny: Path) -> tuple[float, float]:
    """Without and with writing the product's other tables."""
    pa.set_cpu_count(1)
    read = BASELINES.get(name, product)
    read(tiny)
    start, writing_others = time.process_time(), 0.0
    for path in paths:
        result, paused = read(path), time.process_time()
        for table, rows in result.items() if read is product else ():
            parquet.write(table, rows, path.with_suffix(f".{table}.parquet"))
        writing_others += time.process_time() - paused
    total = time.process_time() - start
    return total - writing_others, total


def unpack(source: Path, folder: Path) -> Path:
    path = folder / source.stem
    path.write_bytes(lzma.decompress(source.read_bytes()))
    return path


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        (tiny := Path(folder, "tiny.xml")).write_text(TINY)
        for baseline, (title, every) in SAMPLES.items():
            paths = [unpack(source, Path(folder)) for source in volume_files()[::every]]
            (ours, all_tables), (theirs, _) = (
                in_own_process(partial(cpu_seconds, name, paths, tiny)) for name in ("product", baseline)
            )
            for label, seconds in ((title, ours), (f"{title}, with all our tables written", all_tables)):
                report(label, volumes=len(paths), ours=seconds, baseline=theirs, times_as_fast=theirs / seconds)
