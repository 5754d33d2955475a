"""A volume as Arrow tables, with everything that follows from its words."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.corpus.correspondents import Correspondents, heading_parties
from frus_threats.corpus.dates import date_in_chapter
from frus_threats.corpus.editors import classification, is_bracket
from frus_threats.corpus.fingerprints import fingerprint
from frus_threats.corpus.garbage_collection import garbage_collection_paused
from frus_threats.corpus.headings import kind_of, without_article
from frus_threats.corpus.records import Document, Header, Volume
from frus_threats.corpus.sentences import split_spaced
from frus_threats.corpus.stems import coded_stems
from frus_threats.store.parquet import conform, schema

Row = tuple[Any, ...]

_TABLES = ("volumes", "documents", "attachments", "paragraphs", "persons", "correspondents")
_OWN_WORDS = ("body", "subheading")


@garbage_collection_paused()
def tabulate(volume: Volume) -> dict[str, pa.Table]:
    """The tables that `tables/corpus.py` declares, but for `mentions`. With no documents, most are empty."""
    rows: dict[str, list[Row]] = {name: [] for name in _TABLES}
    rows["volumes"].append((volume.title, *volume.years, volume.bad_dates))
    rows["persons"] = [(person.id, person.name, person.description) for person in volume.persons]
    correspondents = Correspondents(volume)
    for ordinal, document in enumerate(volume.documents, 1):
        kind = "editorial_note" if document.editorial else kind_of(document.header.title, document.source_note)
        editorial = kind == "editorial_note"
        rows["documents"].append(_document_row(document, ordinal, kind))
        rows["attachments"] += [
            (document.id, number, *_heading(header)) for number, header in enumerate(document.attachments, 1)
        ]
        rows["paragraphs"] += _paragraph_rows(document, editorial)
        if not editorial:
            rows["correspondents"] += [(document.id, role, *one) for role, one in correspondents.of(document, kind)]
    tables = {name: _table(name, volume.id, rows[name]) for name in _TABLES}
    return tables | {"sentences": _sentences(tables["paragraphs"], [row[-1] for row in rows["paragraphs"]])}


def _heading(header: Header) -> Row:
    return header.title, header.date, header.place, *map(without_article, heading_parties(header))


def _document_row(document: Document, ordinal: int, kind: str) -> Row:
    chapter = document.chapters[-1] if document.chapters else None
    title, date, *rest = _heading(Header(document.header.title) if kind == "editorial_note" else document.header)
    if kind != "editorial_note":
        date = date or date_in_chapter(title, chapter or "")
    note = document.source_note
    marking = classification(
        note, (line.text for line in document.paragraphs[1:7] if line.role in ("heading", "dateline", "body"))
    )
    return document.id, ordinal, chapter, document.chapters, kind, title, date, *rest, note, marking, document.url


def _paragraph_rows(document: Document, editorial: bool) -> Iterator[Row]:
    for number, paragraph in enumerate(document.paragraphs, 1):
        role = paragraph.role
        if role in _OWN_WORDS:
            role = "editorial" if editorial else "bracket" if is_bracket(paragraph.text) else role
        yield document.id, number, paragraph.attachment, role, paragraph.footnote, paragraph.text


def _sentences(paragraphs: pa.Table, texts: list[str]) -> pa.Table:
    """`texts` is the paragraphs' text column, which saves reading it back from Arrow."""
    own = np.flatnonzero(pc.is_in(paragraphs["role"], pa.array(_OWN_WORDS)).to_numpy())
    split = [split_spaced(texts[index]) for index in own.tolist()]
    sentences = list(chain.from_iterable(split))
    parents = paragraphs.drop_columns("text").take(np.repeat(own, np.fromiter(map(len, split), int)))
    # Documents are in order, so a sentence's position is its distance from the first with the same code.
    codes = parents["document"].combine_chunks().dictionary_encode().indices.to_numpy()
    counted = [text.find(" ", text.find(" ") + 1) > 0 and not ("[" in text and is_bracket(text)) for text in sentences]
    text = pa.array(sentences, pa.string())
    columns = {
        **{name: parents[name] for name in ("volume", "document", "paragraph", "attachment")},
        "position": np.arange(len(codes)) - np.searchsorted(codes, codes) + 1,
        "text": text,
        "fingerprint": list(map(fingerprint, sentences)),
        "stems": coded_stems(text),
        "in_frame": pc.and_(pc.equal(parents["role"], "body"), pa.array(counted, pa.bool_())),
    }
    return conform("sentences", pa.table(columns))


def _table(name: str, volume: str, rows: list[Row]) -> pa.Table:
    """`rows` hold the declared columns in order, after `volume`."""
    declared = schema(name)
    columns = zip(*rows, strict=True) if rows else [()] * (len(declared) - 1)
    return pa.table([pa.repeat(volume, len(rows)), *columns], schema=declared)
