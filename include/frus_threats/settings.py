"""Where things are, and what the environment asks for."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from frus_threats.errors import FrusError

PACKAGE = Path(__file__).parent
# A wheel carries dags/, plugins/, sql/ and include/ inside the package; a checkout has them at its top.
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parents[1]
INCLUDE = SHIPPED / "include"
SQL = SHIPPED / "sql"

NETWORK_SOURCES = ("github", "site")
DEMO_FOLDER = "invented"
DEMO_NOTICE = "Demo: every document and label here is invented."


@dataclass(frozen=True)
class Settings:
    home: Path
    source: str
    collection_files: tuple[Path, ...]
    default_labels: Path
    workers: int
    demo: bool
    # A hub name with its revision, as name@revision, or a folder. Empty for the default.
    encoder: str = field(default_factory=lambda: os.environ.get("FRUS_ENCODER", "").strip())

    @classmethod
    def load(cls, home: Path | None = None) -> "Settings":
        home = _absolute(home or os.environ.get("FRUS_HOME") or "~/frus-data")
        invented = home / DEMO_FOLDER
        if invented.is_dir():
            # A demo home ignores the environment, so that real and invented text never mix.
            return cls(home, str(invented), (invented / "collections.yaml",), invented / "labels", _workers(), True)
        source = os.environ.get("FRUS_SOURCE", "").strip() or "github"
        own_collections = os.environ.get("FRUS_COLLECTIONS")
        return cls(
            home=home,
            source=source.lower() if source.lower() in NETWORK_SOURCES else str(_absolute(source)),
            collection_files=(INCLUDE / "collections.yaml", *([_absolute(own_collections)] if own_collections else [])),
            default_labels=INCLUDE / "labels",
            workers=_workers(),
            demo=False,
        )

    @property
    def database(self) -> Path:
        return self.home / "frus.duckdb"


def _absolute(path: str | Path) -> Path:
    return Path(path).expanduser().resolve()


def _workers() -> int:
    asked = os.environ.get("FRUS_WORKERS")
    if not asked:
        return min(os.cpu_count() or 1, 8)
    if not asked.isdecimal() or int(asked) < 1:
        raise FrusError(f"FRUS_WORKERS must be a whole number of 1 or more, not {asked!r}.")
    return int(asked)
