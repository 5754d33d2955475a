import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import edit_volume, ingest, run

from frus_threats.attribution.candidates import CANDIDATES, cases
from frus_threats.attribution.eras import in_eras
from frus_threats.attribution.pointer.inputs import spelt
from frus_threats.attribution.reading import BLOC, NAMELESS, Document, Heading, Reading, read_volume
from frus_threats.attribution.references import officials, parts_played, references_in, words_in
from frus_threats.attribution.shipped import SECOND_STAGE_FILE
from frus_threats.attribution.stages import first_stage, probabilities
from frus_threats.models.encoder.runtime import load_tokenizer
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


def test_rulers_double_surnames_and_cables_in_capitals_are_references():
    assert referred_to("Castro waits.", 1961) == ["Cuba"]
    assert referred_to("Castro waits.", 1901) == []
    assert referred_to("VORONIN WAITS.") == ["Soviet Union"]
    people = officials([("Ortega Lunas, Raul", "Chile")])
    for name in ("Ortega", "Lunas", "Ortega Lunas"):
        assert [each.actor for each in references_in(words_in(f"{name} waits."), 1958, people)] == ["Chile"]


def test_the_words_around_a_name_say_what_part_it_plays():
    words = words_in("Norway fears that there will be pressure from Sweden and moves against Denmark")
    parts = [set(parts_played(each, [word.lower() for word in words])) for each in references_in(words, 1958, {})]
    assert parts == [{"fears"}, {"acts"}, {"suffers"}]


@given(st.lists(st.sampled_from(["U. S.", "China", "’s", "Voronin", "West", "Germany", "rebels", ".", "-", "", " "])))
def test_references_lie_within_the_words(pieces):
    words = words_in(" ".join(pieces))
    assert all(0 <= each.start < each.end <= len(words) for each in references_in(words, 1958, PEOPLE))


@pytest.fixture
def cable(demo_store):
    """The cases of a cable added to the demo."""

    def read(*texts, year=1961):
        added = f"""<div type="document" xml:id="d0"><head>Telegram From the Embassy to the Department of State</head>
            <dateline>May 2, {year}</dateline><p>{" ".join(texts)}</p></div><div type="document" """
        edit_volume(demo_store, "demo1961v01", lambda xml: xml.replace('<div type="document" ', added, 1))
        ingest(demo_store, "marenport")
        run(demo_store, find_voices)
        with demo_store.connect([each.get(demo_store, "demo1961v01") for each in (CORPUS, VOICES)]) as files:
            return list(cases(read_volume(files), {"d0": range(10)}))

    return read


def test_each_choice_of_stages_points_at_states_that_have_no_weight_of_their_own(cable):
    assert {"Paraguay", "Bolivia"}.isdisjoint(first_stage().actors)
    found = cable(
        "The Paraguayans fear that Bolivia will attack them before spring.",
        "We face a serious threat from Bolivian aggression against our ships.",
    )
    answers = {}
    for score, threads in [(0.005, 1), (0.05, 1), (0.9, 0), (0.9, 1)]:
        pairs, domains = probabilities(found, np.full(2, score), threads)
        best = [
            tuple(case.actors[at] for at in divmod(each.argmax(), CANDIDATES))
            for case, each in zip(found, pairs, strict=True)
        ]
        assert best == [("Paraguay", "Bolivia"), ("United States", "Bolivia")]
        assert np.allclose(pairs.sum((1, 2)), 1) and np.allclose(domains.sum(1), 1)
        answers[score, threads] = pairs
    # Only a likely threat is read by the encoder, and its answer does not depend on the sentences read with it.
    assert np.array_equal(answers[0.05, 1], answers[0.9, 0])
    assert not np.allclose(answers[0.9, 0], answers[0.9, 1], atol=0.01)
    mixed, _ = probabilities(found, np.array([0.005, 0.9]), 1)
    assert np.allclose(mixed, [answers[0.005, 1][0], answers[0.9, 1][1]], atol=1e-4)


def test_a_document_from_another_era_is_not_given_the_actors_of_the_rest(cable):
    text = "We face a serious threat of subversion and attack from a hostile power."
    [early] = cable(text, year=1881)
    assert early.year == 1881 and {*early.actors} == {*NAMELESS, "United States"}
    for threads in (0, 1):
        [pairs], _ = probabilities([early], np.ones(1), threads)
        assert pairs[:, early.actors.index(BLOC)].sum() == 0


def test_a_sheet_is_cut_into_eras_only_where_it_spans_too_many_years():
    def eras(*years):
        documents = [Document("", Heading("", "", "", "", year, None, None), [], [], []) for year in years]
        return [[each.heading.year for each in era.documents] for era in in_eras(Reading("", [], {}, documents))]

    assert eras(1958, None, 1969) == [[1958, None, 1969]]
    assert eras(1962, 1945, 1958, 1960) == [[1945], [1962, 1958, 1960]]
    assert eras(*range(1800, 1840)) == [[*range(start, start + 10)] for start in range(1800, 1840, 10)]


def test_the_encoder_is_shown_where_each_candidate_stands(cable):
    tokenizer = load_tokenizer(SECOND_STAGE_FILE.parent)
    found = cable(
        "Anglo-Bolivian talks, the U. S. thinks, alarm Paraguay.",
        "BOLIVIA MAY ATTACK OUR SHIPS.",
        "Paraguay fears " + "very " * 200 + "much from Bolivia.",
    )

    def words_at(case, actor):
        read = spelt(case, tokenizer)
        return tokenizer.decode(np.compress(read.places[case.actors.index(actor)], read.tokens).tolist())

    assert [words_at(case, "Bolivia") for case in found] == ["Anglo-Bolivian", "Bolivia", ""]
    assert words_at(found[0], "Paraguay") == "Paraguay."
    assert words_at(found[1], "United States") == "United States: our"
    assert np.isfinite(probabilities(found, np.ones(3), 1)[0]).all()
