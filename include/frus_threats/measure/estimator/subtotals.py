"""Working out the error model for a block of cells, and adding up at once those that no grouping tells apart.

A subtotal is the block's parts that are in one of the weights' groups, and whose units have one combination of values.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from frus_threats.measure.estimator import terms
from frus_threats.measure.estimator.cells import Cells
from frus_threats.measure.estimator.error_model import chances
from frus_threats.measure.estimator.grouping import Columns, factorize, rows_of

if TYPE_CHECKING:
    from frus_threats.measure.estimator.estimator import Estimator


class Shifts(NamedTuple):
    """What the fit adds to a score's log odds: the curve's height at each knot, and each unit's normal shift."""

    curve: np.ndarray
    mean: np.ndarray
    variance: np.ndarray


class Subtotals(NamedTuple):
    # For each: its `combination` and `group`, its slope `by_knot`, and its sums, most of which are over the sentences
    # that no label settles.
    sums: Columns
    # For each part: its `subtotal` and `unit`, and the sums that are needed for each document too.
    of_parts: Columns
    # The labelled cells, each with its `part`.
    labelled: Columns

    @classmethod
    def of(cls, estimator: Estimator, block: Cells, combination: np.ndarray, shifts: Shifts | None) -> Subtotals:
        """`combination` is that of each unit."""
        unit, group, cells = block
        subtotal, combinations, groups = factorize(combination[unit], group, group.max(initial=0) + 1)
        part, labelled, scores = cells["part"], np.flatnonzero(cells["label"] >= 0), cells["probability"].astype(float)
        is_open, of_cell = np.ones(len(part)), subtotal.astype(int)[part]
        # A label that only predicts has no value. Like one that a user selected, it gives the sentence another score.
        rows = cells["label"][labelled]
        label = {name: estimator.answers[name][rows] for name in ("probability", "value", "selected")}
        scores[labelled], is_open[labelled] = label["probability"], np.isnan(label["value"]) | label["selected"]
        weight, squared = cells["weight"] * is_open, cells["weight_squared"] * is_open
        sums, of_parts = {"combination": combinations, "group": groups}, {"subtotal": subtotal, "unit": unit}
        found = {
            "predicted": cells["probability"] * cells["stated"],
            "open": cells["sentences"] * is_open,
            "open_weight": weight,
            "open_predicted": weight * estimator.power.predict(scores),
        }
        if shifts:
            scores, count = terms.log_odds(scores), len(terms.KNOTS)
            left, past = terms.knot_before(scores)
            curve = shifts.curve[left] + past * np.diff(shifts.curve)[left]
            chance, rise = chances(scores + curve + shifts.mean[unit][part], shifts.variance[unit], part)
            expected, rise = weight * chance, weight * rise
            found["chance_variance"] = expected - squared * chance**2
            of_parts |= _added(part, {"expected": expected, "rise": rise, "weight_rise": expected - squared * chance})
            by_knot = np.bincount(place := of_cell * count + left, rise * (1 - past), len(groups) * count).astype(float)
            np.add.at(by_knot, place + 1, rise * past)
            sums["by_knot"] = by_knot.reshape(-1, count)
        return cls(sums | _added(of_cell, found), of_parts, rows_of(cells, labelled))

    @classmethod
    def joined(cls, blocks: Sequence[Subtotals]) -> Subtotals:
        """This empties the blocks."""
        subtotals = parts = 0
        for sums, of_parts, labelled in blocks:
            of_parts["subtotal"] += subtotals
            labelled["part"] += parts
            subtotals, parts = subtotals + len(sums["group"]), parts + len(of_parts["unit"])
        return cls(*map(_concatenated, zip(*blocks, strict=True)))


def _added(codes: np.ndarray, columns: Columns) -> Columns:
    return {name: np.bincount(codes, values).astype(float, copy=False) for name, values in columns.items()}


def _concatenated(blocks: Sequence[Columns]) -> Columns:
    return {name: np.concatenate([block.pop(name) for block in blocks]) for name in [*blocks[0]]}
