"""Pooling the chosen sentences into cells, so that the error model is worked out for few rows.

A cell is the sentences of a unit whose scores are within one of each other in log odds. A labelled sentence is a cell
by itself.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from frus_threats.measure.estimator.grouping import factorize
from frus_threats.measure.estimator.scored import Scored
from frus_threats.measure.estimator.weights import Weights

LOWEST_BAND, BANDS = -10, 17


class Cells(NamedTuple):
    # A part is a unit's sentences in one of the weights' groups, or with no weights the whole unit. This has each
    # part's unit, and its row of those groups.
    unit: np.ndarray
    group: np.ndarray
    groups: pd.DataFrame
    # For each cell: its `part`, its `label` or -1, its mean `probability`, and its sums.
    cells: pd.DataFrame


def pool(scored: Scored, weights: Weights | None) -> Cells:
    held = scored.chosen.in_unit.tocoo()
    scores, label = scored.scores[held.row], scored.label[held.row]
    band = np.floor(np.log(np.fmax(scores, 1e-4) / np.fmax(1 - scores, 1e-3))).astype(np.int32) - LOWEST_BAND
    cell, unit, kind = factorize(held.col, np.where(label < 0, band, BANDS + label), BANDS + label.max(initial=0) + 1)
    label = (kind - BANDS).clip(-1)
    if weights:
        in_cell = sparse.csr_array((np.ones(len(cell), bool), (cell, held.row)), (len(unit), scored.chosen.size))
        return _shared_out(in_cell, unit, label, scored.scores, weights)
    sentences = np.bincount(cell).astype(float)
    sums = dict.fromkeys(["sentences", "stated", "weight", "weight_squared"], sentences)
    cells = {"part": unit, "label": label, "probability": np.bincount(cell, scores) / sentences, "attributed": False}
    units = np.arange(len(scored.units))
    return Cells(units, np.zeros_like(units), pd.DataFrame(index=[0]), pd.DataFrame(cells | sums, copy=False))


def _shared_out(
    in_cell: sparse.csr_array, unit: np.ndarray, label: np.ndarray, scores: np.ndarray, weights: Weights
) -> Cells:
    """Splits each cell, which has this `unit` and `label`, by the groups of its sentences."""
    held = in_cell.tocoo()
    # By columns, the items come in order of group and then of cell, so that each new cell's are together.
    items = weights.stated[held.col].tocsc().tocoo()
    group, cell, sentence, stated = items.col, held.row[items.row], held.col[items.row], items.data.clip(max=1)
    attributed, weight = weights.attributed[sentence], stated.copy()
    if attributed.any():
        weight[attributed] = weights.members[sentence[attributed], group[attributed]] > 0
    starts = np.flatnonzero(_changes(group, cell))
    sums = {
        "sentences": np.diff(starts, append=len(cell)),
        "stated": (stated_sum := np.add.reduceat(stated, starts)),
        "weight": np.add.reduceat(weight, starts),
        "weight_squared": np.add.reduceat(weight**2, starts),
        "probability": np.add.reduceat(scores[sentence] * stated, starts) / stated_sum.clip(1e-30),
    }
    group, cell = group[starts], cell[starts]
    opens = _changes(group, unit[cell])
    cells = {"part": opens.cumsum() - 1, "label": label[cell], "attributed": attributed[starts]}
    return Cells(unit[cell[opens]], group[opens], weights.groups, pd.DataFrame(cells | sums, copy=False))


def _changes(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Where either differs from the row before."""
    return (np.diff(one, prepend=-1) != 0) | (np.diff(other, prepend=-1) != 0)
