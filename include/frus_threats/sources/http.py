"""The one HTTP client. It names itself, stays on one host, bounds time and size, and retries."""

import os
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from urllib.parse import urljoin, urlsplit

import requests
from urllib3 import Retry
from urllib3.exceptions import ConnectTimeoutError, HTTPError, MaxRetryError

from frus_threats.errors import FrusError
from frus_threats.sources.base import OTHER_SOURCES, SourceUnavailable, log
from frus_threats.sources.faults import Fault, NoRoute, UntimedRateLimit, body_fault, connection_fault, status_fault

NAME = "frus-threats"
USER_AGENT = f"{NAME} (research crawler for the Foreign Relations of the United States)"
RETRY = Retry(total=3, connect=1, backoff_factor=1)
CONNECT_SECONDS = 4.0
SILENCE_SECONDS = 45.0
BODY_SECONDS = 900.0
LONGEST_WAIT = 120.0
QUIET_SECONDS = 45.0
MAX_REDIRECTS = 5


class NotFound(FrusError):
    """The server says that there is nothing at this address."""


def address(variable: str, default: str) -> str:
    """A base address, which an environment variable can point at a mirror."""
    base = os.environ.get(variable, "").strip().rstrip("/") or default
    try:
        parts = urlsplit(requests.Request("GET", base).prepare().url or "")
        if parts.scheme in ("http", "https") and "@" not in parts.netloc and not parts.query:
            return parts.geturl().rstrip("/")
    except ValueError:
        pass
    # The value is not shown: it may hold a password.
    raise FrusError(f"{variable} must be an http or https address such as {default}, with no login or query.")


def refuse_long_wait(url: str, reason: object, seconds: float) -> None:
    if seconds > LONGEST_WAIT:
        until = time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(time.time() + seconds + 59))
        raise SourceUnavailable(f"{url}: {reason}. The server asks for no request until {until}; run again after that.")


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Left to the client, since requests would read a redirect's body with no limit."""


class Client:
    """`turn` wraps every single request, so a crawl delay covers retries and redirects too."""

    def __init__(
        self,
        *,
        token: str | None = None,
        turn: Callable[[str], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        self._token, self._turn = token, turn

    def get[T](self, url: str, read: Callable[[bytes], T], *, limit: int) -> T:
        """What `read` makes of the body. If it raises a Fault, that is retried like any other."""
        # Retry is driven from here: mounted on an adapter it would cover neither the body nor the crawl delay.
        retry = RETRY
        while True:
            try:
                return read(self._follow(url, limit))
            except Fault as fault:
                refuse_long_wait(url, fault, fault.wait)
                doublings = len(retry.history) if isinstance(fault, UntimedRateLimit) else 0
                retry = _count(retry, url, fault)
                _pause(url, fault, max(fault.wait * 2**doublings, retry.get_backoff_time()))

    def _follow(self, url: str, limit: int) -> bytes:
        for _ in range(MAX_REDIRECTS + 1):
            with self._turn(url), _Session() as session, self._send(session, url) as response:
                if response.status_code == 200:
                    return _body(response, limit)
                if response.status_code in (404, 410):
                    raise NotFound(f"{url} was not found (HTTP {response.status_code}).")
                if not response.is_redirect:
                    raise status_fault(response)
                url = _same_host(url, response.headers["Location"])
        raise Fault("too many redirects", retry=False)

    def _send(self, session: requests.Session, url: str) -> requests.Response:
        try:
            return session.get(
                url,
                headers={"User-Agent": USER_AGENT},
                auth=self._authorise,
                timeout=(CONNECT_SECONDS, SILENCE_SECONDS),
                stream=True,
            )
        except requests.RequestException as error:
            raise connection_fault(error) from error

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        # Passed even with no token, or requests would send whatever login ~/.netrc has.
        if self._token:
            request.headers["Authorization"] = f"Bearer {self._token}"
        return request


def _pause(url: str, fault: Fault, seconds: float) -> None:
    while True:
        log.warning("%s: %s. Trying again in %.0f seconds.", url, fault, seconds)
        time.sleep(min(seconds, QUIET_SECONDS))
        if (seconds := seconds - QUIET_SECONDS) <= 0:
            return


def _count(retry: Retry, url: str, fault: Fault) -> Retry:
    """The tries left after this fault. With none left, raises the error that users see."""
    if fault.retry:
        try:
            return retry.increment("GET", url, error=ConnectTimeoutError() if isinstance(fault, NoRoute) else fault)
        except MaxRetryError:
            pass
    tries = f", after {len(retry.history) + 1} tries" if retry.history else ""
    if fault.whole_source:
        raise SourceUnavailable(f"{url}: {fault}{tries}. {OTHER_SOURCES}") from fault
    raise FrusError(f"{url}: {fault}{tries}.") from fault


def _same_host(url: str, location: str) -> str:
    try:
        target = urljoin(url, location)
    except ValueError as error:
        raise Fault("a redirect to no valid address", retry=False) from error
    if urlsplit(target)[:2] != urlsplit(url)[:2]:
        elsewhere = "://".join(urlsplit(target)[:2])
        raise Fault(f"a redirect to another host, {elsewhere!r}, was not followed", whole_source=True, retry=False)
    return target


def _body(response: requests.Response, limit: int) -> bytes:
    body, deadline = bytearray(), time.monotonic() + BODY_SECONDS
    try:
        # read1 returns whatever has arrived, so a body that only trickles still meets the deadline.
        while chunk := response.raw.read1(2**16, decode_content=True):
            body += chunk
            if len(body) > limit:
                raise Fault(f"the body is larger than the limit of {limit / 2**20:g} MB", retry=False)
            if time.monotonic() > deadline:
                raise Fault(f"the body stalled: it was not whole after {BODY_SECONDS:g} seconds")
    except HTTPError as error:
        raise body_fault(error) from error
    return bytes(body)
