"""Reproducing the paper on a collection and construct of one's choice."""

from frus_threats.models.paper import steps
from frus_threats.models.paper.sample import TooFewLabels, load_sample
from frus_threats.steps import Outcome, run_step
from frus_threats.store import Store


def reproduce_paper(store: Store, collection: str | None = None, construct: str = "threat") -> Outcome:
    """With no collection given: berlin if it has enough random labels, or else the one with the most.

    From then on, each refresh keeps it up to date.
    """
    run_step(store, steps.count_collections)
    try:
        sample = load_sample(store, (collection or "").strip().lower() or None, construct.strip().lower())
    except TooFewLabels as reason:
        return Outcome("skipped", str(reason))
    wanted = steps.reproduction_id(sample.collection, sample.construct)
    if not steps.REPRODUCTIONS.get(store, wanted):
        store.put(steps.REPRODUCTIONS.name(wanted), "")
    return run_step(store, steps.reproduce_paper, [wanted])
