"""How sentences are shared out among further groups, such as pairs."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from frus_threats.measure.estimator.chosen import NUMBER, Chosen
from frus_threats.measure.estimator.grouping import indicators
from frus_threats.measure.estimator.reading import read_rows

# Sparse arithmetic drops a weight of 0, but a sentence that has one is still in its group. This stands for it.
TRACE = 1e-30
# This keeps a group that has no sentence, and counts as none.
PADDING = TRACE**2
SENTENCES_AT_ONCE = 20_000

# From some sentences' numbers to a matrix of those by groups. One of all sentences would take gigabytes.
type RowsOf = Callable[[np.ndarray], sparse.csr_array]


class Weights(NamedTuple):
    groups: pd.DataFrame
    # The weights as the model states them, and where a label puts the sentence.
    stated: RowsOf
    members: RowsOf
    # For each sentence: whether a label has said which groups it is in. Its weight is then 0 or 1.
    attributed: np.ndarray

    def changed(
        self, groups: pd.DataFrame, change: Callable[[sparse.csr_array, np.ndarray], sparse.csr_array]
    ) -> Weights:
        """`change` is given some sentences' rows, and their numbers."""
        return Weights(
            groups,
            lambda sentences: change(self.stated(sentences), sentences),
            lambda sentences: change(self.members(sentences), sentences),
            self.attributed,
        )

    def regrouped(self, groups: pd.DataFrame, old: np.ndarray, new: np.ndarray) -> Weights:
        """Each group in `old` counts towards the one in `new`, and those that are not in it are dropped."""
        towards = sparse.csr_array((np.ones(len(old)), (old, new)), shape=(len(self.groups), len(groups)))
        towards.indices, towards.indptr = sparse.safely_cast_index_arrays(towards)
        return self.changed(groups, lambda rows, _: rows @ towards)

    def padded(self, chosen: Chosen, every: Sequence[str]) -> Weights:
        """Each value of the sentences' columns `every` gets all the groups that occur, if only with a share of 0."""
        occurs = np.full(len(self.groups), not len(self.groups.columns))
        for sentences in () if occurs.all() else in_blocks(np.flatnonzero(np.diff(chosen.in_unit.indptr))):
            occurs[self.stated(sentences).indices] = occurs[self.members(sentences).indices] = True
        padding = sparse.csr_array(PADDING * occurs[None])
        row = chosen.spread(_first_sentences(chosen, every), np.array(0, np.int8), -1)
        return self._replace(stated=lambda sentences: self.stated(sentences) + indicators(row[sentences], 1) @ padding)


def in_blocks(sentences: np.ndarray) -> list[np.ndarray]:
    return np.split(sentences, range(SENTENCES_AT_ONCE, len(sentences), SENTENCES_AT_ONCE))


def read_weights(chosen: Chosen, query: str, keys: Sequence[str] = ()) -> Weights:
    """From a `Chosen.numbered` query with the groups' columns `keys`, a `weight`, and a `member` that is true where a
    label puts the sentence in the group. Rows for the same sentence and group add up."""
    # Single precision adds up to the same double in any order. The sign, which 0 has too, spares a third column.
    signed = "if(member, -weight::FLOAT, weight::FLOAT)"
    groups, group, (sentence, weight) = read_rows(chosen.files, query, keys, [NUMBER, signed])
    is_member, shape = np.flatnonzero(np.signbit(weight)), (chosen.size, len(groups))
    members = sparse.csr_array((np.ones(len(is_member)), (sentence[is_member], group[is_member])), shape=shape)
    stated = sparse.csr_array((np.abs(weight).clip(TRACE), (sentence, group)), shape, float)
    return Weights(groups, stated.__getitem__, members.__getitem__, np.diff(members.indptr) > 0)


def _first_sentences(chosen: Chosen, columns: Sequence[str]) -> np.ndarray:
    """The first chosen sentence for each value of these columns."""
    by_unit = chosen.in_unit.tocsc()
    firsts = chosen.groups.assign(__sentence=by_unit.indices[by_unit.indptr[:-1]]).sort_values("__sentence")
    return (firsts.drop_duplicates(list(columns)) if columns else firsts[:1])["__sentence"].to_numpy()
