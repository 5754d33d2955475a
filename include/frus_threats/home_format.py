"""The version of a home's format, and the migration of older homes. The journal of labels has its own."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote_plus

from frus_threats.errors import FrusError
from frus_threats.files import checksum, write_whole

FORMAT = 2
FORMAT_FILE, SETTINGS_FILE = "format.json", "frus-settings.json"
REPORT_FILES = "report/.written-by-frus-threats"
# What the linear model's features were in format 1. See models/features_check.py.
FORMAT_1_FEATURES = "a31b9c309e9c1f15"
_BY_MODEL = re.compile(r"measure/(documents|mentions|series|seniority|regimes|forecasts|exchanges)/([^/]+)")
_NO_LONGER_READ = ("measure/audit/", "measure/memos/")

Fields = dict[str, Any]


def mark_format(home: Path) -> None:
    if not (home / FORMAT_FILE).exists():
        write_whole(home / FORMAT_FILE, json.dumps({"format": FORMAT}).encode())


def bring_to_current_format(home: Path) -> None:
    """Each change can be made twice, and the version is written last, so a kill loses nothing."""
    found = _format(home)
    if found and found > FORMAT:
        raise FrusError(f"{home} has format {found}, and this release reads up to {FORMAT}. Upgrade frus-threats.")
    if found == FORMAT:
        return
    if not found and not any(_records(home)):
        if (home / FORMAT_FILE).exists():
            raise FrusError(f"{home / FORMAT_FILE} is not ours, and its name is needed. Move it, or change FRUS_HOME.")
        return
    from filelock import FileLock

    with FileLock(home / "locks" / "format.lock"):
        if _format(home) != FORMAT:
            _from_format_1(home)
            write_whole(home / FORMAT_FILE, json.dumps({"format": FORMAT}).encode())


def _format(home: Path) -> int | None:
    try:
        return int(json.loads((home / FORMAT_FILE).read_bytes())["format"])
    except FileNotFoundError, NotADirectoryError, ValueError, LookupError, TypeError:
        return None


def _records(home: Path) -> Iterator[Fields]:
    for file in sorted((home / "records").rglob("*.json")):
        try:
            record = json.loads(file.read_bytes())
            if file == _file(home, record["name"]) and record["folder"].startswith("outputs/"):
                yield record
        except ValueError, LookupError, TypeError:
            continue


def _from_format_1(home: Path) -> None:
    records = {record["name"]: record for record in _records(home)}
    old = {name: record for name, record in records.items() if "checksums" not in record}
    if old and not (home / SETTINGS_FILE).exists():
        write_whole(home / SETTINGS_FILE, json.dumps(_settings_used(home, list(old.values()))).encode())
    if "report" in old:
        write_whole(home / REPORT_FILES, "\n".join(old["report"]["info"]["files"]).encode())
    for name, record in old.items():
        if not name.startswith(_NO_LONGER_READ):
            new = _upgraded(home, record)
            write_whole(_file(home, new["name"]), json.dumps(new).encode())
            if new["name"] == name:
                continue
        _file(home, name).unlink()


def _upgraded(home: Path, record: Fields) -> Fields:
    name, info, folder = record["name"], record["info"], home / record["folder"]
    files = {*(f"{table}.parquet" for table in record["tables"]), *(file.name for file in folder.glob("[!.]*"))}
    new: Fields = record | {
        "made_from": "",
        "checksums": {file: _checksum_if_whole(folder / file) for file in sorted(files)},
    }
    added: Fields = {
        "raw": {"archive": "frus"},
        "collections": {"fault": None},
        "classifiers": {"features": FORMAT_1_FEATURES},
        "encoded": {"version": 1},
        "published": {"notices": [], "stamp": []},
    }
    new["info"] = info | added.get(name.partition("/")[0], {})
    if measure := _BY_MODEL.fullmatch(name):
        model = _model_of(home, new)
        new |= {"name": f"measure/{measure[1]}/{model}/{measure[2]}", "requires": new["requires"] | {"in_use": model}}
    elif name.startswith("paper/paper_cv/"):
        new["name"] = "paper/cross_validation"
    elif name.startswith("paper/reproduction/"):
        new["name"] = f"paper/reproduction/{info['construct']}/{quote_plus(info['collection'])}"
    return new


def _checksum_if_whole(file: Path) -> int:
    import pyarrow.parquet as pq

    try:
        if file.suffix == ".parquet":
            pq.read_metadata(file)
        return checksum(file)
    except OSError, ValueError:
        return -1


def _model_of(home: Path, record: Fields) -> str:
    import pyarrow.parquet as pq

    for table, columns in record["tables"].items():
        if "model_id" in columns and record["checksums"][file := f"{table}.parquet"] >= 0:
            for model in pq.read_table(home / record["folder"] / file, columns=["model_id"])[0][:1].to_pylist():
                return model
    return next((each["key"] for each in _records(home) if each["name"] == "in_use"), "none")


def _settings_used(home: Path, records: list[Fields]) -> Fields:
    """Format 1 kept each collection's file, and of the source only the form of its versions."""
    records = sorted(records, key=lambda record: record["written_at"])
    files = [Path(record["info"]["file"]) for record in records if record["name"].startswith("collections/")]
    own = [file for file in files if file.parts[-2:] != ("include", "collections.yaml")]
    moved = [file if file.exists() else next(home.rglob(file.name), file) for file in own]
    source = None
    for raw in (record for record in records if record["name"].startswith("raw/")):
        # An empty source stands for a folder whose path is not known.
        source = "site" if raw["info"]["format"] == "html" else "github" if len(raw["key"]) == 40 else ""
    return {"source": source, "collections": [*dict.fromkeys(portable(home, file) for file in moved)]}


def portable(home: Path, path: Path) -> str:
    """A path inside the home is kept relative to it, so that the home can be moved."""
    return f"./{path.relative_to(home)}" if path.is_relative_to(home) else str(path)


def _file(home: Path, name: str) -> Path:
    return home / "records" / f"{name}.json"
