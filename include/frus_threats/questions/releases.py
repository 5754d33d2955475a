"""A folder from `frus-threats export`, as questions and figures read it."""

import json
from pathlib import Path
from typing import NamedTuple, TypedDict

from frus_threats.errors import FrusError
from frus_threats.files import remembered_sha256
from frus_threats.store import Record, code_version
from frus_threats.store.datasets import CORPUS

MANIFEST = "manifest.json"


class Volume(TypedDict):
    # The hash of its rows.
    key: str
    tables: list[str]


class CollectionGaps(TypedDict):
    # The volumes that it lists and lacks. One that a pattern stands for may be lacking too.
    missing: list[str]
    has_patterns: bool


class Gaps(TypedDict):
    # Those that the collections file has.
    collections: dict[str, CollectionGaps]
    # By volume: a user's rows or files that could not be read.
    unread: dict[str, int]


class Release(NamedTuple):
    # It holds all the tables.
    record: Record
    corpus: dict[str, Volume]
    gaps: Gaps
    # What it says of itself, such as that its documents are invented.
    notices: list[str]


def describe_corpus(records: list[Record]) -> dict[str, Volume]:
    """As a release's manifest holds it."""
    volumes = {str(record.volume): Volume(key=record.key, tables=[]) for record in filter(CORPUS.holds, records)}
    for record in records:
        if record.volume in volumes:
            volumes[record.volume]["tables"] += record.tables
    return volumes


def read_release(folder: Path) -> Release:
    folder = folder.expanduser().resolve()
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        corpus, columns, code, hashes = (manifest[name] for name in ("corpus", "columns", "code", "files"))
    except OSError, ValueError, TypeError:
        raise FrusError(f"{folder} has no readable {MANIFEST}. Name a folder from `frus-threats export`.") from None
    except KeyError:
        raise FrusError(f"{folder} is from a version that could not estimate. Export again.") from None
    for file in sorted(folder.glob("parquet/*.parquet")):
        if (exported := hashes.get(f"parquet/{file.name}")) and exported != remembered_sha256(file):
            raise FrusError(f"{file} has changed since it was exported, so its estimates would not be the release's.")
    notices = [manifest["notice"]] if manifest.get("notice") else []
    if code["hash"] != code_version("**/*.py"):
        notices.append(f"The release was made by other code (version {code['version']}), so figures may differ.")
    record: Record = Record("release", "", str(folder / "parquet"), "", columns, None, {}, {}, "", {})
    return Release(record, corpus, manifest.get("gaps", Gaps(collections={}, unread={})), notices)
