"""Turns one TEI document into its headers and paragraphs."""

import datetime

from lxml.etree import _Element as Element

from frus_threats.corpus.headings import without_number
from frus_threats.corpus.records import Document, Header, Paragraph, Role

TEI = "{http://www.tei-c.org/ns/1.0}"
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
ATTACHMENT = "{http://history.state.gov/frus/ns/1.0}attachment"
NOTE, HEAD, LIST, DATELINE, LABEL, ITEM, P = (
    TEI + name for name in ["note", "head", "list", "dateline", "label", "item", "p"]
)
_ROLES: dict[str, Role] = {
    HEAD: "heading",
    DATELINE: "dateline",
    TEI + "table": "table",
    TEI + "closer": "signature",
    TEI + "signed": "signature",
    TEI + "opener": "heading",
}
_BLOCKS = {*_ROLES, ATTACHMENT, LIST, ITEM, P, *(TEI + name for name in ["row", "div", "postscript"])}
_SPACED = {LABEL, TEI + "cell", TEI + "lb"}


def text_of(element: Element) -> str:
    parts: list[str] = []

    def gather(element: Element) -> None:
        parts.append(element.text or "")
        for child in element:
            if child.tag != NOTE:
                if child.tag in _BLOCKS:
                    parts.append(" ")
                gather(child)
            parts.append(child.tail or "")

    gather(element)
    return " ".join("".join(parts).split())


class DocumentReader:
    def __init__(self, div: Element) -> None:
        self.document = Document(div.get(XML_ID, ""), editorial=div.get("subtype") == "editorial-note")
        self.bad_dates = 0
        self._parts: list[str] = []
        self._notes: list[Element] = []
        self.document.header = self._header(div)
        self._walk(div, "body", 0)
        self._flush("body", 0)
        notes = [p.text for p in self.document.paragraphs if p.role == "footnote"]
        self.document.source_note = notes[0] if notes else None

    def _header(self, div: Element) -> Header:
        head = div.find(HEAD)
        header = Header("" if head is None else without_number(text_of(head)))
        for path in (f"{DATELINE}//", f"{TEI}opener/{DATELINE}//", f"{HEAD}/"):
            date, place = div.find(f"{path}{TEI}date[@when]"), div.find(f"{path}{TEI}placeName")
            if place is not None and not header.place:
                header.place = text_of(place)
            if date is not None and not header.date:
                try:
                    header.date = datetime.date.fromisoformat(date.get("when", "")[:10])
                except ValueError:
                    self.bad_dates += 1
        return header

    def _walk(self, element: Element, role: Role, attachment: int) -> None:
        parts = self._parts
        if text := element.text:
            parts.append(text)
        for child in element:
            tag = child.tag
            if tag == NOTE:
                self._notes.append(child)
            elif tag in _BLOCKS:
                if not (tag == ITEM and (before := child.getprevious()) is not None and before.tag == LABEL):
                    self._flush(role, attachment)
                inner, number = _ROLES.get(tag, role), attachment
                if tag == ATTACHMENT:
                    self.document.attachments.append(self._header(child))
                    number = len(self.document.attachments)
                elif tag == LIST and child.get("type") in ("subject", "participants", "references", "from", "to"):
                    inner = "list_of_names"
                elif tag == P and child.get("rend") in ("center", "sectiontitleital") and role == "body":
                    inner = "heading"
                self._walk(child, inner, number)
                self._flush(inner, number)
            else:
                if tag in _SPACED or (parts and parts[-1][-1] in ".:;,)?"):
                    parts.append(" ")
                self._walk(child, role, attachment)
                if tag in _SPACED:
                    parts.append(" ")
            if text := child.tail:
                parts.append(text)

    def _flush(self, role: Role, attachment: int) -> None:
        if text := " ".join("".join(self._parts).split()):
            self.document.paragraphs.append(Paragraph(text, role, attachment))
        for note in self._notes:
            self.document.paragraphs.append(Paragraph(text_of(note), "footnote", attachment, note.get("n")))
        self._parts.clear()
        self._notes.clear()
