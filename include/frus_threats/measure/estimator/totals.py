"""What the labels and the error model say of each unit, as totals that add up over any group."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from frus_threats.labels.frames import MIN_INCLUSION
from frus_threats.measure.estimator import design_based, terms
from frus_threats.measure.estimator.cells import Cells
from frus_threats.measure.estimator.error_model import chances

if TYPE_CHECKING:
    from frus_threats.measure.estimator.estimator import Estimator


class Totals(NamedTuple):
    """Each has a row for each unit."""

    groups: pd.DataFrame
    sums: pd.DataFrame
    # How its expected count moves with each fitted effect, and with each that no label is from.
    by_effect: sparse.csr_array
    by_unseen: sparse.csr_array
    # How the fitted count among its random labels moves with each fitted effect.
    labels_by_effect: sparse.csr_array


def total(estimator: Estimator, pooled: Cells) -> Totals:
    groups, units, cells = pooled
    unit, size = cells["unit"].to_numpy(int), len(units)
    label = estimator.labels.iloc[cells["label"][cells["label"] >= 0]]
    labelled = cells[cells["label"] >= 0].set_axis(label.index)
    # A label that only predicts has no value, and stands in for the sentence's score.
    has_value = label["value"].notna().to_numpy()
    is_open, scores = (cells["label"] < 0).to_numpy(copy=True), cells["probability"].to_numpy(float, copy=True)
    scores[~is_open] = label["probability"]
    is_open[~is_open] = ~has_value
    label, labelled = label[has_value], labelled[has_value]

    def over_cells(values: np.ndarray | pd.Series) -> np.ndarray:
        return np.bincount(unit, values, size).astype(float)

    def over_labels(values: np.ndarray | pd.Series) -> np.ndarray:
        return np.bincount(labelled["unit"].to_numpy(int), values, size)

    weight, squared = (cells[name].to_numpy(float) * is_open for name in ("weight", "weight_squared"))
    sentences = over_cells(cells["sentences"])
    inclusion = units["inclusion"].to_numpy(float)
    in_frame = inclusion >= MIN_INCLUSION
    known = label["value"] * labelled["weight"]
    sums = {
        "sentences": sentences,
        "predicted": over_cells(cells["probability"] * cells["stated"]),
        "framed": sentences * in_frame * (1 - units["left_out"] / units["document_sentences"]).fillna(0).to_numpy(),
        "unframed": sentences * ~in_frame,
        "per_inclusion": sentences / np.where(in_frame, inclusion * estimator.correcting_share, np.inf),
        "inclusion_probability": inclusion * in_frame,
        "outside": sentences * units["archive"].notna().to_numpy(),
        "known": over_labels(known),
        "open": over_cells(cells["sentences"] * is_open) + over_labels((known % 1) > 0),
        "settled": over_labels(known == 1),
        "open_weight": over_cells(weight),
        "open_predicted": over_cells(weight * estimator.power.predict(scores)),
    }
    parts = design_based.parts(label, labelled, estimator.power, estimator.correcting_share)
    sums |= {name: over_labels(each) for name, each in parts.items()}
    if not (model := estimator.model):
        return Totals(groups, pd.DataFrame(sums), *[sparse.csr_array((size, 0))] * 3)

    fitted, unseen, variance = model.shifts(units)
    effect, scores = model.effects["effect"].to_numpy(), terms.log_odds(scores)
    knots = terms.between_knots(scores)
    variance += fitted @ model.effects["variance"].to_numpy()
    chance, rise = chances(scores + knots @ (model.curve @ effect) + (fitted @ effect)[unit], variance[unit])
    corrects = label["corrects"]
    by_model = ~corrects & (label["coder_kind"] == "model")
    answered = corrects * labelled["attributed"] * label["value"]
    sums |= {
        "expected": over_cells(weight * chance) + sums["known"],
        "chance_variance": over_cells(weight * chance - squared * chance**2) + over_labels(known * (1 - known)),
        "rise": over_cells(weight * rise),
        "residual": over_labels((labelled["stated"] * (label["value"] - label["fitted"])).where(corrects, 0)),
        "information": over_labels((labelled["stated"] * label["rise"]).where(corrects, 0)),
        "by_other_pass": over_cells(weight * chance) + over_labels(known * by_model),
        "weight_rise": over_cells(chance * (weight - squared)) + over_labels(known * (1 - known)),
        "weight_residual": over_labels(answered * (labelled["weight"] - labelled["stated"])),
        "weight_information": over_labels(answered * labelled["stated"] * (1 - labelled["stated"])),
    }
    rises = sparse.diags_array(sums["rise"])
    by_knot = terms.indicators(unit, size).T @ (sparse.diags_array(weight * rise) @ knots)
    by_effect = (rises @ fitted + by_knot @ model.curve).tocsr()
    design = model.design[model.labels.index.get_indexer(label.loc[corrects, "row"])]
    label_rises = sparse.diags_array((labelled["stated"] * label["rise"])[corrects].to_numpy(float))
    of_labels = terms.indicators(labelled.loc[corrects, "unit"].to_numpy(int), size).T @ (label_rises @ design)
    return Totals(groups, pd.DataFrame(sums), by_effect, rises @ unseen, of_labels.tocsr())
