"""What the labels and the error model say of the chosen sentences, as totals that add up over any group."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import sparse

from frus_threats.labels.frames import MIN_INCLUSION
from frus_threats.measure.estimator import design_based
from frus_threats.measure.estimator.cells import Parts, Pooled
from frus_threats.measure.estimator.grouping import Columns, indicators, rows_of
from frus_threats.measure.estimator.subtotals import Shifts, Subtotals
from frus_threats.parallel import map_in_threads

if TYPE_CHECKING:
    from frus_threats.measure.estimator.estimator import Estimator


class Sums(NamedTuple):
    """What adds up over any group of subtotals, or of combinations."""

    of_each: Columns
    # The sums that only labelled sentences add to, with a matrix that says where each of those is.
    of_labels: Columns
    labels_in: sparse.csr_array

    def over(self, members: sparse.csr_array) -> Columns:
        sums, labels_in = {name: members @ each for name, each in self.of_each.items()}, members @ self.labels_in
        return sums | {name: sums.get(name, 0) + labels_in @ each for name, each in self.of_labels.items()}


class Slopes(NamedTuple):
    """How each subtotal's expected count moves with each fitted effect of the error model, and with each unseen one."""

    by_effect: sparse.csr_array
    by_unseen: sparse.csr_array
    # How the fitted count among its random labels moves with each fitted effect.
    of_labels: sparse.csr_array


class Totals(NamedTuple):
    # Each subtotal's combination, and its row of the weights' groups.
    combination: np.ndarray
    group: np.ndarray
    sums: Sums
    # From the name of a sum to a matrix of subtotals by documents.
    in_documents: Callable[[str], sparse.csr_array]
    slopes: Slopes | None = None


def denominators(estimator: Estimator, pooled: Pooled, combination: np.ndarray) -> Sums:
    """For each combination: its sentences, and how they were sampled. No weight changes these."""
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
        "inclusion_probability": sentences * inclusion * in_frame,
        "outside": sentences * units["archive"].notna().to_numpy(),
    }
    of_labels = design_based.draws(labels, estimator.correcting_share) | {"read": ~np.isnan(labels["value"])}
    sums = {name: np.bincount(combination, each).astype(float) for name, each in of_units.items()}
    return Sums(sums, of_labels, indicators(combination[cells["unit"][labelled]], len(sums["sentences"])).T.tocsr())


def total(estimator: Estimator, pooled: Pooled, parts: Parts, combination: np.ndarray, threads: int) -> Totals:
    shifts = None
    if model := estimator.model:
        effects, context = model.effects_of(pooled.levels), model.context(pooled.units)
        effect, levels = model.effects["effect"].to_numpy(), pooled.levels.matrix
        mean = levels @ (effects.fitted @ effect) + context @ effect
        shifts = Shifts(model.curve @ effect, mean, levels @ effects.variance)
    blocks = map_in_threads(
        lambda rows: Subtotals.of(estimator, parts.cells_of(rows), combination, shifts), parts.blocks, threads
    )
    sums, of_parts, labelled = Subtotals.joined(blocks)
    names, subtotal, unit = (sums.pop("combination"), sums.pop("group")), of_parts["subtotal"], of_parts["unit"]
    size = len(sums["open"])

    label = rows_of(estimator.answers, labelled["label"])
    labelled, label = (rows_of(each, ~np.isnan(label["value"])) for each in (labelled, label))
    given, labels_in = label["value"] * labelled["weight"], indicators(subtotal[labelled["part"]], size).T.tocsr()
    selected = label["selected"]
    known = given * ~selected
    of_labels = {"known": known, "open": known % 1 > 0, "settled": known == 1}
    of_labels |= {"selected_yes": selected & (given == 1), "selected_no": selected & (given == 0)}
    of_labels |= design_based.parts(label, labelled, estimator.power, estimator.correcting_share)

    @cache
    def in_documents(name: str) -> sparse.csr_array:
        shape = size, pooled.document.max(initial=-1) + 1
        return sparse.csr_array((of_parts[name], (subtotal, pooled.document[unit])), shape)

    if not model:
        return Totals(*names, Sums(sums, of_labels, labels_in), in_documents)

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
    np.add.at(of_parts["expected"], labelled["part"], known)
    np.add.at(of_parts["weight_rise"], labelled["part"], unsettled)
    sums |= {name: np.bincount(subtotal, of_parts[name]).astype(float) for name in ("expected", "rise", "weight_rise")}
    rises = indicators(np.where(corrects, label["row"], -1).astype(int), len(model.labels), rise)
    by_unit = sparse.csr_array((of_parts.pop("rise"), (subtotal, unit)), (size, len(pooled.units)))
    by_level, by_knot = by_unit @ levels, sparse.csr_array(sums.pop("by_knot"))
    by_effect = by_level @ effects.fitted + (by_knot @ model.curve + by_unit @ context)
    by_level.data *= effects.unseen[by_level.indices]
    by_level.eliminate_zeros()
    slopes = Slopes(by_effect, by_level, labels_in @ rises @ model.design)
    return Totals(*names, Sums(sums, of_labels, labels_in), in_documents, slopes)
