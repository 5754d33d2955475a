"""The ids of own documents. Labels and random draws hang on them, so they must outlast edits to the files."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable

from frus_threats.archives.own.records import OwnDocument
from frus_threats.sources.base import is_safe_id
from frus_threats.store import digest

OPENING = 60


def safe_id(given: str) -> str:
    """Ids end up in addresses. One with other characters keeps its letters and digits, and gets a hash."""
    if is_safe_id(given):
        return given
    return f"{'-'.join(re.findall('[A-Za-z0-9]+', given))[:80] or 'id'}-{digest(given)[:8]}"


def _heading(document: OwnDocument) -> tuple[str | None, ...]:
    return document.date, document.columns.get("title"), document.columns.get("author")


def _opening(document: OwnDocument) -> tuple[str | None, ...]:
    return *_heading(document), "".join(document.paragraphs[:1])[:OPENING]


def _text(document: OwnDocument) -> tuple[str, ...]:
    return tuple(document.paragraphs)


def whole(document: OwnDocument) -> tuple:
    return document.date, _text(document), tuple(sorted(document.columns.items()))


# From the surest sign that a row is an earlier one, to the least sure.
LIKENESSES: tuple[Callable[[OwnDocument], Hashable], ...] = (
    whole,
    lambda document: (_heading(document), _text(document)),
    _text,
    _opening,
    _heading,
)


def made_ids(rows: list[OwnDocument], earlier: list[OwnDocument]) -> list[str]:
    """For rows that have no id. Each takes that of the earlier document that it is, or else a hash of how it opens.

    The order of the rows plays no part, and rows that are the same in every cell get the same id.
    """
    wholes = list(map(whole, rows))
    waiting = dict(sorted(dict(zip(wholes, rows, strict=True)).items()))
    ids: dict[tuple, str] = {}
    taken = {document.id for document in earlier}
    free = {document.id: document for document in earlier}
    for likeness in LIKENESSES:
        alike = defaultdict(list)
        for document in free.values():
            alike[likeness(document)].append(document.id)
        for key, row in list(waiting.items()) if alike else ():
            if found := alike.get(likeness(row)):
                ids[key] = found.pop()
                del waiting[key], free[ids[key]]
    for key, row in waiting.items():
        made = _hashed(_opening(row))
        while made in taken:
            made = _hashed(made, key)
        taken.add(made)
        ids[key] = made
    return [ids[key] for key in wholes]


def _hashed(*content: object) -> str:
    # With a letter first, no spreadsheet takes it for a number.
    return f"t{digest(*content)[:12]}"
