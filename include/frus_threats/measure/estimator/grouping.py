"""Putting rows into groups by the values of some columns."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

# Arrays of one length, by name.
type Columns = dict[str, np.ndarray]


class Grouping(NamedTuple):
    # One row for each group, sorted.
    names: pd.DataFrame
    # Each row's group.
    codes: np.ndarray

    @classmethod
    def of(cls, rows: pd.DataFrame, columns: Sequence[str]) -> Grouping:
        columns = list(dict.fromkeys(columns))
        codes = np.zeros(len(rows), np.int32)
        for name in columns:
            own, values = codes_of(rows[name])
            # A null, which is -1, comes last.
            codes = factorize(codes, own % (len(values) + 1), len(values) + 1)[0]
        return cls(rows[columns].iloc[example_of_each(codes)].reset_index(drop=True), codes)

    @property
    def members(self) -> sparse.csr_array:
        """Groups by rows: 1 where the row is in the group."""
        return indicators(self.codes, len(self.names)).T.tocsr()


class Groups(NamedTuple):
    """Groups whose shares are wanted. Pairs of one period have the same denominator, which is kept once."""

    names: pd.DataFrame
    # Groups by subtotals, and denominators by combinations.
    members: sparse.csr_array
    denominators: sparse.csr_array
    # Each group's denominator.
    denominator: np.ndarray

    def having(self, column: str) -> Groups:
        has = self.names[column].notna().to_numpy()
        return Groups(self.names[has], self.members[has], self.denominators, self.denominator[has])

    @classmethod
    def stacked(cls, several: Sequence[Groups]) -> Groups:
        starts = np.cumsum([0, *(each.denominators.shape[0] for each in several)])
        return cls(
            pd.concat([each.names for each in several], ignore_index=True),
            sparse.vstack([each.members for each in several], format="csr"),
            sparse.vstack([each.denominators for each in several], format="csr"),
            np.concatenate([each.denominator + start for each, start in zip(several, starts, strict=False)]),
        )


def codes_of(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Each row's place among some sorted values, or -1 for a null. A categorical may have values that no row has."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.codes.to_numpy(np.int32), column.cat.categories
    return pd.factorize(column, sort=True)


def factorize(first: np.ndarray, second: np.ndarray, seconds: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Numbers pairs of codes in their order. Returns each row's number, and the two codes of each number."""
    both = first * np.int64(seconds)
    both += second
    if (possible := both.max(initial=0) + 1) > 8 * len(both):
        numbers, pairs = pd.factorize(both, sort=True)
        return numbers.astype(np.int32), *np.divmod(pairs, seconds)
    # A table of all possible pairs is many times as quick as hashing.
    occurs = np.zeros(possible, bool)
    occurs[both] = True
    number, pairs = np.empty(possible, np.int32), np.flatnonzero(occurs)
    number[pairs] = np.arange(len(pairs))
    return number[both], *np.divmod(pairs, seconds)


def example_of_each(codes: np.ndarray) -> np.ndarray:
    """A row for each code, where the codes run from 0 up."""
    examples = np.empty(codes.max(initial=-1) + 1, int)
    examples[codes] = np.arange(len(codes))
    return examples


def changes(*columns: np.ndarray) -> np.ndarray:
    """Where any of them differs from the row before."""
    changed = np.zeros(len(columns[0]), bool)
    changed[:1] = True
    for column in columns:
        changed[1:] |= column[1:] != column[:-1]
    return changed


def row_squares(rows: sparse.csr_array) -> np.ndarray:
    """Each row's sum of squares. `power` would first sort the items, which takes longer than all the rest."""
    return sparse.csr_array((rows.data**2, rows.indices, rows.indptr), rows.shape).sum(axis=1)


def rows_of(columns: Columns, rows: np.ndarray | slice) -> Columns:
    return {name: column[rows] for name, column in columns.items()}


def first_true(conditions: dict[str, np.ndarray]) -> pd.Series:
    """For each row, the name of the first condition that holds, or null."""
    first = np.select([*conditions.values()], range(len(conditions)), len(conditions))
    return pd.Series(pd.array([*conditions, None], "str").take(first))


def blocks_of(codes: np.ndarray, size: int) -> list[slice]:
    """Cuts sorted codes into stretches of about this size, never between equal ones.

    Arithmetic on arrays that fit in the processor's cache is several times as quick.
    """
    starts = np.unique(np.searchsorted(codes, codes[size::size]))
    return [slice(*ends) for ends in pairwise([0, *starts[starts > 0], len(codes)])]


def indicators(codes: np.ndarray, count: int, values: np.ndarray | None = None) -> sparse.csr_array:
    """For each row of codes, a row with their values or a 1 in those columns. A negative code is left out."""
    has = codes >= 0
    kept = np.flatnonzero(has)
    filled = np.ones(len(kept)) if values is None else np.broadcast_to(values, codes.shape).ravel()[kept]
    # SciPy would convert wider ones for each product with a matrix that has these.
    ends = np.zeros(len(codes) + 1, np.int32)
    np.cumsum(has if has.ndim == 1 else np.einsum("ij->i", has.view(np.int8)), dtype=np.int32, out=ends[1:])
    return sparse.csr_array((filled, codes.ravel()[kept].astype(np.int32), ends), shape=(len(codes), count))
