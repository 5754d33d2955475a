"""The model follows a construct's revisions, and what it is said to need is what it needs."""

import pytest
from support import attach_labels, run
from web.standalone import client_for

from frus_threats.errors import FrusError
from frus_threats.labels.constructs import get_construct, save_construct
from frus_threats.labels.exporting import sample_sheet
from frus_threats.labels.journal import Answer, add_answers, open_journal
from frus_threats.labels.renaming import set_retired
from frus_threats.labels.revising import revise
from frus_threats.labels.sealing import is_sealed
from frus_threats.models import registry, steps
from frus_threats.models.examples import Examples
from frus_threats.models.following import follow_constructs, outdated_results, rename_unless_pinned
from frus_threats.models.needs import standing
from frus_threats.store.datasets import CHOSEN


def label(store, rows, queue):
    version = get_construct(store, "harbor").codebook_version
    with open_journal(store, write=True) as journal:
        for row in rows.itertuples():
            sentence = row.volume, row.document, row.fingerprint, row.text
            value = int("harbor" in row.text)
            add_answers(journal, [Answer("ada", "person", "harbor", *sentence, value, queue, row.draw, version)])


def chosen_constructs(store):
    return set(registry.model_at(store, CHOSEN).info["classifiers"]) - {"threat", "danger", "issued"}


def test_a_construct_from_its_first_labels_to_a_rewritten_codebook(home):
    store = home.store
    save_construct(store, "harbor", "The sentence speaks of the harbor.", [], "ada")

    def now(name="harbor"):
        return standing(store, get_construct(store, name))

    sentences = home.query("FROM sentences WHERE in_frame ORDER BY ALL").drop_duplicates("fingerprint")
    sealed = sentences[[*map(is_sealed, sentences.volume, sentences.document, strict=True)]].assign(draw=None)
    label(store, sealed.groupby(sealed.text.str.contains("harbor")).head(6), "reading")
    assert now().needs[0].startswith("A model needs 3 more yes and 3 more no")
    assert now().needs[1].startswith("Of the 6 yes and 6 no, 0 yes and 0 no can train")
    attach_labels(store)
    assert not Examples.load(store, "harbor").can_train

    label(store, sample_sheet(store, "harbor", 1200, seed=1)[0], "random")
    promised = now().needs
    assert home.night()[0].endswith("harbor accepted")
    training = Examples.load(store, "harbor").training.value
    assert promised[0] == f"The next refresh trains a model on {training.sum()} yes and {(training == 0).sum()} no."
    assert promised[2].startswith(f"{len(Examples.load(store, 'harbor').held_out):,} are held out")
    assert (now().state, now().needs) == ("accepted", [])

    revise(store, "harbor", "ada", codebook="The sentence speaks of the harbour.", keep_labels=True)
    assert not outdated_results(store) and not follow_constructs(store)
    set_retired(store, "harbor", "ada", True)
    assert "retired" in outdated_results(store)["harbor"]
    set_retired(store, "harbor", "ada", False)
    rename_unless_pinned(store, "harbor", "port", "ada")
    assert follow_constructs(store) == ["renamed harbor to port"]
    assert chosen_constructs(store) == {"port"}
    home.score()

    revise(store, "port", "ada", codebook="The sentence speaks of wine.")
    assert now("port").state == "outdated"
    assert "has since been rewritten" in client_for(store).get("/", params={"construct": "port"}).text
    registry.pin(store, CHOSEN.get(store).key)
    assert not follow_constructs(store) and "unpinned" in outdated_results(store)["port"]
    with pytest.raises(FrusError, match="Unpin it first"):
        rename_unless_pinned(store, "port", "wine", "ada")
    registry.pin(store, "")
    attach_labels(store)
    assert str(run(store, steps.train_linear)) == "withdrew port"
    assert not chosen_constructs(store)
