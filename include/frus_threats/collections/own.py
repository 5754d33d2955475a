"""The lines of a collections file that name a user's own documents or events."""

import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from frus_threats.collections.yaml_nodes import fault, items, mapping, text_of

# The documents of a collection are one volume, so that a label stays with its document when the date is corrected.
OWN_PREFIX = "own-"
OPTIONS = {
    "documents": ("metadata", "columns", "dates", "first_year", "volume"),
    "events": ("columns", "dates", "first_year"),
}
COLUMNS = {
    "documents": ("text", "date", "id", "title", "author", "country", "url", "file"),
    "events": ("date", "name"),
}
DAY_FIRST = {"dayfirst": True, "monthfirst": False}


@dataclass(frozen=True)
class OwnFiles:
    """A sheet or a folder, and how to read it."""

    kind: str
    path: Path
    metadata: Path | None = None
    # Pairs of our name for a column and the user's.
    columns: tuple[tuple[str, str], ...] = ()
    day_first: bool | None = None
    # The start of the hundred years in which a year of two digits lies.
    first_year: int | None = None
    # The id of the volume that holds the documents.
    volume: str = ""


def is_own(volume: str) -> bool:
    """Whether the volume holds a user's own documents."""
    return volume.lower().startswith(OWN_PREFIX)


def own_files(node: yaml.Node, folder: Path) -> OwnFiles | None:
    """None for a line that lists volumes. Paths start from `folder`."""
    alone = items(node)[0] if len(items(node)) == 1 else node
    fields = mapping(alone) if isinstance(alone, yaml.MappingNode) else {}
    if not (kind := next((kind for kind in OPTIONS if kind in fields), None)):
        return None
    if unknown := sorted(fields.keys() - {kind, *OPTIONS[kind]}):
        raise fault(node, f"{kind} may be followed by {', '.join(OPTIONS[kind])}; found {', '.join(unknown)}")
    return OwnFiles(
        kind,
        _path(fields[kind], folder),
        _path(fields["metadata"], folder) if "metadata" in fields else None,
        _columns(fields["columns"], COLUMNS[kind]) if "columns" in fields else (),
        _day_first(fields["dates"]) if "dates" in fields else None,
        _year(fields["first_year"]) if "first_year" in fields else None,
        _volume(fields["volume"]) if "volume" in fields else "",
    )


def _path(node: yaml.Node, folder: Path) -> Path:
    if not isinstance(node, yaml.ScalarNode) or not text_of(node):
        raise fault(node, "expected one path, such as speeches.csv")
    return folder / Path(text_of(node)).expanduser()


def _columns(node: yaml.Node, known: tuple[str, ...]) -> tuple[tuple[str, str], ...]:
    fields = mapping(node, "columns: {date: delivered}")
    if unknown := sorted(fields.keys() - set(known)):
        raise fault(node, f"columns may say which column is {', '.join(known)}; found {', '.join(unknown)}")
    return tuple((ours, text_of(theirs)) for ours, theirs in fields.items())


def _day_first(node: yaml.Node) -> bool:
    if (order := re.sub(r"[\s_-]", "", text_of(node).lower())) not in DAY_FIRST:
        raise fault(node, "dates is day-first or month-first")
    return DAY_FIRST[order]


def _volume(node: yaml.Node) -> str:
    if not re.fullmatch(f"{OWN_PREFIX}[a-z0-9_-]{{1,70}}", volume := text_of(node).lower()):
        raise fault(node, f"volume is the id that the labels have, such as {OWN_PREFIX}speeches")
    return volume


def _year(node: yaml.Node) -> int:
    if not re.fullmatch("[0-9]{4}", text_of(node)):
        raise fault(node, "first_year is a year of four digits")
    return int(text_of(node))
