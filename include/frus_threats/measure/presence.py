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
        has[chosen.places_of(rows), self._actors.get_indexer(rows["actor"])] = True
        has[:, : len(everywhere)] = True
        self._has = has[:-1]

    @cached_property
    def _sentences(self) -> np.ndarray:
        """Of each document."""
        return np.bincount(self._chosen.document[self._chosen.in_unit.indices])

    def exposure(self, rows: pd.DataFrame, grain: str) -> np.ndarray:
        """For rows with a pair, and a `period` of the chosen sentences' column `grain`."""
        periods, together = self._together(grain, self._sentences)
        perceiver, source = (each % together.shape[1] for each in self._places(rows))
        return together[periods.get_indexer(rows["period"]) * together.shape[1] + perceiver, source]

    def exposed(self, grain: str) -> pd.DataFrame:
        """Each period and pair of different actors that has an `exposure`, with its `documents`."""
        periods, sentences = self._together(grain, self._sentences)
        _, documents = self._together(grain, np.ones_like(self._sentences))
        row, source = sentences.tocoo().coords
        period, perceiver = np.divmod(row, sentences.shape[1])
        names = {grain: periods[period], "perceiver": self._actors[perceiver], "source": self._actors[source]}
        return pd.DataFrame(names | {"documents": documents.data, "exposure": sentences.data})[perceiver != source]

    def where_exposed(self, pairs: Weights) -> Weights:
        perceiver, source = self._places(pairs.groups)

        def change(rows: sparse.csr_array, sentences: np.ndarray) -> sparse.csr_array:
            document = self._chosen.places_of_numbers(sentences).repeat(np.diff(rows.indptr))
            rows.data *= self._has[document, perceiver[rows.indices]] & self._has[document, source[rows.indices]]
            rows.eliminate_zeros()
            return rows

        return pairs.changed(pairs.groups, change)

    def _together(self, grain: str, values: np.ndarray) -> tuple[pd.Index, sparse.csr_array]:
        """Adds up a value of each document. The rows are each period's perceivers, and the columns are sources."""
        chosen, count = self._chosen, self._has.shape[1]
        period, periods = pd.factorize(chosen.groups[grain].iloc[example_of_each(chosen.document)])
        document, actor = (has := sparse.csr_array(self._has & (period >= 0)[:, None])).nonzero()
        shape = (len(periods) * count, len(values))
        of_actors = sparse.csr_array((values[document], (period[document] * count + actor, document)), shape)
        return periods, (of_actors @ has).sorted_indices()

    def _places(self, pairs: pd.DataFrame) -> list[np.ndarray]:
        return [self._actors.get_indexer(pairs[role]) for role in PAIR]
