"""What is loaded, stale or set aside. Reads records only, so it is quick and never blocked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from frus_threats.archives import ARCHIVES
from frus_threats.collections import Collection, is_own, load_collections
from frus_threats.errors import FrusError
from frus_threats.ingest.states import reader_version
from frus_threats.store import Record, Store, digest
from frus_threats.store.datasets import (
    COLLECTIONS,
    CORPUS,
    DOCUMENT_COLUMNS,
    EVENTS,
    LABELS,
    PUBLISHED,
    STATES,
    CorpusInfo,
    StateInfo,
)

# Every step adds to this table, even when it changed nothing else.
LOG = "refreshes"


@dataclass(frozen=True)
class VolumeStatus:
    volume: str
    state: str
    reason: str | None
    warnings: list[str]
    title: str | None
    documents: int
    sentences: int


@dataclass(frozen=True)
class CollectionStatus:
    name: str
    has_run: bool
    volumes: list[str]
    documents: int
    sentences: int
    missing: list[str]


@dataclass(frozen=True)
class Status:
    collections: list[CollectionStatus]
    volumes: list[VolumeStatus]
    # One sentence for each thing that is behind its inputs, or that the user should know.
    stale: list[str]
    # What is wrong in a user's own documents and events.
    faults: list[str]
    # Why the collections file cannot be read. `collections` then has those that are loaded.
    unreadable: str | None


def rows_key(records: list[Record]) -> str:
    return digest(sorted(record.folder for record in records if record.tables.keys() - {LOG}))


def summarise(store: Store, live: list[Record] | None = None) -> Status:
    live = store.live() if live is None else live
    records = {record.name: record for record in live}
    volumes = [_volume(state, records.get(CORPUS.name(str(state.volume)))) for state in live if STATES.holds(state)]
    try:
        defined, unreadable = load_collections(store.settings), None
    except FrusError as error:
        defined, unreadable = {name: Collection(name, ()) for name in COLLECTIONS.all(store)}, str(error)
    collections = []
    for name, collection in defined.items():
        members = records.get(COLLECTIONS.name(name))
        sizes: Mapping[str, Any] = members.info if members else {"volumes": [], "documents": 0, "sentences": 0}
        missing = [each.volume for each in volumes if each.state == "missing" and collection.lists(each.volume)]
        # An ingest leaves a record with no key as it starts.
        has_run = bool(members and members.key)
        collections.append(
            CollectionStatus(name, has_run, sizes["volumes"], sizes["documents"], sizes["sentences"], missing)
        )
    own = (record for record in live if DOCUMENT_COLUMNS.holds(record) or EVENTS.holds(record))
    faults = [line for record in own for line in record.info["faults"]]
    return Status(collections, volumes, _stale(store, records) + _disowned_labels(store, defined), faults, unreadable)


def _disowned_labels(store: Store, collections: dict[str, Collection]) -> list[str]:
    own = {each.documents.volume for each in collections.values() if each.documents}
    missing = labels.info["missing_volumes"] if own and (labels := LABELS.get(store)) else []
    return [
        f"Some labels are of {volume}, which no collection has. If its documents are now a collection of another "
        f"name, add `volume: {volume}` beside its `documents:`."
        for volume in filter(is_own, missing)
        if volume not in own
    ]


def _volume(state: Record[StateInfo], corpus: Record[CorpusInfo] | None) -> VolumeStatus:
    rows: Mapping[str, Any] = corpus.info if corpus else {}
    return VolumeStatus(
        str(state.volume),
        state.info["state"],
        state.info["reason"],
        state.info["warnings"],
        rows.get("title"),
        rows.get("documents", 0),
        rows.get("sentences", 0),
    )


def _stale(store: Store, records: dict[str, Record]) -> list[str]:
    stale = []
    corpus = list(filter(CORPUS.holds, records.values()))
    readers = set(map(reader_version, ARCHIVES))
    if outdated := sum(record.info["reader"] not in readers for record in corpus):
        stale.append(f"{outdated} volumes were read by an earlier release. The next run reads them again.")
    stale += [each.info["fault"] for each in records.values() if COLLECTIONS.holds(each) and each.info["fault"]]
    scored = {record.volume for record in records.values() if "scores" in record.tables}
    if unscored := sum(record.volume not in scored for record in corpus):
        stale.append(f"{unscored} volumes have no scores yet. The next refresh scores them.")
    published = PUBLISHED.get(store)
    if published and published.info["waiting"]:
        stale.append(f"Publishing waits: {published.info['waiting']}")
    elif corpus and not (
        published and published.key == rows_key(list(records.values())) and store.settings.database.exists()
    ):
        stale.append(
            "frus.duckdb, which `sql` and your own queries read, lacks the latest results. `estimate`, `figure` and "
            "the workbench have them. The next run, or `frus-threats publish`, brings it up to date."
        )
    return stale + (published.info["notices"] if published else [])
