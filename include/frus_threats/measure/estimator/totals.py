"""What the labels and the error model say of the chosen sentences, as totals that add up over any group."""

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from frus_threats.labels.frames import MIN_INCLUSION
from frus_threats.measure.estimator import design_based, terms
from frus_threats.measure.estimator.cells import Cells, Pooled
from frus_threats.measure.estimator.error_model import chances
from frus_threats.measure.estimator.grouping import Columns, blocks_of, indicators, rows_of

if TYPE_CHECKING:
    from frus_threats.measure.estimator.estimator import Estimator

CELLS_AT_ONCE = 20_000


class Sums(NamedTuple):
    """What adds up over any group of parts, or of units."""

    of_each: Columns
    # The sums that only labelled sentences add to, with a matrix that says where each of those is.
    of_labels: Columns
    labels_in: sparse.csr_array

    def over(self, members: sparse.csr_array) -> Columns:
        sums, labels_in = {name: members @ each for name, each in self.of_each.items()}, members @ self.labels_in
        return sums | {name: sums.get(name, 0) + labels_in @ each for name, each in self.of_labels.items()}


class Shifts(NamedTuple):
    """What the fit adds to a score's log odds: the curve's height at each knot, and each unit's normal shift."""

    curve: np.ndarray
    mean: np.ndarray
    variance: np.ndarray


class Slopes(NamedTuple):
    """How each part's expected count moves with the error model's effects, as factors, which are small."""

    # Parts by units, and parts by the knots of the curve.
    by_unit: sparse.csr_array
    by_knot: np.ndarray
    # Units by fitted effects and by those that no label is from, and knots by fitted effects.
    fitted: sparse.csr_array
    unseen: sparse.csr_array
    curve: sparse.csr_array
    # How the fitted count among a part's random labels moves with each fitted effect.
    of_labels: sparse.csr_array

    def of(self, members: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csr_array]:
        """For groups by parts: how each group's count moves with each fitted effect, and with each unseen one."""
        by_unit = members @ self.by_unit
        return by_unit @ self.fitted + sparse.csr_array(members @ self.by_knot) @ self.curve, by_unit @ self.unseen


class Totals(NamedTuple):
    sums: Sums
    slopes: Slopes | None = None


def denominators(estimator: Estimator, pooled: Pooled) -> Sums:
    """For each unit: its sentences, and how they were sampled. No weight changes these."""
    cells, units = pooled.cells, pooled.units
    sentences = np.bincount(cells["unit"], cells["sentences"], len(units)).astype(float)
    inclusion = units["inclusion"].to_numpy(float)
    in_frame = inclusion >= MIN_INCLUSION
    labelled = np.flatnonzero(cells["label"] >= 0)
    labels = rows_of(estimator.answers, cells["label"][labelled])
    of_units = {
        "sentences": sentences,
        "framed": sentences * in_frame * (1 - units["left_out"].to_numpy(float)),
        "unframed": sentences * ~in_frame,
        "per_inclusion": sentences / np.where(in_frame, inclusion * estimator.correcting_share, np.inf),
        "inclusion_probability": inclusion * in_frame,
        "outside": sentences * units["archive"].notna().to_numpy(),
    }
    of_labels = design_based.draws(labels, estimator.correcting_share) | {"read": ~np.isnan(labels["value"])}
    return Sums(of_units, of_labels, indicators(cells["unit"][labelled], len(units)).T.tocsr())


def total(estimator: Estimator, units: pd.DataFrame, parts: Cells) -> Totals:
    cells, size = parts.cells, len(parts.unit)
    labelled = rows_of(cells, np.flatnonzero(cells["label"] >= 0))
    label = rows_of(estimator.answers, labelled["label"])
    labelled, label = (rows_of(each, ~np.isnan(label["value"])) for each in (labelled, label))
    known, labels_in = label["value"] * labelled["weight"], indicators(labelled["part"], size).T.tocsr()
    of_labels = {"known": known, "open": known % 1 > 0, "settled": known == 1}
    of_labels |= design_based.parts(label, labelled, estimator.power, estimator.correcting_share)
    if not (model := estimator.model):
        return Totals(Sums(_over_cells(estimator, parts)[0], of_labels, labels_in))

    fitted, unseen, variance = model.shifts(units)
    effect = model.effects["effect"].to_numpy()
    shifts = Shifts(model.curve @ effect, fitted @ effect, variance + fitted @ model.effects["variance"].to_numpy())
    sums, by_knot = _over_cells(estimator, parts, shifts)
    corrects, stated = label["corrects"] > 0, labelled["stated"]
    answered, rise = corrects * labelled["attributed"] * label["value"], np.where(corrects, stated * label["rise"], 0)
    of_labels |= {
        "chance_variance": (unsettled := known * (1 - known)),
        "residual": np.where(corrects, stated * (label["value"] - label["fitted"]), 0),
        "information": rise,
        # What no other pass of a language model could change.
        "firm": known * (corrects | ~label["by_model"]),
        "weight_residual": answered * (labelled["weight"] - stated),
        "weight_information": answered * stated * (1 - stated),
    }
    # These two are also needed for each document.
    sums["expected"] += labels_in @ known
    sums["weight_rise"] += labels_in @ unsettled
    rises = indicators(np.where(corrects, label["row"], -1).astype(int), len(model.labels), rise)
    by_unit = indicators(parts.unit, len(units), sums["rise"])
    slopes = Slopes(by_unit, by_knot, fitted, unseen, model.curve, labels_in @ rises @ model.design)
    return Totals(Sums(sums, of_labels, labels_in), slopes)


def _over_cells(estimator: Estimator, parts: Cells, shifts: Shifts | None = None) -> tuple[Columns, np.ndarray]:
    """Each part's sums, most of which are over the sentences that no label settles, and its slope on each knot."""
    sums: Columns = defaultdict(lambda: np.zeros(len(parts.unit)))
    by_knot = np.zeros((len(parts.unit), len(terms.KNOTS)))
    for rows in blocks_of(parts.cells["part"], CELLS_AT_ONCE):
        cells = rows_of(parts.cells, rows)
        first, last = cells["part"][[0, -1]] if rows.stop else (0, -1)
        part, own = cells["part"] - first, slice(first, last + 1)
        # A label that only predicts has no value, and stands in for the sentence's score.
        labelled, scores = np.flatnonzero(cells["label"] >= 0), cells["probability"].astype(float)
        is_open = np.ones(len(part))
        scores[labelled] = estimator.answers["probability"][cells["label"][labelled]]
        is_open[labelled] = np.isnan(estimator.answers["value"][cells["label"][labelled]])
        weight, squared = cells["weight"] * is_open, cells["weight_squared"] * is_open
        found = {
            "predicted": cells["probability"] * cells["stated"],
            "open": cells["sentences"] * is_open,
            "open_weight": weight,
            "open_predicted": weight * estimator.power.predict(scores),
        }
        if shifts:
            scores, unit = terms.log_odds(scores), parts.unit[own]
            knots = terms.between_knots(scores)
            chance, rise = chances(scores + knots @ shifts.curve + shifts.mean[unit][part], shifts.variance[unit], part)
            found |= {
                "expected": (expected := weight * chance),
                "chance_variance": expected - squared * chance**2,
                "rise": weight * rise,
                "weight_rise": expected - squared * chance,
            }
            places = knots.indices + part.repeat(2) * len(terms.KNOTS)
            slopes = np.bincount(places, knots.data * found["rise"].repeat(2), by_knot[own].size)
            by_knot[own] = slopes.reshape(-1, len(terms.KNOTS))
        for name, values in found.items():
            sums[name][own] = np.bincount(part, values)
    return dict(sums), by_knot
