"""Gives the rows of `Criteria.sql()`. The indexes find the words, and DuckDB applies the criteria's own SQL."""

from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.search.criteria import Criteria
from frus_threats.search.index import VolumeIndex, among
from frus_threats.search.scores import UNSCORED, scores_by_row
from frus_threats.search.side_tables import SIDE_TABLES, column_by_row, passing
from frus_threats.search.steps import SEARCH, index_text
from frus_threats.search.words import words
from frus_threats.steps import due_partitions, run_step
from frus_threats.store.query import open_memory
from frus_threats.store.snapshot import Snapshot

_SIDE_COLUMNS = tuple(chain.from_iterable(SIDE_TABLES.values()))
COLUMNS = (
    *("volume", "document", "position", "date", "kind", "sender", "recipient", "title"),
    *("text", "probability", "predicted", "model_id", "url"),
    *_SIDE_COLUMNS,
)
_NO_ROWS = pa.table({name: [] for name in COLUMNS})


@dataclass(frozen=True)
class Results:
    sentences: int
    documents: int
    rows: pa.Table


def search(snapshot: Snapshot, criteria: Criteria, start: int, stop: int) -> Results:
    """Counts all that matches, and returns the rows from `start` up to `stop`."""
    documents = snapshot.table(criteria.documents_sql("d.rowid AS id, volume, ordinal"))
    ordinals = documents["ordinal"].to_numpy()
    batches = [
        batch
        for volume, ranks in _by_volume(documents["volume"])
        if (batch := _candidates(snapshot, criteria, volume, ordinals[ranks], ranks))
    ]
    if not batches:
        return Results(0, 0, _NO_ROWS)
    hits = criteria.scores_sql("candidates")
    with snapshot.remember("search", lambda: open_memory(snapshot.store.settings)).cursor() as cursor:
        cursor.register("candidates", pa.Table.from_batches(batches))
        [counts] = cursor.sql(f"SELECT count(*), count(DISTINCT rank) {hits}").fetchall()
        order = criteria.order_sql("rank, at_row")
        page = cursor.sql(f"SELECT rank, at_row {hits} {order} LIMIT {stop - start} OFFSET {start}").fetchnumpy()
    return Results(counts[0], counts[1], _describe(snapshot, criteria, documents.take(page["rank"]), page["at_row"]))


def _candidates(
    snapshot: Snapshot, criteria: Criteria, volume: str, ordinals: np.ndarray, ranks: np.ndarray
) -> pa.RecordBatch | None:
    """The sentences with the words, in those documents of a volume that have passed. `rank` is the document's."""
    index = _index(snapshot, volume)
    rows = _with_voices(snapshot, criteria, volume, index, _matching_rows(index, criteria))
    if not len(rows):
        return None
    ordinal_of_row = index.sentences["ordinal"].to_numpy()[rows]
    rank_of_ordinal = np.full(max(ordinals.max(), ordinal_of_row.max()) + 1, -1, np.int32)
    rank_of_ordinal[ordinals] = ranks
    rank = rank_of_ordinal[ordinal_of_row]
    rows = rows[rank >= 0].astype(np.int32)
    columns = {"rank": rank[rank >= 0], "at_row": rows}
    if criteria.uses_scores:
        columns |= _score_columns(snapshot, criteria, volume, index, rows)
        columns["in_frame"] = index.sentences["in_frame"].take(rows)
    return pa.record_batch(columns)


def _matching_rows(index: VolumeIndex, criteria: Criteria) -> np.ndarray:
    rows = None
    for found in chain(map(index.with_stem, criteria.stems), map(index.with_phrase, criteria.phrases)):
        rows = found if rows is None else rows[among(rows, found)]
        if not len(rows):
            break
    return np.arange(len(index.sentences)) if rows is None else rows


def _with_voices(
    snapshot: Snapshot, criteria: Criteria, volume: str, index: VolumeIndex, rows: np.ndarray
) -> np.ndarray:
    """The rows that have the speaker and the attribution asked for."""
    if not len(rows):
        return rows
    column = partial(column_by_row, snapshot, index, volume)
    for name, value in criteria.equal:
        rows = rows[passing(column(name), rows, value.__eq__)]
    for word in criteria.speaker:
        has_word = partial(_has_word, word)
        rows = rows[passing(column("speaker"), rows, has_word) | passing(column("person"), rows, has_word)]
    return rows


def _has_word(word: str, text: str) -> bool:
    return word in words(text)


def _describe(snapshot: Snapshot, criteria: Criteria, documents: pa.Table, rows: np.ndarray) -> pa.Table:
    """The columns of each sentence, and those of its document."""
    if not len(rows):
        return _NO_ROWS
    pieces, model_id = [], next(iter(snapshot.column("SELECT model_id FROM model_in_use")), None)
    for volume, places in _by_volume(documents["volume"]):
        index, wanted = _index(snapshot, volume), rows[places]
        scores = _score_columns(snapshot, criteria, volume, index, wanted)
        own = {
            "place": places,
            "position": index.sentences["position"].take(wanted),
            "text": index.texts(wanted),
            "model_id": pc.if_else(scores["probability"].is_valid(), pa.scalar(model_id, pa.string()), None),
        }
        for name in _SIDE_COLUMNS:
            own[name] = column_by_row(snapshot, index, volume, name).take(wanted).dictionary_decode()
        pieces.append(pa.table(own | scores))
    sentences = pa.concat_tables(pieces).sort_by("place")
    wanted_ids = f"SELECT unnest(?::BIGINT[]) AS id, unnest(range({len(rows)})) AS at_place"
    headings = snapshot.table(
        f"SELECT d.* FROM documents d JOIN ({wanted_ids}) ON d.rowid = id ORDER BY at_place",
        [documents["id"].to_pylist()],
    )
    return pa.table({name: (sentences if name in sentences.column_names else headings)[name] for name in COLUMNS})


def _by_volume(volumes: pa.ChunkedArray) -> list[tuple[str, np.ndarray]]:
    """Each volume, with the places at which it stands in a column."""
    coded = pc.dictionary_encode(volumes.combine_chunks())
    codes = coded.indices.to_numpy()
    places = np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum())
    return list(zip(coded.dictionary.to_pylist(), places[:-1], strict=True))


def _index(snapshot: Snapshot, volume: str) -> VolumeIndex:
    store = snapshot.store

    def open_all() -> dict[str, VolumeIndex]:
        records = snapshot.records
        # A search right after an ingest does not wait for the refresh.
        if due := due_partitions(store, index_text):
            run_step(store, index_text, due)
            records = records | store.records(SEARCH.prefix)
        return {str(each.volume): VolumeIndex(store, each) for each in records.values() if SEARCH.holds(each)}

    return snapshot.remember("indexes", open_all)[volume]


def _score_columns(
    snapshot: Snapshot, criteria: Criteria, volume: str, index: VolumeIndex, rows: np.ndarray
) -> dict[str, pa.Array]:
    scores = scores_by_row(snapshot.store, index, snapshot.holding("scores", volume), criteria.construct)
    unscored = scores.probability[rows] == UNSCORED
    mask = unscored if unscored.any() else None
    return {name: pa.array(values[rows], mask=mask) for name, values in scores._asdict().items()}
