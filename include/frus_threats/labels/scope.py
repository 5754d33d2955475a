"""The documents that sentences are chosen from: one collection, or all of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from duckdb import DuckDBPyConnection

from frus_threats.errors import FrusError, NotMadeYet
from frus_threats.labels.matching import corpus_records
from frus_threats.store import Record, Store, digest
from frus_threats.store.datasets import COLLECTIONS

ALL_COLLECTIONS = "all collections"


@dataclass(frozen=True)
class Scope:
    """Equal for as long as the documents and their text are, so it can key a cache."""

    name: str
    key: str
    collections: list[Record] = field(compare=False)

    @contextmanager
    def connect(self, store: Store, more: list[Record] | None = None) -> Iterator[DuckDBPyConnection]:
        """The scope's files, with its in-frame sentences as the view `candidates`."""
        volumes = {volume for record in self.collections for volume in record.info["volumes"]}
        with store.connect([*self.collections, *corpus_records(store, volumes).values(), *(more or [])]) as files:
            files.execute(
                "CREATE VIEW candidates AS "
                "SELECT * FROM sentences SEMI JOIN collections USING (volume, document) WHERE in_frame"
            )
            yield files


def find_scope(store: Store, collection: str | None) -> Scope:
    loaded = {name: record for name, record in COLLECTIONS.all(store).items() if record.info["documents"]}
    if not loaded:
        raise NotMadeYet(f"No collection is loaded in {store.home}.")
    name = collection.lower() if collection else ALL_COLLECTIONS
    if collection and name not in loaded:
        raise FrusError(f"No collection {collection!r} is loaded. These are: {', '.join(loaded)}.")
    records = [loaded[name]] if collection else list(loaded.values())
    return Scope(name, digest([record.key for record in records]), records)
