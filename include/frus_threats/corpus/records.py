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
    "author_footnote",
    "address",  # a salutation, or the addressee's name and titles
    "close",  # "I have, etc.,"
]
Precision = Literal["day", "month", "year"]
# The first and last year that a volume covers, where its archive says.
Years = tuple[int | None, int | None]

# The roles that a reader gives to the author's text. `tabulate` tells the rest apart.
OWN_WORDS = ("body", "subheading")
LONGEST_LABEL = 60
# A random draw covers only the text that was in the frame when it was made. Version 2 added the Presidents' annual
# messages, enclosures without an id, and the authors' own footnotes and brackets. Text added later gets the next.
FRAME_VERSION = 2


@dataclass(slots=True)
class Paragraph:
    """One block of text, on one line with single spaces. A footnote follows the block that cites it.

    A footnote's `offset` counts the characters of that block before its mark.
    """

    text: str
    role: Role = "body"
    attachment: int = 0
    footnote: str | None = None
    offset: int | None = None
    own_brackets: bool = False  # The editors say that its brackets are the author's.
    frame_since: int = 1

    @property
    def is_running_text(self) -> bool:
        """Whether it is the text proper, and no short line above or below it."""
        return self.role == "body" and len(self.text) > LONGEST_LABEL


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
    precision: Precision | None = None
    frame_since: int = 1

    def __post_init__(self) -> None:
        if self.date and not self.precision:
            self.precision = "day"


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
    """`bad_dates` counts the dates that no calendar has or that are of another age, which were not used."""

    id: str
    title: str
    documents: list[Document] = field(default_factory=list)
    persons: list[Person] = field(default_factory=list)
    bad_dates: int = 0
    years: Years = (None, None)
