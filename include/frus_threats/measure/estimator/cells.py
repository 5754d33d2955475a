"""Pooling the chosen sentences into cells, so that the error model is worked out for few rows.

A cell is the sentences of a unit whose scores are within one of each other in log odds. A labelled sentence is a cell
by itself.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from frus_threats.measure.estimator.grouping import Columns, blocks_of, changes, factorize, rows_of
from frus_threats.measure.estimator.scored import Scored
from frus_threats.measure.estimator.terms import Placed
from frus_threats.measure.estimator.weights import PADDING, SENTENCES_AT_ONCE, TRACE, Weights

LOWEST_BAND, BANDS = -10, 17
CELLS_AT_ONCE = 30_000


class Pooled(NamedTuple):
    """All that the estimator needs of some sentences, for one construct."""

    # For each unit: its groups, the number of its document, and its covariates and place in the sampling frame.
    groups: pd.DataFrame
    document: np.ndarray
    units: pd.DataFrame
    levels: Placed
    # For each cell, in order of unit: its `unit`, its `label` or -1, its `sentences` and their mean `probability`.
    cells: Columns


class Cells(NamedTuple):
    # A part is a unit's sentences in one of the weights' groups, or with no weights the whole unit. This has each
    # part's unit, and its row of those groups.
    unit: np.ndarray
    group: np.ndarray
    # For each cell, in order of part: its `part`, its `label` or -1, its mean `probability`, and its sums.
    cells: Columns


class Parts(NamedTuple):
    """The cells of all parts, which are made for a few units at a time. Together they could take gigabytes."""

    groups: pd.DataFrame
    blocks: list[slice]
    cells_of: Callable[[slice], Cells]

    @classmethod
    def whole(cls, pooled: Pooled) -> Parts:
        def cells_of(rows: slice) -> Cells:
            cells = rows_of(pooled.cells, rows)
            opens, sentences = changes(cells["unit"]), cells["sentences"].astype(float)
            cells |= dict.fromkeys(["sentences", "stated", "weight", "weight_squared"], sentences)
            cells |= {"part": opens.cumsum() - 1, "attributed": np.zeros(len(opens), bool)}
            return Cells(unit := cells["unit"][opens], np.zeros_like(unit), cells)

        return cls(pd.DataFrame(index=[0]), blocks_of(pooled.cells["unit"], CELLS_AT_ONCE), cells_of)


class Pooling(NamedTuple):
    pooled: Pooled
    # Cells by sentences, and each sentence's score.
    in_cell: sparse.coo_array
    scores: np.ndarray


def pool(scored: Scored) -> Pooling:
    chosen, (cells, in_cell) = scored.chosen, in_cells(scored)
    pooled = Pooled(chosen.groups, chosen.document, scored.units, Placed.of(scored.units), cells)
    return Pooling(pooled, in_cell, scored.scores)


def in_cells(scored: Scored) -> tuple[Columns, sparse.coo_array]:
    """`Pooled.cells`, and `Pooling.in_cell`."""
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
    return cells, sparse.coo_array((np.ones(len(cell), bool), (cell, sentence)), (len(places), chosen.size))


def share_out(pooling: Pooling, weights: Weights) -> Parts:
    """Splits each cell by the groups of its sentences."""
    pooled, in_cell, scores = pooling
    held = in_cell.tocsr().tocoo()
    return Parts(
        weights.groups,
        blocks_of(pooled.cells["unit"][held.row], SENTENCES_AT_ONCE),
        lambda rows: _shared_out(pooled.cells, held.row[rows], held.col[rows], scores, weights),
    )


def _shared_out(whole: Columns, cell: np.ndarray, sentence: np.ndarray, scores: np.ndarray, weights: Weights) -> Cells:
    rows, attributed = weights.stated(sentence), weights.attributed[sentence]
    if attributed.any():
        members = sparse.diags_array(attributed.astype(float)) @ weights.members(sentence)
        rows = rows + TRACE * members
    # By columns, the items come in order of group and then of cell, so that each new cell's are together.
    items = rows.tocsc()
    row, weight = items.indices, (stated := items.data.clip(max=1, out=items.data))

    def groups_of(some: np.ndarray) -> np.ndarray:
        """Of items in ascending order."""
        return np.arange(len(weights.groups)).repeat(np.diff(np.searchsorted(some, items.indptr)))

    if attributed.any() and len(labelled := np.flatnonzero(attributed.take(row))):
        weight = stated.copy()
        weight[labelled] = members[row[labelled], groups_of(labelled)] > 0.5
    is_first = np.append(changes(cell.take(row)), True)
    is_first[items.indptr] = True
    ends = np.flatnonzero(is_first).astype(row.dtype)
    starts, ones = ends[:-1], np.ones(len(sentence))

    def added(values: np.ndarray, times: np.ndarray = ones) -> np.ndarray:
        sums = sparse.csr_array((values, row, ends), (len(starts), len(sentence))) @ times
        return sums * (sums > TRACE**0.5)

    first = row.take(starts)
    group, cell, stated_sum = groups_of(starts), cell.take(first), added(stated)
    opens = changes(group, unit := whole["unit"][cell])
    cells = {
        **{"part": opens.cumsum() - 1, "label": whole["label"][cell], "attributed": attributed.take(first)},
        "sentences": np.add.reduceat(stated != PADDING, starts, dtype=row.dtype),
        "stated": stated_sum,
        "weight": stated_sum if weight is stated else added(weight),
        "weight_squared": added(weight**2),
        "probability": added(stated, scores[sentence]) / stated_sum.clip(TRACE),
    }
    return Cells(unit[opens], group[opens], cells)
