"""Which actors each document has. A pair is exposed to the sentences of the documents that have both."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from frus_threats.measure.answers import PAIR
from frus_threats.measure.estimator import Chosen
from frus_threats.measure.estimator.grouping import example_of_each
from frus_threats.measure.estimator.weights import Weights


class Presence:
    def __init__(self, chosen: Chosen, query: str, everywhere: Sequence[str] = ()) -> None:
        """The query has a `volume`, a `document` and an `actor`. Those in `everywhere` are in all documents."""
        rows = chosen.files.sql(query).to_arrow_table().to_pandas()
        self._chosen, self._actors = chosen, pd.Index([*everywhere, *rows["actor"].unique()], dtype="str").unique()
        # The last row and column stand for documents and actors that are not known here.
        has = np.zeros((len(chosen.documents) + 1, len(self._actors) + 1), bool)
        has[chosen.places_of(rows["volume"], rows["document"]), self._actors.get_indexer(rows["actor"])] = True
        has[:, : len(everywhere)] = True
        self._has = has[:-1]

    @cached_property
    def _sentences(self) -> np.ndarray:
        """Of each document."""
        return np.bincount(self._chosen.document[self._chosen.in_unit.indices])

    def exposure(self, rows: pd.DataFrame, grain: str) -> np.ndarray:
        """For rows with a pair, and a `period` of the chosen sentences' column `grain`."""
        chosen, sentences, count = self._chosen, self._sentences, self._has.shape[1]
        period, periods = pd.factorize(chosen.groups[grain].iloc[example_of_each(chosen.document)])
        document, actor = (has := sparse.csr_array(self._has & (period >= 0)[:, None])).nonzero()
        shape = (len(periods) * count, len(sentences))
        together = sparse.csr_array((sentences[document], (period[document] * count + actor, document)), shape) @ has
        perceiver, source = (each % count for each in self._places(rows))
        return together.sorted_indices()[periods.get_indexer(rows["period"]) * count + perceiver, source]

    def where_exposed(self, pairs: Weights) -> Weights:
        perceiver, source = self._places(pairs.groups)

        def change(rows: sparse.csr_array, sentences: np.ndarray) -> sparse.csr_array:
            document = self._chosen.places_of_numbers(sentences).repeat(np.diff(rows.indptr))
            rows.data *= self._has[document, perceiver[rows.indices]] & self._has[document, source[rows.indices]]
            rows.eliminate_zeros()
            return rows

        return pairs.changed(pairs.groups, change)

    def _places(self, pairs: pd.DataFrame) -> list[np.ndarray]:
        return [self._actors.get_indexer(pairs[role]) for role in PAIR]
