"""Reads a volume crawled from the site.

The site makes its pages from TEI, and names each element's origin in a class such as tei-dateline. So the pages are
turned back into TEI and given to that reader, and the two formats share every rule. What the pages leave out (a date's
machine-readable value, a name's id, who is "from" and "to") stays out.
"""

import re

from lxml import etree
from lxml.etree import _Element as Element
from selectolax.lexbor import LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from frus_threats.corpus.records import Volume, Years
from frus_threats.corpus.tei import read_tei
from frus_threats.corpus.tei_document import ATTACHMENT
from frus_threats.corpus.tei_text import TEI, XML_ID, text_of
from frus_threats.errors import FrusError
from frus_threats.sources.site.bundle import Bundle

MAX_NESTING = 200

# The number in a class is generated, and changes.
_ORIGIN = re.compile(r"(?:^|\s)tei-([A-Za-z]+)\d*(?:\s|$)")
_BY_TAG = {
    **dict.fromkeys(("ul", "ol", "dl"), "list"),
    **dict.fromkeys(("li", "dd"), "item"),
    **dict.fromkeys(("td", "th"), "cell"),
    **dict.fromkeys(("p", "div", "blockquote"), "p"),
    **{"dt": "label", "br": "lb", "table": "table", "tr": "row", "caption": "head"},
}
_UNSEEN = {"script", "style", "-comment"}
_ADDED_BY_THE_PARSER = {"tbody", "thead", "tfoot"}
_RENDITIONS = ("center", "right", "flushleft", "sectiontitleital", "italic", "smallcaps", "strong")
# A list with a heading loses its type on the site, but the heading says it.
_NAMES_HEADING = re.compile(
    r"((general )?subj(ects?)?|re|refs?|references?|to|from|fm|for|info|action|through|date|place|time|distribution"
    r"|copies to|memorandum( for| to)?)\W*$|.{0,30}\b(particip|present\b|attend)",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"d\d")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def read_site(volume: str, content: bytes, years: Years = (None, None)) -> Volume:
    """Reads what the site source fetched. Raises FrusError for anything else."""
    bundle = Bundle.from_bytes(volume, content)
    root = etree.Element(TEI + "TEI")
    text = _add(root, "text")
    front, body = _add(text, "front"), _add(text, "body")
    if bundle.persons:
        _Page(volume, bundle.persons).add_to(front)
    for page in bundle.documents:
        chapter = body
        for title in page.chapters:
            chapter = _add(chapter, "div")
            _add_text(_add(chapter, "head"), title)
        div = _Page(volume, page.html).add_to(chapter)
        div.set("type", "document" if _NUMBERED.match(page.id) else "section")
        div.set("subtype", "historical-document")
        div.set(XML_ID, page.id)
        _mark_source_note(div)
        _mark_enclosures(div)
    result = read_tei(volume, etree.tostring(root, encoding="utf-8"), years)
    result.title = bundle.title or volume
    return result


class _Page:
    def __init__(self, volume: str, html: str) -> None:
        self._volume = volume
        self._tree = LexborHTMLParser(html)
        self._notes = {f"#{note.id}": note for note in self._tree.css("li.footnote")}

    def add_to(self, parent: Element) -> Element:
        text = self._tree.css_first("body > div")
        if text is None:
            raise FrusError(f"{self._volume} has a page with no text.")
        div = _add(parent, "div")
        self._add_children(text, div, 0)
        _join_list_headings(div)
        return div

    def _add_children(self, node: Node, parent: Element, depth: int) -> None:
        if depth > MAX_NESTING:
            raise FrusError(f"{self._volume} nests past the limit of {MAX_NESTING} elements.")
        for child in node.iter(include_text=True):
            if child.tag == "-text":
                _add_text(parent, child.text_content or "")
            elif child.tag in _UNSEEN:
                _add(parent, "anchor")
            else:
                self._add_element(child, parent, depth + 1)

    def _add_element(self, node: Node, parent: Element, depth: int) -> None:
        attributes = node.attributes
        classes = attributes.get("class") or ""
        origin = _ORIGIN.search(classes)
        name = origin[1] if origin else _BY_TAG.get(node.tag or "", "ref")
        if attributes.get("rel") == "footnote":
            self._add_footnote(attributes.get("href") or "", parent, depth)
        elif name == "pb":
            _add(parent, name)
        elif node.tag in _ADDED_BY_THE_PARSER or (not classes and _holds_marker(node)):
            self._add_children(node, parent, depth)
        else:
            self._add_children(node, _element(parent, name, classes.split(), node.id), depth)

    def _add_footnote(self, target: str, parent: Element, depth: int) -> None:
        note = self._notes.pop(target, None)
        if note is None:
            raise FrusError(f"{self._volume} has a footnote marker with no footnote.")
        element = _add(parent, "note")
        if number := _NOT_XML.sub("", note.attributes.get("value") or ""):
            element.set("n", number)
        self._add_children(note, element, depth)


def _holds_marker(node: Node) -> bool:
    return node.tag == "span" and any(child.attributes.get("rel") == "footnote" for child in node.iter())


def _element(parent: Element, name: str, classes: list[str], html_id: str | None) -> Element:
    if "attachment" in classes:
        return etree.SubElement(parent, ATTACHMENT)
    element = _add(parent, "head" if "listHead" in classes else name)
    if "listHead" in classes:
        element.set("type", "list")
    elif name == "list" and "hsg-list-default" in classes and "list" not in classes:
        element.set("type", "participants")  # The site's one style for subject, participants, from and to.
    elif name == "persName" and html_id and re.fullmatch(r"[A-Za-z_][\w.-]*", html_id, re.ASCII):
        element.set(XML_ID, html_id)
    if rend := "inline" if name == "note" else next((word for word in _RENDITIONS if word in classes), None):
        element.set("rend", rend)
    return element


def _join_list_headings(div: Element) -> None:
    """The site prints a list's heading before the list."""
    for head in div.findall(f".//{TEI}head[@type='list']"):
        following = head.getnext()
        if following is not None and following.tag == TEI + "list":
            following.insert(0, head)
            if _NAMES_HEADING.match(text_of(head)):
                following.set("type", "participants")


def _mark_source_note(div: Element) -> None:
    """Older volumes print it beside the heading. In the others it is the heading's first footnote."""
    first = next(div.iter(TEI + "note", TEI + "head"), None)
    for note in (first, *div.iterchildren(TEI + "note")):
        if note is not None and note.tag == TEI + "note" and (note is first or note.get("rend") == "inline"):
            note.set("type", "source")


def _mark_enclosures(div: Element) -> None:
    """A division that opens an attachment is the enclosed paper itself."""
    for attachment in div.iter(ATTACHMENT):
        if len(attachment) and attachment[0].tag == TEI + "div":
            attachment[0].set("type", "document")


def _add(parent: Element, name: str) -> Element:
    return etree.SubElement(parent, TEI + name)


def _add_text(parent: Element, text: str) -> None:
    text = _NOT_XML.sub(" ", text)
    last = next(parent.iterchildren(reversed=True), None)
    if last is None:
        parent.text = (parent.text or "") + text
    else:
        last.tail = (last.tail or "") + text
