"""Pooling the chosen sentences into cells, so that the error model is worked out for few rows.

A cell is the sentences of a unit whose scores are within one of each other in log odds. A labelled sentence is a cell
by itself.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from frus_threats.measure.estimator.grouping import Columns, blocks_of, factorize
from frus_threats.measure.estimator.scored import Scored
from frus_threats.measure.estimator.weights import Weights

LOWEST_BAND, BANDS = -10, 17
SENTENCES_AT_ONCE = 30_000


class Pooled(NamedTuple):
    """All that the estimator needs of some sentences, for one construct."""

    # For each unit: its groups, the number of its document, and its covariates and place in the sampling frame.
    groups: pd.DataFrame
    document: np.ndarray
    units: pd.DataFrame
    # For each cell, in order of unit: its `unit`, its `label` or -1, its `sentences` and their mean `probability`.
    cells: Columns


class Cells(NamedTuple):
    # A part is a unit's sentences in one of the weights' groups, or with no weights the whole unit. This has each
    # part's unit, and its row of those groups.
    unit: np.ndarray
    group: np.ndarray
    groups: pd.DataFrame
    # For each cell, in order of part: its `part`, its `label` or -1, its mean `probability`, and its sums.
    cells: Columns

    @classmethod
    def unweighted(cls, pooled: Pooled) -> Cells:
        cells, units = pooled.cells, np.arange(len(pooled.units))
        sums = dict.fromkeys(["sentences", "stated", "weight", "weight_squared"], cells["sentences"].astype(float))
        more = {"part": cells["unit"], "attributed": np.zeros(len(cells["unit"]), bool)}
        return cls(units, np.zeros_like(units), pd.DataFrame(index=[0]), cells | sums | more)


def pool(scored: Scored) -> tuple[Pooled, sparse.coo_array]:
    """With a matrix of cells by sentences."""
    chosen, scores = scored.chosen, scored.scores
    band = np.floor(np.log(np.fmax(scores, 1e-4) / np.fmax(1 - scores, 1e-3))).astype(np.int32) - LOWEST_BAND
    sentence, unit = chosen.in_unit.tocoo().coords
    label, kind = scored.label[sentence], band[sentence]
    # Each labelled sentence takes the place of a unit of its own, just after the one that it is in.
    labelled = np.flatnonzero(label >= 0)
    labelled = labelled[np.argsort(unit[labelled], kind="stable")]
    before = np.r_[0, np.bincount(unit[labelled], minlength=len(scored.units)).cumsum()].astype(np.int32)
    place = unit + before[unit]
    place[labelled] = unit[labelled] + np.arange(len(labelled)) + 1
    cell, places, _ = factorize(place, kind, BANDS)
    cells = {name: np.empty(len(places), np.int32) for name in ("unit", "label")}
    cells["unit"][cell], cells["label"][cell] = unit, label
    cells["sentences"] = np.bincount(cell).astype(np.int32)
    cells["probability"] = np.bincount(cell, scores[sentence]) / cells["sentences"]
    in_cell = sparse.coo_array((np.ones(len(cell), bool), (cell, sentence)), (len(places), chosen.size))
    return Pooled(chosen.groups, chosen.document, scored.units, cells), in_cell


def share_out(pooled: Pooled, in_cell: sparse.coo_array, scores: np.ndarray, weights: Weights) -> Cells:
    """Splits each cell by the groups of its sentences."""
    held = in_cell.tocsr().tocoo()
    blocks = [
        _shared_out(pooled.cells, held.row[rows], held.col[rows], scores, weights)
        for rows in blocks_of(pooled.cells["unit"][held.row], SENTENCES_AT_ONCE)
    ]
    cells = {name: np.concatenate([block.pop(name) for block in blocks]) for name in [*blocks[0]]}
    cells["part"] = cells.pop("opens").cumsum() - 1
    return Cells(cells.pop("unit"), cells.pop("group"), weights.groups, cells)


def _shared_out(
    whole: Columns, cell: np.ndarray, sentence: np.ndarray, scores: np.ndarray, weights: Weights
) -> Columns:
    # By columns, the items come in order of group and then of cell, so that each new cell's are together.
    items = weights.stated[sentence].tocsc().tocoo()
    group, cell, sentence, stated = items.col, cell[items.row], sentence[items.row], items.data.clip(max=1)
    attributed, weight = weights.attributed[sentence], stated
    if attributed.any():
        weight = stated.copy()
        weight[attributed] = weights.members[sentence[attributed], group[attributed]] > 0
    opens = _changes(group, cell)
    starts, new = np.flatnonzero(opens), opens.cumsum() - 1
    group, cell, stated_sum = group[starts], cell[starts], np.bincount(new, stated)
    opens = _changes(group, unit := whole["unit"][cell])
    return {
        **{"unit": unit[opens], "group": group[opens], "opens": opens},
        **{"label": whole["label"][cell], "attributed": attributed[starts]},
        "sentences": np.diff(starts, append=len(new)).astype(np.int32),
        "stated": stated_sum,
        "weight": stated_sum if weight is stated else np.bincount(new, weight),
        "weight_squared": np.bincount(new, weight**2),
        "probability": np.bincount(new, scores[sentence] * stated) / stated_sum.clip(1e-30),
    }


def _changes(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Where either differs from the row before."""
    changes = np.ones(len(one), bool)
    changes[1:] = (one[1:] != one[:-1]) | (other[1:] != other[:-1])
    return changes
