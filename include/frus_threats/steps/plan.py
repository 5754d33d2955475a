"""A step's partitions, each with the records that it reads and the hash of what it is made from."""

from frus_threats.steps.code_hash import code_behind
from frus_threats.steps.declare import Partitions, Step, Wait, Work
from frus_threats.store import Record, Store, digest
from frus_threats.store.datasets import CHOSEN, COLLECTIONS, CORPUS, IN_USE, LABELS, Dataset


def partitions_of(store: Store, step: Step) -> Partitions:
    if step.partitions:
        return step.partitions(store)
    match step.writes.per:
        case "volume":
            return {volume: [volume] for volume in CORPUS.all(store)}
        case "collection":
            return {name: record.info["volumes"] for name, record in COLLECTIONS.all(store).items()}
        case "construct":
            return dict.fromkeys(labels.info["constructs"] if (labels := LABELS.get(store)) else ())
    return {"": None}


def plan(store: Store, step: Step, partitions: Partitions) -> list[Work]:
    model = (CHOSEN if step.writes.by_model or CHOSEN in step.reads else IN_USE).get(store)
    model_id = model.key if model else ""
    if step.writes.by_model and not model:
        raise Wait("there is no model yet")
    live = store.live({IN_USE.prefix: model_id})
    inputs = {dataset: _by_partition(dataset, live) for dataset in step.reads}
    code = code_behind(step.function, step.writes.tables).hash
    watched, works = step.watches and step.watches(store), []
    for partition, volumes in partitions.items():
        records, lacking = [], set()
        for dataset, found in inputs.items():
            if dataset.per == "volume" and volumes is not None:
                wanted = list(volumes)
                lacking |= set(volumes) - found.keys()
            else:
                wanted = [partition] if dataset.per and dataset.per == step.writes.per else list(found)
            records += [found[name] for name in wanted if name in found]
        made_from = digest(
            code,
            [(record.name, record.key) for record in records if record.checksums or record.info],
            watched,
        )
        name = step.writes.name(model_id if step.writes.by_model else "", partition)
        last = store.record(name)
        works.append(
            Work(store, partition, name, records, model_id, watched, code, made_from, made_from, last, sorted(lacking))
        )
    return works


def is_due(work: Work) -> bool:
    return work.last is None or work.last.made_from != work.made_from


def partition_of(dataset: Dataset, record_name: str) -> str:
    return "/".join(record_name.removeprefix(dataset.prefix).split("/")[1 + dataset.by_model :])


def _by_partition(dataset: Dataset, live: list[Record]) -> dict[str, Record]:
    return {partition_of(dataset, record.name): record for record in live if dataset.holds(record)}
