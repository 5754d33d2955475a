"""The steps that follow from the loaded text alone."""

from frus_threats.archives.own.source import files_hash
from frus_threats.collections import is_own, load_collections, load_timelines
from frus_threats.ingest.planning import volumes_of
from frus_threats.ingest.states import remember_own_volumes
from frus_threats.steps import Outcome, Output, Work, step
from frus_threats.store import Store
from frus_threats.store.datasets import (
    ACTORS,
    COLLECTIONS,
    CORPUS,
    DOCUMENT_COLUMNS,
    EVENTS,
    MENTIONS,
    CollectionInfo,
    FaultsInfo,
)


def start_collection(store: Store, name: str) -> None:
    """From now on, `assign_documents` keeps the collection up to date, whichever DAG changed one of its volumes."""
    remember_own_volumes(store)
    with store.lock("steps/assign_documents"):
        if not COLLECTIONS.get(store, name):
            store.put(COLLECTIONS.name(name), "", info=CollectionInfo(volumes=[], documents=0, sentences=0, fault=None))


def _definitions(store: Store) -> dict[str, object]:
    return {name: (repr(each.entries), each.is_built_in) for name, each in load_collections(store.settings).items()}


def _started(store: Store) -> dict[str, list[str]]:
    loaded, started, defined = CORPUS.all(store), COLLECTIONS.started(store), load_collections(store.settings)
    return {name: volumes_of(collection, loaded) for name, collection in defined.items() if name in started}


@step(
    reads=[CORPUS],
    writes=COLLECTIONS,
    partitions=_started,
    watches=_definitions,
)
def assign_documents(work: Work) -> Output[CollectionInfo]:
    """Pick each collection's documents."""
    from frus_threats.ingest.membership import pick_documents

    collection = load_collections(work.store.settings)[work.partition]
    work.depends_only_on(_definitions(work.store)[work.partition], [record.key for record in work.records])
    rows, info = pick_documents(work.store, collection, work.of(CORPUS))
    before = work.last.info["documents"] if work.last else 0
    detail = f"{work.partition}: {len(rows):,} documents" + f", from {before:,}" * (before not in (0, len(rows)))
    return Output({"collections": rows}, info=info, outcome=Outcome("done", detail))


def _own_files(store: Store) -> dict[str, str]:
    """A change to a column alone leaves the corpus's key as it is, so that nothing is scored again."""
    return {volume: record.info["sha256"] for volume, record in CORPUS.all(store).items() if is_own(volume)}


@step(reads=[CORPUS], writes=DOCUMENT_COLUMNS, watches=_own_files)
def keep_columns(work: Work) -> Output[FaultsInfo]:
    """The other columns of your own documents, and the rows and files that did not load."""
    from frus_threats.ingest.own import columns_and_faults

    work.depends_only_on(files := _own_files(work.store))
    return columns_and_faults(work, list(files))


def _event_sheets(store: Store) -> dict[str, str]:
    return {name: files_hash(files) for name, files in load_timelines(store.settings).items()}


@step(reads=[], writes=EVENTS, watches=_event_sheets)
def load_events(work: Work) -> Output[FaultsInfo]:
    """Your sheets of events."""
    from frus_threats.ingest.own import events

    return events(work)


@step(reads=[CORPUS], writes=MENTIONS)
def find_mentions(work: Work) -> Output:
    """The states and blocs that each sentence names."""
    from frus_threats.corpus import mentions

    sentences = work.store.read(work.one(CORPUS), "sentences", ["volume", "document", "position", "text"])
    documents = work.store.read(work.one(CORPUS), "documents", ["volume", "document", "date"])
    return Output({"mentions": mentions.find_mentions(sentences, documents)})


@step(reads=[], writes=ACTORS)
def list_actors(work: Work) -> Output:
    """The states, with their years and Correlates of War codes."""
    from frus_threats.corpus.actors import actor_rows

    return Output({"actors": [era._asdict() for era in actor_rows()]})
