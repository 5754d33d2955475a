"""What went wrong with one request, in words, and what it means for the next one."""

import re
import time

import requests
from urllib3 import Retry
from urllib3.exceptions import HTTPError, InvalidHeader, MaxRetryError, ReadTimeoutError

# What GitHub asks for when a rate limit names no time.
UNSTATED_WAIT = 60.0
_HTML = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body)\b", re.IGNORECASE)


class Fault(Exception):
    """`whole_source` is set where other volumes would fare no better; `wait` is what the server asked for."""

    def __init__(self, name: str, *, whole_source: bool = False, retry: bool = True, wait: float = 0.0) -> None:
        super().__init__(name)
        self.whole_source, self.retry, self.wait = whole_source, retry, wait


class UntimedRateLimit(Fault):
    """The server names no time, so each wait is twice the last."""


class NoRoute(Fault):
    """The request never reached the server."""


def connection_fault(error: requests.RequestException) -> Fault:
    cause = error.args[0] if error.args else error
    if isinstance(error, requests.ReadTimeout):
        return Fault("timed out waiting for an answer", whole_source=True)
    if isinstance(cause, MaxRetryError):
        return NoRoute(f"no route ({cause.reason})", whole_source=True)
    return Fault(f"the connection broke before an answer ({cause})", whole_source=True)


def body_fault(error: Exception) -> Fault:
    return Fault("the body stalled" if isinstance(error, ReadTimeoutError) else "the body was cut off or damaged")


def status_fault(response: requests.Response) -> Fault:
    status = response.status_code
    wait = _asked_wait(response)
    if status in (403, 429):
        # GitHub's secondary limit may come with no header at all. Then only the message tells it from a refusal.
        named = re.search(rb"(secondary )?rate limit", _start_of_body(response).lower())
        name = f"{named[0].decode() if named else 'rate limit'} (HTTP {status})"
        if wait is not None:
            return Fault(name, whole_source=True, wait=wait)
        if named or status == 429:
            return UntimedRateLimit(name, whole_source=True, wait=UNSTATED_WAIT)
    if status in (401, 403):
        token = ": check or unset GITHUB_TOKEN" if "Authorization" in response.request.headers else ""
        return Fault(f"access refused (HTTP {status}){token}", whole_source=True, retry=False)
    if status >= 500:
        # A plain 500 can come from one bad page; the others come from a gateway with nothing behind it.
        return Fault(f"server error (HTTP {status})", whole_source=status != 500, wait=wait or 0.0)
    return Fault(f"unexpected answer (HTTP {status})", retry=status == 408)


def refuse_html(body: bytes) -> None:
    """For addresses that never serve HTML: there it is a maintenance page, or a network's login page."""
    if _HTML.match(body[:1000]):
        raise Fault("an HTML error page was sent as HTTP 200", whole_source=True)


def _start_of_body(response: requests.Response) -> bytes:
    try:
        return response.raw.read1(2**12, decode_content=True)
    except HTTPError:
        return b""


def _asked_wait(response: requests.Response) -> float | None:
    headers = response.headers
    try:
        if "Retry-After" in headers:
            return Retry().parse_retry_after(headers["Retry-After"])
        if headers.get("x-ratelimit-remaining") == "0":
            return min(max(int(headers["x-ratelimit-reset"]) + 1 - time.time(), 0.0), Retry.DEFAULT_RETRY_AFTER_MAX)
    except InvalidHeader, KeyError, ValueError, OverflowError:
        return UNSTATED_WAIT
    return None
