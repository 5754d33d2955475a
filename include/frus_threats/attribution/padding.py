"""Bringing cases to one size, so that a network can read several at once."""

from collections.abc import Sequence

import numpy as np

from frus_threats.attribution.candidates import CANDIDATES, Case
from frus_threats.tables.attributions import NONE

IMPOSSIBLE = -1e4


def stacked(arrays: Sequence[np.ndarray], *sizes: int) -> np.ndarray:
    """With their first dimensions padded with zeros to `sizes`."""
    whole = np.zeros((len(arrays), *sizes, *arrays[0].shape[len(sizes) :]), np.float32)
    for row, each in zip(whole, arrays, strict=True):
        row[tuple(map(slice, each.shape))] = each
    return whole


def allowed_pairs(cases: Sequence[Case]) -> np.ndarray:
    """To add to each pair's logit. It rules out padding, and nobody as the perceiver."""
    allowed = np.full((len(cases), CANDIDATES, CANDIDATES), IMPOSSIBLE, np.float32)
    for row, case in zip(allowed, cases, strict=True):
        row[: len(case.actors), : len(case.actors)] = 0
        row[case.actors.index(NONE)] = IMPOSSIBLE
    return allowed
