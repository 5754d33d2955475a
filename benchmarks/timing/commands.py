"""Times each command at one size: wall and CPU seconds, and the memory of its largest process.

usage: PYTHONPATH=tests python benchmarks/interfaces.py one|collections|all|full SCRATCH_FOLDER
"""

import lzma
import os
import subprocess
import sys
import time
from pathlib import Path

from archives import prepare
from support import COMMAND

EXAMPLES = sorted((Path(__file__).parents[1] / "sql" / "examples").glob("*.sql"))
SAMPLE = """SELECT text, hash(text) % 2 AS label FROM sentences
WHERE in_frame QUALIFY count(*) OVER (PARTITION BY fingerprint) = 1"""


def timed(name: str, *arguments: object, output: Path | None = None) -> float:
    start = time.perf_counter()
    with (output or Path(os.devnull)).open("w") as file:
        process = subprocess.Popen([*COMMAND, *map(str, arguments)], stdout=file)
        _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    if status:
        sys.exit(f"{name} failed.")
    print(f"{name:<44}{wall:8.2f}{usage.ru_utime + usage.ru_stime:8.2f}{usage.ru_maxrss / 1024:8.0f}", flush=True)
    return wall


def add_a_document(file: Path) -> None:
    before, end, after = lzma.decompress(file.read_bytes()).rpartition(b"</body>")
    added = b'<div type="document" xml:id="d9999"><head>Letter</head><p>This sentence is new.</p></div>'
    file.unlink()
    file.with_suffix("").write_bytes(before + added + end + after)


def main(size: str, folder: Path) -> None:
    os.environ.update(prepare(size, folder))
    picked = ["--collection", "everything"] if size in ("all", "full") else []
    print(f"{size:<44}{'wall s':>8}{'CPU s':>8}{'MB':>8}")
    timed("run --ingest-only, from empty", "run", "--ingest-only", *picked, output=folder / "ingest.txt")
    timed("run --quick, the first refresh", "run", "--quick", *picked, output=folder / "refresh.txt")
    timed("run --quick, nothing new", "run", "--quick", *picked, output=folder / "unchanged.txt")
    # Where all are loaded, one without labels, as most of the archive is.
    add_a_document(folder / "source" / f"{'frus1964-68v14' if picked else 'frus1961-63v15'}.xml.xz")
    timed("run --quick, one volume changed", "run", "--quick", *picked, output=folder / "changed.txt")
    timed("--help", "--help")
    timed("status", "status")
    timed("sql 'SELECT 1'", "sql", "SELECT 1")
    for example in EXAMPLES:
        timed(f"sql {example.name}", "sql", example)
    sheet = folder / "sheet.csv"
    timed("sql --csv, 5,000 sentences", "sql", f"{SAMPLE} ORDER BY hash(text) LIMIT 5000", "--csv", output=sheet)
    timed("score, 5,000 sentences", "score", sheet)
    timed("labels sample", "labels", "sample", folder / "sample.csv")
    timed("labels export", "labels", "export", folder / "labels.csv")
    timed("report", "report")
    timed("export", "export", folder / "release")
    timed("labels import, 5,000 rows", "labels", "import", sheet, "--model", "--coder", "benchmark")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
