"""Reads a volume's TEI file, in the markup of 2016 or of today."""

import re
from collections.abc import Iterator

from lxml import etree
from lxml.etree import _Element as Element

from frus_threats.corpus.garbage_collection import garbage_collection_paused
from frus_threats.corpus.records import FRAME_VERSION, Person, Volume, Years
from frus_threats.corpus.tei_document import ATTACHMENT, DocumentReader, is_enclosure
from frus_threats.corpus.tei_header import HeaderReader
from frus_threats.corpus.tei_text import TEI, XML_ID, text_of
from frus_threats.errors import FrusError
from frus_threats.sources.annual_messages import is_annual_message

MAX_BYTES = 64 << 20
MAX_MARKUP = 3_000_000  # Tags and attributes: each costs the parser far more memory than its bytes.
MAX_DOCUMENTS = 20_000
MAX_CHAPTER_DEPTH = 12
MAX_CHAPTER_TITLE = 2_000

_DIV = TEI + "div"
_DOCUMENT_ID = re.compile(r"[\w.-]{1,64}")


@garbage_collection_paused()
def read_tei(volume: str, content: bytes, years: Years = (None, None)) -> Volume:
    """Reads a whole volume, or a file that holds one document. Raises FrusError for a file that is neither."""
    root = _parse(volume, content)
    result = Volume(volume, _title(root) or volume, persons=list(_persons(root)), years=years)
    headers = HeaderReader(years)
    seen: set[str] = set()
    for div, chapters in _document_divs(volume, root):
        document = div.get(XML_ID, "")
        if not _DOCUMENT_ID.fullmatch(document):
            raise FrusError(f"{volume}: the document on line {div.sourceline} has no usable xml:id")
        if document in seen:
            raise FrusError(f"{volume}: two documents have the id {document}")
        if len(seen) == MAX_DOCUMENTS:
            raise FrusError(f"{volume} has more than the limit of {MAX_DOCUMENTS:,} documents")
        seen.add(document)
        reader = DocumentReader(div, headers)
        reader.document.chapters = chapters
        if div.get("type") != "document":
            reader.document.header.frame_since = FRAME_VERSION
        result.documents.append(reader.document)
    result.bad_dates = headers.bad_dates
    return result


def _parse(volume: str, content: bytes) -> Element:
    if len(content) > MAX_BYTES:
        raise FrusError(f"{volume} is larger than the limit of {MAX_BYTES >> 20} MiB")
    if len(content) > 3 * MAX_MARKUP and content.count(b"<") + content.count(b"=") > MAX_MARKUP:
        raise FrusError(f"{volume} has more than the limit of {MAX_MARKUP:,} tags and attributes")
    # libxml2 itself refuses nesting past 256 elements and a run of text past 10 MB.
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True, collect_ids=False)
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        raise FrusError(f"{volume} is not well-formed XML, or is cut short: {error.msg}") from error
    if root.tag not in (TEI + "TEI", _DIV):
        raise FrusError(f"{volume} is not TEI: its root element is {root.tag[:100]}")
    if root.getroottree().docinfo.internalDTD is not None and next(root.iter(etree.Entity), None) is not None:
        raise FrusError(f"{volume} uses entities of its own, which are never expanded")
    return root


def _title(root: Element) -> str:
    titles = root.findall(f"{TEI}teiHeader/{TEI}fileDesc/{TEI}titleStmt/{TEI}title")
    complete = [title for title in titles if title.get("type") == "complete" and text_of(title)]
    return ", ".join(filter(None, map(text_of, complete or titles)))


def _document_divs(volume: str, root: Element) -> Iterator[tuple[Element, list[str]]]:
    """Each document, with the titles of the chapters around it, outermost first."""
    titles: dict[Element | None, list[str]] = {None: []}
    papers: set[Element | None] = set()  # the documents, and the divs inside them
    for div in root.iter(_DIV):
        parent = next(div.iterancestors(_DIV), None)
        titles[div] = chapters = titles[parent]
        numbered = div.get("type") == "document"
        head = None if numbered else div.find(TEI + "head")
        title = "" if head is None else text_of(head)
        attached = is_enclosure(div) and next(div.iterancestors(ATTACHMENT), None) is not None
        if attached or (parent in papers and not (numbered and div.get(XML_ID))):
            papers.add(div)
        elif numbered or _is_unnumbered_paper(div, title):
            papers.add(div)
            yield div, chapters
        elif title:
            if len(chapters) == MAX_CHAPTER_DEPTH:
                raise FrusError(f"{volume} nests chapters past the limit of {MAX_CHAPTER_DEPTH}")
            titles[div] = [*chapters, title[:MAX_CHAPTER_TITLE]]


def _is_unnumbered_paper(div: Element, title: str) -> bool:
    """Today's markup says so. In that of 2016, an annual message is known only by its title."""
    if div.get("subtype") != "historical-document" and not (div.get("type") == "section" and is_annual_message(title)):
        return False
    return bool(div.get(XML_ID))


def _persons(root: Element) -> Iterator[Person]:
    for name in root.iterfind(f"{TEI}text/{TEI}front//{TEI}persName[@{XML_ID}]"):
        entry = next(name.iterancestors(TEI + "item"), None)
        if entry is not None and entry.find(f".//{TEI}persName[@{XML_ID}]") is name:
            printed = text_of(name)
            yield Person(
                name.get(XML_ID, ""), printed.strip(", "), text_of(entry).partition(printed or " ")[2].strip(",. ")
            )
