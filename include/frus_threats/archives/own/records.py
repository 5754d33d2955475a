"""Own documents once they are read, whatever their format. This is what a home keeps as the volume's file."""

import json
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

from frus_threats.store import Record, Store
from frus_threats.store.datasets import RAW_FILE

Outcome = Literal["left_out", "last_good_version", "loaded"]
OUTCOMES = {"left_out": "It is left out.", "last_good_version": "Its last good version stays.", "loaded": ""}
MOST_NAMED = 10


class OwnDocument(NamedTuple):
    id: str
    # As 1961-06-04, 1961-06 or 1961. Empty if there is none.
    date: str
    paragraphs: list[str]
    # The cells that are filled, but for the text and the date.
    columns: dict[str, str]
    # For a file that is slow to read: a hash of it and of the code that read it, and what that code remarked.
    read_from: str = ""
    remark: str = ""


class Fault(NamedTuple):
    place: str
    # It goes on from the place: "has no text."
    fault: str
    outcome: Outcome = "left_out"

    def __str__(self) -> str:
        return f"{self.place} {self.fault} {OUTCOMES[self.outcome]}".strip()


@dataclass(slots=True)
class Draft:
    """A row or a file as it was found. One with a `fault` does not load."""

    place: str
    # None for a row that could not be cut into cells.
    cells: dict[str, str] | None
    paragraphs: list[str] = field(default_factory=list)
    fault: str = ""
    id: str = ""
    read_from: str = ""
    remark: str = ""
    # A remark for a file that the metadata sheet does not list.
    unlisted: str = ""


class OwnVolume(NamedTuple):
    documents: list[OwnDocument]
    faults: list[Fault]

    def to_bytes(self) -> bytes:
        return json.dumps(self, ensure_ascii=False).encode(errors="replace")

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        documents, faults = json.loads(content)
        return cls([OwnDocument(*each) for each in documents], [Fault(*each) for each in faults])

    @classmethod
    def last_good(cls, store: Store, corpus: Record | None) -> Self:
        import pyarrow as pa

        if corpus is None:
            return cls([], [])
        with pa.input_stream(store.path(corpus, RAW_FILE)) as stream:
            return cls.from_bytes(stream.read())


def first_faults(faults: list[Fault]) -> list[str]:
    """As many as a screen has room for, with those that cost a document first."""
    lines = [str(fault) for fault in sorted(faults, key=lambda fault: fault.outcome == "loaded")[:MOST_NAMED]]
    return lines + [f"{len(faults) - MOST_NAMED:,} more have a fault."] * (len(faults) > MOST_NAMED)
