"""The site as a source."""

from urllib.parse import quote, urlsplit

from frus_threats.settings import Settings
from frus_threats.sources.base import OTHER_SOURCES, Format, SourceUnavailable, Wanted, is_listed, require_safe_id
from frus_threats.sources.http import Client, NotFound, address
from frus_threats.sources.site.crawl import MAX_PAGE_BYTES, Crawl
from frus_threats.sources.site.crawl_policy import CrawlPolicy
from frus_threats.sources.site.feed import FEED_PATH, read_feed
from frus_threats.sources.site.page_cache import PageCache, crawl_lock, prune
from frus_threats.store import Store

SITE = "https://history.state.gov"


class SiteSource:
    format: Format = "html"

    def __init__(self, settings: Settings) -> None:
        self._base = address("FRUS_SITE_URL", SITE)
        self.description = f"the site {self._base}"
        self._store = Store(settings)
        folder = settings.home / "crawl" / quote(urlsplit(self._base).netloc, safe="")
        self._pages = folder / "pages"
        self._policy = CrawlPolicy(self._store, self._base, folder)

    def listing(self, wanted: Wanted) -> dict[str, str]:
        prune(self._pages, self._store)
        try:
            # Never a conditional request: the feed's Last-Modified does not move when a volume does.
            updated = Client(turn=self._policy.turn).get(self._base + FEED_PATH, read_feed, limit=MAX_PAGE_BYTES)
        except NotFound as error:
            raise SourceUnavailable(f"{error} The site may have been redesigned. {OTHER_SOURCES}") from error
        return {volume: version for volume, version in updated.items() if is_listed(volume, wanted)}

    def fetch(self, volume: str, version: str) -> bytes:
        require_safe_id(volume)
        cache = PageCache(self._pages, volume, version)
        # A second task that wants this volume waits, and then finds every page kept.
        with crawl_lock(self._store, volume):
            bundle = Crawl(self._base, volume, self._policy, cache).whole()
            cache.finish()
        return bundle.to_bytes()

    def sample(self, volume: str) -> bytes:
        """A bundle of the volume's first document, from three fresh pages."""
        require_safe_id(volume)
        return Crawl(self._base, volume, self._policy).first_document().to_bytes()
