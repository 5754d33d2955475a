from dataclasses import replace

import pytest
from sources.invented import VOLUME, tei
from sources.loopback import Server
from sources.rendering import FEED, FILE, TREE, feed, render, robots, tree

from frus_threats.settings import Settings
from frus_threats.sources import http, open_source
from frus_threats.sources.github import blob_hash
from frus_threats.sources.site import crawl_policy


@pytest.fixture
def server(monkeypatch):
    """Stands in for both GitHub and the site, with one invented volume. Waits are cut to fractions of a second."""
    monkeypatch.setattr(http, "RETRY", http.RETRY.new(backoff_factor=0))
    monkeypatch.setattr(crawl_policy, "DEFAULT_DELAY", 0.0)
    monkeypatch.delenv("GITHUB_TOKEN", raising=False)
    with Server() as server:
        for variable in ("FRUS_GITHUB_API", "FRUS_GITHUB_RAW", "FRUS_SITE_URL"):
            monkeypatch.setenv(variable, server.url)
        server.pages = {
            TREE: tree({f"volumes/{VOLUME}.xml": blob_hash(tei())}),
            FILE.format(VOLUME): tei(),
            "/robots.txt": robots(0),
            FEED: feed({VOLUME: "2026-01-01"}),
            **render(VOLUME, tei()),
        }
        yield server


@pytest.fixture
def settings_for(tmp_path, server):
    return lambda source: replace(Settings.load(tmp_path / "home"), source=str(source))


@pytest.fixture
def github(settings_for):
    return open_source(settings_for("github"))


@pytest.fixture
def site(settings_for):
    return open_source(settings_for("site"))
