import re
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sources.invented import BASE, MESSAGE, VOLUME, tei
from sources.rendering import render

from frus_threats.corpus.html import read_site
from frus_threats.corpus.tei import read_tei
from frus_threats.errors import FrusError
from frus_threats.sources.faults import Fault
from frus_threats.sources.site.bundle import Bundle, Page
from frus_threats.sources.site.pages import read_chapter, read_contents, read_text

PAGES = render(VOLUME, tei())


def read_page(page):
    return read_site(VOLUME, Bundle("", [Page("d1", [], read_text(page, "d1").html)], None).to_bytes()).documents[0]


def test_all_is_as_in_the_tei_but_what_the_pages_cannot_say(site):
    expected = read_tei(VOLUME, tei())
    header = expected.documents[0].header
    assert [name.direction for name in header.names] == ["from", "to"]
    header.names = [replace(name, direction=None) for name in header.names]
    assert read_site(VOLUME, site.fetch(VOLUME, "1")) == expected


def test_an_annual_message_and_its_enclosure_are_as_in_the_tei(site, server):
    content = tei(front=MESSAGE)
    server.pages.update(render(VOLUME, content))
    crawled = read_site(VOLUME, site.fetch(VOLUME, "1")).documents[0]
    assert crawled.id == "message" and crawled == read_tei(VOLUME, content).documents[0]


def test_markers_page_numbers_and_footnotes_stay_out_of_the_text():
    document = read_page(PAGES[f"{BASE}/d1"])
    assert [paragraph.text for paragraph in document.paragraphs if paragraph.role == "body"] == [
        "Mr. Roe said that the ferry would be stopped. He gave two reasons:",
        "(a) The café is shut.",
        "(b) Tolls are < 2 pence.",
        "We doubt both of them.",
        "I shall stop the ferry.",
    ]
    assert document.source_note == "Source: Invented Files, 100/1–161. Secret; Priority."
    assert (str(document.header.date), str(document.attachments[0].date)) == ("1961-05-04", "1961-05-02")


def test_the_numbers_in_classes_do_not_matter():
    page = PAGES[f"{BASE}/d1"]
    assert read_page(re.sub(rb"(tei-[a-z]+)\d", rb"\g<1>42", page)) == read_page(page)


@pytest.mark.parametrize("printed", [b"undated", b"February 30, 1961"])
def test_a_day_that_is_not_printed_is_not_guessed(printed):
    assert read_page(PAGES[f"{BASE}/d1"].replace(b"May 4, 1961", printed)).header.date is None


@pytest.mark.parametrize("content", [b"", b"[]", b'{"title": "x"', tei()], ids=["empty", "list", "cut short", "TEI"])
def test_another_kind_of_file_is_refused(content):
    with pytest.raises(FrusError, match="not a bundle"):
        read_site(VOLUME, content)


def test_nesting_past_the_limit_is_refused():
    with pytest.raises(FrusError, match="nests past"):
        read_page(PAGES[f"{BASE}/d1"].replace(b"Mr. Roe", b"<b>" * 300 + b"Roe" + b"</b>" * 300))


NOISE = [
    b"<",
    b"</div>",
    b"<p>",
    b"<table>",
    b"<li>",
    b"\x01",
    b"\xff",
    b"&#xffff;",
    b'"',
    b"<a rel=footnote>",
    b"<!--",
]
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), st.sampled_from(NOISE) | st.binary(max_size=4)))


@given(EDITS)
def test_a_damaged_page_is_read_or_refused_by_name(edits):
    for path, read in (("", read_contents), ("/comp1", lambda page: read_chapter(page, 1)), ("/d1", read_page)):
        page = PAGES[BASE + path]
        for where, dropped, added in edits:
            at = int(where * len(page))
            page = page[:at] + added + page[at + dropped :]
        with suppress(Fault, FrusError):
            assert read(page) is not None
