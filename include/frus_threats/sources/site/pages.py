"""The structure that the site's pages must have, and what the crawl takes from each.

Numbered classes such as tei-div3 are generated and change, so nothing here depends on a number.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from frus_threats.sources.annual_messages import is_annual_message
from frus_threats.sources.base import is_safe_id
from frus_threats.sources.faults import Fault

MAX_NESTING = 1000
MAX_CHAPTER_DEPTH = 12
_TAG = re.compile(rb"<(/?)(?!(?:br|hr|img|input|link|meta|path)\b)[a-z]", re.IGNORECASE)
_RANGE = re.compile(r"\(Documents? ([^\s–-]*)(?:[–-](\S*))?\)")
_START = re.compile(r"[?&]start=(\d{1,6})$")
_HEADING = "[class*='tei-head']"


@dataclass(frozen=True)
class Chapter:
    id: str
    depth: int
    # Its own title last, after those of the chapters around it.
    titles: list[str]
    # From "(Documents 1–30)", subchapters included. Good for an estimate only.
    documents: int


@dataclass(frozen=True)
class Contents:
    title: str
    chapters: list[Chapter]
    has_persons: bool
    annual_messages: list[str]


@dataclass(frozen=True)
class ChapterPage:
    documents: list[str]
    next_start: int | None


@dataclass(frozen=True)
class TextPage:
    # The text and its footnotes, without the site's menus.
    html: str
    next_id: str | None


def read_contents(body: bytes) -> Contents:
    page = _find(_parse(body), "#volume #content-inner")
    toc = _find(page, ".hsg-frus__toc .toc-inner > ul")
    chapters = list(_chapters(toc, [], 0))
    sections = [link for entry in toc.iter() for link in entry.iter() if link.tag == "a"]
    messages = [_target(link) for link in sections if is_annual_message(_text(link))]
    return Contents(
        _text(_find(page, "h1")),
        chapters,
        toc.css_first("a#toc-persons") is not None,
        [section for section in messages if is_safe_id(section) and all(each.id != section for each in chapters)],
    )


def read_chapter(body: bytes, start: int) -> ChapterPage:
    page = _find(_parse(body), "#content-container")
    documents = [_target(link) for link in page.css("hr.list + h4 > a[href]")]
    if not documents:
        _find(page, ".toc-inner", "neither documents nor subchapters")
    if not all(map(is_safe_id, documents)):
        raise _unexpected("a link that is not to a document")
    starts = (_START.search(link.attributes["href"] or "") for link in page.css("ul.pagination a[href]"))
    return ChapterPage(documents, min((int(to[1]) for to in starts if to and int(to[1]) > start), default=None))


def read_text(body: bytes, section: str) -> TextPage:
    """The page of a document, or of the list of persons."""
    page = _parse(body)
    text = _find(page, f"#content-container div[id='{section}']")
    heading = _find(text, _HEADING, "no heading")
    if _text(text) == _text(heading) and text.css_first("img") is None:
        raise _unexpected("no text under the heading")
    notes = {note.id: note for note in page.css("#content-container li.footnote")}
    following = page.css_first("a.nav-next[href]")
    return TextPage(_with_footnotes(text, notes), _target(following) if following else None)


def _with_footnotes(text: Node, notes: dict[str | None, Node]) -> str:
    """Numbers the footnotes afresh. The site's ids are places in its database, and shift when nothing was edited."""
    parts = [text]
    for part in parts:  # A footnote joins the list when it is cited, so one cited by another is found too.
        for marker in part.css("a[rel='footnote']"):
            note = notes.pop((marker.attributes.get("href") or "").partition("#")[2], None)
            if note is None:
                raise _unexpected("a footnote marker with no footnote")
            note.attrs["id"] = f"fn:{len(parts)}"
            marker.attrs["href"] = f"#fn:{len(parts)}"
            parts.append(note)
        for back_link in part.css("a.fn-back"):
            back_link.decompose()
        for anchor in part.css("span[id^='fnref:']"):
            del anchor.attrs["id"]
    return f"{text.html}<ol>{''.join(note.html or '' for note in parts[1:])}</ol>"


def _chapters(toc: Node, outer: list[str], depth: int) -> Iterator[Chapter]:
    for entry in toc.iter():
        link = next((child for child in entry.iter() if child.tag == "a"), None)
        numbers = _RANGE.search(" ".join(entry.text(deep=False).split()))
        if link is None or not numbers or "pending" in (entry.attributes.get("class") or "").split():
            continue
        if not is_safe_id(chapter := _target(link)):
            raise _unexpected("a link that is not to a chapter")
        if depth == MAX_CHAPTER_DEPTH:
            raise _unexpected(f"chapters nested past the limit of {MAX_CHAPTER_DEPTH}")
        titles = [*outer, title] if (title := _text(link)) else outer
        first, last = (int(re.sub(r"\D", "", number)[:6] or 0) for number in (numbers[1], numbers[2] or numbers[1]))
        yield Chapter(chapter, depth, titles, max(last - first, 0) + 1)
        for inner in entry.iter():
            if inner.tag == "ul":
                yield from _chapters(inner, titles, depth + 1)


def _parse(body: bytes) -> LexborHTMLParser:
    # The parser's time grows with the square of the nesting.
    if max(accumulate(-1 if closes else 1 for closes in _TAG.findall(body)), default=0) > MAX_NESTING:
        raise Fault(f"the page nests past the limit of {MAX_NESTING} elements", retry=False)
    page = LexborHTMLParser(body)
    if page.css_first("#content-inner") is None:
        raise _unexpected("no #content-inner: an HTML error page sent as HTTP 200, or a new design")
    if b"</html>" not in body.lower():
        raise Fault("the body was cut off")
    for line_break in page.css("h1 br, .toc-inner br"):
        line_break.replace_with(" ")
    return page


def _find(parent: Node | LexborHTMLParser, selector: str, otherwise: str = "") -> Node:
    node = parent.css_first(selector)
    if node is None:
        raise _unexpected(otherwise or f"no {selector}")
    return node


def _unexpected(found: str) -> Fault:
    return Fault(f"unexpected page structure ({found})")


def _text(node: Node) -> str:
    return " ".join(node.text().split())


def _target(link: Node) -> str:
    """The last step of a link. Addresses are built from it, so a link cannot lead the crawl elsewhere."""
    return (link.attributes.get("href") or "").rstrip("/").rpartition("/")[2]
