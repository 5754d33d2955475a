"""Times the commands that have no script of their own, and the example queries.

usage: python benchmarks/timing/commands.py HOME
"""

import shlex
import sys
from contextlib import chdir
from pathlib import Path

from clock import command
from figures import report
from homes import scratch_copy

EXAMPLES = sorted((Path(__file__).resolve().parents[2] / "sql" / "examples").glob("*.sql"))
SHEET = """SELECT text, hash(text) % 2 AS label FROM sentences WHERE in_frame AND volume = 'frus1961-63v15'
QUALIFY count(*) OVER (PARTITION BY fingerprint) = 1 ORDER BY hash(text) LIMIT 1000"""
# Those that write to the journal come last.
COMMANDS = [
    "--help",
    "status",
    "sql 'SELECT 1'",
    "report",
    "figure series.pdf --collection berlin --grain quarter",
    "figure fears.png --collection berlin --who-fears-whom",
    "figure pair.svg --perceiver 'United States' --source 'Soviet Union' --grain year",
    "score sheet.csv",
    "constructs list",
    "labels plan --collection berlin --grain year",
    "labels export labels.csv",
    "labels sample sample.csv",
    "labels import sheet.csv --model --coder benchmark",
]

if __name__ == "__main__":
    with scratch_copy(Path(sys.argv[1])) as home, chdir(home):
        Path("sheet.csv").write_text("".join(line for _, line in command(home, "sql", SHEET, "--csv").lines))
        for example in EXAMPLES:
            report(f"`sql {example.name}`", **command(home, "sql", example).figures)
        for line in COMMANDS:
            report(f"`{line}`", **command(home, *shlex.split(line)).figures)
