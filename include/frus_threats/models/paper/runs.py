"""Running an experiment only when its labels, their text or its code changed."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from frus_threats.store import Store, code_version, digest

if TYPE_CHECKING:
    from frus_threats.models.paper.sample import Sample

CODE = ("models/paper/*.py", "models/metrics.py", "labels/training.py", "corpus/stems.py", "tables/evaluation.py")


def run_if_changed(
    store: Store, name: str, load: "Callable[[], Sample]", run: "Callable[[Sample, str, dict[str, str]], str]"
) -> str:
    """Calls `run(sample, key, info)`, which must put the record `name` with that key, and that among its info."""
    inputs = [store.record("labels"), *store.records("collections").values()]
    key = digest([record and record.key for record in inputs], code_version(*CODE))
    last = store.record(name)
    if last and last.key == key:
        return "unchanged"

    from frus_threats.models.paper.sample import TooFewLabels

    try:
        sample = load()
    except TooFewLabels as error:
        store.remove(name)
        return f"skipped: {error}"
    # The records above also change with labels and volumes that this experiment never sees.
    sample_key = digest(sample.key, code_version(*CODE))
    if last and last.info["sample_key"] == sample_key:
        store.commit(replace(last, key=key))
        return "unchanged"
    return run(sample, key, {"sample_key": sample_key, "collection": sample.collection, "construct": sample.construct})
