"""Text that enters the frame after a draw had no chance in it."""

import pytest
from support import edit_volume, ingest

from frus_threats.labels import frames
from frus_threats.labels.coding import answer
from frus_threats.labels.draws import draw, least_covered, whole_frame
from frus_threats.labels.journal import KEY, SentenceKey
from frus_threats.labels.scope import find_scope
from frus_threats.labels.training import labelled_sentences

VOLUME = "demo1961v01"
MESSAGE = """<div type="section" xml:id="message"><head>Message of the President</head>
<p>The quay at Marenport is open to all.</p></div></front>"""
COVERAGE = "SELECT document, left_out FROM label_coverage WHERE construct = ? AND volume = ?"


@pytest.fixture(autouse=True)
def new_text(store):
    own_note = "The Navy doubts all of this. [Footnote in the source text.]"
    edit_volume(
        store,
        VOLUME,
        lambda xml: xml.replace("</front>", MESSAGE).replace(
            "This footnote is invented, like the document.", own_note, 1
        ),
    )
    ingest(store, "marenport")


def test_the_default_labels_do_not_cover_it(query):
    left_out = dict(query(COVERAGE, "threat", VOLUME))
    assert "message" not in left_out
    assert (left_out["d1"], sum(left_out.values()), len(left_out)) == (1, 1, 110)


def test_nor_does_an_older_draw_on_the_same_documents(query, work, monkeypatch):
    monkeypatch.setattr(frames, "FRAME_VERSION", "")
    work("random", [0, 1] * 5)
    left_out = dict(query(COVERAGE, "resolve", VOLUME))
    assert "message" not in left_out and left_out["d1"] == 1


def test_a_new_draw_covers_it(query, work):
    work("random", [0, 1] * 5)
    left_out = dict(query(COVERAGE, "resolve", VOLUME))
    assert left_out["message"] == left_out["d1"] == 0


def test_it_is_drawn_first_and_its_label_has_only_that_draws_chance(store, query):
    scope = find_scope(store, "marenport")
    drawn = draw(store, scope, least_covered(store, whole_frame(store, scope), "threat"), 1, set())
    (key,) = map(SentenceKey._make, drawn.offered[KEY].to_numpy())
    assert key.document == "message"
    answer(store, "ann", "threat", key, 1, "random", drawn.id)
    assert ("message", 0) in query(COVERAGE, "threat", VOLUME)
    labels = labelled_sentences(store, "threat")
    assert labels[labels.document == "message"].inclusion_probability.tolist() == [1.0]


def test_a_default_label_of_a_sentence_that_is_new_to_the_frame_is_not_random(store, query):
    [(fingerprint,)] = query("SELECT fingerprint FROM sentences WHERE frame_since = 2 AND document = 'd1'")
    with (store.settings.default_labels / "labels.csv").open("a") as file:
        file.write(f"{VOLUME},d1,{fingerprint},random,marenport,0.4,0,0,0,0,,\n")
    query("FROM labels")
    labels = labelled_sentences(store, "threat")
    assert labels.loc[labels.fingerprint == fingerprint, "sample"].tolist() == ["imported"]
