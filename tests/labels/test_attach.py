import re
import shutil

import pytest
from support import attach_labels, edit_volume, ingest

from frus_threats.labels.coding import answer
from frus_threats.labels.defaults import default_labels, default_memos, labelled_volumes
from frus_threats.labels.journal import SentenceKey
from frus_threats.labels.training import labelled_sentences
from frus_threats.publishing.publish import publish
from frus_threats.settings import Settings
from frus_threats.store import Store

MISPLACED = """SELECT count(*) FROM labels ANTI JOIN sentences USING (volume, document, position, fingerprint)
               WHERE position IS NOT NULL"""
OWN = "SELECT document, given_document, position IS NOT NULL, text FROM labels WHERE coder = 'ann'"


def test_shipped_labels_are_whole_and_model_labelled(tmp_path):
    store = Store(Settings.load(tmp_path))
    labels, memos = default_labels(store), default_memos(store)
    berlin = labels[labels.stratum == "berlin"].groupby("construct").value
    assert set(berlin.size()) == {7500}
    assert berlin.sum()["threat"] == 685 > berlin.sum()["danger"] > 0
    assert set(labels.coder_kind) == set(memos.coder_kind) == {"model"}
    assert len(memos) == 612


def test_with_no_volume_loaded_labels_are_kept_and_the_volumes_named(tmp_path):
    store = Store(Settings.load(tmp_path))
    assert re.match(r"0 of [\d,]+ labels attach.*not loaded: [1-9]", attach_labels(store).detail)
    assert store.record("labels").info["missing_volumes"] == labelled_volumes(store)
    assert labelled_sentences(store, "threat").empty


def test_defaults_attach_once(store, query):
    assert query("SELECT count(*), count(position) FROM labels") == [(len(default_labels(store)),) * 2]
    assert query(MISPLACED) == [(0,)]
    assert attach_labels(store).status == "unchanged"


def test_an_unlabelled_volume_leaves_the_key_until_it_gets_a_label(store, sentences):
    attach_labels(store)
    key, _ = sentences[0]
    corpus = store.record(f"corpus/{key.volume}")
    tables = {name: store.read(corpus, name).to_pandas().assign(volume="other") for name in ("sentences", "documents")}
    store.put("corpus/other", "1", tables, volume="other", info=corpus.info)
    assert attach_labels(store).status == "unchanged"
    answer(store, "ann", "resolve", key._replace(volume="other"), 1, "reading")
    assert "other" in labelled_volumes(store)
    attach_labels(store)
    assert labelled_sentences(store, "resolve").volume.tolist() == ["other"]


def test_a_changed_sentence_leaves_its_label_unattached_until_it_is_back(store, query, sentences):
    key, text = sentences[0]
    answer(store, "ann", "resolve", key, 1, "reading")
    before = query("SELECT count(*) FROM labels")
    original = edit_volume(store, key.volume, lambda xml: xml.replace(text, f"One more comes first. Not so: {text}"))
    ingest(store, "letters")
    for attach in (False, True):
        assert query("SELECT count(*) FROM labels", attach=attach) == before
        assert query(MISPLACED, attach=attach) == [(0,)]
        assert query(OWN, attach=attach) == [(key.document, key.document, False, text)]
    assert labelled_sentences(store, "resolve").empty
    edit_volume(store, key.volume, lambda xml: original)
    ingest(store, "letters")
    assert query(OWN) == [(key.document, key.document, True, text)]


def test_a_renumbered_document_keeps_the_labels_of_unique_sentences(store, query, sentences):
    key, text = sentences[0]
    answer(store, "ann", "resolve", key, 1, "reading")
    edit_volume(store, key.volume, lambda xml: xml.replace(f'xml:id="{key.document}"', 'xml:id="d999"'))
    ingest(store, "letters")
    assert query(OWN) == [("d999", key.document, True, text)]


def test_a_sentence_in_two_other_documents_is_not_guessed(store, query, sentences):
    key, text = sentences[0]
    others = list(
        {k.document: t for k, t in sentences if k.volume == key.volume and k.document != key.document}.values()
    )
    answer(store, "ann", "resolve", key, 1, "reading")
    edit_volume(store, key.volume, lambda xml: xml.replace(text, "").replace(others[0], text).replace(others[1], text))
    ingest(store, "letters")
    assert query(OWN) == [(key.document, key.document, False, text)]


def test_no_reload_removal_or_pruning_loses_a_label(store, query, work, monkeypatch):
    offers = work("random", [1, 0, 1])
    labels = "SELECT * FROM labels WHERE coder = 'ann' ORDER BY ALL"
    before = query(labels)
    ingest(store, "marenport", force=sorted({offer.volume for offer in offers}))
    assert query(labels) == before
    for name in store.records():
        store.remove(name)
    monkeypatch.setattr("frus_threats.store.store.GRACE_SECONDS", -1)
    store.prune()
    shutil.rmtree(store.home / "records")
    assert query("SELECT count(*), count(position) FROM labels WHERE coder = 'ann'") == [(3, 0)]
    ingest(store, "marenport")
    assert query(labels) == before
    assert publish(store).status == "done"


@pytest.mark.parametrize(("votes", "verdict"), [([1], 1), ([1, 1, 0], 1), ([1, 0], 0)])
def test_people_outrank_the_default_and_the_sentence_stays_random(store, votes, verdict):
    attach_labels(store)
    before = labelled_sentences(store, "threat")
    row = before[(before["sample"] == "random") & (before.value == 0)].iloc[0]
    for coder, value in enumerate(votes):
        key = SentenceKey(row.volume, row.document, row.fingerprint)
        answer(store, f"coder{coder}", "threat", key, value, "second_opinion")
    attach_labels(store)
    after = labelled_sentences(store, "threat")
    assert len(after) == len(before)
    changed = after.loc[after.coder_kind == "person", ["value", "sample", "inclusion_probability"]]
    assert changed.to_numpy().tolist() == [[verdict, "random", row.inclusion_probability]]
    assert labelled_sentences(store, "threat", people_only=True)["sample"].tolist() == ["second_opinion"]
