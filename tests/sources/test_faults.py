"""Each fault, against both network sources."""

import gzip
import socket
import time
from collections import namedtuple

import pytest
from sources import loopback
from sources.invented import BASE, VOLUME
from sources.loopback import Server, reply
from sources.rendering import FEED, FILE, TREE

from frus_threats.errors import FrusError
from frus_threats.sources import SourceUnavailable, http, open_source
from frus_threats.sources.site import crawl_policy

Case = namedtuple("Case", "source listing volume")
FAULTS = {
    "timeout": (loopback.silence, "timed out", SourceUnavailable),
    "hang up": (loopback.hang_up, "connection broke", SourceUnavailable),
    "stalled": (loopback.stall, "stalled", FrusError),
    "trickle": (loopback.trickle, "stalled", FrusError),
    "cut off": (loopback.cut_off, "cut off", FrusError),
    "cut off, no length": (loopback.cut_off_unannounced, "cut off|wrong hash", FrusError),
    "bad gzip": (reply(200, b"plain", {"Content-Encoding": "gzip"}), "damaged", FrusError),
    "429": (reply(429, headers={"Retry-After": 0}), r"rate limit \(HTTP 429", SourceUnavailable),
    "403": (reply(403, headers={"Retry-After": 0}), r"rate limit \(HTTP 403", SourceUnavailable),
    "500": (reply(500), r"server error \(HTTP 500", FrusError),
    "503": (reply(503), r"server error \(HTTP 503", SourceUnavailable),
}


@pytest.fixture(params=["github", "site"])
def case(request, settings_for):
    paths = {"github": (TREE, FILE.format(VOLUME)), "site": (FEED, f"{BASE}/d2")}
    return Case(open_source(settings_for(request.param)), *paths[request.param])


def fetch(source):
    return source.fetch(VOLUME, source.listing(bool)[VOLUME])


@pytest.mark.parametrize("name", FAULTS)
def test_a_lasting_fault_is_named_and_a_passing_one_is_retried(case, server, monkeypatch, name):
    fault, message, kind = FAULTS[name]
    version = case.source.listing(bool)[VOLUME]
    if name in ("timeout", "stalled", "trickle"):
        monkeypatch.setattr(http, "BODY_SECONDS" if name == "trickle" else "SILENCE_SECONDS", 0.4)
    server.fail(case.volume, fault, times=5)
    with pytest.raises(FrusError, match=f"({message}).*after 4 tries") as raised:
        case.source.fetch(VOLUME, version)
    assert raised.type is kind
    assert b"The ferry still runs today." in case.source.fetch(VOLUME, version)


def test_an_error_page_sent_as_200_is_never_taken_for_content(case, server):
    server.fail(case.listing, loopback.error_page, times=4)
    with pytest.raises(SourceUnavailable, match="HTML error page"):
        case.source.listing(bool)
    server.fail(case.volume, loopback.error_page, times=4)
    with pytest.raises(FrusError, match="HTML error page"):
        fetch(case.source)
    assert b"Back soon" not in fetch(case.source)


def test_a_truncated_listing_is_refused_whole(case, server):
    server.fail(case.listing, loopback.cut_off_unannounced)
    with pytest.raises(SourceUnavailable, match="listing is truncated"):
        case.source.listing(bool)


@pytest.mark.parametrize("status", [429, 403])
def test_retry_after_is_waited_for(case, server, status):
    server.fail(case.listing, reply(status, headers={"Retry-After": 1}), times=1)
    assert list(case.source.listing(bool)) == [VOLUME]
    assert server.gaps()[-1] >= 1


def test_a_rate_limit_reset_is_waited_for(case, server):
    reset = int(time.time()) + 1
    server.fail(case.listing, reply(403, headers={"x-ratelimit-remaining": 0, "x-ratelimit-reset": reset}), times=1)
    assert list(case.source.listing(bool)) == [VOLUME]
    assert time.time() >= reset


@pytest.mark.parametrize(
    "headers",
    [
        {"Retry-After": 3600},
        {"Retry-After": "Fri, 31 Dec 2100 23:59:59 GMT"},
        {"x-ratelimit-remaining": 0, "x-ratelimit-reset": 10**12},
    ],
)
def test_a_long_rate_limit_stops_the_run_and_says_until_when(case, server, headers):
    server.fail(case.listing, reply(403, headers=headers))
    with pytest.raises(SourceUnavailable, match=r"rate limit.*until 2\d\d\d-"):
        case.source.listing(bool)
    assert server.paths().count(case.listing) == 1


def test_a_plain_refusal_is_not_retried(case, server):
    server.fail(case.listing, reply(403))
    with pytest.raises(SourceUnavailable, match="access refused"):
        case.source.listing(bool)
    assert server.paths().count(case.listing) == 1


def test_a_redirect_is_followed_on_the_same_host_only(case, server):
    server.pages["/moved"] = server.pages[case.listing]
    server.fail(case.listing, reply(301, headers={"Location": "/moved"}), times=1)
    assert list(case.source.listing(bool)) == [VOLUME]
    with Server() as elsewhere:
        server.fail(case.volume, reply(302, headers={"Location": elsewhere.url + case.volume}))
        with pytest.raises(SourceUnavailable, match="redirect to another host"):
            fetch(case.source)
        assert elsewhere.log == []


def test_a_redirect_loop_ends(case, server):
    server.fail(case.volume, reply(302, headers={"Location": case.volume}))
    with pytest.raises(FrusError, match="too many redirects"):
        fetch(case.source)


def test_a_body_that_explodes_is_refused_at_the_limit(case, server):
    server.fail(case.listing, reply(200, gzip.compress(bytes(2**20)) * 40, {"Content-Encoding": "gzip"}))
    with pytest.raises(FrusError, match="larger than the limit"):
        case.source.listing(bool)


def test_a_volume_withdrawn_after_the_listing_is_named(case, server):
    version = case.source.listing(bool)[VOLUME]
    del server.pages[BASE], server.pages[FILE.format(VOLUME)]
    with pytest.raises(FrusError, match=f"{VOLUME} was withdrawn") as raised:
        case.source.fetch(VOLUME, version)
    assert raised.type is FrusError


def test_a_listing_that_is_gone_does_not_read_as_no_volumes(case, server):
    del server.pages[case.listing]
    with pytest.raises(SourceUnavailable, match="not found"):
        case.source.listing(bool)


def test_an_id_that_is_a_path_is_never_requested(case, server):
    with pytest.raises(FrusError, match="not a volume id"):
        case.source.fetch("../secrets", "1")
    assert server.log == []


@pytest.mark.parametrize("source", ["github", "site"])
def test_no_route_names_the_ways_out_without_waiting_for_a_crawl_delay(settings_for, monkeypatch, source):
    waits = []
    monkeypatch.setattr(crawl_policy, "DEFAULT_DELAY", 20.0)
    monkeypatch.setattr(time, "sleep", waits.append)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for variable in ("FRUS_GITHUB_API", "FRUS_SITE_URL"):
            monkeypatch.setenv(variable, f"http://127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(SourceUnavailable, match=r"no route.*FRUS_SOURCE.*make demo"):
            open_source(settings_for(source)).listing(bool)
    assert sum(waits) == 0


def test_requests_name_the_crawler_and_carry_no_login(case, server, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("default login jane password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    monkeypatch.setenv("GITHUB_TOKEN", "ghp_secret")
    fetch(case.source)
    assert {request.headers["User-Agent"].split()[0] for request in server.log} == {"frus-threats"}
    assert not any("Authorization" in request.headers for request in server.log)


@pytest.mark.parametrize("value", ["127.0.0.1:1", "ftp://127.0.0.1", "http://jane:secret@127.0.0.1", "http://[", "x"])
def test_a_bad_mirror_address_is_named_but_not_shown(settings_for, monkeypatch, value):
    monkeypatch.setenv("FRUS_SITE_URL", value)
    with pytest.raises(FrusError, match="FRUS_SITE_URL must be") as raised:
        open_source(settings_for("site"))
    assert "secret" not in str(raised.value)
