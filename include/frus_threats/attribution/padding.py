"""Bringing cases to one size, so that a network can read several at once."""

from collections.abc import Mapping, Sequence, Sized
from itertools import chain, repeat

import numpy as np

from frus_threats.attribution.candidates import CANDIDATES, Case
from frus_threats.attribution.reading import BLOC
from frus_threats.corpus.actors import UNDATED
from frus_threats.tables.attributions import NONE

IMPOSSIBLE = -1e4
YEARS_OF_BLOC = range(1917, 1992)


def stacked(arrays: Sequence[np.ndarray], *sizes: int) -> np.ndarray:
    """With their first dimensions padded with zeros to `sizes`."""
    shape = (*sizes, *arrays[0].shape[len(sizes) :])
    if all(each.shape == shape for each in arrays):
        return np.array(arrays, np.float32)
    whole = np.zeros((len(arrays), *shape), np.float32)
    for row, each in zip(whole, arrays, strict=True):
        row[tuple(map(slice, each.shape))] = each
    return whole


def numbered(names: Sequence[list[str]], numbers: Mapping[str, int], size: int) -> np.ndarray:
    """A row of `size` for each list. Padding, and a name with no number, are 0."""
    whole = np.zeros((len(names), size), np.int64)
    whole[filled(names, size)] = [*map(numbers.get, chain.from_iterable(names), repeat(0))]
    return whole


def filled(lists: Sequence[Sized], size: int) -> np.ndarray:
    """For each list, which of `size` places are no padding."""
    return np.arange(size) < np.array([*map(len, lists)])[:, None]


def allowed_pairs(cases: Sequence[Case]) -> np.ndarray:
    """To add to each pair's logit. It rules out padding, the bloc outside its years, and nobody as the perceiver."""
    sources = filled([case.actors for case in cases], CANDIDATES)
    for row, case in zip(sources, cases, strict=True):
        row[case.actors.index(BLOC)] = (case.year or UNDATED) in YEARS_OF_BLOC
    perceivers = sources & (np.arange(CANDIDATES) != np.array([case.actors.index(NONE) for case in cases])[:, None])
    return np.where(perceivers[:, :, None] & sources[:, None], np.float32(0), np.float32(IMPOSSIBLE))
