"""Crawls real volumes from a loopback copy of the site, and compares the result with their TEI.

PYTHONPATH=tests python -m sources.agreement FOLDER VOLUME...
"""

import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from pytest import MonkeyPatch
from sources.loopback import Server
from sources.rendering import FEED, feed, render, robots

from frus_threats.corpus.html import read_site
from frus_threats.corpus.tabulate import tabulate
from frus_threats.corpus.tei import read_tei
from frus_threats.settings import Settings
from frus_threats.sources.folder import FolderSource
from frus_threats.sources.site.source import SiteSource


def compare(folder, volume, home, delay):
    files = FolderSource(folder)
    tei = files.fetch(volume, files.listing(volume.__eq__)[volume])
    with Server() as server, MonkeyPatch.context() as patch:
        server.pages = {**render(volume, tei), "/robots.txt": robots(delay), FEED: feed({volume: "2026"})}
        patch.setenv("FRUS_SITE_URL", server.url)
        site = SiteSource(replace(Settings.load(home), source="site"))
        crawled = tabulate(read_site(volume, site.fetch(volume, site.listing(bool)[volume])))
    expected = tabulate(read_tei(volume, tei))
    ours, theirs = (tables["documents"].to_pylist() for tables in (crawled, expected))
    found, wanted = (
        Counter(zip(*tables["sentences"].select(["document", "text"]).to_pydict().values(), strict=True))
        for tables in (crawled, expected)
    )
    return {
        "documents": len(theirs),
        "differences": Counter(
            column for a, b in zip(ours, theirs, strict=True) for column in a if a[column] != b[column]
        ),
        "sentences": wanted.total(),
        # Of all the sentences that either has, so that both a lost and an added one count against it.
        "same_sentences": (found & wanted).total() / (found | wanted).total(),
        "requests": len(server.log),
        "forbidden": sum("pg_" in path or path.startswith(("/search", "/cms")) for path in server.paths()),
        "shortest_gap": min(server.gaps()),
    }


if __name__ == "__main__":
    for name in sys.argv[2:]:
        with tempfile.TemporaryDirectory() as scratch:
            print(name, compare(Path(sys.argv[1]), name, Path(scratch), delay=0.02))
