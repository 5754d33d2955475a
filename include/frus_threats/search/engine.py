"""Gives the rows of `Criteria.sql()` from the indexes, one volume at a time, without reading the corpus."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.search.criteria import Criteria
from frus_threats.search.index import VolumeIndex, among
from frus_threats.search.scores import UNSCORED, Scores, scores_by_row
from frus_threats.search.steps import SEARCH, index_text
from frus_threats.steps import run_step
from frus_threats.store.snapshot import Snapshot

COLUMNS = (
    *("volume", "document", "position", "date", "kind", "sender", "recipient", "title"),
    *("text", "probability", "predicted", "model_id", "url"),
)
# A hit's place in the order is (score, at). `at` is its document's rank above its row, and so also names the sentence.
HIT = np.dtype([("score", np.float32), ("at", np.int64)])
ROW_BITS = 32


@dataclass(frozen=True)
class Results:
    sentences: int
    documents: int
    rows: pa.Table


def search(snapshot: Snapshot, criteria: Criteria, start: int, stop: int) -> Results:
    """Counts all that matches, and returns the rows from `start` up to `stop`."""
    documents = snapshot.table(criteria.documents_sql())
    ordinals = documents["ordinal"].to_numpy()
    sentence_count = document_count = 0
    best = np.empty(0, HIT)
    for volume, ranks in _by_volume(documents["volume"]):
        hits = _hits(snapshot, criteria, volume, ordinals[ranks], ranks)
        sentence_count += len(hits)
        document_count += int(np.count_nonzero(np.diff(hits["at"] >> ROW_BITS, prepend=-1)))
        best = np.concatenate([best, hits])
        if len(best) > 2 * stop:
            best = _first(best, stop, criteria.order)
    page = _first(best, stop, criteria.order)[start:]["at"]
    rows = _describe(snapshot, criteria, documents.take(page >> ROW_BITS), page % (1 << ROW_BITS))
    return Results(sentence_count, document_count, rows)


def _hits(snapshot: Snapshot, criteria: Criteria, volume: str, ordinals: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """The matches in those documents of a volume that have passed, in the volume's order."""
    index = _index(snapshot, volume)
    rows = _matching_rows(index, criteria)
    if not len(rows):
        return np.empty(0, HIT)
    ordinal_of_row = index.sentences["ordinal"].to_numpy()[rows]
    rank_of_ordinal = np.full(max(ordinals.max(), ordinal_of_row.max()) + 1, -1)
    rank_of_ordinal[ordinals] = ranks
    rank = rank_of_ordinal[ordinal_of_row]
    passes = rank >= 0
    if criteria.flagged:
        in_frame = index.sentences["in_frame"].to_numpy(zero_copy_only=False)
        passes &= (_scores(snapshot, volume, index, criteria).predicted & in_frame)[rows]
    if criteria.min_score is not None:
        passes &= _scores(snapshot, volume, index, criteria).probability[rows] >= np.float32(criteria.min_score)
    hits = np.zeros(np.count_nonzero(passes), HIT)
    hits["at"] = rank[passes] << ROW_BITS | rows[passes]
    if criteria.order == "score":
        hits["score"] = -_scores(snapshot, volume, index, criteria).probability[rows[passes]]
    return hits


def _matching_rows(index: VolumeIndex, criteria: Criteria) -> np.ndarray:
    rows = None
    for found in chain(map(index.with_stem, criteria.stems), map(index.with_phrase, criteria.phrases)):
        rows = found if rows is None else rows[among(rows, found)]
        if not len(rows):
            break
    return np.arange(len(index.sentences)) if rows is None else rows


def _first(hits: np.ndarray, count: int, order: str) -> np.ndarray:
    if len(hits) > count:
        leading = hits["score" if order == "score" else "at"]
        hits = hits[leading <= np.partition(leading, count - 1)[count - 1]]
    return hits[np.lexsort((hits["at"], hits["score"]))[:count]]


def _describe(snapshot: Snapshot, criteria: Criteria, documents: pa.Table, rows: np.ndarray) -> pa.Table:
    """Adds each sentence's own columns to those of its document."""
    pieces, model_id = [], next(iter(snapshot.column("SELECT model_id FROM model_in_use")), None)
    for volume, places in _by_volume(documents["volume"]):
        index, wanted = _index(snapshot, volume), rows[places]
        probability, predicted = (part[wanted] for part in _scores(snapshot, volume, index, criteria))
        own = {
            "place": places,
            "position": index.sentences["position"].take(wanted),
            "text": index.texts(wanted),
            "probability": pa.array(probability, mask=probability == UNSCORED),
            "predicted": pa.array(predicted, mask=probability == UNSCORED),
            "model_id": pa.array([model_id] * len(wanted), pa.string(), mask=probability == UNSCORED),
        }
        pieces.append(pa.table(own))
    if not pieces:
        return pa.table({name: [] for name in COLUMNS})
    sentences = pa.concat_tables(pieces).sort_by("place")
    return pa.table({name: (documents if name in documents.column_names else sentences)[name] for name in COLUMNS})


def _by_volume(volumes: pa.ChunkedArray) -> list[tuple[str, np.ndarray]]:
    """Each volume, with the places at which it stands in a column."""
    coded = pc.dictionary_encode(volumes.combine_chunks())
    codes = coded.indices.to_numpy()
    places = np.split(np.argsort(codes, kind="stable"), np.bincount(codes).cumsum())
    return list(zip(coded.dictionary.to_pylist(), places[:-1], strict=True))


def _index(snapshot: Snapshot, volume: str) -> VolumeIndex:
    run_step(snapshot.store, index_text, [volume])
    return VolumeIndex(snapshot.store, SEARCH.get(snapshot.store, volume))


def _scores(snapshot: Snapshot, volume: str, index: VolumeIndex, criteria: Criteria) -> Scores:
    return scores_by_row(snapshot.store, index, snapshot.holding("scores", volume), criteria.construct)
