"""What a collection's step needs of each volume, kept beside its output, so that it reads again only what changed."""

from collections.abc import Callable, Iterator
from itertools import batched
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from frus_threats.measure.parts import Places, Tables, felt_keys, joined, kept_parts, make_parts, places_of
from frus_threats.steps import Output, Work
from frus_threats.store import Record, digest

# About half a million sentences.
VOLUMES_AT_ONCE = 32


class Gathered(NamedTuple):
    # In order of volume.
    tables: Tables
    places: Places
    read_now: list[str]

    def output(self, tables: dict[str, Any], **more: Any) -> Output[Places]:
        files = {f"{name}.arrow": _packed(rows) for name, rows in self.tables.items()}
        return Output(tables, files, self.places, **more)


def gather(work: Work, read: Callable[[DuckDBPyConnection], Tables]) -> Gathered:
    """`read` gives some tables for the volumes of its connection, each with a column `volume` and in its order."""

    def unpacked(last: Record, name: str) -> pa.Table:
        return pa.ipc.open_stream(work.store.path(last, f"{name}.arrow").read_bytes()).read_all()

    felt = felt_keys(work)
    keys = {volume: digest(work.code, volume, felt[None], felt[volume], members) for volume, members in _members(work)}
    parts = kept_parts(work, keys.values(), unpacked)
    stale = [volume for volume, key in keys.items() if key not in parts]
    # With no volume at all, it is still called once, for the tables' columns.
    groups = [*batched(stale, VOLUMES_AT_ONCE, strict=False)] if keys else [()]
    made = [*make_parts(work, {group: group for group in groups}, lambda _, files: read(files))]
    for group, tables in zip(groups, made, strict=True):
        found = {name: dict(_by_volume(rows)) for name, rows in tables.items()}
        parts |= {keys[each]: {name: found[name].get(each, tables[name][:0]) for name in tables} for each in group}
    parts = {key: parts[key] for key in keys.values()}
    tables = {name: rows.combine_chunks() for name, rows in joined(parts.values() or made).items()}
    return Gathered(tables, places_of(parts), stale)


def _members(work: Work) -> list[tuple[str, list[str]]]:
    [rows] = (work.store.read(record, "collections") for record in work.records if "collections" in record.tables)
    found = rows.group_by("volume", use_threads=False).aggregate([("document", "list")])
    return sorted(zip(found["volume"].to_pylist(), found["document_list"].to_pylist(), strict=True))


def _by_volume(rows: pa.Table) -> Iterator[tuple[str, pa.Table]]:
    start = 0
    for volume, count in map(dict.values, pc.value_counts(rows["volume"]).to_pylist()):
        yield volume, rows.slice(start, count)
        start += count


def _packed(rows: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, rows.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as stream:
        stream.write_table(rows)
    return sink.getvalue().to_pybytes()
