"""Turns one TEI document into its headers and paragraphs."""

import datetime
import re

from lxml.etree import _Element as Element

from frus_threats.corpus.dates import printed_date
from frus_threats.corpus.headings import without_number
from frus_threats.corpus.records import Document, Header, Name, Paragraph, Role
from frus_threats.corpus.tei_text import NAMES, NOTE, NOTES, TEI, XML_ID, add_inline, single_spaced, text_of

_FRUS = "{http://history.state.gov/frus/ns/1.0}"
_ATTACHMENT = _FRUS + "attachment"
_DATE, _DATELINE, _DIV, _HEAD, _ITEM, _LABEL, _LIST, _P, _ROW, _SEG = (
    TEI + name for name in ("date", "dateline", "div", "head", "item", "label", "list", "p", "row", "seg")
)
_OPENER, _CLOSER, _POSTSCRIPT, _SALUTE = (TEI + name for name in ("opener", "closer", "postscript", "salute"))
_CELL = TEI + "cell"
_ROLES: dict[str, Role] = {
    _HEAD: "heading",
    _OPENER: "heading",
    _CLOSER: "signature",
    TEI + "signed": "signature",
    TEI + "table": "table",
}
_BLOCKS = {*_ROLES, _ATTACHMENT, _DATELINE, _DIV, _ITEM, _LIST, _P, _POSTSCRIPT, _ROW, _SALUTE}
_INLINE = NAMES | NOTES
_NAME_LISTS = {"subject", "participants", "references", "from", "to", "memo", "submitted"}
_PART_OF_A_DATE = re.compile(r"\d{4}(?:-\d\d)?|--.*|\d\d:.*")
_TIME_OR_ZONE = re.compile(r"(?:T.*|Z|[+-]\d\d:\d\d)$")
_LONGEST_SIGNATURE = 80


class DocumentReader:
    """Reads `div` into `document`, and counts its `bad_dates`."""

    def __init__(self, div: Element) -> None:
        self.bad_dates = 0
        self._parts = [" "]
        self._notes: list[Element] = []
        self.document = Document(
            div.get(XML_ID, ""), self._header(div), editorial=div.get("subtype") == "editorial-note"
        )
        self._source = _source_note(div)
        self._read_block(div, "body", 0)
        if self._source is not None and self._source.tag != NOTE:
            self.document.source_note = text_of(self._source) or None

    def _read_block(self, block: Element, role: Role, attachment: int) -> None:
        if block.tag == _ROW:
            self._parts.append(block.text or " ")
            for column, cell in enumerate(block):
                self._parts.append(" | " if column and cell.tag == _CELL else " ")
                add_inline(cell, self._parts, self._notes)
        else:
            self._read_content(block, role, attachment)
        self._end_paragraph(role, attachment)

    def _read_content(self, element: Element, role: Role, attachment: int) -> None:
        parts, notes = self._parts, self._notes
        if text := element.text:
            parts.append(text)
        for child in element:
            tag = child.tag
            if tag in _INLINE:
                add_inline(child, parts, notes)
                continue
            if tag in _BLOCKS:
                pending = len(parts) > 1 or notes
                if pending and (tag != _ITEM or (before := child.getprevious()) is None or before.tag != _LABEL):
                    self._end_paragraph(role, attachment)
                if tag == _ATTACHMENT:
                    self.document.attachments.append(self._header(child))
                    self._read_block(child, "body", len(self.document.attachments))
                elif tag != _DIV or child.get("type") != "document":
                    self._read_block(child, _role(child, role), attachment)
            elif tag == _SEG and child.get("type") == "margin":
                notes.append(child)
                parts.append(" ")
            elif len(child) and any(inner.tag in _BLOCKS for inner in child):
                parts.append(" ")
                self._read_content(child, role, attachment)
            else:
                add_inline(child, parts, notes)
                continue
            if (tail := child.tail) and (len(parts) > 1 or not tail.isspace()):
                parts.append(tail)

    def _end_paragraph(self, role: Role, attachment: int) -> None:
        paragraphs, notes = self.document.paragraphs, self._notes
        if not (text := "".join(self._parts)).isspace():
            paragraphs.append(Paragraph(single_spaced(text), role, attachment))
        del self._parts[1:]
        for note in notes:  # A note inside this one joins the list as it is read.
            if text := text_of(note, notes):
                paragraphs.append(Paragraph(text, "footnote", attachment, note.get("n")))
                if note is self._source:
                    self.document.source_note = text
        notes.clear()

    def _header(self, element: Element) -> Header:
        header = Header()
        datelines = [
            line
            for child in element.iterchildren(_DATELINE, _OPENER, _CLOSER)
            for line in ([child] if child.tag == _DATELINE else child.iterchildren(_DATELINE))
        ]
        places = (place for line in datelines for place in _outside_notes(line, TEI + "placeName"))
        header.place = next((text_of(place).strip("[],. ") for place in places), None) or None
        if (head := element.find(_HEAD)) is not None:
            header.title = without_number(text_of(head))
            header.names = [
                Name(
                    text_of(name),
                    name.get("type"),
                    name.get("corresp", "").lstrip("#") or None,
                )
                for name in _outside_notes(head, *NAMES)
            ]
        try:
            header.date = _date(datelines, head)
        except ValueError:
            self.bad_dates += 1
        return header


def _role(block: Element, outer: Role) -> Role:
    tag = block.tag
    if tag == _DATELINE:
        return "dateline"
    if tag == _POSTSCRIPT or (outer == "heading" and tag in (_SALUTE, _P)):
        return "body"
    if outer != "body":
        return outer
    if tag == _P:
        rend = block.get("rend")
        if rend in ("center", "sectiontitleital"):
            return "subheading"
        return "signature" if rend == "right" and len(text_of(block)) <= _LONGEST_SIGNATURE else "body"
    if tag == _LIST and block.get("type") in _NAME_LISTS:
        return "list_of_names"
    return _ROLES.get(tag, "body")


def _outside_notes(element: Element, *tags: str) -> list[Element]:
    found = []
    for child in element:
        if child.tag in tags:
            found.append(child)
        elif child.tag != NOTE and len(child):
            found += _outside_notes(child, *tags)
    return found


def _date(datelines: list[Element], head: Element | None) -> datetime.date | None:
    """The day in the dateline, else in the heading. The div's own range is not used: its time zone shifts the day."""
    for line in datelines if head is None else [*datelines, head]:
        for date in _outside_notes(line, _DATE):
            encoded, text = _encoded_day(date), text_of(date)
            # Where the two differ the attribute is usually a slip, unless the editors inferred it or converted it.
            if encoded and (date.get("ana") or "/" in text or date.get("calendar", "gregorian") != "gregorian"):
                return encoded
            if day := printed_date(text) or encoded:
                return day
        if day := printed_date(text_of(line)):
            return day
    return None


def _encoded_day(date: Element) -> datetime.date | None:
    earliest = date.get("notBefore", "")
    one_day = earliest[:10] == date.get("notAfter", "")[:10]
    value = (date.get("when") or date.get("from") or (earliest if one_day else "")).strip()[:40]
    if not value or _PART_OF_A_DATE.fullmatch(value):
        return None
    return datetime.date.fromisoformat(_TIME_OR_ZONE.sub("", value))


def _source_note(div: Element) -> Element | None:
    """The note marked as the source, else the heading's first: some volumes of 2016 mark none."""
    head = div.find(_HEAD)
    in_head = [] if head is None else _outside_notes(head, NOTE)
    beside = [*div.iterchildren(NOTE), *(seg for opener in div.iterchildren(_OPENER) for seg in opener)]
    marked = [note for note in (*beside, *in_head) if note.get("type") == "source"]
    unmarked = [note for note in in_head if note.get("type") is None]
    return next(iter(marked or unmarked), None)
