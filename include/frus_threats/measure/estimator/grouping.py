"""Putting rows into groups by the values of some columns."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from frus_threats.measure.estimator.terms import indicators


class Grouping(NamedTuple):
    # One row for each group, sorted.
    names: pd.DataFrame
    # Each row's group.
    codes: np.ndarray

    @classmethod
    def of(cls, rows: pd.DataFrame, columns: Sequence[str]) -> Grouping:
        columns = list(dict.fromkeys(columns))
        codes = rows.groupby(columns, dropna=False).ngroup().to_numpy(int) if columns else np.zeros(len(rows), int)
        first = np.unique(codes, return_index=True)[1]
        return cls(rows[columns].iloc[first].reset_index(drop=True), codes)

    @property
    def members(self) -> sparse.csr_array:
        """Groups by rows: 1 where the row is in the group."""
        return indicators(self.codes, len(self.names)).T.tocsr()


class Groups(NamedTuple):
    """Groups whose shares are wanted. Pairs of one period have the same denominator, which is kept once."""

    names: pd.DataFrame
    # Groups by parts, and denominators by units.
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


def factorize(first: np.ndarray, second: np.ndarray, seconds: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Numbers pairs of codes in their order. Returns each row's number, and the two codes of each number."""
    both = first * np.int64(seconds)
    both += second
    numbers, pairs = pd.factorize(both, sort=True)
    return numbers.astype(np.int32), *np.divmod(pairs, seconds)


def add_up(members: sparse.csr_array, sums: Mapping[str, np.ndarray]) -> pd.DataFrame:
    return pd.DataFrame({name: members @ each for name, each in sums.items()})
