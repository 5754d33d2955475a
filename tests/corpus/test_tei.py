from datetime import date

import pytest
from corpus.invented_tei import VOLUME, document, rows, tei
from corpus.sax_reading import as_read, read_with_expat
from hypothesis import given
from hypothesis import strategies as st

from frus_threats.archives.frus import covered_years
from frus_threats.corpus.tei import read_tei

CABLE = """<div type="compilation"><head>Marenport</head><div type="chapter"><head>Spring<note>Aside.</note></head>
<div type="document" xml:id="d7">
  <head>7. Telegram From the <gloss type="from">Embassy in France</gloss> to the Department of State<note n="1"
    type="source">Source: Secretariat Files, Lot 9. Top Secret; Niact.</note></head>
  <dateline><placeName>Paris</placeName>, <date when="1961-05-04T23:00:00Z">May 4, 1961</date></dateline>
  <list type="subject"><head>SUBJECT</head><item>The ferry and its tolls</item></list>
  <p rend="center">What We Heard Today</p>
  <p>The ferry was <pb n="2"/>held<note n="2">Not <hi>found</hi>.</note> again.<persName>Roe</persName> saw
     [<hi>1 line not declassified</hi>] there. No reply.</p>
  <p>[Here follows other business.]</p>
  <p>We want: <list><label>(a)</label><item>an open quay at once</item></list></p>
  <table><row><cell>Boats</cell><cell>12</cell></row></table>
  <closer><signed>Jane Q. Roe</signed></closer>
  <frus:attachment><head>Letter From Mayor Doe to Ambassador Roe</head>
    <opener><dateline><placeName>Brest</placeName>, <date when="1961-05-01">May 1</date></dateline></opener>
    <p>The quay is shut.</p></frus:attachment>
</div></div></div>"""


def test_a_document_is_described():
    assert rows(CABLE)["documents"] == [
        {
            "volume": VOLUME,
            "document": "d7",
            "ordinal": 1,
            "chapter": "Spring",
            "chapters": ["Marenport", "Spring"],
            "kind": "telegram",
            "title": "Telegram From the Embassy in France to the Department of State",
            "date": date(1961, 5, 4),
            "place": "Paris",
            "sender": "Embassy in France",
            "recipient": "Department of State",
            "source_note": "Source: Secretariat Files, Lot 9. Top Secret; Niact.",
            "classification": "top secret",
            "url": f"https://history.state.gov/historicaldocuments/{VOLUME}/d7",
            "date_precision": "day",
        }
    ]


def test_only_the_authors_words_are_sentences():
    assert [(s["position"], s["attachment"], s["text"], s["in_frame"]) for s in rows(CABLE)["sentences"]] == [
        (1, 0, "What We Heard Today", False),
        (2, 0, "The ferry was held again.", True),
        (3, 0, "Roe saw [1 line not declassified] there.", True),
        (4, 0, "No reply.", False),
        (5, 0, "We want:", False),
        (6, 0, "(a) an open quay at once", True),
        (7, 1, "The quay is shut.", True),
    ]


def test_everything_else_is_kept_apart():
    assert {(p["role"], p["footnote"], p["text"]) for p in rows(CABLE)["paragraphs"]} >= {
        ("footnote", "2", "Not found."),
        ("bracket", None, "[Here follows other business.]"),
        ("list_of_names", None, "The ferry and its tolls"),
        ("table", None, "Boats | 12"),
        ("signature", None, "Jane Q. Roe"),
    }


def test_an_attachment_keeps_its_own_heading():
    (attached,) = rows(CABLE)["attachments"]
    assert (attached["sender"], attached["place"], attached["date"]) == ("Mayor Doe", "Brest", date(1961, 5, 1))


def test_positions_start_again_in_each_document():
    body = document("<p>One is here. Two is here.</p>") + document("<p>Three is here.</p>", attributes='xml:id="d2"')
    assert [(s["document"], s["position"]) for s in rows(body)["sentences"]] == [("d1", 1), ("d1", 2), ("d2", 1)]


@pytest.mark.parametrize(("head", "subtype"), [("3. Editorial Note", ""), ("3. Aside", 'subtype="editorial-note"')])
def test_an_editorial_note_has_no_date_and_no_sentences(head, subtype):
    content = '<dateline><date when="1961-05-04"/></dateline><p>The talks went on.</p>'
    tables = rows(document(content, head, f'xml:id="d3" {subtype}'))
    assert (tables["documents"][0]["kind"], tables["documents"][0]["date"]) == ("editorial_note", None)
    assert tables["sentences"] == []
    assert tables["paragraphs"][-1]["role"] == "editorial"


@pytest.mark.parametrize(
    ("markup", "day", "bad"),
    [
        ('<date when="1961-05-04T01:00:00+03:00"/>', date(1961, 5, 4), 0),
        ('<date from="1961-05-04" to="1961-05-06"/>', date(1961, 5, 4), 0),
        ('<date notBefore="1961-05-04T00:00:00Z" notAfter="1961-05-04T23:59:59Z"/>', date(1961, 5, 4), 0),
        ('<date notBefore="1961-05-04" notAfter="1961-09-04">undated</date>', None, 0),
        ('<date when="1961-05">May 1961</date>', date(1961, 5, 1), 0),
        ('<date when="1961-04-05">May 4, 1961</date>', date(1961, 5, 4), 0),
        ('<date when="1962-01-04" ana="#corrected">January 4, 1961</date>', date(1962, 1, 4), 0),
        ("July 9, 0900 Hours", None, 0),
        ("9 July 1930Z", None, 0),
        ("July 9, 1970, 0900Z", date(1970, 7, 9), 0),
        ("4th Sept. 1961", date(1961, 9, 4), 0),
        ("August 12 [13], 1961", date(1961, 8, 12), 0),
        ("December 30–January 2, 1962", date(1961, 12, 30), 0),
        ('<date when="1961-02-30">February 30, 1961</date>', None, 1),
        ('<date when="19611-05-04"/>', None, 1),
    ],
)
def test_dates(markup, day, bad):
    tables = rows(document(f"<opener><dateline>{markup}</dateline></opener>"))
    assert (tables["documents"][0]["date"], tables["volumes"][0]["bad_dates"]) == (day, bad)


def test_a_supplement_takes_the_year_from_its_chapter():
    body = f"<div><head>May 1961</head>{document('', '1. Telegram 28 from Brest, May 24. Tolls. 3 pp.')}</div>"
    assert rows(body)["documents"][0]["date"] == date(1961, 5, 24)


def test_an_older_document_gives_its_kind_and_marking_outside_the_heading():
    content = '<note type="source" rend="inline">611/4: Telegram</note><opener><seg>secret</seg></opener>'
    (described,) = rows(document(content, "The Chargé in Peru ( Roe ) to the Secretary of State"))["documents"]
    assert (described["kind"], described["classification"]) == ("telegram", "secret")
    assert described["sender"] == "Chargé in Peru (Roe)"


def test_a_volume_with_no_documents_gives_empty_tables():
    assert {name for name, table in rows("").items() if table} == {"volumes"}


def test_covered_years():
    ids = ("frus1993-00v15", "frus1864p4", "other")
    assert [covered_years(volume) for volume in ids] == [(1993, 2000), (1864, 1864), (None, None)]


TAGS = "p hi note list item label table row cell head closer opener quote frus:attachment persName date dateline odd"
MARKUP = st.recursive(
    st.text("aB1. \n\t[]?é", max_size=8),
    lambda inner: st.one_of(
        st.lists(inner, max_size=4).map("".join),
        st.builds("<{0}>{1}</{0}>".format, st.sampled_from(TAGS.split()), inner),
    ),
    max_leaves=25,
)


@given(st.lists(MARKUP, min_size=4, max_size=8).map("".join))
def test_any_markup_loses_no_text_and_leaks_no_note(markup):
    content = tei(document(markup))
    assert as_read(read_tei(VOLUME, content)) == read_with_expat(content)
    assert all(p["text"] == " ".join(p["text"].split()) != "" for p in rows(document(markup))["paragraphs"])
