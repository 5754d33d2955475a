from datetime import date

import pytest
from corpus.invented_tei import document, rows
from hypothesis import given
from hypothesis import strategies as st

from frus_threats.corpus.dates import dateline_place, printed_date

TEXT = "<p>The fleet left the harbor at dawn, and nobody on the quay could say where it was bound.</p>"
A_TO_B = "The Consul at Marenport (Roe) to the Secretary of State"
EARLIER = document("<dateline>December 20, 1961</dateline>", attributes='xml:id="d0"')


def dating(content, head=A_TO_B, before=""):
    described = rows(before + document(content, head))["documents"][-1]
    return described["date"], described["date_precision"]


@pytest.mark.parametrize(
    "marking",
    [
        '<opener><seg rendition="#center">[Telegram]</seg></opener>',
        '<note rend="inline" type="source">File No. 1/2</note><note rend="inline">[Telegram.—Paraphrase.]</note>',
        '<note rend="inline" type="source">[Extract—Circular telegram]</note>',
        '<note rend="inline" type="source">611/4: Circular telegram</note>',
        '<note rend="inline" type="source">611/4 Telegram</note>',
        '<p rend="center">[By cable.]</p>',
    ],
)
def test_a_caption_marks_a_telegram(marking):
    assert rows(document(marking + TEXT, A_TO_B))["documents"][0]["kind"] == "telegram"


@pytest.mark.parametrize(
    ("title", "opening", "kind"),
    [
        ("Mr. Roe to Mr. Poe.", "Sir: I confirm my telegram of the 4th.", "letter"),
        ("M. de Roe to the Secretary of the Meeting", "", "letter"),
        ("The Danish Legation to the Department of State", "Aide-Mémoire", "note"),
        ("The Danish Legation to the Department of State", "memorandum.", "memorandum"),
        ("[Untitled]", "Sir: The quay is shut.", "letter"),
        ("[Untitled]", "The Mayor to the Consul.", "letter"),
        ("No. 4.", "Report of the Harbor Master", "report"),
        ("", "To the Senate:", "message"),
        ("Memorandum of the Substance of a Conversation", "", "conversation"),
        ("Memorandum of a Conference, White House", "", "conversation"),
        ("Notes on telephone conversation between Roe and Poe", "", "conversation"),
        ("Convention Relative to Ferries", "", "other"),
        ("Notes by Jane Roe on the Cabinet Meeting", "", "meeting"),
        ("Secto 12 from Brest, May 24. Report on tolls. 3 pp.", "", "telegram"),
    ],
)
def test_kinds(title, opening, kind):
    assert rows(document(opening and f'<p rend="center">{opening}</p>', title))["documents"][0]["kind"] == kind


@pytest.mark.parametrize(
    "content",
    [
        f'{TEXT}<p><hi rend="smallcaps">Washington</hi>, June 7, 1962.</p>',
        f"<p>Legation of the United States, Brest, 7th June, 1962. (Received July 1, 1962.)</p>{TEXT}",
        f"{TEXT}<closer><signed>Roe</signed></closer><postscript><p>[Washington,] June 7, 1962.</p></postscript>",
        f"{TEXT}<p>Brest, May 1, 1962.</p>{TEXT}<p>June 7, 1962—4th year, 5th moon, 6th day.</p>",
        f"{TEXT}<p>Done at Marenport, in two copies of which each party keeps one, this 7th day of June, 1962.</p>",
        f"<dateline>Brest, June 7. (Received July 1, 1962.)</dateline>{TEXT}",
        f"{TEXT}<p>Brest, le 7 juin 1962.</p>",
        "<dateline>Brest, undated. [Received June 7, 1962.]</dateline>",
        '<dateline><date when="1962-06-07">June 7, 1926</date></dateline>',
        '<dateline><date when="0201-06-07">June 7, 1962</date></dateline>',
    ],
)
def test_a_date_is_found_wherever_it_is_printed(content):
    assert dating(content) == (date(1962, 6, 7), "day")


@pytest.mark.parametrize(
    "line", ["The fleet left on June 7, 1962.", "Your 12, June 7, 1962.", "Reply to Roe, June 7, 1962"]
)
def test_a_day_in_the_text_is_not_the_date(line):
    assert dating(f"{TEXT}<p>{line}</p>") == (None, None)


def test_a_date_at_the_foot_gives_the_place_and_is_no_sentence():
    tables = rows(document(f"{TEXT}<p>Washington, June 7, 1962.</p>"))
    assert (tables["documents"][0]["place"], len(tables["sentences"])) == ("Washington", 1)


@pytest.mark.parametrize(
    "dateline", ["Brest, May 1962.", "May —, 1962. (Received June 2, 1962.)", '<date when="1962-05"/>']
)
def test_a_month_is_kept_with_its_precision(dateline):
    assert dating(f"<dateline>{dateline}</dateline>") == (date(1962, 5, 1), "month")


def test_a_month_that_is_the_papers_subject_is_not_its_date():
    assert dating(TEXT, "Report on Tolls for May 1962") == (None, None)


@pytest.mark.parametrize("markup", ['<date when="0201-01-04">January 4</date>', "January 4, 1662"])
def test_an_impossible_year_is_never_used_and_the_paper_before_may_give_the_right_one(markup):
    content = f"<dateline>{markup}</dateline>"
    assert dating(content) == (None, None)
    assert rows(document(content))["volumes"][0]["bad_dates"] == 1
    assert dating(content, before=EARLIER) == (date(1962, 1, 4), "day")


def test_a_misprinted_year_at_the_foot_is_mended_too():
    assert dating(f'{TEXT}<p rend="right">Brest, January 4, 1662.</p>', before=EARLIER) == (date(1962, 1, 4), "day")


def test_a_day_given_by_both_calendars_is_the_gregorian_one():
    days = [
        printed_date(text) for text in ("May 4–16, 1864", "April 25/May 8, 1905", "May 4–6, 1864", "May 4–17, 1961")
    ]
    assert days == [date(1864, 5, 16), date(1905, 5, 8), date(1864, 5, 4), date(1961, 5, 4)]


def test_a_year_is_not_taken_from_a_distant_paper():
    assert dating("<dateline>Brest, June 7.</dateline>", before=EARLIER) == (None, None)


def test_a_supplements_summary_does_not_date_it():
    title = 'Memorandum, January 4. On the talks of <date when="1961-03-02">March 2, 1961</date>. Secret. 2 pp.'
    assert dating("", title, EARLIER) == (date(1962, 1, 4), "day")


PIECES = "February May 29 30 0 7th 201 1662 1962 2062 9999 , . — [ ] (Received undated of"


@given(st.lists(st.sampled_from(PIECES.split()), max_size=9).map(" ".join), st.sampled_from(["p", "dateline", "head"]))
def test_any_line_gives_a_possible_date_with_a_precision_or_neither(line, tag):
    day, precision = dating(f"<{tag}>{line}</{tag}>", line, EARLIER)
    assert (day, precision) == (None, None) or (precision and 1811 <= day.year <= 1988)


@pytest.mark.parametrize(
    ("line", "place"),
    [
        ("LEGATION OF THE UNITED STATES, BREST, MAY 4, 1961.", "LEGATION OF THE UNITED STATES, BREST"),
        ("BREST, THURSDAY, MAY 4, 1961.", "BREST, THURSDAY"),
        ("THEY THREATEN TO SHELL BREST, MAY 4, 1961.", None),
        ("REBELS SHELLED BREST ON THURSDAY, MAY 4, 1961.", None),
    ],
)
def test_a_sentence_in_capitals_that_ends_in_a_date_is_no_dateline(line, place):
    assert dateline_place(line) == place
