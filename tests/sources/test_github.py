import logging
import time
import traceback
from types import SimpleNamespace

import pytest
from sources.invented import VOLUME, tei
from sources.loopback import reply
from sources.rendering import FILE, TREE, tree

from frus_threats.errors import FrusError
from frus_threats.sources import SourceUnavailable, http
from frus_threats.sources import github as module
from frus_threats.sources.github import GitHubSource, blob_hash

TOKEN = "ghp_invented"


@pytest.fixture
def with_token(server, monkeypatch):
    """The loopback server plays GitHub itself rather than a mirror."""
    monkeypatch.setattr(module, "API", server.url)
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    return GitHubSource()


def test_the_hash_is_gits():
    assert blob_hash(b"hello\n") == "ce013625030ba8dba906f756967f9e9ca394464a"


def test_one_request_lists_the_wanted_volumes_with_safe_ids(github, server):
    paths = ["volumes/a.xml", "volumes/b.xml", "volumes/../c.xml", "volumes/..xml", "volumes/d?.xml", "toc/a.xml"]
    server.pages[TREE] = tree({path: str(number) for number, path in enumerate(paths)})
    assert github.listing(lambda volume: volume != "b") == {"a": "0"}
    assert server.paths() == [TREE]


@pytest.mark.parametrize(
    ("listing", "message"),
    [
        (tree({"volumes/a.xml": "1"}, truncated=True), "truncated"),
        (tree({"moved/a.xml": "1"}), "no volumes"),
        (b'{"message": "Hello"}', "not a git tree"),
        (b"[1]", "not a git tree"),
    ],
)
def test_a_listing_that_may_lack_volumes_is_refused(github, server, listing, message):
    server.pages[TREE] = listing
    with pytest.raises(SourceUnavailable, match=message):
        github.listing(bool)


def test_a_damaged_download_is_retried(github, server):
    server.fail(FILE.format(VOLUME), reply(200, tei().replace(b"ferry", b"furry")), times=1)
    assert github.fetch(VOLUME, blob_hash(tei())) == tei()


def test_a_file_that_changed_since_the_listing_waits_for_the_next_one(github, server):
    listed = github.listing(bool)[VOLUME]
    server.pages |= {FILE.format(VOLUME): tei(6), TREE: tree({f"volumes/{VOLUME}.xml": blob_hash(tei(6))})}
    with pytest.raises(FrusError, match=r"wrong hash.*changed between listing and download") as raised:
        github.fetch(VOLUME, listed)
    assert raised.type is FrusError
    assert github.fetch(VOLUME, github.listing(bool)[VOLUME]) == tei(6)


def test_a_secondary_rate_limit_is_named_and_waited_out(with_token, server, monkeypatch, caplog):
    pauses = []
    monkeypatch.setattr(http, "time", SimpleNamespace(**vars(time) | {"sleep": pauses.append}))
    limited = reply(403, b'{"message": "You have exceeded a secondary rate limit."}', {"x-ratelimit-remaining": 41})
    server.fail(TREE, limited, times=2)
    assert list(with_token.listing(bool)) == [VOLUME]
    assert sum(pauses) == 60 + 120
    assert max(pauses) < 60
    assert "secondary rate limit (HTTP 403). Trying again in 120 seconds" in caplog.text

    server.fail(TREE, limited)
    with pytest.raises(SourceUnavailable, match=r"secondary rate limit \(HTTP 403\), after 4 tries"):
        with_token.listing(bool)


def test_the_token_goes_to_the_listing_alone(with_token, server):
    with_token.fetch(VOLUME, with_token.listing(bool)[VOLUME])
    assert [request.headers.get("Authorization") for request in server.log] == [f"Bearer {TOKEN}", None]


@pytest.mark.parametrize("token", [TOKEN, f"{TOKEN}\nmore", f"{TOKEN}é"])
def test_a_bad_token_is_named_and_reaches_no_log(with_token, server, monkeypatch, caplog, token):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("GITHUB_TOKEN", token)
    server.fail(TREE, reply(500), times=1)
    server.fail(TREE, reply(401))
    with pytest.raises(FrusError, match="GITHUB_TOKEN") as raised:
        with_token.listing(bool)
    assert TOKEN not in caplog.text + "".join(traceback.format_exception(raised.value))
