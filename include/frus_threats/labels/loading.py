"""The volumes that a refresh loads by itself: those with labels, and those whose rows must be made again."""

from frus_threats.collections import Collection, Entry, is_own, load_collections
from frus_threats.ingest.planning import BATCH_SIZE, Job, job_from_kept_file, plan_ingest
from frus_threats.ingest.states import fail_if_set_aside, forget_troubles, remove_disowned
from frus_threats.labels.sealing import UNSEEN_VOLUMES
from frus_threats.parallel import batches
from frus_threats.settings import can_fine_tune
from frus_threats.store import Store
from frus_threats.store.datasets import CHOSEN, COLLECTIONS, CORPUS, MODELS, RAW, STATES
from frus_threats.store.integrity import mend


def plan_rereading(store: Store) -> list[list[Job]]:
    mend(store)
    remove_disowned(store)
    jobs = [job for volume in RAW.all(store) if (job := job_from_kept_file(store, volume))]
    return batches(jobs, BATCH_SIZE["tei"])


def plan_labelled(store: Store, to_train: bool = False) -> list[list[Job]]:
    labelled, started = _labelled(store, to_train), COLLECTIONS.started(store)
    wanted = [labelled, *(each for name, each in load_collections(store.settings).items() if name in started)]
    forget_troubles(store, lambda volume: any(each.lists(volume) for each in wanted))
    return plan_ingest(store, labelled) if labelled.entries else []


def confirm_labelled(store: Store) -> None:
    labelled = _labelled(store)
    fail_if_set_aside(state for volume, state in STATES.all(store).items() if labelled.lists(volume))


def may_fine_tune(store: Store) -> bool:
    """Whether a full refresh may fine-tune for a built-in construct. That takes the text of every default label."""
    from frus_threats.labels.defaults import BUILT_IN, LABELS_TO_FINE_TUNE
    from frus_threats.labels.journal import open_journal

    with open_journal(store) as journal:
        counts = journal.execute(
            "SELECT construct, count(DISTINCT fingerprint) FROM standing WHERE value NOT NULL GROUP BY construct"
        ).fetchall()
    many = any(construct in BUILT_IN and count >= LABELS_TO_FINE_TUNE for construct, count in counts)
    return can_fine_tune() and (many or bool(store.settings.encoder))


def wanted_volumes(store: Store, to_train: bool) -> set[str]:
    from frus_threats.labels.defaults import labelled_volumes, wide_volumes

    if to_train:
        return {*labelled_volumes(store), *(wide_volumes(store) - UNSEEN_VOLUMES)}
    return set() if _does_without_frus(store) else {*labelled_volumes(store)}


def _does_without_frus(store: Store) -> bool:
    """Whether the home has own documents alone, and no use for the text of the default labels.

    Only a shipped classifier comes with its scores of them. One that a user's labels refit is calibrated, gated and
    corrected on that text.
    """
    from frus_threats.labels.defaults import BUILT_IN, scored_classifiers
    from frus_threats.labels.journal import open_journal

    if not (loaded := CORPUS.all(store)) or not all(map(is_own, loaded)):
        return False
    with open_journal(store) as journal:
        labelled = journal.execute("SELECT DISTINCT construct, volume FROM standing WHERE value NOT NULL").fetchall()
    if any(construct in BUILT_IN or (volume and not is_own(volume)) for construct, volume in labelled):
        return False
    scored, model = scored_classifiers(store), (chosen := CHOSEN.get(store)) and MODELS.get(store, chosen.key)
    # A home that has no model takes the shipped one.
    return all(model.info["classifiers"].get(name) in scored for name in BUILT_IN) if model else bool(scored)


def _labelled(store: Store, to_train: bool = False) -> Collection:
    return Collection("labelled volumes", tuple(map(Entry, sorted(wanted_volumes(store, to_train)))))
