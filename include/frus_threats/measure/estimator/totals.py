"""What the labels and the error model say of the chosen sentences, as totals that add up over any group."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from frus_threats.labels.frames import MIN_INCLUSION
from frus_threats.measure.estimator import design_based, terms
from frus_threats.measure.estimator.cells import Cells
from frus_threats.measure.estimator.error_model import chances
from frus_threats.measure.estimator.scored import Scored

if TYPE_CHECKING:
    from frus_threats.measure.estimator.estimator import Estimator

type Sums = dict[str, np.ndarray]


class Slopes(NamedTuple):
    """How each part's expected count moves with the error model's effects, as factors, which are small."""

    # Parts by units, and parts by the knots of the curve.
    by_unit: sparse.csr_array
    by_knot: sparse.csr_array
    # Units by fitted effects and by those that no label is from, and knots by fitted effects.
    fitted: sparse.csr_array
    unseen: sparse.csr_array
    curve: sparse.csr_array
    # How the fitted count among a part's random labels moves with each fitted effect.
    of_labels: sparse.csr_array

    def of(self, members: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csr_array]:
        """For groups by parts: how each group's count moves with each fitted effect, and with each unseen one."""
        by_unit = members @ self.by_unit
        return by_unit @ self.fitted + members @ self.by_knot @ self.curve, by_unit @ self.unseen


class Totals(NamedTuple):
    # Each has an item for each part.
    sums: Sums
    slopes: Slopes | None = None


def denominators(estimator: Estimator, scored: Scored) -> Sums:
    """For each unit: its sentences, and how they were sampled. No weight changes these."""
    in_unit, units = scored.chosen.in_unit, scored.units
    sentences = np.bincount(in_unit.indices, minlength=len(units)).astype(float)
    inclusion = units["inclusion"].to_numpy(float)
    in_frame = inclusion >= MIN_INCLUSION
    labelled = np.flatnonzero(scored.label >= 0)
    labels, of_labels = estimator.labels.iloc[scored.label[labelled]], in_unit[labelled].T
    drawn = design_based.draws(labels, estimator.correcting_share)
    return {
        "sentences": sentences,
        "unread": sentences - of_labels @ labels["value"].notna().to_numpy(float),
        "framed": sentences * in_frame * (1 - units["left_out"].to_numpy()),
        "unframed": sentences * ~in_frame,
        "per_inclusion": sentences / np.where(in_frame, inclusion * estimator.correcting_share, np.inf),
        "inclusion_probability": inclusion * in_frame,
        "outside": sentences * units["archive"].notna().to_numpy(),
    } | {name: of_labels @ each.astype(float) for name, each in drawn.items()}


def total(estimator: Estimator, units: pd.DataFrame, pooled: Cells) -> Totals:
    cells, size = pooled.cells, len(pooled.unit)
    part, is_open = cells["part"].to_numpy(), (cells["label"] < 0).to_numpy(copy=True)
    label = estimator.labels.iloc[cells["label"][~is_open]]
    labelled = cells[~is_open].set_axis(label.index)
    # A label that only predicts has no value, and stands in for the sentence's score.
    has_value, scores = label["value"].notna().to_numpy(), cells["probability"].to_numpy(copy=True)
    scores[~is_open] = label["probability"]
    is_open[~is_open] = ~has_value
    label, labelled = label[has_value], labelled[has_value]

    def over_cells(values: np.ndarray | pd.Series) -> np.ndarray:
        return np.bincount(part, values, size).astype(float, copy=False)

    def over_labels(values: np.ndarray | pd.Series) -> np.ndarray:
        return np.bincount(labelled["part"], values, size)

    weight, squared = (cells[name].to_numpy() * is_open for name in ("weight", "weight_squared"))
    known = label["value"] * labelled["weight"]
    sums = {
        "predicted": over_cells(cells["probability"] * cells["stated"]),
        "known": over_labels(known),
        "open": over_cells(cells["sentences"] * is_open) + over_labels((known % 1) > 0),
        "settled": over_labels(known == 1),
        "open_weight": over_cells(weight),
        "open_predicted": over_cells(weight * estimator.power.predict(scores)),
    }
    parts = design_based.parts(label, labelled, estimator.power, estimator.correcting_share)
    sums |= {name: over_labels(each) for name, each in parts.items()}
    if not (model := estimator.model):
        return Totals(sums)

    fitted, unseen, variance = model.shifts(units)
    effect, scores, unit = model.effects["effect"].to_numpy(), terms.log_odds(scores), pooled.unit[part]
    knots = terms.between_knots(scores)
    variance += fitted @ model.effects["variance"].to_numpy()
    chance, rise = chances(scores + knots @ (model.curve @ effect) + (fitted @ effect)[unit], variance[unit])
    corrects = label["corrects"]
    by_model = ~corrects & (label["coder_kind"] == "model")
    answered = corrects * labelled["attributed"] * label["value"]
    expected, unsettled = over_cells(weight * chance), over_labels(known * (1 - known))
    sums |= {
        "expected": expected + sums["known"],
        "chance_variance": expected - over_cells(squared * chance**2) + unsettled,
        "rise": over_cells(weight * rise),
        "residual": over_labels((labelled["stated"] * (label["value"] - label["fitted"])).where(corrects, 0)),
        "information": over_labels((labelled["stated"] * label["rise"]).where(corrects, 0)),
        "by_other_pass": expected + over_labels(known * by_model),
        "weight_rise": over_cells(chance * (weight - squared)) + unsettled,
        "weight_residual": over_labels(answered * (labelled["weight"] - labelled["stated"])),
        "weight_information": over_labels(answered * labelled["stated"] * (1 - labelled["stated"])),
    }
    by_unit = terms.indicators(pooled.unit, len(units), sums["rise"])
    by_knot = terms.indicators(part, size, weight * rise).T.tocsr() @ knots
    design = model.design[model.labels.index.get_indexer(label.loc[corrects, "row"])]
    label_rises = (labelled["stated"] * label["rise"])[corrects].to_numpy(float)
    of_labels = terms.indicators(labelled.loc[corrects, "part"].to_numpy(), size, label_rises).T.tocsr() @ design
    return Totals(sums, Slopes(by_unit, by_knot, fitted, unseen, model.curve, of_labels))
