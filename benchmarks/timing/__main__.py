"""Runs the timing benchmarks, and writes docs/benchmarks.md after each part. Run again, it goes on where it stopped."""

import argparse
import os
import sys
from pathlib import Path

from homes import TRIAL
from page import render
from parts import PARTS
from runner import ROOT, Runner, product_hash

parser = argparse.ArgumentParser(prog="make bench ARGS=", description=__doc__)
parser.add_argument("names", nargs="*", choices=[part.name for part in PARTS], help="run these again, and no others")
parser.add_argument("--folder", type=Path, default=ROOT / "build" / "bench", help="for the figures and the homes")
parser.add_argument("--release", default="", metavar="COMMAND", help="release 0.1.0's frus-threats, to time it too")
parser.add_argument("--trial", action="store_true", help="try the parts on two volumes, and leave the manual alone")
options = parser.parse_args()
if "release" in options.names and not options.release:
    parser.error("the part release needs --release")

folder, page = options.folder.resolve(), ROOT / "docs" / "benchmarks.md"
if options.trial:
    os.environ[TRIAL] = "1"
    folder, page = folder / "trial", folder / "trial" / page.name
runner = Runner(PARTS, folder, product_hash(), options.release, options.trial)
tried = []
for part in runner.run(options.names):
    tried.append(part.name)
    page.write_text(render(runner))
page.write_text(render(runner))
print(f"Wrote {page}.")
if failed := [name for name in tried if not runner.is_done(name)]:
    sys.exit(f"These parts failed: {', '.join(failed)}.")
