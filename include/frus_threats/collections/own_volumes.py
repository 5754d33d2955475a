"""Which volume holds each collection of own documents.

Labels, draws and the sealed documents all hang on the volume's id, so a renamed collection keeps the id that it had.
"""

import json
from collections.abc import Iterator, Mapping
from itertools import chain, count
from pathlib import Path

from frus_threats.collections.own import OWN_PREFIX, OwnFiles
from frus_threats.errors import FrusError
from frus_threats.store import write_whole

# By collection: its `volume`, and the `source` that its text came from.
type Remembered = dict[str, dict[str, str]]


def volume_ids(home: Path, collections: Mapping[str, OwnFiles]) -> dict[str, str]:
    """The id that the collection gives, or else one that the home remembers for it, or else a new one."""
    ids: dict[str, str] = {}
    for name, files in collections.items():
        if files.volume in ids.values():
            raise FrusError(f"Two collections have `volume: {files.volume}`. Take it out of one, such as {name}.")
        if files.volume:
            ids[name] = files.volume
    remembered = _remembered(home) if collections else {}
    for _, name, volume in sorted(_claims(collections, remembered)):
        if volume not in ids.values():
            ids.setdefault(name, volume)
    for name in sorted(collections.keys() - ids.keys()):
        taken = {*ids.values(), *(each["volume"] for each in remembered.values())}
        new = chain([OWN_PREFIX + name], (f"{OWN_PREFIX}{name}-{number}" for number in count(2)))
        ids[name] = next(volume for volume in new if volume not in taken)
    return ids


def _claims(collections: Mapping[str, OwnFiles], remembered: Remembered) -> Iterator[tuple[int, str, str]]:
    """Each collection with a volume that may be its own, the surest with the lowest rank.

    A volume goes with its file, unless that would take a collection from its labels for those of one long dropped.
    """
    for name, files in collections.items():
        source = _source(files)
        for former, each in remembered.items():
            if each["source"] == source and (name not in remembered or former in collections):
                yield int(former != name), name, each["volume"]
            elif former == name:
                yield 2, name, each["volume"]


def remember_volumes(home: Path, loaded: Mapping[str, OwnFiles]) -> None:
    """A collection that has left the file is remembered still, since it may come back."""
    before, volumes = _remembered(home), {files.volume for files in loaded.values()}
    now = {name: each for name, each in before.items() if each["volume"] not in volumes}
    now |= {name: {"volume": files.volume, "source": _source(files)} for name, files in loaded.items()}
    if now != before:
        write_whole(_path(home), json.dumps(now, indent=1).encode())


def _source(files: OwnFiles) -> str:
    """One sheet may give two collections, each from a column of its own."""
    return f"{files.path.resolve()}#{dict(files.columns).get('text', 'text').lower()}"


def _path(home: Path) -> Path:
    return home / "labels" / "own-volumes.json"


def _remembered(home: Path) -> Remembered:
    try:
        return json.loads(_path(home).read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError as error:
        remedy = "Delete it, and give any collection that you have renamed its `volume:`."
        raise FrusError(f"{_path(home)} is damaged. {remedy}") from error
