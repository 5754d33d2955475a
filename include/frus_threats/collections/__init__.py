"""Collections: named lists of volumes or of chapters in them, or a user's own documents."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

import yaml
from dateutil.parser import parse
from dateutil.relativedelta import relativedelta

from frus_threats.collections.own import OWN_PREFIX, OwnFiles, is_own, own_files
from frus_threats.collections.own_volumes import volume_ids
from frus_threats.collections.yaml_nodes import fault, items, mapping, text_of
from frus_threats.errors import FrusError
from frus_threats.settings import BUILT_IN_COLLECTIONS, Settings
from frus_threats.text_files import decoded

NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
PATTERN = re.compile(r"[A-Za-z0-9*?\[][A-Za-z0-9*?\[\]!_-]{0,99}")
MAX_FILE_BYTES = 1_000_000
FIELDS = ("volume", "chapters", "except_chapters", "from", "to")
TO_LAST_DAY = {"day": relativedelta(), "month": relativedelta(day=31), "year": relativedelta(month=12, day=31)}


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
        return is_own(volume) == is_own(self.volume) and fnmatchcase(volume.lower(), self.volume.lower())

    def picks(self, headings: Sequence[str], day: date | None = None, precision: str | None = None) -> bool:
        """A document that is dated by its month or year must have all of that within the dates."""
        if self.first_day and not (day and self.first_day <= day):
            return False
        if self.last_day and not (day and day + TO_LAST_DAY[precision or "day"] <= self.last_day):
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
    documents: OwnFiles | None = None

    @property
    def archive(self) -> str:
        """The one that its DAG loads from. Own documents in a list of FRUS volumes are loaded by their own DAG."""
        return "own" if self.entries and all(is_own(entry.volume) for entry in self.entries) else "frus"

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

    def loads(self, volume: str) -> bool:
        return self.lists(volume) and is_own(volume) == (self.archive == "own")


def load_collections(settings: Settings) -> dict[str, Collection]:
    """The built-in collections, then the user's. One of the user's replaces a built-in one of its name."""
    found = {name: each for name, each in _definitions(settings).items() if isinstance(each, Collection)}
    ids = volume_ids(settings.home, {name: each.documents for name, each in found.items() if each.documents})
    by_name = {OWN_PREFIX + name: volume for name, volume in ids.items()}
    return {
        name: replace(
            each,
            entries=tuple(replace(it, volume=by_name.get(it.volume.lower(), it.volume)) for it in each.entries),
            documents=each.documents and replace(each.documents, volume=ids[name]),
        )
        for name, each in found.items()
    }


def own_sources(settings: Settings) -> dict[str, OwnFiles]:
    """The sheets and folders of documents, by volume."""
    return {each.documents.volume: each.documents for each in load_collections(settings).values() if each.documents}


def load_timelines(settings: Settings) -> dict[str, OwnFiles]:
    """The sheets of events."""
    return {name: each for name, each in _definitions(settings).items() if isinstance(each, OwnFiles)}


def find_collection(settings: Settings, name: str) -> Collection:
    known = load_collections(settings)
    if name.lower() not in known:
        raise FrusError(f"There is no collection {name!r}. There are: {', '.join(known)}.")
    return known[name.lower()]


def _definitions(settings: Settings) -> dict[str, Collection | OwnFiles]:
    return {name: each for file in settings.collection_files for name, each in _read(file).items()}


def _read(file: Path) -> dict[str, Collection | OwnFiles]:
    if not file.exists():
        raise FrusError(
            f"The collections file {file} is not there. "
            "Set FRUS_COLLECTIONS to where it is now, or to `none` to drop its collections."
        )
    try:
        if file.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"it is over the limit of {MAX_FILE_BYTES:,} bytes")
        root = _composed(_as_typed(file))
        return {name: _definition(name, node, file) for name, node in mapping(root).items()} if root else {}
    except (OSError, ValueError, RecursionError, yaml.YAMLError) as error:
        raise FrusError(f"Cannot use the collections file {file}: {error}") from error


@lru_cache(maxsize=4)
def _composed(text: str) -> yaml.Node | None:
    """A page reads the collections once for each of its charts."""
    return yaml.compose(text, yaml.SafeLoader)


def _as_typed(file: Path) -> str:
    """Without what an editor or a web page adds, and YAML refuses: tabs, hard spaces and a code fence."""
    text = decoded(file.read_bytes(), file).replace("\xa0", " ").expandtabs(2)
    return re.sub(r"(?m)^```.*", "", text)


def _definition(name: str, node: yaml.Node, file: Path) -> Collection | OwnFiles:
    if not NAME.fullmatch(name):
        raise fault(node, f"the name {name!r} must be up to 64 letters, digits, - and _")
    if files := own_files(node, file.parent):
        return files if files.kind == "events" else Collection(name, (Entry(OWN_PREFIX + name),), file, files)
    entries = tuple(entry for item in items(node) for entry in _entries_of_line(item))
    if not entries:
        raise fault(node, f"{name} lists no volume")
    return Collection(name, entries, file)


def _entries_of_line(node: yaml.Node) -> list[Entry]:
    fields = mapping(node) if isinstance(node, yaml.MappingNode) else {"volume": node}
    fields = {"volume" if name == "volumes" else name: value for name, value in fields.items()}
    if "volume" not in fields or fields.keys() - set(FIELDS):
        raise fault(node, f"an entry has volume, and may have {', '.join(FIELDS[1:])}; found {', '.join(fields)}")
    volumes, chapters, except_chapters = (
        tuple(map(text_of, items(fields[name]))) if name in fields else () for name in FIELDS[:3]
    )
    for volume in volumes or [""]:
        if re.search(r"/|\.(csv|tsv|xlsx|jsonl|parquet)$", volume):
            raise fault(node, f"{volume!r} is not a volume id. For your own files, write {{documents: {volume}}}")
        if not PATTERN.fullmatch(volume):
            raise fault(node, f"{volume!r} is not a volume id or pattern. Write a list as [frus1955-57v15, frus1964*]")
    first, last = _day(fields.get("from"), datetime(1, 1, 1)), _day(fields.get("to"), datetime(1, 12, 31))
    if first and last and first > last:
        raise fault(node, f"from, {first}, is after to, {last}")
    return [Entry(volume, chapters, except_chapters, first, last) for volume in volumes]


def _day(node: yaml.Node | None, rest: datetime) -> date | None:
    """A year or a month stands for its first or last day, which `rest` supplies."""
    if node is None or not (text := text_of(node)):
        return None
    readings = set()
    if re.search(r"\d{4}", text):
        with suppress(ValueError, OverflowError):
            orders = (False,) if text[:4].isdecimal() else (False, True)
            readings = {parse(text, default=rest, dayfirst=day_first).date() for day_first in orders}
    if len(readings) != 1:
        cause = "has two readings" if readings else "is not a date"
        raise fault(node, f"{text!r} {cause}. Write it as 1954, 1954-09 or 1954-09-03")
    return readings.pop()
