"""Active learning: the sentences whose labels would teach a model most."""

from collections.abc import Hashable
from functools import lru_cache
from threading import Lock

import pandas as pd
from cachetools import LRUCache, cached

from frus_threats.corpus.stems import stem_texts
from frus_threats.errors import FrusError
from frus_threats.labels.constructs import Construct
from frus_threats.labels.defaults import default_labels
from frus_threats.labels.journal import SentenceKey, open_journal, select
from frus_threats.labels.scope import Scope
from frus_threats.labels.sealing import is_sealed
from frus_threats.settings import Settings
from frus_threats.store import Record, Store
from frus_threats.store.snapshot import Snapshots

# Ranking every sentence takes too long for each answer, so a pool is ranked, and again before it can run out.
POOL = 2000
ANSWERS_PER_POOL = 500

# Both rank `unlabelled`, which has each sentence's fingerprint and stems.
BY_SCORE = """
SELECT volume, document, fingerprint FROM unlabelled JOIN scores USING (volume, document, position, fingerprint)
WHERE construct = $construct ORDER BY abs(probability - 0.5), fingerprint LIMIT $pool
"""
BY_WORDS = """
SELECT volume, document, fingerprint FROM unlabelled WHERE {any_word} ORDER BY fingerprint LIMIT $pool
"""


def uncertain_pool(store: Store, construct: Construct, scope: Scope) -> list[SentenceKey]:
    """Unlabelled sentences, those that the model in use is least sure of first.

    Until a model scores the construct, they are the sentences that hold any of its search words, in no order.
    """
    with open_journal(store) as journal:
        (answers,) = journal.execute("SELECT count(*) FROM answers WHERE construct = ?", [construct.name]).fetchone()
    live = _snapshots(store.settings).current().records.values()
    scores = [record for record in live if "scores" in record.tables]
    return _pool(store, construct, scope, scores, answers // ANSWERS_PER_POOL)


def words_query(words: tuple[str, ...]) -> tuple[str, dict[str, list[str]]]:
    """A phrase is found in a sentence that has all of its stems."""
    stems = {f"word{number}": word for number, word in enumerate(stem_texts(words).to_pylist())}
    return BY_WORDS.format(any_word=" OR ".join(f"list_has_all(stems, ${name})" for name in stems)), stems


@lru_cache(maxsize=1)
def _snapshots(settings: Settings) -> Snapshots:
    return Snapshots(Store(settings))


def _pool_key(store: Store, construct: Construct, scope: Scope, scores: list[Record], round_: int) -> Hashable:
    return store.home, construct, scope, round_, *(record.folder for record in scores)


@cached(LRUCache(32), _pool_key, Lock())
def _pool(store: Store, construct: Construct, scope: Scope, scores: list[Record], round_: int) -> list[SentenceKey]:
    with open_journal(store) as journal:
        answered = select(journal, "SELECT fingerprint FROM standing WHERE construct = ?", [construct.name])
    defaults = default_labels(store)
    known = pd.concat([answered.fingerprint, defaults.fingerprint[defaults.construct == construct.name]])
    with scope.connect(store, scores) as files:
        files.register("known", known.to_frame())
        files.execute("CREATE VIEW unlabelled AS SELECT * FROM candidates ANTI JOIN known USING (fingerprint)")
        rows = files.execute(BY_SCORE, {"construct": construct.name, "pool": POOL}).fetchall()
        if not rows:
            if not construct.words:
                raise FrusError(f"No model scores {construct.name} yet. Give it a few search words to start from.")
            query, stems = words_query(construct.words)
            rows = files.execute(query, {**stems, "pool": POOL}).fetchall()
    # No model learns from a sealed document, so a label there would be wasted.
    keys = [key for key in map(SentenceKey._make, rows) if not is_sealed(key.volume, key.document)]
    return list({key.fingerprint: key for key in keys}.values())
