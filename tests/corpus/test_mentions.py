import pyarrow as pa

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
