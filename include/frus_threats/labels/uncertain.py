"""Active learning: the sentences whose labels would teach a model most."""

from collections.abc import Hashable, Iterator
from threading import Lock
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from cachetools import LRUCache, cached

from frus_threats.errors import FrusError
from frus_threats.labels.constructs import Construct
from frus_threats.labels.defaults import default_labels
from frus_threats.labels.journal import SentenceKey, open_journal
from frus_threats.labels.ranking import worth_labelling
from frus_threats.labels.scope import ALL_COLLECTIONS, Scope
from frus_threats.search.catalogue import Catalogue, catalogue_of
from frus_threats.search.criteria import Criteria
from frus_threats.search.engine import matching_rows, with_forms
from frus_threats.search.query import AllOf, AnyOf, Term
from frus_threats.search.scores import UNSCORED
from frus_threats.search.words import words
from frus_threats.store import Store
from frus_threats.store.snapshot import Snapshot, current_snapshot

# Ranking every sentence takes too long for each answer, so a pool is ranked, and again before it can run out.
POOL = 1000
ANSWERS_PER_POOL = 500
# Many are sealed, labelled or repeated, and a second look through every volume costs more than a wide first one.
FIRST_LOOK = 16 * POOL


class Candidates(NamedTuple):
    """Some rows of a volume's index. The least `distance` is offered first."""

    volume: str
    rows: np.ndarray
    distance: np.ndarray


def uncertain_pool(store: Store, construct: Construct, scope: Scope) -> list[SentenceKey]:
    """Unlabelled sentences, those that the model in use is least sure of first.

    Until a model scores the construct, they are the sentences that hold any of its search words, in no order.
    """
    with open_journal(store) as journal:
        (answers,) = journal.execute("SELECT count(*) FROM answers WHERE construct = ?", [construct.name]).fetchone()
    return _pool(current_snapshot(store), construct, scope, answers // ANSWERS_PER_POOL)


def _pool_key(snapshot: Snapshot, construct: Construct, scope: Scope, round_: int) -> Hashable:
    scores = (record.folder for record in snapshot.records.values() if "scores" in record.tables)
    return snapshot.store.home, construct, scope, round_, *scores


@cached(LRUCache(32), _pool_key, Lock())
def _pool(snapshot: Snapshot, construct: Construct, scope: Scope, round_: int) -> list[SentenceKey]:
    catalogue = catalogue_of(snapshot)
    passes = catalogue.members(None if scope.name == ALL_COLLECTIONS else scope.name)
    candidates = [*_by_score(catalogue, passes, construct)] or [*_by_words(catalogue, passes, construct)]
    known, total = _labelled(snapshot.store, construct), sum(len(each.rows) for each in candidates)
    pool: list[SentenceKey] = []
    looked_at = 0
    while len(pool) < POOL and looked_at < total:
        looked_at = min(total, 4 * looked_at or FIRST_LOOK)
        pool = worth_labelling(_nearest(catalogue, candidates, looked_at), known, POOL)
    return pool


def _by_score(catalogue: Catalogue, passes: np.ndarray, construct: Construct) -> Iterator[Candidates]:
    for volume in catalogue.volumes_with(passes):
        probability = catalogue.scores(volume, construct.name).probability
        offered = catalogue.sentences_in(volume, passes) & catalogue.indexes[volume].in_frame
        if len(rows := np.flatnonzero(offered & (probability != UNSCORED))):
            yield Candidates(volume, rows, abs(probability[rows] - np.float32(0.5)))


def _by_words(catalogue: Catalogue, passes: np.ndarray, construct: Construct) -> Iterator[Candidates]:
    """A phrase is found in a sentence that has some form of each of its words."""
    if not construct.words:
        raise FrusError(f"No model scores {construct.name} yet. Give it a few search words to start from.")
    phrases = (AllOf(tuple(Term(((word,),), by_stem=True) for word in words(phrase))) for phrase in construct.words)
    volumes, shuffle = catalogue.volumes_with(passes), np.random.default_rng(0)
    criteria = with_forms(catalogue, volumes, Criteria(text=AnyOf(tuple(phrases))))
    for volume in volumes:
        rows, _ = matching_rows(catalogue, criteria, volume, passes)
        rows = rows[catalogue.indexes[volume].in_frame[rows]]
        yield Candidates(volume, rows, shuffle.random(len(rows)))


def _labelled(store: Store, construct: Construct) -> pa.Array:
    with open_journal(store) as journal:
        answered = journal.execute("SELECT fingerprint FROM standing WHERE construct = ?", [construct.name]).fetchall()
    defaults = default_labels(store)
    shipped = pa.array(defaults.fingerprint[defaults.construct == construct.name], pa.string())
    return pa.chunked_array([*pa.chunked_array(shipped).chunks, [row[0] for row in answered]], pa.string())


def _nearest(catalogue: Catalogue, candidates: list[Candidates], count: int) -> pa.Table:
    """The first `count` of the candidates, and any that tie with the last."""
    distances = np.concatenate([each.distance for each in candidates])
    distances.partition(count - 1)
    batches, volumes, nearest = [], [], []
    for volume, rows, distance in candidates:
        if len(near := np.flatnonzero(distance <= distances[count - 1])):
            batches.append(catalogue.indexes[volume].sentences.select(["document", "fingerprint"]).take(rows[near]))
            volumes += [volume] * len(near)
            nearest.append(distance[near])
    keys = pa.Table.from_batches(batches).combine_chunks()
    return keys.append_column("volume", [volumes]).append_column("distance", [np.concatenate(nearest)])
