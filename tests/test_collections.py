import csv

import pytest

from frus_threats.collections import Entry, find_collection, load_collections
from frus_threats.errors import FrusError
from frus_threats.settings import Settings


@pytest.fixture
def own(tmp_path, monkeypatch):
    def load(content):
        file = tmp_path / "own.yaml"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        monkeypatch.setenv("FRUS_COLLECTIONS", str(file))
        return load_collections(Settings.load())

    return load


@pytest.mark.parametrize(
    "content",
    [
        "suez: [frus1955-57v15]",
        "suez: frus1955-57v15",
        "# Mine\r\n\r\nSuez:\r\n  - ' frus1955-57v15 '\r\n  -\r\n",
        "suez:\n  - Volume: frus1955-57v15\n",
        "suez: [frus1955-57v15]".encode("utf-8-sig"),
        "suez: [frus1955-57v15]".encode("utf-16"),
        "# Détente\nsuez:\xa0[frus1955-57v15]".encode("cp1252"),
        "```yaml\nsuez:\n\t- frus1955-57v15\n```\n",
    ],
)
def test_a_file_as_people_write_it_adds_to_the_built_in_collections(own, content):
    collections = own(content)
    assert collections["suez"].entries == (Entry("frus1955-57v15"),)
    assert list(collections)[:5] == ["berlin", "cuba", "china", "foreign-policy", "kennedy-khrushchev"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a: [frus1]\nA: [frus2]", "line 2: a is given twice"),
        ("a: [../secrets]", "not a volume id"),
        ("a: frus1, frus2", "Write a list as"),
        ("a:", "lists no volume"),
        ("a: {volume: frus1, from: 3/9/1954}", "has two readings"),
        ("a: {volume: frus1, to: soon}", "is not a date"),
        ("a: {volume: frus1, from: 1955, to: 1954}", "is after to"),
        ("a: [{volume: frus1, chapter: Cuba}]", "found volume, chapter"),
        ("<b>: [frus1]", "must be up to 64 letters"),
        ("- frus1", "expected lines such as"),
        ("a: [frus1", "expected ',' or"),
        ("#" * 1_000_001, "over the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_the_cause(own, content, cause):
    with pytest.raises(FrusError, match=cause):
        own(content)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(FrusError, match="There are: berlin"):
        find_collection(Settings.load(), "potsdam")


def test_built_in_volumes_are_in_the_catalogue_and_potsdam_is_not_berlin(shared):
    with (shared / "frus" / "catalogue.csv").open(encoding="utf-8") as file:
        catalogue = {row["volume"] for row in csv.DictReader(file)}
    collections = load_collections(Settings.load())
    assert {
        entry.volume for each in collections.values() for entry in each.entries if not entry.is_pattern
    } <= catalogue
    assert not collections["berlin"].lists("frus1945Berlinv01")


@pytest.mark.parametrize(
    ("volume", "headings", "picked"),
    [
        ("frus1947v02", ["The fourth session of the Council of Foreign Ministers", "Preparations"], True),
        ("frus1947v02", ["The fifth session of the Council of Foreign Ministers", "The Austrian treaty"], False),
        ("frus1949v03", ["Council of Foreign Ministers", "The sixth session"], True),
        ("frus1949v03", ["Austria", "The Deputies of the Council of Foreign Ministers"], False),
        ("frus1951v03p1", ["A possible session of the Council of Foreign Ministers", "Exploratory talks"], True),
        ("frus1951v03p1", ["The question of a German contribution to defense"], True),
        ("frus1951v03p1", ["The North Atlantic Treaty Organization", "Tour of its capitals and Germany"], False),
    ],
)
def test_berlin_has_the_foreign_ministers_conferences_on_germany(volume, headings, picked):
    [entry] = [entry for entry in find_collection(Settings.load(), "berlin").entries if entry.matches(volume)]
    assert entry.picks(headings) == picked


@pytest.mark.parametrize(
    ("dates", "first", "last"),
    [
        ("from: 1954, to: 1955", "1954-01-01", "1955-12-31"),
        ("from: 1954-9, To: Feb 1956", "1954-09-01", "1956-02-29"),
        ("from: 3 September 1954, to: 1954/09/04", "1954-09-03", "1954-09-04"),
        ("from: 23.9.1954, to: 9/24/1954", "1954-09-23", "1954-09-24"),
    ],
)
def test_dates_are_read_as_people_write_them(own, dates, first, last):
    [entry] = own(f"a: {{volume: frus1, {dates}}}")["a"].entries
    assert (str(entry.first_day), str(entry.last_day)) == (first, last)


def test_the_whole_archive_runs_only_when_it_is_asked_for(own):
    assert [name for name, each in load_collections(Settings.load()).items() if not each.runs_by_default] == ["all"]
    assert own("all: [frus1]")["all"].runs_by_default
