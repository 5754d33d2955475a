"""robots.txt and its crawl delay, shared by every process that uses the same home."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin

from protego import Protego

from frus_threats.errors import FrusError
from frus_threats.sources.faults import Fault, NoRoute, refuse_html
from frus_threats.sources.http import NAME, Client, NotFound, refuse_long_wait
from frus_threats.store import Store, write_whole

# The site's delay as last seen. It holds until robots.txt has been read, and if that names none.
DEFAULT_DELAY = 20.0
ROBOTS_SECONDS = 24 * 3600
MAX_ROBOTS_BYTES = 2**20


class CrawlPolicy:
    def __init__(self, store: Store, base: str, folder: Path) -> None:
        self._store, self._base = store, base
        self._robots_file = folder / "robots.txt"
        self._last_request_file = folder / "last-request.json"

    @property
    def delay(self) -> float:
        asked = self._rules().crawl_delay(NAME)
        return DEFAULT_DELAY if asked is None else asked

    @contextmanager
    def turn(self, url: str) -> Iterator[None]:
        """Waits until one request for `url` may be sent, and keeps all others back until it ends."""
        self._refresh_robots()
        if not self._rules().can_fetch(url, NAME):
            raise FrusError(f"robots.txt forbids {url}, so it was not requested.")
        with self._paced(url):
            yield

    def _rules(self) -> Protego:
        robots = self._robots_file.read_bytes() if self._robots_file.exists() else b""
        return Protego.parse(robots.decode("utf-8-sig", errors="replace"))

    def _refresh_robots(self) -> None:
        with self._store.lock("site/robots"):
            if self._robots_file.exists() and abs(time.time() - self._robots_file.stat().st_mtime) < ROBOTS_SECONDS:
                return
            try:
                url = urljoin(self._base, "/robots.txt")
                robots = Client(turn=self._paced).get(url, _read_robots, limit=MAX_ROBOTS_BYTES)
            except NotFound:
                robots = b""
            write_whole(self._robots_file, robots)

    @contextmanager
    def _paced(self, url: str) -> Iterator[None]:
        # Whoever holds the queue is next. Without it, one long crawl would win the lock again and again.
        with self._store.lock("site/queue"):
            held = self._store.lock("site/turn").acquire()
        with held:
            last, asked = self._last_request()
            # A clock that was set back must not lengthen the wait.
            since = max(time.time() - last, 0.0)
            refuse_long_wait(url, "rate limit", asked - since)
            time.sleep(max(self.delay - since, asked - since, 0.0))
            # Noted beforehand too, in case this process is killed while it waits for the answer.
            self._note_request(time.time(), 0.0)
            wait, reached = 0.0, True
            try:
                yield
            except Fault as fault:
                wait, reached = fault.wait, not isinstance(fault, NoRoute)
                raise
            finally:
                self._note_request(time.time() if reached else last, wait)

    def _last_request(self) -> tuple[float, float]:
        """When it ended, and how long the server then asked us to wait."""
        last = json.loads(self._last_request_file.read_bytes()) if self._last_request_file.exists() else {}
        return last.get("at", 0.0), last.get("wait", 0.0)

    def _note_request(self, at: float, wait: float) -> None:
        write_whole(self._last_request_file, json.dumps({"at": at, "wait": wait}).encode())


def _read_robots(body: bytes) -> bytes:
    refuse_html(body)
    return body
