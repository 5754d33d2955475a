"""Which documents belong to which collection."""

from dataclasses import asdict, replace

from frus_threats.collections import Collection, known_collections, load_collections
from frus_threats.errors import FrusError
from frus_threats.ingest.states import fail_if_set_aside, volume_states
from frus_threats.sources import open_source
from frus_threats.store import Record, Store, code_version, digest


def update_memberships(store: Store, joining: str | None = None) -> str:
    """Updates each collection that has been run, since a changed volume may be in several."""
    with store.lock("memberships"):
        defined = known_collections(store)
        running = {name.removeprefix("collections/") for name in store.records("collections")}
        for name in running - defined.keys():
            store.remove(f"collections/{name}")
        corpus = list(store.records("corpus").values())
        changed = [name for name in defined if name in {*running, joining} and _update(store, defined[name], corpus)]
    outcomes = [f"updated {name}" for name in changed] + [f"removed {name}" for name in running - defined.keys()]
    return ", ".join(outcomes) or "unchanged"


def confirm_loaded(store: Store, collection: Collection, required: bool) -> str:
    """Fails if a volume was set aside, or if the collection is empty and is required or all there is."""
    fail_if_set_aside(state for volume, state in volume_states(store).items() if collection.lists(volume))
    members = store.record(f"collections/{collection.name}")
    if members and members.info["documents"]:
        return f"{collection.name} has {members.info['documents']:,} documents"
    nothing = f"{collection.name} has no documents in the source, {store.settings.source}"
    if required or _nothing_loads(store):
        raise FrusError(f"{nothing}. Check FRUS_SOURCE, and the collection's volume ids and chapters.")
    return nothing


def _nothing_loads(store: Store) -> bool:
    """Other collections may be loading at this moment, so a volume that is yet to be tried counts as loaded."""
    if store.records("corpus"):
        return False
    collections = load_collections(store.settings).values()
    offered = open_source(store.settings).listing(lambda volume: any(each.lists(volume) for each in collections))
    return offered.keys() <= volume_states(store).keys()


def _update(store: Store, collection: Collection, corpus: list[Record]) -> bool:
    listed = [record for record in corpus if collection.lists(str(record.volume))]
    code = code_version("collections.py", "ingest/membership.py")
    key = digest([*map(asdict, collection.entries)], [(record.name, record.key) for record in listed], code)
    before, file = store.record(f"collections/{collection.name}"), {"file": str(collection.file)}
    if before and before.key == key:
        if before.info | file != before.info:
            store.commit(replace(before, info=before.info | file))
        return False
    rows, sentences = [], 0
    for record in listed:
        documents = _picked_documents(store, collection, record)
        rows += [{"collection": collection.name, "volume": record.volume, "document": each} for each in documents]
        sentences += _count_sentences(store, record, documents)
    info = {"volumes": sorted({str(row["volume"]) for row in rows}), "documents": len(rows), "sentences": sentences}
    store.put(f"collections/{collection.name}", key, {"collections": rows}, info=info | file)
    return True


def _picked_documents(store: Store, collection: Collection, record: Record) -> list[str]:
    entries = [entry for entry in collection.entries if entry.matches(str(record.volume))]
    documents = store.read(record, "documents", ["document", "chapters"]).to_pylist()
    outlines = {tuple(document["chapters"]) for document in documents}
    # "China; Korea; Japan" over a whole volume must not make Korea part of China.
    start = int(len(outlines) > 1 and len({outline[:1] for outline in outlines}) == 1)
    picked = {outline for outline in outlines if any(entry.picks(outline[start:]) for entry in entries)}
    return [document["document"] for document in documents if tuple(document["chapters"]) in picked]


def _count_sentences(store: Store, record: Record, documents: list[str]) -> int:
    if len(documents) == record.info["documents"]:
        return int(record.info["sentences"])
    wanted = set(documents)
    return sum(document in wanted for document in store.read(record, "sentences", ["document"])[0].to_pylist())
