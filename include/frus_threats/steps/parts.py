"""An output that is made in parts, each with a key. Only the parts whose key is new are made again."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa
from duckdb import DuckDBPyConnection

from frus_threats.files import checksum
from frus_threats.parallel import arrow_threads, map_in_processes, map_in_threads
from frus_threats.steps.declare import Work
from frus_threats.store import Record, Store
from frus_threats.store.datasets import COLLECTIONS, LABELS, SERIES

type Tables = dict[str, pa.Table]
# By each part's key: where its rows start in each table, and how many they are. This is the record's `info`.
type Places = dict[str, dict[str, list[int]]]


class Stretch(NamedTuple):
    """Some rows of a table. Neighbours are joined again with no copy, which slices could not be."""

    table: pa.Table
    start: int
    length: int


type Part = dict[str, Stretch]


def whole(tables: Tables) -> Part:
    return {name: Stretch(rows, 0, len(rows)) for name, rows in tables.items()}


def felt_keys(work: Work) -> dict[str | None, list[tuple[str, str]]]:
    """The names and keys of each volume's inputs. Those that all volumes share are under None."""
    keys = defaultdict(list)
    for record in work.records:
        # Labels are felt through the error models, and the other two hold all volumes at once.
        if record.checksums and not any(dataset.holds(record) for dataset in (LABELS, COLLECTIONS, SERIES)):
            keys[record.volume].append((record.name, record.key))
    return keys


def kept_parts(work: Work, keys: Iterable[str], read: Callable[[Record, str], pa.Table]) -> dict[str, Part]:
    """Those that the last output has, unless one of its files is no longer as it was written."""
    if work.forced or not (last := work.last) or not (kept := [key for key in keys if key in last.info]):
        return {}
    workers = work.store.settings.workers

    def is_intact(name: str) -> bool:
        return (path := work.store.path(last, name)).exists() and checksum(path) == last.checksums[name]

    if not all(map_in_threads(is_intact, [*last.checksums], workers)):
        return {}
    with arrow_threads(workers):
        tables = {name: read(last, name) for name in last.info[kept[0]]}
    return {key: {name: Stretch(tables[name], *place) for name, place in last.info[key].items()} for key in kept}


def make_parts[Name](
    work: Work, volumes: Mapping[Name, Collection[str]], make: Callable[[Name, DuckDBPyConnection], Tables]
) -> Iterator[Tables]:
    """On all cores. Each part has a connection to its own volumes."""
    settings = work.store.settings
    each = replace(work, store=Store(replace(settings, workers=settings.workers // max(len(volumes), 1) or 1)))

    def made(part: Name) -> Tables:
        with each.connect(volumes[part]) as files:
            return make(part, files)

    return map_in_processes(made, [*volumes], settings.workers)


def joined(parts: Iterable[Part]) -> Tables:
    stretches = defaultdict[str, list[Stretch]](list)
    for part in parts:
        for name, (table, start, length) in part.items():
            before = stretches[name]
            if before and before[-1].table is table and before[-1].start + before[-1].length == start:
                before[-1] = before[-1]._replace(length=before[-1].length + length)
            else:
                before.append(Stretch(table, start, length))
    return {
        name: pa.concat_tables((table.slice(*place) for table, *place in own), promote_options="default")
        for name, own in stretches.items()
    }


def places_of(parts: Mapping[str, Part]) -> Places:
    places, start = dict[str, dict[str, list[int]]](), defaultdict[str, int](int)
    for key, part in parts.items():
        places[key] = {name: [start[name], rows.length] for name, rows in part.items()}
        start |= {name: start[name] + rows.length for name, rows in part.items()}
    return places
