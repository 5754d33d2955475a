"""A volume's tables as papers: each document's main text, and each of its attachments."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.store import Record, Store
from frus_threats.voices.voice import AUTHOR, Voice

_TALK = re.compile(r"\b(?:Conversation|Discussion|Minutes|Meeting|Conference With)\b")


class Sentence(NamedTuple):
    position: int
    paragraph: int
    text: str
    in_frame: bool


class Party(NamedTuple):
    """A row of `correspondents`."""

    person: str | None
    office: str | None
    side: str | None
    agency: str | None
    seniority: str | None
    resolved_from: str

    def voice(self, speaker: str = AUTHOR) -> Voice:
        return Voice(speaker, self.side, self.person, self.agency, self.seniority)


class Paper(NamedTuple):
    volume: str
    document: str
    attachment: int
    kind: str
    title: str
    # That of the paper before, if it has none.
    day: datetime.date | None
    place: str | None
    chapters: list[str]
    # An attachment has only its heading's words for the sender. The parties are those of the main text.
    printed_sender: str | None
    sender: Party | None
    recipient: Party | None
    lists: list[str]
    sentences: list[Sentence]

    @property
    def is_talk(self) -> bool:
        return bool(_TALK.search(self.title)) if self.attachment else self.kind in ("conversation", "meeting")


def read_tables(store: Store, corpus: Record) -> dict[str, pa.Table]:
    """What `read_papers` needs of a volume. The stems are slow to read."""
    columns = {"sentences": ["document", "attachment", "position", "paragraph", "text", "fingerprint", "in_frame"]}
    names = ("documents", "attachments", "paragraphs", "sentences", "persons", "correspondents")
    return {name: store.read(corpus, name, columns.get(name)) for name in names}


def read_papers(tables: Mapping[str, pa.Table]) -> Iterator[Paper]:
    """Those that have sentences, in order."""
    parties = {
        (document, role): Party(*rest)
        for document, role, *rest in _rows(
            tables["correspondents"], "document role person office country agency seniority resolved_from"
        )
    }
    attached = {(one["document"], one["attachment"]): one for one in tables["attachments"].to_pylist()}
    documents, day = {}, None
    for one in tables["documents"].to_pylist():
        documents[one["document"]] = one | {"date": (day := one["date"] or day)}
    lists = defaultdict(list)
    names = tables["paragraphs"].filter(pc.field("role") == "list_of_names")
    for document, attachment, text in _rows(names, "document attachment text"):
        lists[document, attachment].append(text)
    sentences = _rows(tables["sentences"], "document attachment position paragraph text in_frame")
    for key, rows in groupby(sentences, itemgetter(0, 1)):
        main = documents[key[0]]
        heading = attached.get(key, main)
        yield Paper(
            volume=main["volume"],
            document=key[0],
            attachment=key[1],
            kind=main["kind"],
            title=heading["title"] or "",
            day=heading["date"] or main["date"],
            place=heading["place"],
            chapters=main["chapters"] or [],
            printed_sender=heading["sender"],
            sender=parties.get((key[0], "sender")),
            recipient=parties.get((key[0], "recipient")),
            lists=lists[key],
            sentences=[Sentence(*row[2:]) for row in rows],
        )


def _rows(table: pa.Table, columns: str) -> Iterator[tuple[Any, ...]]:
    return zip(*(table[column].to_pylist() for column in columns.split()), strict=True)
