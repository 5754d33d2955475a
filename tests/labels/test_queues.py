import random
from collections import Counter

import pytest
from support import attach_labels

from frus_threats.errors import FrusError
from frus_threats.labels.coding import answer, undo
from frus_threats.labels.constructs import get_construct, save_construct
from frus_threats.labels.defaults import default_labels
from frus_threats.labels.draws import whole_frame
from frus_threats.labels.frames import worked_through
from frus_threats.labels.journal import KEY, SentenceKey
from frus_threats.labels.queues import next_sentence
from frus_threats.labels.scope import find_scope
from frus_threats.labels.sealing import is_sealed
from frus_threats.labels.shuffling import permutation, shuffled
from frus_threats.labels.training import coverage, labelled_sentences
from frus_threats.labels.uncertain import uncertain_pool

DESIGN = "SELECT sample, stratum, inclusion_probability, count(*) FROM labels WHERE coder_kind = 'person' GROUP BY ALL"


@pytest.fixture
def frame(query):
    members = "SELECT count(*) FROM sentences JOIN collections USING (volume, document) WHERE in_frame"
    return query(f"{members} AND collection = 'marenport'", attach=False)[0][0]


def test_random_waits_for_an_answer_and_undo_brings_it_back(store, work):
    first = next_sentence(store, "random", "resolve", "ann", "marenport")
    assert work("random", [1]) == [first]
    assert next_sentence(store, "random", "resolve", "ann", "marenport") != first
    assert undo(store, "ann", "resolve") == first == next_sentence(store, "random", "resolve", "ann", "marenport")


def test_probability_follows_stopping_skipping_and_drawing_again(store, query, work, frame, monkeypatch):
    monkeypatch.setattr("frus_threats.labels.queues.RANDOM_DRAW_SIZE", 4)
    offers = work("random", [1, None, 0, 0, 1, 0, None])
    assert len({offer.draw for offer in offers}) == 2
    assert query(DESIGN) == [("random", "marenport", 5 / frame, 5)]
    work("random", [0, 0], coder="bob")
    assert query(DESIGN) == [("random", "marenport", 7 / frame, 7)]
    assert set(coverage(store, "resolve").inclusion_probability) == {7 / frame}


def test_overlapping_frames_give_the_chance_of_either(store, work, frame):
    offers = work("random", [1, 0, 0], construct="threat")
    attach_labels(store)
    either = pytest.approx(1 - (1 - 0.4) * (1 - 3 / frame))
    covered = coverage(store, "threat").set_index(["volume", "document"])
    assert covered.inclusion_probability[offers[0].volume, offers[0].document] == either
    assert covered.inclusion_probability["demo1962v03"].unique().tolist() == [0.4]
    labels = labelled_sentences(store, "threat").query("sample == 'random' and volume == @offers[0].volume")
    assert labels.inclusion_probability.unique().tolist() == [either]
    people = labelled_sentences(store, "threat", people_only=True)
    assert people.inclusion_probability.tolist() == [3 / frame] * 3
    assert set(coverage(store, "issued").inclusion_probability) == {0.4}


def test_a_sample_is_unbiased_though_hard_cases_were_labelled_before():
    chance, order, hard = random.Random(0), list(range(200)), set(range(40))
    shares = []
    for _ in range(1000):
        chance.shuffle(order)
        answered = set([key for key in order if key not in hard][:50])
        sample = worked_through(order, answered, answered | hard)
        shares.append(len(sample & hard) / len(sample))
    assert sum(shares) / len(shares) == pytest.approx(0.2, abs=0.01)


def test_a_shuffle_gives_every_sentence_once_and_any_of_them_first(store, query):
    frame = whole_frame(store, find_scope(store, "letters")).head(3)
    everything = shuffled(store, frame, "salt", 10_000, set())
    in_frame = query(
        "SELECT DISTINCT volume, document, fingerprint, text FROM sentences "
        f"WHERE in_frame AND volume = '{frame.volume[0]}' AND document IN {tuple(frame.document)}",
        attach=False,
    )
    assert sorted(map(tuple, everything.to_numpy())) == sorted(in_frame)
    passed_over = {SentenceKey(*key) for key in everything[KEY][:10].to_numpy()}
    assert shuffled(store, frame, "salt", 2, passed_over)[:12].equals(everything[:12])
    orders = Counter(tuple(permutation(3, str(salt))) for salt in range(6000))
    assert len(orders) == 6 and all(900 < count < 1100 for count in orders.values())


def test_rows_picked_out_of_a_draw_are_no_sample():
    picked = {0, 1, 3, 40, 41, 90}
    assert worked_through(list(range(100)), picked, picked) == {0, 1, 3}


def test_an_answer_cannot_claim_a_draw_that_did_not_draw_it(store, query, sentences):
    draw = next_sentence(store, "random", "resolve", "ann", "marenport").draw
    answer(store, "ann", "resolve", sentences[0][0], 1, "random", draw)
    assert query(DESIGN) == [("reading", None, None, 1)]


def test_uncertain_starts_from_words_and_then_follows_scores(store, query, work):
    offers = work("uncertain", [1, None, 0])
    assert len({offer.fingerprint for offer in offers if "ferry" in offer.text.lower()}) == 3
    assert query(DESIGN) == [("uncertain", None, None, 2)]
    pool = uncertain_pool(store, get_construct(store, "resolve"), find_scope(store, None))
    assert len(pool) > 50
    assert not any(is_sealed(key.volume, key.document) for key in pool)
    with store.connect() as files:
        scores = files.sql(
            "SELECT volume, document, position, fingerprint, 'resolve' AS construct, "
            "if(document IN ('d7', 'd8', 'd9'), 0.45, if(position % 2, 0.9, 0.1))::FLOAT AS probability, "
            "false AS predicted FROM sentences"
        ).to_arrow_table()
    for volume in set(scores["volume"].to_pylist()):
        rows = [row for row in scores.to_pylist() if row["volume"] == volume]
        store.put(f"scores/{volume}", "1", {"scores": rows}, volume=volume)
    assert {offer.document for offer in work("uncertain", [0, 1, 0])} <= {"d7", "d8", "d9"}


def test_uncertain_finds_a_search_word_whatever_its_accents(store):
    save_construct(store, "crossing", "A codebook.", ["férries"], "ann")
    assert "ferr" in next_sentence(store, "uncertain", "crossing", "ann").text.lower()


def test_uncertain_says_when_it_has_nothing_to_start_from(store):
    save_construct(store, "calm", "A codebook.", [], "ann")
    with pytest.raises(FrusError, match="search words"):
        next_sentence(store, "uncertain", "calm", "ann")


def test_second_opinion_gives_what_another_has_labelled(store, work):
    anns = work("random", [1, None, 0])
    assert next_sentence(store, "second_opinion", "resolve", "ann") is None
    assert next_sentence(store, "second_opinion", "resolve", "bob", "letters") is None
    assert {offer.text for offer in work("second_opinion", [1, 1], coder="bob")} == {anns[0].text, anns[2].text}
    assert next_sentence(store, "second_opinion", "resolve", "bob") is None
    (default,) = work("second_opinion", [1], construct="threat")
    assert default.fingerprint in set(default_labels(store).query("sample == 'random'").fingerprint)
