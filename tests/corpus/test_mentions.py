import datetime

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from frus_threats.corpus.actor_names import actor_named, names_in, words_of
from frus_threats.corpus.mentions import find_mentions
from frus_threats.store.parquet import schema

US, USSR, PRC = "United States", "Soviet Union", "People's Republic of China"
CASES = {
    "Sovs told us that the GDR and FedRep would not talk.": {USSR, "East Germany", "West Germany"},
    "ChiComs in Peiping distrust the GRC.": {PRC, "Republic of China"},
    "They told us nothing.": set(),
    "THEY TOLD US NOTHING.": set(),
    "THEY SPOKE OF US FORCES.": {US},
    "US-UK talks": {US, "United Kingdom"},
    "The U. S. and the U.S.S.R.’s friends": {US, USSR},
    "the People’s Republic of China": {PRC},
    "Latin American boats in the Indian Ocean": set(),
    "a quay in West Berlin": set(),
    "the West, NATO and the Sino-Soviet bloc": {"West", "NATO", "Communist bloc"},
    "They looked East": set(),
    "Germany was quiet.": {"Germany"},
    "Chili sent an envoy to the Sublime Porte.": {"Chile", "Turkey"},
    "Fr Govt fears an Indo-Pakistan war.": {"France", "India", "Pakistan"},
    "Franco spoke of Indo-China.": set(),
    "a Franco–British plan": {"France", "United Kingdom"},
    "Mr. French wrote it in English, and spoke Russian.": set(),
    "The U. S. S. R. and the U. K. left the U. N.": {USSR, "United Kingdom", "United Nations"},
    "": set(),
}


def sentences(texts):
    keys = {"volume": ["v"] * len(texts), "document": ["d1"] * len(texts), "position": range(len(texts))}
    return pa.table({**keys, "text": texts}, pa.schema(map(schema("sentences").field, [*keys, "text"])))


def test_each_sentence_gives_its_own_actors():
    found = find_mentions(sentences(list(CASES))).to_pylist()
    actors = {text: {row["actor"] for row in found if row["position"] == index} for index, text in enumerate(CASES)}
    assert actors == CASES


def test_an_actor_counts_once_a_sentence_with_its_kind():
    found = find_mentions(sentences(["Soviets left NATO to the USSR."]))
    assert [(row["actor"], row["kind"]) for row in found.to_pylist()] == [("NATO", "bloc"), (USSR, "state")]


def test_no_sentences_give_an_empty_table():
    assert find_mentions(sentences([])) == schema("mentions").empty_table()


def test_rows_keep_their_keys_across_batches():
    found = find_mentions(sentences(["quiet"] * 60_000 + ["Cuba"]))
    assert found.select(["position", "actor"]).to_pylist() == [{"position": 60_000, "actor": "Cuba"}]


def dated(texts_and_years):
    """Each sentence's actors and codes, in a document of its own."""
    ids = [f"d{number}" for number in range(len(texts_and_years))]
    keys = {"volume": ["v"] * len(ids), "document": ids}
    dates = pa.array([year and datetime.date(year, 6, 1) for _, year in texts_and_years], pa.date32())
    texts = pa.table({**keys, "position": [1] * len(ids), "text": [text for text, _ in texts_and_years]})
    found = find_mentions(texts, pa.table({**keys, "date": dates})).to_pylist()
    return [{row["actor"]: row["ccode"] for row in found if row["document"] == one} for one in ids]


@pytest.mark.parametrize(
    ("text", "year", "expected"),
    [
        ("In 1901 Peking refused.", 1901, {"China": 710}),
        ("Peking refused.", 1961, {PRC: 710}),
        ("China refused.", 1943, {"Republic of China": 710}),
        ("Taipei refused.", 1955, {"Republic of China": 713}),
        ("China refused.", 1955, {"China": None}),
        ("The Chinese Communists refused.", 1943, {PRC: None}),
        ("Russia refused.", 1905, {"Russia": 365}),
        ("Russia refused.", 1950, {USSR: 365}),
        (
            "Austria and Servia, Corea and Hayti",
            1897,
            {"Austria-Hungary": 300, "Serbia": 345, "Korea": 730, "Haiti": 41},
        ),
        ("Berlin refused.", 1915, {"Germany": 255}),
        ("Berlin refused.", 1961, {}),
        ("The Indians of Georgia went West.", 1864, {}),
        ("Japan refused.", 1950, {"Japan": None}),
    ],
)
def test_a_name_is_read_as_of_its_year(text, year, expected):
    assert dated([(text, year)]) == [expected]


def test_an_undated_document_takes_its_neighbours_year():
    assert dated([("Russia", None), ("", 1905), ("Russia", None)]) == [{"Russia": 365}, {}, {"Russia": 365}]


def test_a_government_by_its_initial_is_the_state_that_the_document_names():
    texts = ["Iran and Italy met.", "Tehran was calm.", "GOI agreed.", "GOZ did not."]
    found = find_mentions(sentences(texts)).to_pylist()
    assert [(row["position"], row["actor"]) for row in found if row["position"] > 1] == [(2, "Iran")]


PIECES = "the of and quay Roe , North South Korea Republic China Latin America Soviet bloc St. Petersburg Cuba’s (Peru)"


@given(st.lists(st.sampled_from(PIECES.split()), max_size=12).map(" ".join))
def test_matching_short_runs_finds_what_reading_the_whole_sentence_does(text):
    whole = {actor_named(name, None) for _, name in names_in(words_of(text))} - {None}
    assert set(find_mentions(sentences([text]))["actor"].to_pylist()) == whole
