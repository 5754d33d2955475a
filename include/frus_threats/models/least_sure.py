"""Active learning between refreshes: the sentences that a linear model of the answers so far is least sure of."""

from collections.abc import Collection

import pandas as pd
import pyarrow as pa

from frus_threats.labels.current import verdicts
from frus_threats.labels.journal import KEY, open_journal, select
from frus_threats.labels.ranking import worth_labelling
from frus_threats.labels.scope import Scope
from frus_threats.labels.sealing import sealed_rows
from frus_threats.models.linear import LinearModel, features
from frus_threats.store import Store

# A larger scope is sampled, which bounds the memory. Fingerprints are hashes, so their order is a shuffle.
POOL = 400_000


class LeastSure:
    """No model learns from a sealed document, so none is offered, and its labels choose nothing."""

    def __init__(self, store: Store, scope: Scope) -> None:
        with scope.connect(store) as files:
            query = "SELECT fingerprint, volume, document, text FROM candidates ORDER BY ALL LIMIT ?"
            pool = files.execute(query, [POOL]).df()
        self._store, self._pool = store, pool[~sealed_rows(pool)].drop_duplicates("fingerprint")
        self._keys = pa.Table.from_pandas(self._pool[KEY], preserve_index=False)
        self._matrix = features(self._pool.text.tolist())

    def next(self, construct: str, size: int, passed_over: Collection[str] = ()) -> pd.DataFrame:
        """Sentences whose fingerprints have no label and are not passed over. None while the labels are all alike."""
        with open_journal(self._store) as journal:
            query = "SELECT * FROM current_labels WHERE construct = ? AND value NOT NULL ORDER BY turn"
            labels = select(journal, query, [construct])
        known = pa.array([*labels.fingerprint, *passed_over], pa.string())
        # Sorted, so that the order in which the answers came changes nothing.
        labels = labels[labels.text.notna() & ~sealed_rows(labels)]
        labels = verdicts(labels, ["fingerprint"]).sort_values("fingerprint")
        if labels.value.nunique() < 2:
            return self._pool[[*KEY, "text"]][:0]
        model = LinearModel.fit(features(labels.text.tolist()), labels.value.to_numpy(int))
        ranked = self._keys.append_column("distance", [abs(model.logits(self._matrix))])
        return pd.DataFrame(worth_labelling(ranked, known, size), columns=KEY, dtype="str").merge(self._pool)
