"""What a reader finds in a volume, whatever its format.

A reader reports only what is printed and how it is laid out. Whatever follows from the words (kind, sender,
classification, which paragraphs are the editor's) is worked out in `tabulate`, so that all formats agree.
"""

import datetime
from dataclasses import dataclass, field
from typing import Literal

Role = Literal[
    "body",
    "heading",
    "subheading",  # a centred or italic line inside the text
    "list_of_names",  # subject, participants, references, from and to
    "table",
    "dateline",
    "signature",
    "footnote",
    "editorial",
    "bracket",
]


@dataclass(slots=True)
class Paragraph:
    """One block of text, on one line with single spaces. A footnote follows the block that cites it."""

    text: str
    role: Role = "body"
    attachment: int = 0
    footnote: str | None = None


@dataclass(slots=True)
class Name:
    """A person or office that the markup picks out in a heading."""

    text: str
    direction: str | None = None  # "from" or "to"
    person_id: str | None = None


@dataclass(slots=True)
class Header:
    """The heading and dateline of a document or attachment. The title has no document number."""

    title: str = ""
    date: datetime.date | None = None
    place: str | None = None
    names: list[Name] = field(default_factory=list)


@dataclass(slots=True)
class Document:
    """`Paragraph.attachment` counts `attachments` from 1. `editorial` is set only where markup says so."""

    id: str
    header: Header = field(default_factory=Header)
    chapters: list[str] = field(default_factory=list)
    source_note: str | None = None
    editorial: bool = False
    paragraphs: list[Paragraph] = field(default_factory=list)
    attachments: list[Header] = field(default_factory=list)
    url: str | None = None


@dataclass(slots=True)
class Person:
    """An entry in the volume's list of persons, such as "Roe, Jane", "Ambassador to Erewhon"."""

    id: str
    name: str
    description: str


@dataclass(slots=True)
class Volume:
    """`bad_dates` counts the dates that no calendar has, which were left null."""

    id: str
    title: str
    documents: list[Document] = field(default_factory=list)
    persons: list[Person] = field(default_factory=list)
    bad_dates: int = 0
    # The first and last year that it covers, where its archive says.
    years: tuple[int | None, int | None] = (None, None)
