"""Estimates and figures of a sheet that has vague dates, and a column with a built-in one's name."""

from datetime import date

import pytest
from support import attach_labels, run
from web.standalone import client_for

import frus_threats
from frus_threats.errors import FrusError
from frus_threats.labels import attributions
from frus_threats.measure import steps as measure
from frus_threats.models.steps import score, take_shipped_linear_stage, train_linear
from frus_threats.questions.planning import Wanted, plan
from frus_threats.voices.steps import find_voices

CALM, ALARMED = "The harvest was good this year.", "We fear a grave attack by the enemy."
ROWS = [
    *(f"1961-{month:02}-10,spoken,{CALM}" for month in range(1, 13)),
    f"June 1961,written,{CALM}",
    f"1961,written,{ALARMED}",
    f"1962,written,{CALM}",
]


@pytest.fixture
def store(define, load, tmp_path):
    (tmp_path / "a.csv").write_text("\n".join(["date,kind,text", *ROWS]))
    store = define("talks: {documents: a.csv}\nspring: {volume: own-talks, to: 1961-06-15}")
    return scored(store, load, "talks", "spring")


def scored(store, load, *collections):
    for name in collections:
        load(store, name)
    attach_labels(store)
    run(store, find_voices, take_shipped_linear_stage, train_linear, score, measure.pool_documents)
    return store


def test_a_vague_date_counts_only_where_it_settles_the_question(store):
    def sizes(collection="talks", **question):
        return frus_threats.estimate(collection, **question).sentences.tolist()

    assert sizes(by="date >= '1961-07-01'") == [7, 7, 1]
    assert sizes(by="documents.DATE >= (SELECT date + 5 FROM documents WHERE date = '1961-06-10')") == [6, 7, 2]
    assert sizes(by="date BETWEEN '1961-06-01' AND DATE '1961-08-31'") == [10, 4, 1]
    assert sizes(by="month(date) IN (6, 7)") == [10, 3, 2]
    assert sizes(by="date >= '1961-07-01' OR text LIKE '%nothing%'") == [7, 7, 1]
    assert sizes(by="date >= '1961-07-01' OR text LIKE '%attack%'") == [7, 8]
    assert sizes(by="if(own_kind = 'written', year(date), NULL)") == [2, 1, 12]
    assert sizes(by="CASE WHEN month < '1961-07-01' THEN 'a' ELSE 'b' END") == [7, 6, 2]
    assert sizes(by="if(week < '1961-07-01', 'a', if(week < '1961-10-01', 'b', 'c'))") == [6, 3, 3, 3]
    assert sizes(by="CASE WHEN month < '1961-07-01' THEN 'a' WHEN month IS NULL THEN 'b' ELSE 'c' END") == [7, 2, 6]
    earlier = "FROM documents AS other WHERE other.date < sentence.date AND other.kind = sentence.kind"
    assert sizes(by=f"(SELECT count(*) > 7 {earlier})") == [6, 7, 2]
    assert sizes(by="row_number() OVER (ORDER BY date) > 5") == [5, 10]
    assert sizes(by="year(date)") == [14, 1]
    assert sizes(where="date BETWEEN '1961-01-01' AND '1961-03-31'") == [3]
    assert sizes("spring") == [6]

    figure = frus_threats.figure("talks", grain="year", events={"1961-07-01": "Closure"}, compare=True)
    assert "spans one of the chosen dates are left out: 1." in figure.caption
    before = frus_threats.estimate("talks", by="date >= '1961-07-01'", compare=True).estimate[0]
    assert f"was {100 * before:.1f}%" in figure.caption
    figure = frus_threats.figure("talks", by="own_kind", end="1961-06")
    assert figure.data.sentences.tolist() == [6, 1] and "are left out: 1." in figure.caption


def test_an_undated_document_is_neither_before_nor_after(define, load, tmp_path):
    rows = [f"1961-01-05,IND,{CALM}", f"1962-01-05,India,{CALM}", f",SUN,{ALARMED}"]
    (tmp_path / "a.csv").write_text("\n".join(["date,country,text", *rows]))
    scored(store := define("talks: {documents: a.csv}"), load, "talks")
    for column, day in (("date", "'1961-07-01'"), ("year", 1962)):
        rows = frus_threats.estimate("talks", by=f"CASE WHEN {column} < {day} THEN 'before' ELSE 'after' END AS side_")
        assert rows.side_.fillna("").tolist() == ["after", "before", ""]
    for by, groups in {
        "CASE WHEN year < 1962 THEN 'a' WHEN position > 0 THEN 'b' END": ["a", "b", ""],
        "CASE WHEN year < 1962 THEN 'a' WHEN year IS NULL THEN 'c' ELSE 'b' END": ["a", "b", "c"],
        "if(year > 1961 AND place = 'Bonn', 'a', 'b')": ["b", ""],
    }.items():
        rows = frus_threats.estimate("talks", by=f"{by} AS g")
        assert (rows.g.fillna("").tolist(), rows.sentences.iloc[-1]) == (groups, 1)
    countries = frus_threats.estimate("talks", by="country")
    assert dict(zip(countries.country, countries.sentences, strict=True)) == {"India": 2, "SUN": 1}
    assert "SUN" in attributions.choices(store, "own-talks")["perceiver"]


def test_a_search_by_dates_finds_what_the_period_counts_and_invents_no_day(store):
    client = client_for(store)
    assert client.get("/search.csv?from=1961-01&to=1961-03").text.count("own-talks") == 3
    page = client.get("/search?from=1961&to=1961").text
    assert ("<b>1961</b>" in page, "<b>June 1961</b>" in page, "<b>1 Jan" in page) == (True, True, False)


def test_a_plan_draws_only_from_documents_that_lie_within_its_dates(store):
    periods, _ = plan(store, Wanted(width=20, collection="talks", end=date(1961, 3, 31)), draw=False)
    assert periods.sentences.tolist() == [3]


def test_every_way_to_ask_says_that_a_column_is_the_built_in_one(store):
    hint = "`kind` is the built-in column. Yours is `own_kind`."
    assert hint in frus_threats.estimate("talks", by="kind").attrs["notices"]
    assert hint in frus_threats.figure("talks", by="kind").caption
    with pytest.raises(FrusError, match=hint):
        frus_threats.estimate("talks", where="kind = 'spoken'")
