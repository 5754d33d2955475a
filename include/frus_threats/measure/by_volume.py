"""What a collection's step needs of each volume, kept beside its output, so that it reads again only what changed."""

from collections.abc import Callable, Iterator
from itertools import batched
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from frus_threats.measure.earlier import felt_keys, intact_last
from frus_threats.steps import Output, Work
from frus_threats.store import digest

# About a million sentences.
VOLUMES_AT_ONCE = 64

type Tables = dict[str, pa.Table]


class Gathered(NamedTuple):
    # In order of volume.
    tables: Tables
    # The hash of all that each volume's rows rest on.
    keys: dict[str, str]
    read_now: list[str]

    def output(self, tables: dict[str, Any], **more: Any) -> Output[dict[str, str]]:
        return Output(tables, {f"{name}.arrow": _packed(rows) for name, rows in self.tables.items()}, self.keys, **more)


def gather(work: Work, names: tuple[str, ...], read: Callable[[DuckDBPyConnection], Tables]) -> Gathered:
    """`read` gives the named tables for the volumes of its connection, each with a column `volume` and in its order."""
    felt = felt_keys(work)
    keys = {volume: digest(work.code, felt[None], felt[volume], members) for volume, members in _members(work)}
    last = intact_last(work)
    stale = [volume for volume in keys if not last or last.info.get(volume) != keys[volume]]
    pieces: dict[str, dict[str, pa.Table]] = {name: {} for name in names}
    if last and len(stale) < len(keys):
        for name in names:
            kept = pa.ipc.open_stream(work.store.path(last, f"{name}.arrow").read_bytes()).read_all()
            pieces[name] = {volume: rows for volume, rows in _by_volume(kept) if volume not in stale}
    # With no volume at all, it is still called once, for the tables' columns.
    for volumes in [*batched(stale, VOLUMES_AT_ONCE, strict=False)] or [()] * (not keys):
        wanted = {None, *volumes}
        with work.store.connect([record for record in work.records if record.volume in wanted]) as files:
            for name, rows in read(files).items():
                pieces[name] |= dict(_by_volume(rows))
    in_order = {name: [own[each] for each in ("", *keys) if each in own] for name, own in pieces.items()}
    tables = {name: pa.concat_tables(own, promote_options="default").combine_chunks() for name, own in in_order.items()}
    return Gathered(tables, keys, stale)


def _members(work: Work) -> list[tuple[str, list[str]]]:
    [rows] = (work.store.read(record, "collections") for record in work.records if "collections" in record.tables)
    found = rows.group_by("volume", use_threads=False).aggregate([("document", "list")])
    return sorted(zip(found["volume"].to_pylist(), found["document_list"].to_pylist(), strict=True))


def _by_volume(rows: pa.Table) -> Iterator[tuple[str, pa.Table]]:
    """The first has no name and no rows, so that the columns are known even where there are no others."""
    yield "", rows[:0]
    start = 0
    for volume, count in map(dict.values, pc.value_counts(rows["volume"]).to_pylist()):
        yield volume, rows.slice(start, count)
        start += count


def _packed(rows: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, rows.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as stream:
        stream.write_table(rows)
    return sink.getvalue().to_pybytes()
