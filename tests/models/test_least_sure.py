import pytest

from frus_threats.labels.constructs import save_construct
from frus_threats.labels.journal import KEY, Answer, add_answers, open_journal
from frus_threats.labels.scope import find_scope
from frus_threats.labels.sealing import is_sealed
from frus_threats.models.least_sure import LeastSure


@pytest.fixture
def sentences(demo_store):
    save_construct(demo_store, "harbor", "The sentence speaks of the harbor.", [], "Ada")
    with find_scope(demo_store, None).connect(demo_store) as files:
        rows = files.sql("SELECT fingerprint, volume, document, text FROM candidates ORDER BY ALL").df()
    rows = rows.drop_duplicates("fingerprint")
    return rows.assign(
        value=rows.text.str.contains("harbor"), sealed=[*map(is_sealed, rows.volume, rows.document, strict=True)]
    )


def answer(store, rows):
    with open_journal(store, write=True) as journal:
        cells = rows[[*KEY, "text", "value"]].to_numpy()
        add_answers(journal, [Answer("Ada", "person", "harbor", *row, "uncertain", None) for row in cells])


def test_it_offers_new_unsealed_sentences_near_the_border(demo_store, sentences):
    ranking, labelled = LeastSure(demo_store, find_scope(demo_store, None)), sentences[:300]
    answer(demo_store, labelled)
    first = ranking.next("harbor", 20)
    offered = sentences[sentences.fingerprint.isin(first.fingerprint)]
    assert len(offered) == 20 and offered.value.mean() > 3 * sentences.value.mean()
    assert not any(map(is_sealed, first.volume, first.document, strict=True))
    second = ranking.next("harbor", len(sentences), passed_over=set(first.fingerprint))
    assert not second.fingerprint.isin([*labelled.fingerprint, *first.fingerprint]).any()


def test_labels_of_sealed_documents_choose_nothing(demo_store, sentences):
    answer(demo_store, sentences[sentences.value == sentences.sealed][:300])
    assert LeastSure(demo_store, find_scope(demo_store, None)).next("harbor", 20).empty
