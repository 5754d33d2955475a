"""Where things are, what the environment asks for, and what a home remembers of that."""

import json
import os
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from frus_threats.errors import FrusError
from frus_threats.files import write_whole
from frus_threats.home_format import SETTINGS_FILE, bring_to_current_format, portable

PACKAGE = Path(__file__).parent
# A wheel carries dags/, plugins/, sql/ and include/ inside the package; a checkout has them at its top.
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1]
INCLUDE = SHIPPED / "include"
SQL = SHIPPED / "sql"
BUILT_IN_COLLECTIONS = INCLUDE / "collections.yaml"

NETWORK_SOURCES = ("github", "site")
DEMO_FOLDER = "invented"
DEMO_NOTICE = "Demo: every document and label here is invented."


class Remembered(NamedTuple):
    source: str | None
    collection_files: tuple[Path, ...]


@dataclass(frozen=True)
class Settings:
    home: Path
    source: str
    collection_files: tuple[Path, ...]
    default_labels: Path
    workers: int
    demo: bool
    # A hub name with its revision, as name@revision, or a folder. Empty for the default.
    encoder: str = field(default_factory=lambda: _variable("FRUS_ENCODER"))

    @classmethod
    def load(cls, home: str | Path | None = None) -> Settings:
        home = _absolute(home or os.environ.get("FRUS_HOME") or "~/frus-data")
        bring_to_current_format(home)
        invented = home / DEMO_FOLDER
        if (invented / "labels" / "memos.csv").is_file():
            # A demo home ignores the environment, so that real and invented text never mix.
            return cls(home, str(invented), (invented / "collections.yaml",), invented / "labels", workers(), True)
        source, files = _remembered(home)
        if asked := _variable("FRUS_SOURCE"):
            source = asked.lower() if asked.lower() in NETWORK_SOURCES else str(_absolute(asked))
        if (asked := _variable("FRUS_COLLECTIONS")) and _absolute(asked) not in files:
            files = () if asked.lower() == "none" else (_absolute(asked),)
        source = "github" if source is None else source
        return cls(home, source, (BUILT_IN_COLLECTIONS, *files), INCLUDE / "labels", workers(), False)

    @property
    def database(self) -> Path:
        return self.home / "frus.duckdb"

    def remember(self, *, with_source: bool = True) -> list[str]:
        """Keeps the source and the collections file for runs that name neither. Returns a line for each change."""
        before = _remembered(self.home)
        now = Remembered(self.source if with_source else before.source, self.collection_files[1:])
        if self.demo or before == now:
            return []
        source = portable(self.home, Path(now.source)) if now.source and now.source.startswith("/") else now.source
        files = [portable(self.home, file) for file in now.collection_files]
        write_whole(self.home / SETTINGS_FILE, json.dumps({"source": source, "collections": files}).encode())
        changes = []
        if before.source and before.source != now.source:
            changes.append(f"The source changes from {before.source} to {now.source}.")
        if (before.source or before.collection_files) and before.collection_files != now.collection_files:
            old, new = (" and ".join(map(str, each.collection_files)) or "none" for each in (before, now))
            changes.append(f"The collections file changes from {old} to {new}.")
        return changes


def can_fine_tune() -> bool:
    """Whether the extra `train` is installed."""
    return all(map(find_spec, ("torch", "transformers", "onnx", "safetensors")))


def workers() -> int:
    asked = _variable("FRUS_WORKERS")
    if not asked:
        return min(os.process_cpu_count() or 1, 8)
    if not asked.isdecimal() or int(asked) < 1:
        raise FrusError(f"FRUS_WORKERS must be a whole number of 1 or more, not {asked!r}.")
    return int(asked)


def _remembered(home: Path) -> Remembered:
    file = home / SETTINGS_FILE
    if not file.is_file():
        return Remembered(None, ())
    try:
        stored = json.loads(file.read_bytes())
        source = stored["source"]
        source = str(home / source) if source and source not in NETWORK_SOURCES else source
        return Remembered(source, tuple(home / path for path in stored["collections"]))
    except (ValueError, LookupError, TypeError) as error:
        raise FrusError(f"{file} is damaged. Delete it, and run with FRUS_SOURCE and FRUS_COLLECTIONS set.") from error


def _variable(name: str) -> str:
    return os.environ.get(name, "").strip()


def _absolute(path: str | Path) -> Path:
    return Path(path).expanduser().resolve()
