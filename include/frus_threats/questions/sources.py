"""What a question is put to: a home as it is now, or a release as it was exported."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import duckdb
import pyarrow as pa

from frus_threats.errors import FrusError, NotMadeYet
from frus_threats.measure.estimator.stored import Stored
from frus_threats.questions.expressions import first_lines
from frus_threats.questions.releases import Release, Volume, describe_corpus, read_release
from frus_threats.store import Store, digest
from frus_threats.store.keys import rows_digest


class Source(NamedTuple):
    files: duckdb.DuckDBPyConnection
    stored: Stored
    # Those of the collection.
    volumes: dict[str, Volume]
    release: Release | None

    @property
    def corpus_hash(self) -> str:
        return digest({name: volume["key"] for name, volume in self.volumes.items()})

    @property
    def attributions_hash(self) -> str:
        """Of the labels of who fears whom in these volumes, a user's corrections among them."""
        query = "FROM attribution_labels WHERE volume IN ? ORDER BY ALL"
        return rows_digest(self.files.sql(query, params=[[*self.volumes]]).to_arrow_table().to_pandas())

    def require(self, tables: Collection[str]) -> None:
        """An estimate from the other volumes alone would mislead."""
        held = {table for volume in self.volumes.values() for table in volume["tables"]}
        for table in sorted(tables):
            if lacking := [name for name, volume in self.volumes.items() if table not in volume["tables"]]:
                which = ", ".join(lacking[:5]) + " and others" * (len(lacking) > 5) if table in held else "any volume"
                raise NotMadeYet(f"There are no {table.replace('_', ' ')} for {which} yet.")


@contextmanager
def open_source(store: Store, collection: str | None, folder: Path | None = None) -> Iterator[Source]:
    """`folder` is that of a release."""
    release = read_release(folder) if folder else None
    records = [release.record] if release else store.live()
    corpus = release.corpus if release else describe_corpus(records)
    with store.connect(records) as files:
        # Unlike a task, it runs alone, and the whole archive's joins do not fit in a task's share.
        files.execute("RESET memory_limit")
        # Our joins have the smaller side on the right. DuckDB misjudges the size of many files, and would swap them.
        files.execute("SET disabled_optimizers = 'join_order, build_side_probe_side'")
        try:
            loaded = dict(
                files.sql("SELECT collection, list(DISTINCT volume) FROM collections GROUP BY ALL").fetchall()
            )
            if not loaded:
                raise NotMadeYet(f"No collection is loaded in {folder or store.home}.")
            if collection is not None and collection not in loaded:
                raise FrusError(f"No collection {collection!r} is loaded. These are: {', '.join(sorted(loaded))}.")
            names = {volume for name, volumes in loaded.items() if collection in (None, name) for volume in volumes}
            volumes = {name: corpus[name] for name in sorted(names & corpus.keys())}
            yield Source(files, Stored(store, records), volumes, release)
        except (duckdb.Error, pa.ArrowException) as error:
            # A cause has the command look for damaged files, which takes long.
            cause = None if release or isinstance(error, duckdb.ConversionException) else error
            raise FrusError(f"The query failed: {first_lines(error)}") from cause
