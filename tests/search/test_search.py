"""The index must give exactly the rows of the SQL that the page shows. All text here is invented."""

import random
from contextlib import suppress
from datetime import date

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from frus_threats.corpus.stems import stem_texts
from frus_threats.errors import FrusError
from frus_threats.search.criteria import Criteria
from frus_threats.search.engine import COLUMNS, search
from frus_threats.search.highlight import highlighted
from frus_threats.search.query import as_read, parse_query, terms
from frus_threats.search.steps import index_text
from frus_threats.search.words import phrase_sql, words
from frus_threats.settings import Settings
from frus_threats.steps import run_step
from frus_threats.store import Store, digest
from frus_threats.store.snapshot import Snapshot, Snapshots

VOCABULARY = ["the", "free", "city", "Blockade", "blockaded", "détente", "U.S.", "cease-fire", "1958", "O’Hare", "—"]
OPERATED = ["block*", "-city", "(free OR -the)", "detente OR U.S.", '-"free cit*"', "NOT (1958 blockades)"]
SPEAKERS = [("author", None, "Peru"), ("Secretary", "Doe, Jane", "Peru"), ("Müller", None, "People's Bloc")]


def put_volume(store, volume, documents, seed=0, scored=True):
    """`documents` is a list of lists of sentences."""
    chance, key = random.Random(seed), digest(documents)
    headings = [
        {
            "volume": volume,
            "document": f"d{ordinal}",
            "ordinal": ordinal,
            "kind": chance.choice(["telegram", "letter"]),
            "date": chance.choice([None, date(1958, 11, 30), date(1958, 12, 1), date(1959, 1, 1)]),
            "sender": chance.choice([None, "Secretary of State", "Ambassador (Müller)"]),
            "recipient": chance.choice([None, "President Roe"]),
        }
        for ordinal in range(1, len(documents) + 1)
    ]
    keys = [
        ({"volume": volume, "document": f"d{ordinal}", "position": position}, text)
        for ordinal, texts in enumerate(documents, 1)
        for position, text in enumerate(texts, 1)
    ]
    stems = stem_texts([text for _, text in keys]).to_pylist()
    tables = {
        "documents": headings,
        "sentences": [
            place | {"text": text, "stems": own, "in_frame": text.count(" ") > 1}
            for (place, text), own in zip(keys, stems, strict=True)
        ],
        "correspondents": [
            {"volume": volume, "document": row["document"], "role": "sender", "person": "Doe, Jane"}
            for row in headings
            if row["sender"] == "Secretary of State"
        ],
    }
    store.put(f"corpus/{volume}", key, tables, volume=volume, info={"sentences": len(keys)})
    if scored:
        voices = [
            place | dict(zip(("speaker", "person", "side"), chance.choice(SPEAKERS), strict=True))
            for place, text in keys
            if text.count(" ") > 1
        ]
        attributions = [
            place | {"perceiver": "Peru", "source": chance.choice(["Chile", "none"]), "domain": "military"}
            for place, _ in chance.sample(keys, len(keys) // 2)
        ]
        store.put(f"voices/{volume}", key, {"voices": voices, "attributions": attributions}, volume=volume)
        scores = [
            place | {"construct": construct, "probability": probability, "predicted": probability > 0.5}
            for place, _ in keys
            for construct in ("threat", "issued")
            for probability in [chance.choice([0.0, 0.1, 0.7, chance.random()])]
        ]
        chance.shuffle(scores)
        store.put(f"scores/{volume}", key, {"scores": scores}, volume=volume, requires={f"corpus/{volume}": key})


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    store, chance = Store(Settings.load(tmp_path_factory.mktemp("search"))), random.Random(1)

    def sentence():
        return " ".join(chance.choices(VOCABULARY, k=chance.randint(1, 9))) + "."

    for seed, volume in enumerate(["v2", "v1", "v10"]):
        documents = [[sentence() for _ in range(chance.randint(0, 40))] for _ in range(20)]
        put_volume(store, volume, documents, seed, scored=volume != "v10")
    put_volume(store, "citations-only", [[]])
    members = [{"collection": "it's", "volume": v, "document": f"d{n}"} for v in ("v1", "v10") for n in range(1, 9)]
    store.put("collections/some", "1", {"collections": members})
    run_step(store, index_text)
    return Snapshot(store)


@pytest.fixture(scope="module")
def files(snapshot):
    return snapshot.store.connect()


def found(snapshot, **fields):
    return search(snapshot, Criteria.parse(fields), 0, 100).rows["text"].to_pylist()


@settings(max_examples=100)
@given(
    fields=st.fixed_dictionaries(
        {
            "q": st.lists(st.sampled_from([*VOCABULARY[:-1], *OPERATED, '"free city"', "absent"]), max_size=3).map(
                " ".join
            ),
            "match": st.sampled_from(["words", "stems", "phrase"]),
            "order": st.sampled_from(["date", "score"]),
        },
        optional={
            "collection": st.just("it's"),
            "from": st.just("1958-12"),
            "to": st.just("1958"),
            "sender": st.sampled_from(["muller", "Jane Doe", "Do", "Secretar* OR Müller", "-Doe"]),
            "recipient": st.just("ROE"),
            "kind": st.just("letter"),
            "construct": st.just("issued"),
            "flagged": st.just("on"),
            "min_score": st.sampled_from(["0", "0.1", "0,7"]),
        },
    ),
    voice=st.sampled_from(
        [
            *[{}] * 4,
            *({"speaker": name} for name in ("muller", "secretary DOE", "Do", "Do* OR author", "-muller")),
            *({"side": "People's Bloc"}, {"perceiver": "Peru", "source": "Chile"}, {"domain": "military"}),
        ]
    ),
    page=st.sampled_from([(0, 2000), (0, 3), (5, 10)]),
)
def test_the_index_gives_the_rows_of_the_sql(snapshot, files, fields, voice, page):
    results = search(snapshot, Criteria.parse(fields | voice), *page)
    expected = files.sql(results.criteria.sql()).to_arrow_table()
    assert expected.column_names == list(COLUMNS)
    assert results.rows.to_pylist() == expected.to_pylist()[slice(*page)]
    assert results.sentences == len(expected)
    assert results.documents == len(expected.group_by(["volume", "document"]).aggregate([]))


@given(st.text(st.characters(max_codepoint=0x4FF, exclude_characters="\0") | st.sampled_from("“”’—½²ﬁ北"), max_size=12))
def test_python_and_sql_agree_on_what_a_word_is(text):
    query = f"SELECT {phrase_sql('$1', tuple((word,) for word in words(text)))}"
    assert not words(text) or duckdb.execute(query, [text]).fetchone() == (True,)


def test_words_stems_and_phrases(tmp_path):
    store = Store(Settings.load(tmp_path))
    texts = ["The city is free", "City lights, free city.", "They blockaded it.", "Détente, at last.", "Not U.S. aid."]
    put_volume(store, "v1", [texts])
    snapshot = Snapshot(store)
    assert found(snapshot, q="free CITY") == texts[:2]
    assert found(snapshot, q="free city", match="phrase") == found(snapshot, q="“free city”") == [texts[1]]
    assert found(snapshot, q="blockade") == []
    assert found(snapshot, q="blockade they", match="stems") == [texts[2]]
    assert found(snapshot, q="detente") == [texts[3]]
    assert found(snapshot, q="u.s.") == [texts[4]]
    assert found(snapshot, q="gift' OR 1=1 --") == []


def test_accents_never_matter_and_stems_find_all_that_words_do(tmp_path):
    store = Store(Settings.load(tmp_path))
    texts = ["A communiqué.", "Two communiques.", "Two communiqués.", "The communique.", "Détente.", "Detente."]
    put_volume(store, "v1", [texts])
    snapshot = Snapshot(store)
    for word in ("communique", "communiqué", "COMMUNIQUÉS"):
        assert found(snapshot, q=word, match="stems") == texts[:4]
    for word in ("detente", "détente"):
        assert found(snapshot, q=word, match="stems") == found(snapshot, q=word) == texts[4:]


def test_or_a_star_and_a_minus_do_what_they_do_elsewhere(tmp_path):
    store = Store(Settings.load(tmp_path))
    texts = ["A blockade of Oslo.", "A quarantine of Lima.", "They blockaded Lima.", "Peace or war in Oslo."]
    put_volume(store, "v1", [texts])
    snapshot = Snapshot(store)
    expected = {
        "blockade OR quarantine": [0, 1],
        "blockad*": [0, 2],
        "-Oslo": [1, 2],
        "Lima blockad* OR quarantine": [1, 2],
        "(blockade Oslo) OR (peace AND war)": [0, 3],
        'NOT "blockad* lima" -peace': [0, 1],
        "peace or war": [3],
        "peace - war)": [3],
    }
    assert {q: [texts.index(text) for text in found(snapshot, q=q)] for q in expected} == expected
    assert found(snapshot, q="lima -blockade", match="stems") == [texts[1]]
    assert as_read(parse_query('Lima blockad* OR "free city" -war')) == "lima AND (blockad* OR “free city”) AND NOT war"


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*'"()-*| é', "OR", "AND", "NOT", "war", "_"]), max_size=8).map("".join))
def test_any_query_is_read_or_refused_with_a_reason(text):
    with suppress(FrusError):
        query = parse_query(text.strip())
        assert not query or all(term.phrase and all(map(all, term.phrase)) for term in terms(query))


def test_a_name_is_matched_by_whole_words(snapshot):
    def count(**fields):
        return search(snapshot, Criteria.parse(fields), 0, 1).sentences

    for field, part, whole in (("sender", "Mull", "Muller"), ("sender", "oe", "Doe"), ("recipient", "side", "Roe")):
        assert count(**{field: part}) == 0 < count(**{field: whole})
    assert count(sender="Mull*") == count(sender="Muller") == count() - count(sender="-Muller")


def test_the_step_redoes_only_what_changed_and_a_search_never_sees_an_old_index(tmp_path):
    store = Store(Settings.load(tmp_path))
    snapshots = Snapshots(store)
    assert found(snapshots.current(), q="words") == []
    put_volume(store, "v1", [["Old words."]])
    put_volume(store, "v2", [["Other words."]])
    assert run_step(store, index_text).detail == "made for 2 volumes"
    assert run_step(store, index_text).status == "unchanged"
    assert snapshots.current() is snapshots.current()

    put_volume(store, "v1", [["New words."]])
    assert sorted(found(snapshots.current(), q="words")) == ["New words.", "Other words."]
    put_volume(store, "v1", [["Newer words."]])
    store.remove("corpus/v2")
    assert run_step(store, index_text).detail == "made for 1 volume; removed v2"
    assert list(store.records("search")) == ["search/v1"]
    assert found(snapshots.current(), q="words") == ["Newer words."]


def test_only_the_matching_words_are_highlighted():
    pieces = highlighted("A free, Free City was blockaded.", parse_query('"free city" blockad* -was'))
    assert pieces == [("A free, ", False), ("Free City", True), (" was ", False), ("blockaded", True), (".", False)]


def test_a_year_or_month_stands_for_all_its_days():
    criteria = Criteria.parse({"from": "1958", "to": "1960/2"})
    assert (criteria.first, criteria.last) == (date(1958, 1, 1), date(1960, 2, 29))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"from": "11/27/58"}, "not a date"),
        ({"to": "1958-02-30"}, "not a date"),
        ({"from": "1960", "to": "1959"}, "backwards"),
        ({"min_score": "80"}, "from 0 to 1"),
        ({"min_score": "nan"}, "from 0 to 1"),
        ({"q": "?!"}, "no letters"),
        ({"q": "war OR"}, "need words"),
        ({"q": "*ade"}, "only end a word"),
        ({"q": "(" * 99 + "war"}, "parentheses"),
        ({"q": "a" * 501}, "at most 500"),
        ({"match": "regex"}, "words or stems or phrase"),
    ],
)
def test_a_bad_field_is_named(fields, cause):
    with pytest.raises(FrusError, match=cause):
        Criteria.parse(fields)
