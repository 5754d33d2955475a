"""The crawl: its crawl_policy, its memory, and the pages that it refuses."""

import multiprocessing
import os
import re
import time

import pytest
from sources.agreement import compare
from sources.invented import BASE, VOLUME, tei
from sources.loopback import error_page, reply, silence
from sources.rendering import FEED, feed, render, robots

from frus_threats.errors import FrusError
from frus_threats.sources import SourceUnavailable, open_source
from frus_threats.sources.site import crawl_policy
from frus_threats.sources.site.bundle import Bundle

fork = multiprocessing.get_context("fork")


def ids(content):
    return [page.id for page in Bundle.from_bytes(VOLUME, content).documents]


def age(paths, days):
    for path in paths:
        os.utime(path, (time.time() - days * 86400,) * 2)


def test_a_real_volume_agrees_with_its_tei(volumes_folder, tmp_path):
    found = compare(volumes_folder, "frus1961-63v06", tmp_path, delay=0.005)
    assert found["documents"] == 120
    assert not {"document", "date", "title", "chapters", "kind", "source_note"} & set(found["differences"])
    assert found["same_sentences"] >= 0.99
    assert found["forbidden"] == 0
    assert found["shortest_gap"] >= 0.005


def test_paging_and_subchapters_give_each_document_once_in_order(site, server):
    server.pages |= render(VOLUME, tei(65))
    assert ids(site.fetch(VOLUME, "1")) == [f"d{number}" for number in range(1, 66)]
    assert len(server.paths()) == len(set(server.paths()))


def test_the_listing_is_the_feeds_dates_and_is_never_conditional(site, server):
    server.pages[FEED] = feed({VOLUME: "2026-02-02", "unwanted": "2026", "../up": "2026"})
    for _ in range(2):
        assert site.listing(lambda volume: volume != "unwanted") == {VOLUME: "2026-02-02"}
    assert not any(name.startswith("If-") for request in server.log for name in request.headers)


@pytest.mark.parametrize("updated", [{}, {VOLUME: ""}, {f"frus{number}": "2026" for number in range(10)}])
def test_a_feed_that_is_empty_undated_or_only_the_latest_ten_is_refused(site, server, updated):
    server.pages[FEED] = feed(updated)
    with pytest.raises(SourceUnavailable, match="the listing"):
        site.listing(bool)


def test_the_delay_holds_across_processes_retries_and_redirects(settings_for, server):
    volumes = ["frusA", "frusB", "frusC"]
    server.pages["/robots.txt"] = robots(0.03)
    for volume in volumes:
        server.pages |= render(volume, tei())
    server.fail("/historicaldocuments/frusA/d1", reply(503), times=2)
    server.fail("/historicaldocuments/frusB", reply(301, headers={"Location": "/historicaldocuments/frusB"}), times=1)
    source = open_source(settings_for("site"))
    workers = [fork.Process(target=source.fetch, args=(volume, "1")) for volume in [*volumes, "frusA"]]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert [worker.exitcode for worker in workers] == [0] * 4
    assert min(server.gaps()) >= 0.03
    assert len(server.log) == 1 + 3 * 9 + 3, "robots.txt and each page once, two retries, one redirect"


def test_a_long_retry_after_holds_back_other_tasks(site, settings_for, server):
    server.fail(FEED, reply(429, headers={"Retry-After": 3600}), times=1)
    with pytest.raises(SourceUnavailable):
        site.listing(bool)
    with pytest.raises(SourceUnavailable, match="rate limit"):
        open_source(settings_for("site")).fetch(VOLUME, "1")
    assert server.paths() == ["/robots.txt", FEED]


def test_a_wildcard_rule_is_obeyed_also_after_a_redirect(site, server):
    server.fail(f"{BASE}/d1", reply(302, headers={"Location": f"{BASE}/pg_2"}))
    with pytest.raises(FrusError, match=r"robots\.txt forbids .*pg_2"):
        site.fetch(VOLUME, "1")
    assert not any("pg_" in path for path in server.paths())


def test_robots_is_read_again_after_a_day(site, server, tmp_path):
    site.listing(bool)
    server.pages["/robots.txt"] = b"User-agent: frus-threats\nDisallow: /\n"
    age(tmp_path.rglob("robots.txt"), days=1.1)
    with pytest.raises(FrusError, match="forbids"):
        site.listing(bool)
    assert server.paths() == ["/robots.txt", FEED, "/robots.txt"]


@pytest.mark.parametrize("fault", [reply(503), error_page])
def test_nothing_is_crawled_while_robots_cannot_be_read(site, server, fault):
    server.fail("/robots.txt", fault)
    with pytest.raises(SourceUnavailable):
        site.listing(bool)
    assert set(server.paths()) == {"/robots.txt"}


def test_without_robots_the_usual_delay_holds(site, server, monkeypatch):
    monkeypatch.setattr(crawl_policy, "DEFAULT_DELAY", 0.2)
    del server.pages["/robots.txt"]
    site.listing(bool)
    assert server.gaps()[0] >= 0.2


def test_it_says_how_long_before_the_first_chapter(site, server, monkeypatch, caplog):
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    server.pages |= {**render(VOLUME, tei(300)), "/robots.txt": robots(20)}
    server.fail(f"{BASE}/comp1", reply(403))
    with pytest.raises(SourceUnavailable):
        site.fetch(VOLUME, "1")
    assert "about 313 of 314 pages to fetch, one every 20 seconds. That takes 1 h 44 min" in caplog.text


def test_a_killed_crawl_resumes_at_the_first_missing_page(site, server):
    server.fail(f"{BASE}/d3", silence, times=1)
    worker = fork.Process(target=site.fetch, args=(VOLUME, "1"))
    worker.start()
    while worker.is_alive() and f"{BASE}/d3" not in server.paths():
        time.sleep(0.01)
    worker.kill()
    worker.join()
    server.log.clear()
    resumed = site.fetch(VOLUME, "1")
    assert server.paths() == [f"{BASE}/{page}" for page in ("d3", "d4", "d5", "persons")]
    assert resumed == site.fetch(VOLUME, "unbroken")


def test_the_bundle_changes_with_the_text_and_not_with_the_site(site, server):
    first = site.fetch(VOLUME, "1")
    server.pages |= render(VOLUME, tei(), build=2)
    assert site.fetch(VOLUME, "2") == first
    server.pages |= render(VOLUME, tei().replace(b"remark", b"comment"), build=2)
    assert site.fetch(VOLUME, "3") != first


def test_old_pages_are_pruned_finished_ones_sooner(site, server, tmp_path):
    site.fetch(VOLUME, "finished")
    server.fail(f"{BASE}/d1", reply(403))
    with pytest.raises(SourceUnavailable):
        site.fetch(VOLUME, "unfinished")
    for days, pages in ((0.9, 9 + 3), (1.1, 3), (31, 0)):
        age(tmp_path.glob("home/crawl/*/pages/*/*"), days)
        site.listing(bool)
        assert len(list(tmp_path.rglob("*.html.gz"))) == pages


@pytest.mark.parametrize(
    ("page", "old", "new", "message"),
    [
        ("", "hsg-frus__toc", "contents", "no .hsg-frus__toc"),
        ("", "Documents", "Items", "d1 exists, but no chapter lists it"),
        ("/ch1", 'hr class="list"', "hr", "neither documents nor subchapters"),
        ("", "(Documents 2–3)", "(Document 2)" + '<ul><li><a href="ch">x</a> (Document 2)' * 20, "chapters nested"),
        ("/ch1", "/d2", "/..", "not to a document"),
        ("/comp1", "pagination", "pager", "d33 exists, but no chapter lists it"),
        ("/d4", 'id="d4"', 'id="d5"', "no #content-container div"),
        ("/d4", "tei-head7", "title", "no heading"),
        ("/d4", "This is point 4.", "", "no text"),
        ("/d1", '<li class="footnote"', "<li", "marker with no footnote"),
        pytest.param("/d4", "This is", "<div>" * 100_000, "nests past the limit", id="nesting"),
    ],
)
def test_an_unexpected_page_fails_the_volume_and_not_the_source(site, server, page, old, new, message):
    server.pages |= render(VOLUME, tei(35))
    server.pages[BASE + page] = server.pages[BASE + page].replace(old.encode(), new.encode())
    with pytest.raises(FrusError, match=re.escape(message)) as raised:
        site.fetch(VOLUME, "1")
    assert raised.type is FrusError


def test_a_missing_document_fails_the_volume(site, server):
    del server.pages[f"{BASE}/d4"]
    with pytest.raises(FrusError, match="d4 was not found"):
        site.fetch(VOLUME, "1")


def test_a_forthcoming_chapter_is_left_out(site, server):
    pending = f'<li class="pending"><a href="{BASE}/ch2">Later</a> (Documents 6–9)</li></ul></div>'
    server.pages[BASE] = server.pages[BASE].replace(b"</ul></div>", pending.encode())
    assert len(ids(site.fetch(VOLUME, "1"))) == 5


def test_a_volume_with_no_documents_yet_is_not_a_fault(site, server):
    server.pages |= render("frusNew", re.sub(rb"(?s)<body>.*</body>", b"", tei()))
    assert ids(site.fetch("frusNew", "1")) == []
