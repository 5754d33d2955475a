"""What a step needs of each volume, kept beside its output, so that it reads again only what changed."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import batched
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from cachetools import LRUCache, cached
from duckdb import DuckDBPyConnection

from frus_threats.steps.declare import Output, Work
from frus_threats.steps.parts import (
    Places,
    Stretch,
    Tables,
    felt_keys,
    joined,
    kept_parts,
    make_parts,
    places_of,
    whole,
)
from frus_threats.store import Record, Store, digest
from frus_threats.store.datasets import COLLECTIONS, CORPUS

# About half a million sentences.
VOLUMES_AT_ONCE = 32
MOST_CHUNKS = 8


class Gathered(NamedTuple):
    # In order of volume.
    tables: Tables
    places: Places
    read_now: list[str]

    def output(
        self, tables: dict[str, Any], places: Places | None = None, new_rows: Tables | None = None
    ) -> Output[Places]:
        """`places` are those of any parts of `tables`."""
        files = {f"{name}.arrow": _packed(rows) for name, rows in self.tables.items()}
        return Output(tables, files, self.places | (places or {}), new_rows=new_rows or {})


def gather(work: Work, read: Callable[[DuckDBPyConnection], Tables], shared: object = None) -> Gathered:
    """`read` gives some tables for the volumes of its connection, each sorted by its column `volume`.

    `shared` is what they rest on besides their volume, if that is not all the inputs that volumes share.
    """

    def unpacked(last: Record, name: str) -> pa.Table:
        return pa.ipc.open_stream(work.store.path(last, f"{name}.arrow").read_bytes()).read_all()

    felt = felt_keys(work)
    shared = felt[None] if shared is None else shared
    keys = {volume: digest(work.code, volume, shared, felt[volume], members) for volume, members in _members(work)}
    parts = kept_parts(work, keys.values(), unpacked)
    stale = [volume for volume, key in keys.items() if key not in parts]
    # With no volume at all, it is still called once, for the tables' columns.
    groups = [*batched(stale, VOLUMES_AT_ONCE, strict=False)] if keys else [()]
    made = [*make_parts(work, {group: group for group in groups}, lambda _, files: read(files))]
    for group, tables in zip(groups, made, strict=True):
        found = {name: dict(_by_volume(rows, group)) for name, rows in tables.items()}
        parts |= {keys[each]: {name: found[name][each] for name in tables} for each in group}
    parts = {key: parts[key] for key in keys.values()}
    tables = {name: _in_few_chunks(rows) for name, rows in joined(parts.values() or map(whole, made)).items()}
    return Gathered(tables, places_of(parts), stale)


def _members(work: Work) -> list[tuple[str, list[tuple[str, str]]]]:
    """Each volume with its documents in each collection. A step that reads no collection has its volumes whole."""
    if not (collections := work.of(COLLECTIONS)):
        return sorted((str(record.volume), []) for record in work.of(CORPUS))
    members = defaultdict(list)
    for collection in collections:
        for volume, documents in _documents_by_volume(work.store, collection):
            members[volume].append((collection.name, documents))
    return sorted(members.items())


# Each measurement asks. An output's folder never changes, and no two have the same name.
@cached(LRUCache(1), key=lambda store, collection: collection.folder)
def _documents_by_volume(store: Store, collection: Record) -> list[tuple[str, str]]:
    rows = store.read(collection, "collections", ["volume", "document"])
    found = rows.group_by("volume", use_threads=False).aggregate([("document", "list")])
    documents = pc.binary_join(found["document_list"], "\n")
    return [*zip(found["volume"].to_pylist(), documents.to_pylist(), strict=True)]


def _by_volume(rows: pa.Table, volumes: Sequence[str]) -> Iterator[tuple[str, Stretch]]:
    names, start = rows["volume"], 0
    assert not pc.any(pc.greater(names[:-1], names[1:])).as_py(), "The rows must be sorted by volume."
    counts = {each["values"]: each["counts"] for each in pc.value_counts(names).to_pylist()}
    for volume in volumes:
        yield volume, Stretch(rows, start, count := counts.get(volume, 0))
        start += count


def _in_few_chunks(rows: pa.Table) -> pa.Table:
    """Each change adds two. Many slow down all that follows, and so does the copy that makes them one."""
    return rows.combine_chunks() if rows[0].num_chunks > MOST_CHUNKS else rows


def _packed(rows: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, rows.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as stream:
        stream.write_table(rows)
    return sink.getvalue().to_pybytes()
