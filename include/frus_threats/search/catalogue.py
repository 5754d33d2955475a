"""The indexes of all volumes, and all documents in the order of a search by date."""

from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.search.criteria import DOCUMENT_ORDER
from frus_threats.search.index import VolumeIndex
from frus_threats.search.scores import Scores, scores_by_row
from frus_threats.search.steps import SEARCH, index_text
from frus_threats.steps import due_partitions, run_step
from frus_threats.store.query import literal
from frus_threats.store.snapshot import Snapshot

MOST_VOLUMES = 2000


class Catalogue:
    """A document is known by its *rank* in that order."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.indexes = snapshot, _indexes(snapshot)
        documents = snapshot.table(f"SELECT d.rowid AS id, volume, ordinal FROM documents d ORDER BY {DOCUMENT_ORDER}")
        coded = pc.dictionary_encode(documents["volume"].combine_chunks())
        self.volumes: list[str] = coded.dictionary.to_pylist()
        self.volume_of_rank, self.id_of_rank = coded.indices.to_numpy(), documents["id"].to_numpy()
        ordinals = documents["ordinal"].to_numpy()
        self.rank_of_ordinal = {}
        for volume, ranks in self.by_volume(np.arange(len(documents))):
            self.rank_of_ordinal[volume] = np.zeros(ordinals[ranks].max() + 1, np.int64)
            self.rank_of_ordinal[volume][ordinals[ranks]] = ranks

    def passing(self, ids_sql: str) -> np.ndarray:
        """By rank, whether the query gives the document's row id."""
        by_id = np.zeros(len(self.id_of_rank), bool)
        by_id[self.snapshot.table(ids_sql).column(0).to_numpy()] = True
        return by_id[self.id_of_rank]

    def members(self, collection: str | None) -> np.ndarray:
        """By rank, whether the document is in the collection, or with None in any."""
        named = "true" if collection is None else f"collection = {literal(collection)}"
        ids = f"SELECT d.rowid FROM documents d SEMI JOIN (FROM collections WHERE {named}) USING (volume, document)"
        return self.snapshot.remember(("members", collection), lambda: self.passing(ids))

    def documents(self, ranks: np.ndarray) -> pa.Table:
        """Their rows of `documents`, in the order asked."""
        wanted = f"SELECT unnest(?::BIGINT[]) AS id, unnest(range({len(ranks)})) AS at_place"
        return self.snapshot.table(
            f"SELECT d.* FROM documents d JOIN ({wanted}) ON d.rowid = id ORDER BY at_place",
            [self.id_of_rank[ranks].tolist()],
        )

    def scores(self, volume: str, construct: str) -> Scores:
        records = self.snapshot.holding("scores", volume)
        return scores_by_row(self.snapshot.store, self.indexes[volume], records, construct)

    def sentences_in(self, volume: str, passes: np.ndarray) -> np.ndarray:
        """By row of the volume's index, whether its document passes."""
        by_ordinal, ordinals = passes[self.rank_of_ordinal[volume]], self.indexes[volume].ordinals
        # Most often the whole volume passes. Ordinals start at 1.
        return np.ones(len(ordinals), bool) if by_ordinal[1:].all() else by_ordinal.take(ordinals)

    def volumes_with(self, passes: np.ndarray) -> list[str]:
        return [self.volumes[code] for code in np.flatnonzero(np.bincount(self.volume_of_rank[passes]))]

    def by_volume(self, ranks: np.ndarray) -> list[tuple[str, np.ndarray]]:
        """Each volume of these documents, with the places at which it stands among them."""
        codes = self.volume_of_rank[ranks]
        places = np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum())
        return [(volume, own) for volume, own in zip(self.volumes, places, strict=False) if len(own)]


def catalogue_of(snapshot: Snapshot) -> Catalogue:
    return snapshot.remember("catalogue", lambda: Catalogue(snapshot))


# An index outlives the snapshot, so that a refresh does not have all of them opened again.
_index_in = lru_cache(MOST_VOLUMES)(VolumeIndex)


def _indexes(snapshot: Snapshot) -> dict[str, VolumeIndex]:
    store = snapshot.store
    # A search right after an ingest does not wait for the refresh.
    if due := due_partitions(store, index_text):
        run_step(store, index_text, due)
    # The refresh may have made them since the snapshot.
    return {volume: _index_in(store.home / record.folder) for volume, record in SEARCH.all(store).items()}
