from datetime import date

import pytest
from web.standalone import client_for

from frus_threats.settings import DEMO_NOTICE
from frus_threats.web.citations import Citation

HEADING = {
    "volume": "frus1971v99",
    "document": "d4",
    "volume_title": "Invented Papers, Volume XCIX",
    "title": "Minutes",
    "sender": "Doe",
    "place": "Lima",
    "date": date(1971, 10, 2),
    "date_precision": "day",
    "url": "https://example.org/d4",
}


@pytest.mark.parametrize(
    ("title", "added"),
    [
        ("Minutes", ", Lima, October 2, 1971"),
        ("Minutes, Lima, October 2, 1971, 4:15 p.m.", ""),
        ("Minutes, Lima, Oct. 2-3 1971", ""),
        ("Minutes, 2 October 1971", ", Lima"),
        ("The Embassy in Lima on the Budget for 1971", ", Lima, October 2, 1971"),
        ("Reply to the Note of October 21, 1971", ", Lima, October 2, 1971"),
    ],
)
def test_the_place_and_the_date_are_given_once(title, added):
    paper = (title + added).removesuffix(".")
    expected = f"{paper}. Invented Papers, Volume XCIX, Document 4. https://example.org/d4"
    assert Citation(HEADING | {"title": title}, invented=False).text() == expected


def test_a_title_stays_text_in_bibtex_and_ris():
    citation = Citation(HEADING | {"title": "50% of R&D}\nER  - ", "date_precision": "month"}, invented=False)
    assert citation.bibtex().splitlines() == [
        "@incollection{frus1971v99_d4,",
        r"  title = {{50\% of R\&D\textbraceright{} ER - , Lima, October 1971}},",
        "  booktitle = {{Invented Papers, Volume XCIX}},",
        "  year = {1971},",
        "  date = {1971-10},",
        "  note = {Document 4},",
        "  url = {https://example.org/d4},",
        "}",
    ]
    assert [line[:2] for line in citation.ris().splitlines()] == ["TY", "TI", "T2", "PY", "DA", "N1", "UR", "ER"]


def test_both_files_download_and_say_that_the_demo_is_invented(demo_store):
    client = client_for(demo_store)
    for style, start in (("bib", "@incollection{"), ("ris", "TY  - CHAP")):
        file = client.get("/cite/demo1961v01/d1", params={"style": style})
        assert file.text.startswith(start) and DEMO_NOTICE in file.text and "history.state.gov" not in file.text
        assert file.headers["content-disposition"].endswith(f'"demo1961v01_d1.{style}"')
