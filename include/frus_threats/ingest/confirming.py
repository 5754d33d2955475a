"""Whether an ingest did what was asked of it."""

from frus_threats.archives import ARCHIVES
from frus_threats.collections import Collection, load_collections
from frus_threats.errors import FrusError
from frus_threats.ingest.states import fail_if_set_aside
from frus_threats.store import Store
from frus_threats.store.datasets import COLLECTIONS, CORPUS, STATES


def confirm_loaded(store: Store, collection: Collection, required: bool) -> str:
    """Fails if a volume was set aside, or if the collection is empty and is required or all there is."""
    fail_if_set_aside(state for volume, state in STATES.all(store).items() if collection.lists(volume))
    members = COLLECTIONS.get(store, collection.name)
    if members and members.info["documents"]:
        return f"{collection.name} has {members.info['documents']:,} documents"
    if members and members.info["fault"]:
        raise FrusError(f"{members.info['fault']} It has no documents until that is mended in {collection.file}.")
    nothing = f"{collection.name} has no documents in the source, {store.settings.source}"
    if required or _nothing_loads(store, collection.archive):
        raise FrusError(f"{nothing}. Check FRUS_SOURCE, and the collection's volume ids, chapters and dates.")
    return nothing


def _nothing_loads(store: Store, archive: str) -> bool:
    """Other collections may be loading at this moment, so a volume that is yet to be tried counts as loaded."""
    if CORPUS.all(store):
        return False
    collections = [each for each in load_collections(store.settings).values() if each.runs_by_default]
    source = ARCHIVES[archive].open_source(store.settings)
    offered = source.listing(lambda volume: any(each.lists(volume) for each in collections))
    return offered.keys() <= STATES.all(store).keys()
