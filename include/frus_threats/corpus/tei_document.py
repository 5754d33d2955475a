"""Turns one TEI document into its headers and paragraphs."""

from collections.abc import Iterator

from lxml.etree import _Element as Element

from frus_threats.corpus.records import FRAME_VERSION, Document, Paragraph, Role
from frus_threats.corpus.tei_header import HeaderReader, outside_notes
from frus_threats.corpus.tei_text import NAMES, NOTE, NOTES, TEI, XML_ID, Cited, add_inline, single_spaced, text_of

ATTACHMENT = "{http://history.state.gov/frus/ns/1.0}attachment"
_DATELINE, _DIV, _HEAD, _ITEM, _LABEL, _LIST, _P, _ROW, _SEG = (
    TEI + name for name in ("dateline", "div", "head", "item", "label", "list", "p", "row", "seg")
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
_BLOCKS = {*_ROLES, ATTACHMENT, _DATELINE, _DIV, _ITEM, _LIST, _P, _POSTSCRIPT, _ROW, _SALUTE}
_INLINE = NAMES | NOTES
_NAME_LISTS = {"subject", "participants", "references", "from", "to", "memo", "submitted"}
_LONGEST_SIGNATURE = 80


class DocumentReader:
    """Reads `div` into `document`."""

    def __init__(self, div: Element, headers: HeaderReader) -> None:
        self._headers = headers
        self._parts = [" "]
        self._notes: list[Cited] = []
        self.document = Document(
            div.get(XML_ID, ""), headers.read(div), editorial=div.get("subtype") == "editorial-note"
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
                if tag == ATTACHMENT or (tag == _DIV and child.get("type") == "document"):
                    self._read_enclosed(child, attachment)
                elif len(child) or len(parts) > 1 or notes:
                    self._read_block(child, _role(child, tag, role), attachment)
                elif text := single_spaced(child.text or ""):  # Half of all blocks are plain text.
                    self.document.paragraphs.append(Paragraph(text, _role(child, tag, role), attachment))
            elif tag == _SEG and child.get("type") == "margin":
                notes.append((child, len(parts)))
                parts.append(" ")
            elif len(child) and any(inner.tag in _BLOCKS for inner in child):
                parts.append(" ")
                self._read_content(child, role, attachment)
            else:
                add_inline(child, parts, notes)
                continue
            if (tail := child.tail) and (len(parts) > 1 or not tail.isspace()):
                parts.append(tail)

    def _read_enclosed(self, element: Element, attachment: int) -> None:
        """Some volumes mark an enclosure as a document with no id, often inside an attachment that has nothing else."""
        if element.tag == _DIV and element.get(XML_ID):
            return  # It is read as a document of its own.
        first = next(element.iterchildren(*_BLOCKS), None)
        if element.tag == _DIV or first is None or not is_enclosure(first):
            header = self._headers.read(element)
            if element.tag == _DIV:
                header.frame_since = FRAME_VERSION
            self.document.attachments.append(header)
            attachment = len(self.document.attachments)
        else:
            attachment = len(self.document.attachments) + 1
        self._read_block(element, "body", attachment)

    def _end_paragraph(self, role: Role, attachment: int) -> None:
        paragraphs, parts, notes = self.document.paragraphs, self._parts, self._notes
        if has_text := not (text := "".join(parts)).isspace():
            paragraphs.append(Paragraph(single_spaced(text), role, attachment))
        if notes:
            for (note, _), offset in zip(notes, _offsets(parts, notes), strict=True):
                self._add_note(note, attachment, offset if has_text else None)
            notes.clear()
        del parts[1:]

    def _add_note(self, note: Element, attachment: int, offset: int | None) -> None:
        inner: list[Cited] = []
        if text := text_of(note, inner):
            self.document.paragraphs.append(Paragraph(text, "footnote", attachment, note.get("n"), offset))
            if note is self._source:
                self.document.source_note = text
        for nested, _ in inner:
            self._add_note(nested, attachment, offset)


def is_enclosure(element: Element) -> bool:
    return element.tag == _DIV and element.get("type") == "document" and not element.get(XML_ID)


def _offsets(parts: list[str], notes: list[Cited]) -> Iterator[int]:
    """How many characters of the single-spaced text come before each note."""
    offset = start = 0
    spaced = False
    for _, end in notes:
        raw = "".join(parts[start:end])
        if words := single_spaced(raw):
            offset += len(words) + (offset > 0 and (spaced or raw[0].isspace()))
        if raw:
            spaced = raw[-1].isspace()
        start = end
        yield offset


def _role(block: Element, tag: object, outer: Role) -> Role:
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
    return _ROLES.get(str(tag), "body")


def _source_note(div: Element) -> Element | None:
    """The note marked as the source, else the heading's first: some volumes of 2016 mark none."""
    head = next(div.iterchildren(_HEAD), None)
    in_head = [] if head is None else outside_notes(head, NOTE)
    beside = [*div.iterchildren(NOTE), *(seg for opener in div.iterchildren(_OPENER) for seg in opener)]
    marked = [note for note in (*beside, *in_head) if note.get("type") == "source"]
    unmarked = [note for note in in_head if note.get("type") is None]
    return next(iter(marked or unmarked), None)
