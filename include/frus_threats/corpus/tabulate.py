"""A volume as Arrow tables, with everything that follows from its words."""

import datetime
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import Any

import pyarrow as pa

from frus_threats.corpus.brackets import credited
from frus_threats.corpus.correspondents import Correspondents, heading_parties
from frus_threats.corpus.dating import dated
from frus_threats.corpus.editors import classification
from frus_threats.corpus.formulae import with_formulae
from frus_threats.corpus.garbage_collection import garbage_collection_paused
from frus_threats.corpus.headings import without_article
from frus_threats.corpus.kinds import is_editorial, kind_of
from frus_threats.corpus.records import OWN_WORDS, Document, Header, Paragraph, Volume, Years
from frus_threats.corpus.redactions import count_redactions
from frus_threats.corpus.text_tables import text_tables
from frus_threats.store.parquet import schema

Row = tuple[Any, ...]

_TABLES = ("volumes", "documents", "attachments", "redactions", "persons", "correspondents")


@garbage_collection_paused()
def tabulate(volume: Volume) -> dict[str, pa.Table]:
    """The tables that `tables/corpus.py` declares, but for `mentions`. With no documents, most are empty."""
    rows: dict[str, list[Row]] = {name: [] for name in _TABLES}
    rows["volumes"].append((volume.title, *volume.years, volume.bad_dates))
    rows["persons"] = [(person.id, person.name, person.description) for person in volume.persons]
    correspondents = Correspondents(volume)
    texts: dict[str, list[Paragraph]] = {}
    last_date = None
    for ordinal, document in enumerate(volume.documents, 1):
        editorial = document.editorial or is_editorial(document.header.title)
        paragraphs = _with_roles(document, editorial)
        kind = "editorial_note" if editorial else kind_of(document.header.title, document.source_note, paragraphs)
        if not editorial:
            document = _with_dates(document, paragraphs, last_date, volume.years)
            last_date = document.header.date or last_date
        rows["documents"].append(_document_row(document, ordinal, kind))
        rows["attachments"] += [
            (document.id, number, *_heading(header), header.precision)
            for number, header in enumerate(document.attachments, 1)
        ]
        texts[document.id] = paragraphs
        if redactions := count_redactions(paragraphs, document.source_note):
            rows["redactions"].append((document.id, *redactions))
        if not editorial:
            rows["correspondents"] += [(document.id, role, *one) for role, one in correspondents.of(document, kind)]
    tables = {name: _table(name, volume.id, rows[name]) for name in _TABLES}
    return tables | text_tables(volume.id, texts)


def _with_roles(document: Document, editorial: bool) -> list[Paragraph]:
    if editorial:
        return [replace(each, role="editorial") if each.role in OWN_WORDS else each for each in document.paragraphs]
    paragraphs = with_formulae(credited(document.paragraphs, document.source_note))
    since = [max(document.header.frame_since, part.frame_since) for part in (document.header, *document.attachments)]
    if max(since) == 1:
        return paragraphs
    return [replace(each, frame_since=max(each.frame_since, since[each.attachment])) for each in paragraphs]


def _with_dates(document: Document, paragraphs: list[Paragraph], near: datetime.date | None, years: Years) -> Document:
    headers = [document.header, *document.attachments]
    if all(header.date for header in headers):
        return document
    by_attachment = attrgetter("attachment")
    parts = {number: list(part) for number, part in groupby(sorted(paragraphs, key=by_attachment), by_attachment)}
    for number, header in enumerate(headers):
        if not header.date:
            chapter = "" if number else "".join(document.chapters[-1:])
            headers[number] = dated(header, parts.get(number, []), headers[0].date or near, chapter, years)
    return replace(document, header=headers[0], attachments=headers[1:])


def _heading(header: Header) -> Row:
    return header.title, header.date, header.place, *map(without_article, heading_parties(header))


def _document_row(document: Document, ordinal: int, kind: str) -> Row:
    chapter = document.chapters[-1] if document.chapters else None
    header = Header(document.header.title) if kind == "editorial_note" else document.header
    note = document.source_note
    marking = classification(
        note, (line.text for line in document.paragraphs[1:7] if line.role in ("heading", "dateline", "body"))
    )
    described = note, marking, document.url, header.precision
    return document.id, ordinal, chapter, document.chapters, kind, *_heading(header), *described


def _table(name: str, volume: str, rows: list[Row]) -> pa.Table:
    """`rows` hold the declared columns in order, after `volume`."""
    declared = schema(name)
    columns = zip(*rows, strict=True) if rows else [()] * (len(declared) - 1)
    return pa.table([pa.repeat(volume, len(rows)), *columns], schema=declared)
