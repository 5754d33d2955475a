"""A document's citation: as text, as BibTeX and as RIS."""

import re
from typing import Any

from frus_threats.collections import is_own
from frus_threats.settings import DEMO_NOTICE

_TEX = {letter: f"\\{letter}" for letter in "&%$#_"} | {
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
}


class Citation:
    """Takes a row of `documents` with its `volume_title`."""

    def __init__(self, heading: dict[str, Any], invented: bool) -> None:
        own = is_own(heading["volume"])
        self.key = re.sub(r"[^A-Za-z0-9-]+", "_", f"{heading['volume']}_{heading['document']}")
        self.author = heading["sender"] if own else None
        self.book = None if own else heading["volume_title"]
        self.number = number_of(heading)
        self.url = None if invented and not own else heading["url"]
        self.notice = DEMO_NOTICE if invented and not own else None
        self.date, self.precision = heading["date"], heading["date_precision"]
        self.title = title = heading["title"] or ""
        # Later volumes print the place and the date in the heading.
        place = None if own or f", {heading['place']}" in title else heading["place"]
        self.paper = ", ".join(filter(None, (title, place, None if self._title_has_date() else self._printed_date())))

    def text(self) -> str:
        parts = [", ".join(filter(None, part)) for part in ((self.author, self.paper), (self.book, self.number))]
        sentences = [part if part.endswith(".") else f"{part}." for part in parts if part]
        return " ".join(filter(None, (*sentences, self.notice, self.url)))

    def bibtex(self) -> str:
        """The date is the document's. The year in which its volume was published is not known here."""
        names = {"author": self.author, "title": self.paper, "booktitle": self.book}
        # The inner braces keep the capitals, and keep a name whole.
        fields = {name: f"{{{_tex(value)}}}" for name, value in names.items() if value}
        fields |= {
            "year": self.date and str(self.date.year),
            "date": "-".join(self._date_parts()),
            "note": _tex(self._note()),
            "url": re.sub(r"[{}\\\s]", lambda found: f"%{ord(found[0]):02X}", self.url or ""),
        }
        lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        return f"@{'incollection' if self.book else 'misc'}{{{self.key},\n{lines}}}\n"

    def ris(self) -> str:
        fields = {
            "TY": "CHAP" if self.book else "GEN",
            "AU": self.author,
            "TI": self.paper,
            "T2": self.book,
            "PY": self.date and str(self.date.year),
            "DA": "/".join(self._date_parts()),
            "N1": self._note(),
            "UR": self.url,
        }
        lines = [f"{tag}  - {' '.join(value.split())}" for tag, value in fields.items() if value]
        return "\r\n".join([*lines, "ER  - ", ""])

    def _note(self) -> str:
        return ". ".join(filter(None, (self.number, self.notice)))

    def _date_parts(self) -> list[str]:
        known = {"year": 1, "month": 2}.get(self.precision, 3)
        return self.date.isoformat().split("-")[:known] if self.date else []

    def _printed_date(self) -> str | None:
        if self.date is None or self.precision == "year":
            return self.date and str(self.date.year)
        return f"{self.date:%B} {f'{self.date.day}, ' if self.precision == 'day' else ''}{self.date.year}"

    def _title_has_date(self) -> bool:
        """In any of its printed forms: "October 22, 1971", "Feb. 25-26 1972", "22 October 1971"."""
        if self.date is None:
            return False
        month, day = rf"{self.date:%b}[a-z]*\.?,? ", rf"0?{self.date.day}(?:st|nd|rd|th|d)?\b"
        start = {"year": "", "month": month}.get(self.precision, rf"(?:{month}{day}|{day} {month}).{{0,30}}")
        return bool(re.search(rf"\b{start}{self.date.year}\b", self.title, re.IGNORECASE))


def number_of(heading: dict[str, Any]) -> str | None:
    """An annual message has none, nor has a user's own document."""
    numbered = re.match(r"d\d", heading["document"]) and not is_own(heading["volume"])
    return f"Document {heading['document'][1:]}" if numbered else None


def _tex(text: str) -> str:
    return " ".join(text.split()).translate(str.maketrans(_TEX))
