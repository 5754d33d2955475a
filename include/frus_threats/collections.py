"""Collections: named lists of volumes, or of chapters in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import yaml

from frus_threats.errors import FrusError
from frus_threats.settings import Settings
from frus_threats.store import Store

NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
PATTERN = re.compile(r"[A-Za-z0-9*?\[][A-Za-z0-9*?\[\]!_-]{0,99}")
MAX_FILE_BYTES = 1_000_000


@dataclass(frozen=True)
class Entry:
    volume: str
    chapters: tuple[str, ...] = ()
    except_chapters: tuple[str, ...] = ()

    @property
    def is_pattern(self) -> bool:
        return any(mark in self.volume for mark in "*?[")

    def matches(self, volume: str) -> bool:
        return fnmatchcase(volume.lower(), self.volume.lower())

    def picks(self, headings: Sequence[str]) -> bool:
        def mentioned(words: tuple[str, ...]) -> bool:
            return any(word.casefold() in heading.casefold() for word in words for heading in headings)

        return (not self.chapters or mentioned(self.chapters)) and not mentioned(self.except_chapters)


@dataclass(frozen=True)
class Collection:
    name: str
    entries: tuple[Entry, ...]
    file: Path | None = None

    def lists(self, volume: str) -> bool:
        return any(entry.matches(volume) for entry in self.entries)


def load_collections(settings: Settings) -> dict[str, Collection]:
    """The built-in collections, then the user's. One of the user's replaces a built-in one of its name."""
    return {collection.name: collection for file in settings.collection_files for collection in _read(file)}


def known_collections(store: Store) -> dict[str, Collection]:
    """Also the ones that were run from another file, which a process without FRUS_COLLECTIONS must not drop."""
    known = load_collections(store.settings)
    for record in store.records("collections").values():
        name, file = record.name.removeprefix("collections/"), Path(record.info["file"])
        if name not in known and file.is_file():
            known |= {collection.name: collection for collection in _read(file) if collection.name == name}
    return known


def find_collection(settings: Settings, name: str) -> Collection:
    known = load_collections(settings)
    if name.lower() not in known:
        raise FrusError(f"There is no collection {name!r}. There are: {', '.join(known)}.")
    return known[name.lower()]


def _read(file: Path) -> list[Collection]:
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"it is over the limit of {MAX_FILE_BYTES:,} bytes")
        # Nodes rather than values: they keep line numbers and repeated names, and read 1961 or "no" as text.
        root = yaml.compose(file.read_bytes(), yaml.SafeLoader)
        return [Collection(name, _entries(name, node), file) for name, node in _mapping(root).items()] if root else []
    except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
        raise FrusError(f"Cannot use the collections file {file}: {error}") from error


def _entries(name: str, node: yaml.Node) -> tuple[Entry, ...]:
    if not NAME.fullmatch(name):
        raise _fault(node, f"the name {name!r} must be up to 64 letters, digits, - and _")
    entries = tuple(_entry(item) for item in _items(node))
    if not entries:
        raise _fault(node, f"{name} lists no volume")
    return entries


def _entry(node: yaml.Node) -> Entry:
    fields = _mapping(node) if isinstance(node, yaml.MappingNode) else {"volume": node}
    if "volume" not in fields or fields.keys() - {"volume", "chapters", "except_chapters"}:
        raise _fault(node, f"an entry has volume, and may have chapters and except_chapters; found {', '.join(fields)}")
    volume = _text(fields.pop("volume"))
    if not PATTERN.fullmatch(volume):
        raise _fault(node, f"{volume!r} is not a volume id or pattern. Write a list as [frus1955-57v15, frus1964*]")
    return Entry(volume, **{field: tuple(map(_text, _items(words))) for field, words in fields.items()})


def _mapping(node: yaml.Node) -> dict[str, yaml.Node]:
    if not isinstance(node, yaml.MappingNode):
        raise _fault(node, "expected lines such as suez: [frus1955-57v15, frus1955-57v17]")
    fields: dict[str, yaml.Node] = {}
    for key, value in node.value:
        if (name := _text(key).lower()) in fields:
            raise _fault(key, f"{name} is given twice")
        fields[name] = value
    return fields


def _items(node: yaml.Node) -> list[yaml.Node]:
    return [item for item in (node.value if isinstance(node, yaml.SequenceNode) else [node]) if item.value]


def _text(node: yaml.Node) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise _fault(node, "expected a name here, not a list")
    return node.value.strip()


def _fault(node: yaml.Node, cause: str) -> ValueError:
    return ValueError(f"line {node.start_mark.line + 1}: {cause}.")
