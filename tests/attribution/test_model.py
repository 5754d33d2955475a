import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import edit_volume, ingest, run

from frus_threats.attribution.candidates import CANDIDATES, cases
from frus_threats.attribution.model import shipped_model
from frus_threats.attribution.reading import read_volume
from frus_threats.attribution.references import officials, parts_played, references_in, words_in
from frus_threats.store.datasets import CORPUS, VOICES
from frus_threats.voices.steps import find_voices

PEOPLE = officials(
    [("Voronin, Pavel", "Soviet Union"), ("Lin Po-han", "Republic of China"), ("Alder", "United States")]
)


def referred_to(text, year=1958):
    return [each.actor for each in references_in(words_in(text), year, PEOPLE)]


def test_officials_groups_and_halves_of_a_country_are_references():
    assert referred_to("Voronin told Alder and Lin that rebels held it.") == [
        *("Soviet Union", "Republic of China", "non-state")
    ]
    assert referred_to("The Chinese Communists shell it.") == ["People's Republic of China"]
    assert referred_to("China waits.") == ["People's Republic of China", "Republic of China"]
    assert referred_to("China waits.", 1890) == ["China"]


def test_the_words_around_a_name_say_what_part_it_plays():
    words = words_in("Norway fears that there will be pressure from Sweden and moves against Denmark")
    parts = [set(parts_played(each, [word.lower() for word in words])) for each in references_in(words, 1958, {})]
    assert parts == [{"fears"}, {"acts"}, {"suffers"}]


@given(st.lists(st.sampled_from(["U. S.", "China", "’s", "Voronin", "West", "Germany", "rebels", ".", "-", "", " "])))
def test_references_lie_within_the_words(pieces):
    words = words_in(" ".join(pieces))
    assert all(0 <= each.start < each.end <= len(words) for each in references_in(words, 1958, PEOPLE))


@pytest.fixture
def answers(demo_store):
    """For the sentences of a cable added to the demo: the likeliest pair, and all probabilities."""

    def attributed(*texts):
        cable = f"""<div type="document" xml:id="d0"><head>Telegram From the Embassy to the Department of State</head>
            <dateline>May 2, 1961</dateline><p>{" ".join(texts)}</p></div><div type="document" """
        edit_volume(demo_store, "demo1961v01", lambda xml: xml.replace('<div type="document" ', cable, 1))
        ingest(demo_store, "marenport")
        run(demo_store, find_voices)
        with demo_store.connect([each.get(demo_store, "demo1961v01") for each in (CORPUS, VOICES)]) as files:
            found = list(cases(read_volume(files), {"d0": range(10)}))
        pairs, domains = shipped_model().probabilities(found)
        best = [divmod(each.argmax(), CANDIDATES) for each in pairs]
        return [tuple(case.actors[at] for at in pair) for case, pair in zip(found, best, strict=True)], pairs, domains

    return attributed


def test_it_points_at_states_that_have_no_weight_of_their_own(answers):
    assert {"Paraguay", "Bolivia"}.isdisjoint(shipped_model().actors)
    best, pairs, domains = answers(
        "The Paraguayans fear that Bolivia will attack them before spring.",
        "We face a serious threat from Bolivian aggression against our ships.",
    )
    assert best == [("Paraguay", "Bolivia"), ("United States", "Bolivia")]
    assert np.allclose(pairs.sum((1, 2)), 1) and np.allclose(domains.sum(1), 1)
