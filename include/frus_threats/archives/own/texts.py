"""The paragraphs of plain text, Markdown, Word and PDF."""

import html
import io
import re
import zipfile
from dataclasses import dataclass, field
from typing import Any
from unicodedata import normalize

import lxml.html
import yaml

from frus_threats.corpus.paragraphs import paragraphs
from frus_threats.errors import FrusError
from frus_threats.sheets.reading import column_name
from frus_threats.text_files import MAX_BYTES, decoded

_TAGS = re.compile(r"</(?:p|div|span|a|b|i|em|strong|li|h\d)>|<br ?/?>|<p>", re.IGNORECASE)
_BLOCK_END = re.compile(r"</(?:p|div|li)>", re.IGNORECASE)
_EMPTY_LINE = re.compile(r"\n[ \t\r]*\n")
_ENTITY = re.compile(r"&#?\w{2,8};")
_CONTROL = re.compile("[\0-\x08\x0e-\x1b\u200b\ufeff\ufffe\uffff]")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n\s*([\w -]+:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_BLOCKS = ("p", "div", "li", "tr", "td", "th", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6")
_END_OF_BLOCK = "\u2029"
# A scanned page may carry a stamp or a page number as text.
FEWEST_LETTERS = 20


@dataclass
class Text:
    paragraphs: list[str]
    # What the file says of itself, such as its date.
    cells: dict[str, str] = field(default_factory=dict)
    remark: str = ""


def plain_paragraphs(text: str) -> list[str]:
    """Text that was taken from the web often has its tags or entities still. Excel writes a return as _x000D_."""
    text = text.replace("_x000D_", "\r")
    if _TAGS.search(text):
        # With tags only for italics and the like, empty lines are all that marks the paragraphs.
        return _html_paragraphs(text if _BLOCK_END.search(text) else _EMPTY_LINE.sub(_END_OF_BLOCK, text))
    return _unwrapped(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def one_line(cell: str) -> str:
    """So that cells that look alike are equal, and fit into a chart or a workbook."""
    return normalize("NFC", " ".join(_CONTROL.sub("", cell).split()))


def read_txt(content: bytes) -> Text:
    cells, text = _front_matter(_decoded(content))
    return Text(plain_paragraphs(text), cells)


def read_markdown(content: bytes) -> Text:
    from markdown_it import MarkdownIt

    cells, text = _front_matter(_decoded(content))
    return Text(_html_paragraphs(MarkdownIt().enable("table").render(text)), cells)


def read_docx(content: bytes) -> Text:
    import mammoth

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as parts:
            size = sum(part.file_size for part in parts.infolist() if part.filename.endswith(".xml"))
        if size > MAX_BYTES:
            raise ValueError(f"it unpacks to over {MAX_BYTES // 1_000_000} MB")
        page = mammoth.convert_to_html(io.BytesIO(content), convert_image=lambda image: []).value
    except Exception as error:
        # A damaged file fails in any of the libraries for zip, XML and Word.
        raise FrusError(f"cannot be read as a Word document ({error}). Save it again as .docx.") from error
    return Text(_html_paragraphs(page))


def read_pdf(content: bytes) -> Text:
    import pypdfium2

    pages, scanned = [], []
    try:
        with pypdfium2.PdfDocument(content) as document:
            for number, page in enumerate(document, 1):
                # PDFium joins a word that a line's end cut, and marks the place.
                pages.append(re.sub("[\x02\ufffe]", "-\n", page.get_textpage().get_text_range()))
                images = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
                if sum(map(str.isalpha, pages[-1])) < FEWEST_LETTERS and next(images, None):
                    scanned.append(str(number))
                page.close()
    except pypdfium2.PdfiumError as error:
        raise FrusError(f"cannot be read as a PDF: {error}") from error
    if scanned and len(scanned) == len(pages):
        raise FrusError("is a scan, with no text in it. Run it through OCR first.")
    remark = f"has scanned pages, whose text is missing: {', '.join(scanned)}." if scanned else ""
    return Text(_unwrapped("\n\f".join(pages)), remark=remark)


READERS = {".txt": read_txt, ".md": read_markdown, ".docx": read_docx, ".pdf": read_pdf}
SLOW_READERS = (read_docx, read_pdf)


def _decoded(content: bytes) -> str:
    try:
        return decoded(content, "")
    except FrusError as error:
        raise FrusError(str(error).strip()) from error


def _front_matter(text: str) -> tuple[dict[str, str], str]:
    text = re.sub(r"\r\n?", "\n", text)
    if not (found := _FRONT_MATTER.match(text)):
        return {}, text
    try:
        fields = yaml.load(found[1], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise FrusError("has lines between its opening dashes that are not as in `date: 1961-06-04`.") from error
    named = fields.items() if isinstance(fields, dict) else ()
    return {column_name(name): value.strip() for name, value in named if isinstance(value, str)}, text[found.end() :]


def _html_paragraphs(page: str) -> list[str]:
    page = re.sub(r"(?i)(?:<br ?/?>\s*){2,}", _END_OF_BLOCK, _CONTROL.sub("", page).replace("\f", " "))
    root: Any = lxml.html.document_fromstring(f"<body>{page}")
    # Besides what no reader sees, the links to and from a Word document's notes.
    for hidden in root.xpath("//script | //style | //a[contains(@href, 'note-') and starts-with(@href, '#')]"):
        hidden.drop_tree()
    for element in root.iter("br", *_BLOCKS):
        element.tail = (" " if element.tag == "br" else _END_OF_BLOCK) + (element.tail or "")
        if element.tag != "br":
            element.text = _END_OF_BLOCK + (element.text or "")
    return _tidied(root.text_content().replace("\xad", "").split(_END_OF_BLOCK))


def _unwrapped(text: str) -> list[str]:
    return _tidied(paragraphs(_CONTROL.sub("", text)))


def _tidied(blocks: list[str]) -> list[str]:
    """None is empty, and each has single spaces and one encoding of its accents."""
    return [normalize("NFC", text) for block in blocks if (text := " ".join(block.split()))]
