"""Collections: named lists of volumes, or of chapters in them."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from fnmatch import fnmatchcase
from pathlib import Path

import yaml
from dateutil.parser import parse

from frus_threats.errors import FrusError
from frus_threats.settings import BUILT_IN_COLLECTIONS, Settings
from frus_threats.text_files import decoded

NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
PATTERN = re.compile(r"[A-Za-z0-9*?\[][A-Za-z0-9*?\[\]!_-]{0,99}")
MAX_FILE_BYTES = 1_000_000
FIELDS = ("volume", "chapters", "except_chapters", "from", "to")


@dataclass(frozen=True)
class Entry:
    volume: str
    chapters: tuple[str, ...] = ()
    except_chapters: tuple[str, ...] = ()
    first_day: date | None = None
    last_day: date | None = None

    @property
    def is_pattern(self) -> bool:
        return any(mark in self.volume for mark in "*?[")

    def matches(self, volume: str) -> bool:
        return fnmatchcase(volume.lower(), self.volume.lower())

    def picks(self, headings: Sequence[str], day: date | None = None) -> bool:
        if (self.first_day or self.last_day) and not (day and (self.first_day or day) <= day <= (self.last_day or day)):
            return False
        wanted = not self.chapters or any(is_in_headings(word, headings) for word in self.chapters)
        return wanted and not any(is_in_headings(word, headings) for word in self.except_chapters)


def is_in_headings(word: str, headings: Iterable[str]) -> bool:
    return any(word.casefold() in heading.casefold() for heading in headings)


@dataclass(frozen=True)
class Collection:
    name: str
    entries: tuple[Entry, ...]
    file: Path | None = None
    archive: str = "frus"

    @property
    def is_built_in(self) -> bool:
        return self.file == BUILT_IN_COLLECTIONS

    @property
    def runs_by_default(self) -> bool:
        """The whole archive takes hours to score, so it must be asked for."""
        return not (self.is_built_in and self.name == "all")

    def names(self, volume: str) -> bool:
        return any(entry.matches(volume) for entry in self.entries if not entry.is_pattern)

    def lists(self, volume: str) -> bool:
        return any(entry.matches(volume) for entry in self.entries)


def load_collections(settings: Settings) -> dict[str, Collection]:
    """The built-in collections, then the user's. One of the user's replaces a built-in one of its name."""
    return {collection.name: collection for file in settings.collection_files for collection in _read(file)}


def find_collection(settings: Settings, name: str) -> Collection:
    known = load_collections(settings)
    if name.lower() not in known:
        raise FrusError(f"There is no collection {name!r}. There are: {', '.join(known)}.")
    return known[name.lower()]


def _read(file: Path) -> list[Collection]:
    if not file.exists():
        raise FrusError(
            f"The collections file {file} is not there. "
            "Set FRUS_COLLECTIONS to where it is now, or to `none` to drop its collections."
        )
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"it is over the limit of {MAX_FILE_BYTES:,} bytes")
        # Nodes rather than values: they keep line numbers and repeated names, and read 1961 or "no" as text.
        root = yaml.compose(_as_typed(file), yaml.SafeLoader)
        return [Collection(name, _entries(name, node), file) for name, node in _mapping(root).items()] if root else []
    except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
        raise FrusError(f"Cannot use the collections file {file}: {error}") from error


def _as_typed(file: Path) -> str:
    """Without what an editor or a web page adds, and YAML refuses: tabs, hard spaces and a code fence."""
    text = decoded(file.read_bytes(), file).replace("\xa0", " ").expandtabs(2)
    return re.sub(r"(?m)^```.*", "", text)


def _entries(name: str, node: yaml.Node) -> tuple[Entry, ...]:
    if not NAME.fullmatch(name):
        raise _fault(node, f"the name {name!r} must be up to 64 letters, digits, - and _")
    entries = tuple(entry for item in _items(node) for entry in _entries_of_line(item))
    if not entries:
        raise _fault(node, f"{name} lists no volume")
    return entries


def _entries_of_line(node: yaml.Node) -> list[Entry]:
    fields = _mapping(node) if isinstance(node, yaml.MappingNode) else {"volume": node}
    fields = {"volume" if name == "volumes" else name: value for name, value in fields.items()}
    if "volume" not in fields or fields.keys() - set(FIELDS):
        raise _fault(node, f"an entry has volume, and may have {', '.join(FIELDS[1:])}; found {', '.join(fields)}")
    volumes, chapters, except_chapters = (
        tuple(map(_text, _items(fields[name]))) if name in fields else () for name in FIELDS[:3]
    )
    for volume in volumes or [""]:
        if not PATTERN.fullmatch(volume):
            raise _fault(node, f"{volume!r} is not a volume id or pattern. Write a list as [frus1955-57v15, frus1964*]")
    first, last = _day(fields.get("from"), datetime(1, 1, 1)), _day(fields.get("to"), datetime(1, 12, 31))
    if first and last and first > last:
        raise _fault(node, f"from, {first}, is after to, {last}")
    return [Entry(volume, chapters, except_chapters, first, last) for volume in volumes]


def _day(node: yaml.Node | None, rest: datetime) -> date | None:
    """A year or a month stands for its first or last day, which `rest` supplies."""
    if node is None or not (text := _text(node)):
        return None
    readings = set()
    if re.search(r"\d{4}", text):
        with suppress(ValueError, OverflowError):
            orders = (False,) if text[:4].isdecimal() else (False, True)
            readings = {parse(text, default=rest, dayfirst=day_first).date() for day_first in orders}
    if len(readings) != 1:
        fault = "has two readings" if readings else "is not a date"
        raise _fault(node, f"{text!r} {fault}. Write it as 1954, 1954-09 or 1954-09-03")
    return readings.pop()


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
