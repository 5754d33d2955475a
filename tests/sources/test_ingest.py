"""Both network sources under the real ingest: a fault or a withdrawal costs no rows."""

import pytest
from sources.invented import BASE, VOLUME, tei
from sources.loopback import cut_off
from sources.rendering import FEED, FILE, TREE, feed, render, tree

from frus_threats.collections import Collection, Entry
from frus_threats.ingest.loading import ingest_batch
from frus_threats.ingest.planning import plan_ingest
from frus_threats.sources.github import blob_hash
from frus_threats.store import Store

COLLECTION = Collection("invented", (Entry(VOLUME),))


@pytest.mark.parametrize("source", ["github", "site"])
def test_the_last_good_rows_stay(settings_for, server, source):
    store = Store(settings_for(source))

    def ingest():
        for batch in plan_ingest(store, COLLECTION):
            ingest_batch(store, batch)
        return store.record(f"states/{VOLUME}").info["state"], store.record(f"corpus/{VOLUME}").info["documents"]

    assert ingest() == ("loaded", 5)

    server.log.clear()
    assert ingest() == ("loaded", 5)
    assert server.paths() in ([TREE], [FEED])

    server.pages |= {FILE.format(VOLUME): tei(6), TREE: tree({f"volumes/{VOLUME}.xml": blob_hash(tei(6))})}
    server.pages |= {**render(VOLUME, tei(6)), FEED: feed({VOLUME: "2026-02-02"})}
    for path in (FILE.format(VOLUME), f"{BASE}/d6"):
        server.fail(path, cut_off, times=4)
    assert ingest() == ("set_aside", 5)
    assert ingest() == ("loaded", 6)

    server.pages |= {TREE: tree({"volumes/other.xml": "1"}), FEED: feed({"other": "2026"})}
    assert ingest() == ("withdrawn", 6)


def test_the_site_replaces_tei_only_when_forced(settings_for, server):
    from_tei, from_site = (Store(settings_for(source)) for source in ("github", "site"))
    ingest_batch(from_tei, *plan_ingest(from_tei, COLLECTION))
    assert plan_ingest(from_site, COLLECTION) == []
    ingest_batch(from_site, *plan_ingest(from_site, COLLECTION, [VOLUME]))
    assert from_site.record(f"raw/{VOLUME}").info["format"] == "html"
