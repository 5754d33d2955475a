"""Reads a volume's TEI file, in the markup of 2016 or of today."""

from lxml import etree

from frus_threats.corpus.records import Volume
from frus_threats.corpus.tei_document import TEI, DocumentReader, text_of
from frus_threats.errors import FrusError


def read_tei(volume: str, content: bytes) -> Volume:
    """Reads a whole volume, or a file that holds one document."""
    try:
        root = etree.fromstring(content, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))
    except etree.XMLSyntaxError as error:
        raise FrusError(f"{volume} is not well-formed XML: {error.msg}") from error
    if root.tag not in (TEI + "TEI", TEI + "div"):
        raise FrusError(f"{volume} is not TEI: its root element is {root.tag}")
    title = root.find(f"{TEI}teiHeader//{TEI}title[@type='complete']")
    result = Volume(volume, volume if title is None else text_of(title))
    for div in root.iter(TEI + "div"):
        if div.get("type") == "document":
            reader = DocumentReader(div)
            heads = (parent.find(TEI + "head") for parent in div.iterancestors(TEI + "div"))
            reader.document.chapters = [text_of(head) for head in heads if head is not None][::-1]
            result.documents.append(reader.document)
            result.bad_dates += reader.bad_dates
    return result
