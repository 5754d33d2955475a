"""Who speaks and who is named in documents that are neither American nor of the Cold War."""

import pytest
from support import run

from frus_threats.archives.own.countries import country_named
from frus_threats.attribution.reading import read_volume
from frus_threats.sheets import csv_file
from frus_threats.voices.steps import find_voices

UK, US = "United Kingdom", "United States"


@pytest.fixture
def sheet(define, load, tmp_path):
    """A connection to rows of date, author, country and text."""

    def loaded(*rows):
        (tmp_path / "a.csv").write_bytes(csv_file(["date", "author", "country", "text"], rows))
        load(store := define("talks: {documents: a.csv}"), "talks")
        run(store, find_voices)
        return store.connect()

    return loaded


def sides(files):
    query = "SELECT side FROM voices JOIN documents USING (volume, document) ORDER BY ordinal, position"
    return [side for (side,) in files.sql(query).fetchall()]


@pytest.mark.parametrize(
    ("written", "year", "actor"),
    [
        ("GRC", 2015, "Greece"),
        ("br", 2015, "Brazil"),
        ("UK", 2015, UK),
        ("CHN", 1960, "People's Republic of China"),
        ("China", 1960, "China"),
        ("COG", 1970, "Congo-Brazzaville"),
        ("Iran (Islamic Republic of)", 2000, "Iran"),
        ("Cote d'Ivoire", 2000, "Ivory Coast"),
        ("Federal Republic of Germany", 2012, "Germany"),
        ("740", 2000, None),
    ],
)
def test_a_country_may_be_written_as_data_sets_write_it(written, year, actor):
    assert country_named(written, year) == actor


def test_names_are_read_as_of_their_year_and_undated_ones_as_of_the_latest(sheet):
    with sheet(
        ("", "", "Russia", "The Kremlin waits."),
        ("1985", "The Prime Minister", "GBR", "The Kremlin waits."),
        ("2014", "Tony Roe", "GBR", "The Kremlin waits."),
    ) as files:
        reading = read_volume(files)
        named = [[each.actor for each in document.sentences[0].references] for document in reading.documents]
        assert named == [["Soviet Union"], ["Russia"], ["Russia"]]
        assert sides(files) == [UK, UK, "Russia"] and reading.people == {"Roe": UK}


def test_a_leader_takes_no_side_from_the_author_or_from_a_state_that_is_named_nearby(sheet):
    with sheet(
        ("2014-01-01", "", UK, "We spoke to France about it. President Voronin said that he fears an attack."),
        ("2014-01-02", "", UK, "We told Pakistan that President Alder would come."),
        ("2014-01-03", "", UK, "President Alder said that he fears an attack."),
        ("2014-01-04", "", UK, "Belgian Foreign Minister Roe said that he fears an attack."),
    ) as files:
        assert sides(files) == [UK, "unknown", UK, "unknown", "Belgium"]


def test_a_foreign_authors_bare_title_is_whom_the_document_names_or_unknown(sheet):
    with sheet(
        ("1961-04-06", "", UK, "I met President Kennedy today. The President said that he fears an attack."),
        ("1961-04-07", "", UK, "The President said that he fears an attack."),
        ("1961-04-08", "", UK, "The Chancellor said that he fears an attack."),
        ("1961-04-09", "", UK, "Secretary Roe said that he fears an attack."),
        ("1961-04-10", "", US, "The President said that he fears an attack."),
        ("1961-04-11", "", UK, "I met Vice President Roe and President Kennedy. The President said that he fears it."),
    ) as files:
        assert sides(files) == [UK, US, "unknown", "unknown", "unknown", US, UK, US]


@pytest.mark.parametrize(("asks", "answers"), [("QUESTION", "MR. ROE"), ("Q", "A"), ("Question", "Spokesperson")])
def test_a_journalists_question_is_not_the_governments_word(sheet, asks, answers):
    text = "\n\n".join([f"{asks}: Do you fear an attack?", f"{answers}: All is calm."] * 2)
    with sheet(("2010-05-04", "Philip Roe", "USA", text)) as files:
        assert sides(files) == ["unknown", US] * 2
