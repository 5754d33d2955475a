"""The model follows a construct's revisions, and what it is said to need is what it needs."""

from support import attach_labels, run
from web.standalone import client_for

from frus_threats.labels.constructs import get_construct, save_construct
from frus_threats.labels.exporting import sample_sheet
from frus_threats.labels.journal import Answer, add_answers, open_journal
from frus_threats.labels.renaming import rename, set_retired
from frus_threats.labels.revising import revise
from frus_threats.models import registry, steps
from frus_threats.models.examples import Examples
from frus_threats.models.following import follow_constructs, outdated_results
from frus_threats.models.needs import standing
from frus_threats.store.datasets import CHOSEN


def label_at_random(store, size):
    sheet, _ = sample_sheet(store, "harbor", size, seed=size)
    with open_journal(store, write=True) as journal:
        rows = sheet[["volume", "document", "fingerprint", "text", "draw", "codebook_version"]].to_numpy()
        add_answers(
            journal,
            (Answer("ada", "person", "harbor", *row[:4], int("harbor" in row[3]), "random", *row[4:]) for row in rows),
        )


def chosen_constructs(store):
    return set(registry.model_at(store, CHOSEN).info["classifiers"]) - {"threat", "danger", "issued"}


def test_a_construct_from_its_first_labels_to_a_rewritten_codebook(home):
    store = home.store
    save_construct(store, "harbor", "The sentence speaks of the harbor.", [], "ada")

    def now(name="harbor"):
        return standing(store, get_construct(store, name))

    label_at_random(store, 60)
    few = now()
    assert min(few.labels) >= 3 and few.needs[0].startswith("A model needs")
    attach_labels(store)
    assert not Examples.load(store, "harbor").can_train

    label_at_random(store, 900)
    promised = now().needs
    assert home.night()[0].endswith("harbor accepted")
    training = Examples.load(store, "harbor").training.value
    assert promised == [f"The next refresh trains a model on {training.sum()} yes and {(training == 0).sum()} no."]
    assert (now().state, now().needs) == ("accepted", [])

    revise(store, "harbor", "ada", codebook="The sentence speaks of the harbour.", keep_labels=True)
    assert not outdated_results(store) and not follow_constructs(store)
    set_retired(store, "harbor", "ada", True)
    assert "retired" in outdated_results(store)["harbor"]
    set_retired(store, "harbor", "ada", False)
    rename(store, "harbor", "port", "ada")
    assert follow_constructs(store) == ["renamed harbor to port"]
    assert chosen_constructs(store) == {"port"}
    home.score()

    revise(store, "port", "ada", codebook="The sentence speaks of wine.")
    assert now("port").state == "outdated"
    assert "has since been rewritten" in client_for(store).get("/", params={"construct": "port"}).text
    registry.pin(store, CHOSEN.get(store).key)
    assert not follow_constructs(store) and "unpinned" in outdated_results(store)["port"]
    registry.pin(store, "")
    attach_labels(store)
    assert str(run(store, steps.train_linear)) == "withdrew port"
    assert not chosen_constructs(store)
