"""How many labels a period takes, for a design-based interval of a wanted width."""

from bisect import bisect_left
from math import ceil
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from frus_threats.measure.estimator.design_based import ADDED_ERRORS, MIN_EFFECTIVE_LABELS, MIN_INCLUSION, MIN_LABELS

# High scores are drawn at most this many times as often: a new coder may find threats where the model sees none.
MOST_FAVOURED = 4
# Room for skipped sentences, so that a period still reaches the estimator's limits.
MARGIN = 1.1


class Allocation(NamedTuple):
    # Labels to draw from all of the period's sentences, and then more from those that score high.
    from_all: int
    from_high: int
    # Of `from_high`, those that the first draw is not expected to have taken.
    more_high: int
    # Expected, as a share. Infinite where the labels give no design-based interval.
    width: float


def allocate(cells: pd.DataFrame, width: float, correcting: float = 1.0, tighter: float = 1.0) -> Allocation:
    """The fewest labels, shared out as Neyman's rule would.

    A row of `cells` counts `sentences` that are alike in being `high`, in the `chance` that they have had of being
    drawn, and in their document's `least_chance`. `variance` is the sum of their expected squared errors.
    `correcting` is the share of labels that no model trains on, as only those can correct it.
    The forecast of the width is multiplied by `tighter`.
    """
    high, sentences = cells["high"].to_numpy(bool), cells["sentences"].to_numpy(float)
    chance, least_chance, variance = cells[["chance", "least_chance", "variance"]].to_numpy(float).T
    size, high_size, favour = sentences.sum(), sentences[high].sum(), 1.0
    if high.any() and not high.all():
        ratio = (variance[high].sum() / high_size) / max(variance[~high].sum() / (size - high_size), 1e-9)
        favour = np.clip(np.sqrt(ratio), 1, MOST_FAVOURED)

    def with_labels(from_all: int) -> Allocation:
        rate = from_all / size
        from_high = ceil(high_size * (min(favour * rate, 1) - rate) / (1 - rate)) if rate < 1 else 0
        each = 1 - (1 - chance) * (1 - rate) * (1 - high * from_high / max(high_size, 1))
        each = np.where(each < 1, correcting * each, 1)
        least, labels = 1 - (1 - least_chance) * (1 - rate), sentences @ each
        counts = from_all, from_high, round(from_high * (1 - rate))
        if rate < 1 and (
            least.min() < MARGIN * MIN_INCLUSION
            or labels < MARGIN * MIN_LABELS
            or correcting * size**2 / (sentences / least).sum() < MARGIN * MIN_EFFECTIVE_LABELS
        ):
            return Allocation(*counts, 0.0 if (each == 1).all() else np.inf)
        spread = (variance + ADDED_ERRORS * sentences / labels) @ (1 / each - 1)
        return Allocation(*counts, tighter * 2 * stdtrit(max(labels - 1, 1), 0.975) * np.sqrt(spread) / size)

    return with_labels(bisect_left(range(int(size)), True, key=lambda count: with_labels(count).width <= width))


def present_forecast(cells: pd.DataFrame, correcting: float) -> float:
    """The width that is expected with no new label."""
    return allocate(cells, np.inf, correcting).width
