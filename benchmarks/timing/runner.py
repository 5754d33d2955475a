"""Runs parts one after the other, and keeps each one's figures in a file of its own."""

import hashlib
import json
import os
import platform
import shlex
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypedDict

import psutil
from figures import ROWS_FILE
from parts import Part

from frus_threats.files import write_whole

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PRODUCT = ("include", "dags", "plugins", "sql", "requirements.txt")


class Result(TypedDict):
    rows: dict[str, dict[str, float]]
    failed: bool
    code: str
    machine: str
    day: str
    minutes: float
    # The share of the cores that other programs took just before it, in percent.
    busy: float


@dataclass
class Runner:
    parts: list[Part]
    folder: Path
    code: str
    release: str = ""
    is_trial: bool = False

    def result(self, name: str) -> Result | None:
        file = self.folder / f"{name}.json"
        return json.loads(file.read_text()) if file.exists() else None

    def is_done(self, name: str) -> bool:
        result = self.result(name)
        return result is not None and not result["failed"] and result["code"] == self.code

    def due(self, names: list[str]) -> list[Part]:
        """The named parts, or else all that are not done. With them come those that make a home which they lack."""
        able = [part for part in self.parts if self.release or "{release}" not in part.command]
        wanted = set(names) or {part.name for part in able if not self.is_done(part.name)}
        for part in reversed(able):
            if part.name in wanted:
                wanted |= {home for home in part.homes if not self._has_home(home)}
        return [part for part in able if part.name in wanted]

    def run(self, names: list[str]) -> Iterator[Part]:
        """Yields each part as it ends. A failure stops only the parts that need its home."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for part in self.due(names):
            print(f"== {part.name}", flush=True)
            if lacking := [home for home in part.homes if home != part.name and not self._has_home(home)]:
                print(f"It needs the home {lacking[0]}, which could not be made.", flush=True)
            else:
                (file := self.folder / f"{part.name}.json").unlink(missing_ok=True)
                write_whole(file, json.dumps(self._measure(part), indent=1).encode())
            yield part

    def _has_home(self, name: str) -> bool:
        return self.is_done(name) and (self.folder / name).is_dir()

    def _measure(self, part: Part) -> Result:
        busy, start = psutil.cpu_percent(0.2), time.perf_counter()
        with TemporaryDirectory(dir=self.folder) as scratch:
            (rows := Path(scratch, "rows")).touch()
            places = {home: self.folder / home for home in part.homes}
            places |= {"scratch": Path(scratch, "home"), "release": self.release}
            words = shlex.split(f"{part.command} {part.in_trial * self.is_trial}")
            script, *arguments = (word.format_map(places) for word in words)
            # The user's own settings would change what is timed.
            environment = {name: value for name, value in os.environ.items() if not name.startswith("FRUS_")}
            environment |= {ROWS_FILE: str(rows), "PYTHONPATH": str(ROOT / "tests")}
            environment |= {"FRUS_WORKERS": "1"} if self.is_trial else {}
            failed = subprocess.run([sys.executable, HERE / script, *arguments], env=environment).returncode != 0
            reported = {} if failed else dict(map(json.loads, rows.read_text().splitlines()))
        minutes, day = (time.perf_counter() - start) / 60, str(date.today())
        return Result(
            rows=reported, failed=not reported, code=self.code, machine=machine(), day=day, minutes=minutes, busy=busy
        )


def product_hash(root: Path = ROOT) -> str:
    """Of the product's code, labels, model and pinned libraries. The manual and the benchmarks do not count."""
    found = hashlib.sha256()
    for file in sorted(file for top in PRODUCT for file in [root / top, *(root / top).rglob("*")] if file.is_file()):
        name = file.relative_to(root)
        if not any(folder == "__pycache__" or folder.endswith(".egg-info") for folder in name.parts):
            found.update(f"{name}\0".encode() + file.read_bytes())
    return found.hexdigest()[:8]


def machine() -> str:
    lines = cpu.read_text().splitlines() if (cpu := Path("/proc/cpuinfo")).exists() else []
    facts = {name.strip(): value.strip() for name, _, value in (line.partition(":") for line in lines)}
    flags = facts.get("flags", "").split()
    vectors = [flag.upper() for flag in ("avx2", "avx512f", "avx_vnni", "avx512_vnni", "amx_int8") if flag in flags]
    having = f" with {'AVX2 alone' if vectors == ['AVX2'] else ', '.join(vectors)}" * bool(vectors)
    return (
        f"{os.cpu_count()} cores ({facts.get('model name', platform.machine())}{having}), "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, {platform.system()} and Python {platform.python_version()}"
    )
