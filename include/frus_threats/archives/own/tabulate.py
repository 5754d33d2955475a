"""Own documents as the corpus's tables. Their dates, authors and addresses are the user's, and none is inferred."""

import textwrap
from typing import Any

import pyarrow as pa

from frus_threats.archives.own.countries import country_named
from frus_threats.archives.own.dates import first_day
from frus_threats.archives.own.records import OwnDocument, OwnVolume
from frus_threats.collections import OWN_PREFIX
from frus_threats.corpus.actors import actors, ccode
from frus_threats.corpus.formulae import with_formulae
from frus_threats.corpus.garbage_collection import garbage_collection_paused
from frus_threats.corpus.kinds import is_editorial, kind_of
from frus_threats.corpus.records import Paragraph
from frus_threats.corpus.text_tables import text_tables
from frus_threats.store.datasets import CORPUS
from frus_threats.store.parquet import conform

# The length of the opening words that stand for a missing title.
OPENING = 80


@garbage_collection_paused()
def tabulate(volume: str, own: OwnVolume) -> dict[str, pa.Table]:
    years = [int(document.date[:4]) for document in own.documents if document.date]
    span = {"first_year": min(years, default=None), "last_year": max(years, default=None)}
    rows = {
        "volumes": [{"volume": volume, "title": volume.removeprefix(OWN_PREFIX), "bad_dates": 0, **span}],
        "documents": [_document(volume, ordinal, each) for ordinal, each in enumerate(own.documents, 1)],
        "correspondents": [row for each in own.documents if (row := _sender(volume, each, span["last_year"]))],
    }
    texts = own_text_tables(volume, {each.id: each.paragraphs for each in own.documents})
    return {name: conform(name, rows.get(name, [])) for name in CORPUS.tables} | texts


def own_text_tables(volume: str, documents: dict[str, list[str]]) -> dict[str, pa.Table]:
    """`paragraphs` and `sentences`, from each document's paragraphs."""
    return text_tables(volume, {id: with_formulae(list(map(Paragraph, texts))) for id, texts in documents.items()})


def _document(volume: str, ordinal: int, document: OwnDocument) -> dict[str, Any]:
    title = document.columns.get("title", "")
    date, precision = first_day(document.date)
    return {
        "volume": volume,
        "document": document.id,
        "ordinal": ordinal,
        "chapters": [],
        "kind": kind_of(title) if title and not is_editorial(title) else "other",
        "title": title or textwrap.shorten(document.paragraphs[0][: 2 * OPENING], OPENING, placeholder=" …"),
        "date": date,
        "sender": document.columns.get("author"),
        "url": document.columns.get("url"),
        "date_precision": precision,
    }


def _sender(volume: str, document: OwnDocument, last_year: int | None) -> dict[str, Any] | None:
    author, written = document.columns.get("author"), document.columns.get("country")
    if not (author or written):
        return None
    year = int(document.date[:4]) if document.date else last_year
    country = written and (country_named(written, year) or written)
    return {
        "volume": volume,
        "document": document.id,
        "role": "sender",
        "person": author,
        "country": country,
        "resolved_from": "columns",
        "ccode": ccode(country, year) if country in actors() else None,
    }
