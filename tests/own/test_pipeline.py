"""Own documents and events in a home."""

import re

import pytest
from support import attach_labels, run
from web.standalone import client_for

from frus_threats.collections import load_collections, load_timelines
from frus_threats.errors import FrusError
from frus_threats.ingest.confirming import confirm_loaded
from frus_threats.ingest.steps import load_events
from frus_threats.labels.coding import answer
from frus_threats.labels.journal import SentenceKey
from frus_threats.labels.loading import plan_labelled, plan_rereading
from frus_threats.measure.documents import PERIOD_STARTS
from frus_threats.publishing.status import summarise
from frus_threats.questions.columns import joins, sentences_query
from frus_threats.settings import SHIPPED
from frus_threats.voices.steps import find_voices

HEADER = "date,author,country,party,url,text\n"
ROWS = [
    "1961-06-04,Ann\xa0Roe,the soviet union.,<b>Red</b>,javascript:alert(1),They may seize it. We meet again soon.\n",
    "1962,Bo Doe,Erewhon,Blue,https://example.org/2,We meet again soon. The fleet is not ready.\n",
    "May 1963,,,,,The harvest was good this year.\n",
]


def rows(store, sql):
    with store.connect() as files:
        return files.sql(sql).fetchall()


def test_a_sheet_is_loaded_cited_as_the_user_says_and_kept_when_it_breaks(define, load, tmp_path):
    (sheet := tmp_path / "a.csv").write_text(HEADER + "".join(ROWS) + "soon,,,,,Words.\n")
    store = define("talks: {documents: a.csv}\nlate: {volume: own-talks, from: 1962}\nany: ['*']")
    assert (load(store, "talks"), load(store, "talks"), load(store, "late")) == (["own-talks"], [], [])
    assert not load_collections(store.settings)["any"].lists("own-talks")
    assert rows(store, "SELECT collection, documents FROM collection_sizes ORDER BY ALL") == [("late", 2), ("talks", 3)]
    assert rows(store, "SELECT person, country, ccode FROM correspondents ORDER BY ALL") == [
        ("Ann Roe", "Soviet Union", 365),
        ("Bo Doe", "Erewhon", None),
    ]
    counts = ", ".join(f"count({PERIOD_STARTS[grain]})" for grain in ("week", "quarter", "year"))
    assert rows(store, f"SELECT {counts} FROM documents") == [(1, 2, 3)]

    client = client_for(store)
    documents = rows(store, "SELECT document FROM documents ORDER BY date")
    pages = [client.get(f"/documents/own-talks/{document}").text for (document,) in documents]
    assert ["Read at" in page for page in pages] == [False, True, False]
    assert "&lt;b&gt;Red" in pages[0] and 'href="https://example.org/2"' in pages[1]
    assert not any("history.state.gov" in page or 'href="javascript' in page for page in pages)
    assert "own-talks: a.csv, row 5 has the date" in client.get("/status").text

    key = store.record("corpus/own-talks").key
    sheet.write_text(HEADER + "".join(reversed(ROWS)).replace("Blue", "Green"))
    load(store, "talks")
    assert store.record("corpus/own-talks").key == key
    assert ("Green",) in rows(store, "SELECT value FROM document_columns WHERE name = 'party'")
    [fault] = summarise(store).faults
    assert "has the country 'Erewhon', which is no actor's name" in fault
    run(store, find_voices)
    with store.connect() as files:
        by_party = files.sql(sentences_query(joins(files), {"party"}, "late")).aggregate("party, count(*)")
        assert dict(by_party.fetchall()) == {"Green": 2, None: 1}

    for content, cause in ((HEADER + ROWS[0], "--accept-loss own-talks"), (HEADER + "1/2/1961,,,,,A.", "day-first")):
        sheet.write_text(content)
        load(store, "talks")
        with pytest.raises(FrusError, match=cause):
            confirm_loaded(store, load_collections(store.settings)["talks"], True)
        assert store.record("corpus/own-talks").key == key


def test_with_no_ids_a_label_outlasts_edits_a_new_order_and_new_rows(define, load, tmp_path):
    (sheet := tmp_path / "a.csv").write_text(HEADER + "".join(ROWS))
    (tmp_path / "source").mkdir()
    store = define("talks: {documents: a.csv}")
    load(store, "talks")
    # Two documents have this sentence, so only the id can tell which is meant.
    [key] = rows(
        store,
        "SELECT volume, document, fingerprint FROM sentences JOIN documents USING (volume, document) "
        "WHERE text = 'We meet again soon.' AND sender = 'Bo Doe'",
    )
    answer(store, "ann", "threat", SentenceKey(*key), 1, "reading")
    edited = ROWS[1].replace(",We meet", ",A new opening comes first. We meet")
    for changed in (edited, edited.replace("1962", "1964-01-02")):
        sheet.write_text(
            HEADER + ROWS[2] + "1962,Bo Doe,,,,We meet again soon.\n" * (changed != edited) + changed + ROWS[0]
        )
        load(store, "talks")
    plan_labelled(store)
    attach_labels(store)
    assert store.record("states/own-talks").info["state"] == "loaded"
    placed = "SELECT position, year(date) FROM labels JOIN documents USING (volume, document) WHERE coder = 'ann'"
    assert rows(store, placed) == [(2, 1964)]

    assert plan_rereading(define("")) == [] and rows(store, "FROM sentences") == []
    load(define("talks: {documents: a.csv}"), "talks")
    assert rows(store, placed) == [(2, 1964)]


def test_a_renamed_collection_keeps_its_volume_and_its_labels(define, load, tmp_path):
    (tmp_path / "a.csv").write_text(HEADER + "".join(ROWS) + "1964,,,,,We agree <applause> on that.\n")
    (tmp_path / "b.csv").write_text(HEADER + ROWS[2])
    (tmp_path / "source").mkdir()
    load(store := define("talks: {documents: a.csv}"), "talks")
    [key] = rows(store, "SELECT volume, document, fingerprint FROM sentences WHERE text LIKE 'The fleet%'")
    answer(store, "ann", "threat", SentenceKey(*key), 1, "reading")
    placed = "SELECT collection FROM labels JOIN collections USING (volume, document) WHERE position NOT NULL"

    store = define("words: {documents: a.csv}\nlate: {volume: own-words, from: 1962}\ntalks: {documents: b.csv}")
    assert load_collections(store.settings)["words"].loads("own-talks")
    store = define("words: {documents: a.csv}\nlate: {volume: own-words, from: 1962}")
    assert plan_rereading(store) == load(store, "words") == load(store, "late") == []
    store = define("words: {documents: a.csv}\ntalks: {documents: b.csv}")
    assert load(store, "talks") == ["own-talks-2"]
    attach_labels(store)
    assert rows(store, placed) == [("words",)]

    swapped = load_collections(define("talks: {documents: a.csv}\nwords: {documents: b.csv}").settings)
    assert swapped["talks"].loads("own-talks") and swapped["words"].loads("own-talks-2")
    # The other file is a new edition that was tried under a name of its own.
    assert load_collections(define("words: {documents: b.csv}").settings)["words"].loads("own-talks")

    (tmp_path / "a.csv").rename(tmp_path / "c.csv")
    plan_rereading(store := define("moved: {documents: c.csv}"))
    attach_labels(store)
    assert any("add `volume: own-talks`" in line for line in summarise(store).stale)
    load(store := define("moved: {documents: c.csv, volume: own-talks}"), "moved")
    attach_labels(store)
    assert rows(store, placed) == [("moved",)]


def test_events_load_and_a_bad_row_or_sheet_loses_none(define, tmp_path):
    (sheet := tmp_path / "e.csv").write_text("Date;Event\n13/08/1961;The wall\n04/06/1961;A summit\nMay 1962;Talks\n")
    store = define("crises: {events: e.csv}")
    assert "crises" not in load_collections(store.settings)
    expected = [("1961-06-04", "day", "A summit"), ("1961-08-13", "day", "The wall"), ("1962-05-01", "month", "Talks")]
    query = "SELECT date::TEXT, date_precision, name FROM events WHERE timeline = 'crises' ORDER BY date"
    assert [run(store, load_events).status for _ in range(2)] == ["done", "unchanged"]
    assert rows(store, query) == expected
    for content, cause in ((sheet.read_text().replace("May", "Mey"), "e.csv, row 4 has the date"), ("", "no header")):
        sheet.write_text(content)
        run(store, load_events)
        assert rows(store, query) == expected
        assert cause in summarise(store).faults[0]
    assert run(define(""), load_events).status == "done" and rows(store, query) == []


def test_the_manuals_definitions_are_read_as_it_says(define):
    first, second = re.findall(r"(?s)```yaml\n(.*?)```", (SHIPPED / "docs" / "own-documents.md").read_text())
    assert list(load_timelines(define(first).settings)) == ["crises"]
    found = load_collections(define(second).settings)
    speeches = found["speeches"].documents
    assert (dict(speeches.columns)["date"], speeches.day_first, speeches.first_year) == ("Delivered", True, 1930)
    assert found["briefs"].documents.metadata.name == "catalogue.csv" and found["cold-war"].loads("own-speeches")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a: a.csv", r"write \{documents: a.csv\}"),
        ("a: {documents: a.csv, dates: european}", "day-first or month-first"),
        ("a: {documents: a.csv, from: 1961}", "found from"),
        ("a: {documents: a.csv, volume: frus1961}", "such as own-speeches"),
        ("a: {documents: [a.csv, b.csv]}", "one path"),
        ("a: {events: a.csv, columns: {text: b}}", "date, name; found text"),
    ],
)
def test_a_wrong_definition_is_named(define, line, cause):
    with pytest.raises(FrusError, match=f"line 1: .*{cause}"):
        load_collections(define(line).settings)
