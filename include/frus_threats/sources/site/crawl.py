"""The walk through one volume: its contents, each chapter's list, then each document."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from frus_threats.errors import FrusError
from frus_threats.sources.base import MAX_VOLUME_BYTES, log
from frus_threats.sources.faults import Fault
from frus_threats.sources.http import Client, NotFound
from frus_threats.sources.site.bundle import Bundle, Page
from frus_threats.sources.site.crawl_policy import CrawlPolicy
from frus_threats.sources.site.page_cache import PageCache
from frus_threats.sources.site.pages import Chapter, Contents, TextPage, read_chapter, read_contents, read_text

MAX_PAGE_BYTES = 16 * 2**20
MAX_PAGES = 20_000
DOCUMENTS_PER_LIST = 30
_NUMBERED = re.compile(r"d(\d{1,6})[A-Za-z]?")


class Crawl:
    def __init__(self, base: str, volume: str, policy: CrawlPolicy, cache: PageCache | None = None) -> None:
        self._url = f"{base}/historicaldocuments/{volume}"
        self._volume, self._policy, self._cache = volume, policy, cache
        self._client = Client(turn=policy.turn)
        self._pages = self._bytes = 0

    def whole(self) -> Bundle:
        contents = self._contents()
        self._announce(contents)
        chapters = {document: chapter.titles for chapter in contents.chapters for document in self._documents(chapter)}
        if not chapters:
            self._confirm_empty()
        documents = [Page(message, [], self._text(message).html) for message in contents.annual_messages]
        for done, document in enumerate(_in_order(list(chapters)), 1):
            page = self._text(document)
            if page.next_id and _NUMBERED.fullmatch(page.next_id) and page.next_id not in chapters:
                raise self._unlisted(page.next_id)
            documents.append(Page(document, chapters[document], page.html))
            if done % DOCUMENTS_PER_LIST == 0:
                log.info("%s: %d of %d documents.", self._volume, done, len(chapters))
        return Bundle(contents.title, documents, self._text("persons").html if contents.has_persons else None)

    def first_document(self) -> Bundle:
        """Meets each kind of page once."""
        contents = self._contents()
        # A chapter whose successor is no deeper has no subchapters, so its own list has documents.
        following = [*(chapter.depth for chapter in contents.chapters[1:]), 0]
        for chapter, depth in zip(contents.chapters, following, strict=False):
            if depth <= chapter.depth:
                for document in self._documents(chapter):
                    return Bundle(contents.title, [Page(document, chapter.titles, self._text(document).html)], None)
        return Bundle(contents.title, [], None)

    def _contents(self) -> Contents:
        try:
            return self._page("", read_contents)
        except NotFound as error:
            raise FrusError(f"{self._volume} was withdrawn since the listing: {error}") from error

    def _documents(self, chapter: Chapter) -> Iterator[str]:
        start: int | None = 1
        while start:
            query = f"?start={start}" if start > 1 else ""
            page = self._page(f"/{chapter.id}{query}", partial(read_chapter, start=start))
            yield from page.documents
            start = page.next_start

    def _text(self, section: str) -> TextPage:
        page = self._page(f"/{section}", partial(read_text, section=section))
        self._bytes += len(page.html)
        if self._bytes > MAX_VOLUME_BYTES:
            raise FrusError(f"{self._volume} holds more than the limit of {MAX_VOLUME_BYTES // 2**20} MB for a volume.")
        return page

    def _page[T](self, path: str, read: Callable[[bytes], T]) -> T:
        self._pages += 1
        if self._pages > MAX_PAGES:
            raise FrusError(f"{self._volume} has more than the limit of {MAX_PAGES:,} pages.")
        if self._cache is not None and (body := self._cache.get(path)):
            with suppress(Fault):  # A page that an earlier release accepted is requested again.
                return read(body)
        # A page is kept only once it has been read, so that an error page is never resumed from.
        body, page = self._client.get(self._url + path, lambda body: (body, read(body)), limit=MAX_PAGE_BYTES)
        if self._cache is not None:
            self._cache.put(path, body)
        return page

    def _confirm_empty(self) -> None:
        """Some volumes are online without documents. Contents in a new design must not pass for one of them."""
        try:
            self._client.get(f"{self._url}/d1", bytes, limit=MAX_PAGE_BYTES)
        except NotFound:
            return
        raise self._unlisted("d1")

    def _unlisted(self, document: str) -> FrusError:
        return FrusError(f"{self._url}: unexpected page structure ({document} exists, but no chapter lists it).")

    def _announce(self, contents: Contents) -> None:
        documents = sum(chapter.documents for chapter in contents.chapters if chapter.depth == 0)
        sections = contents.has_persons + len(contents.annual_messages)
        pages = 1 + sections + len(contents.chapters) + documents // DOCUMENTS_PER_LIST + documents
        left = max(pages - len(self._cache or ()), 0)
        hours, minutes = divmod(round(left * self._policy.delay / 60), 60)
        log.warning(
            f"{self._volume}: about {left} of {pages} pages to fetch, one every {self._policy.delay:g} seconds. That "
            f"takes {hours} h {minutes} min, plus the time of any other volume being crawled. A stopped crawl resumes."
        )


def _in_order(documents: list[str]) -> list[str]:
    """A chapter lists its own documents apart from its subchapters', though they may alternate."""
    numbers, number = {}, 0
    for document in documents:
        number = numbers[document] = int(found[1]) if (found := _NUMBERED.fullmatch(document)) else number
    return sorted(documents, key=numbers.__getitem__)
