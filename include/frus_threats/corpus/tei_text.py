"""The running text of TEI elements, with the spaces that the markup leaves out."""

import re

from lxml.etree import _Element as Element

# A note, and how many parts of the text came before it.
Cited = tuple[Element, int]

TEI = "{http://www.tei-c.org/ns/1.0}"
XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
NOTE = TEI + "note"
# "uh-oh" holds a typist's query to the editors.
NOTES = frozenset({NOTE, TEI + "uh-oh"})
NAMES = frozenset({TEI + "persName", TEI + "gloss"})
SPACED = frozenset(
    TEI + name
    for name in ("lb", "gap", "label", "cell", "row", "item", "list", "head", "p", "quote", "signed", "affiliation")
)
_SHORT = 80
# What may follow a marked name and still be part of its word, as in "<gloss>ICBM</gloss>s".
_ENDING = re.compile(r"(?:[a-z]|e[dsr]|ers|ing|i?ans?|a?n?m?ese|am|sia|mat|is[mt]\w*|i[sz](?:e|at|ing)\w*|ites?|th)\b")


def text_of(element: Element, notes: list[Cited] | None = None) -> str:
    """The element's text on one line. The notes inside it are left out, and added to `notes`."""
    if not len(element):
        return single_spaced(element.text or "")
    parts = [element.text or " "]
    for child in element:
        add_inline(child, parts, [] if notes is None else notes)
    return single_spaced("".join(parts))


def single_spaced(text: str) -> str:
    """The same as `" ".join(text.split())`, but quicker for indented XML, as it makes no string for each word."""
    if len(text) < _SHORT:
        return " ".join(text.split())
    text = " ".join(map(str.strip, text.split("\n"))).strip()
    only_spaces = "\t" not in text and "\r" not in text if text.isascii() else text.isprintable()
    return text if only_spaces and "  " not in text else " ".join(text.split())


def add_inline(element: Element, parts: list[str], notes: list[Cited]) -> None:
    """Adds the element's text and tail to `parts`, which is never empty and holds no empty string."""
    tag, tail = element.tag, element.tail
    if tag in NOTES:
        notes.append((element, len(parts)))
        if tail and tail[0].isalnum():
            parts.append(" ")
    else:
        if spaced := tag in SPACED:
            parts.append(" ")
        if text := element.text:
            if parts[-1][-1] != " " and text[0].isalpha() and _lacks_space(parts[-1], text, False):
                parts.append(" ")
            parts.append(text)
        if len(element):
            for child in element:
                add_inline(child, parts, notes)
        if spaced or (tail and tail[0].isalpha() and _lacks_space(parts[-1], tail, tag in NAMES)):
            parts.append(" ")
    if tail:
        parts.append(tail)


def _lacks_space(before: str, after: str, after_name: bool) -> bool:
    """Whether a tag before a letter stands in for a space, as in "(c)<hi>Next", but not in "U.<hi>S"."""
    if after_name and after[0].islower() and before[-1].isalpha():
        return not _ENDING.match(after)
    if before[-1] in ":;,)]?!”":
        return True
    if before[-1] == ".":
        if before[-2:-1].isdigit() and after[:2].isupper():  # a file number, such as 501.BC
            return False
        return after[1:2] not in ("", ".") or (len(before) > 2 and before[-3:-1].isalpha())
    return before[-1].islower() and after[0].isupper() and not before.endswith(("Mc", "Mac"))
