"""Running a step only when its labels, their text or its code changed."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from frus_threats.store import Store, code_version, digest

if TYPE_CHECKING:
    from frus_threats.models.paper.sample import Sample

CODE = ("models/paper/*.py", "models/metrics.py", "labels/training.py", "corpus/stems.py", "tables/evaluation.py")


class Run(NamedTuple):
    outcome: str
    results: list[dict[str, Any]]
    # Tables that hold only the newest run.
    tables: dict[str, Any]
    info: dict[str, Any]


def run_if_changed(
    store: Store,
    step: str,
    run: "Callable[[Sample], Run]",
    collection: str | None,
    construct: str,
    other_collections: bool,
) -> str:
    """Keeps one record under paper/<step>/ for each collection and construct, and adds each run to `results`."""
    labels = store.record("labels")
    inputs = [labels, *store.records("collections").values()]
    key = digest(collection, construct, [record and record.key for record in inputs], code_version(*CODE))
    earlier = [record for record in store.records(f"paper/{step}").values() if record.info["construct"] == construct]
    if any(record.key == key for record in earlier):
        return "unchanged"

    from frus_threats.models.metrics import add_results
    from frus_threats.models.paper.sample import TooFewLabels, load_sample

    superseded = {record.name for record in earlier if collection in (record.info["asked"], record.info["collection"])}
    try:
        sample = load_sample(store, collection, construct)
    except TooFewLabels as error:
        outcome = f"skipped: {error}"
    else:
        sample = sample if other_collections else sample.alone()
        name = f"paper/{step}/{digest(sample.collection, construct)}"
        superseded.discard(name)
        # `key` also changes with labels and volumes that this step never sees.
        info = {"asked": collection, "sample_key": digest(sample.key, code_version(*CODE))}
        if (last := store.record(name)) and last.info["sample_key"] == info["sample_key"]:
            store.commit(replace(last, key=key, info={**last.info, **info}))
            outcome = "unchanged"
        else:
            done = run(sample)
            added = add_results(store, step, key, done.results)
            summary = {**sample.summary(), **added.info}
            tables = {table: [{**row, **added.info} for row in rows] for table, rows in done.tables.items()}
            store.put(name, key, tables, info={**info, **summary, **done.info})
            outcome = done.outcome
    for name in superseded:
        store.remove(name)
    if labels and (missing := labels.info["missing_volumes"]) and outcome != "unchanged":
        outcome += f"; labelled volumes that are not loaded: {', '.join(missing)}"
    return outcome
