"""What the labels and the error model say of the chosen sentences, as totals that add up over any group."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import sparse

from frus_threats.labels.frames import MIN_INCLUSION
from frus_threats.measure.estimator import design_based, terms
from frus_threats.measure.estimator.cells import Cells, Parts, Pooled
from frus_threats.measure.estimator.error_model import LevelEffects, chances
from frus_threats.measure.estimator.grouping import Columns, indicators, rows_of
from frus_threats.parallel import map_in_threads

if TYPE_CHECKING:
    from frus_threats.measure.estimator.estimator import Estimator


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
    # Units by their levels, and the effects of those.
    levels: sparse.csr_array
    effects: LevelEffects
    # Units by fitted effects, for their context, and knots by fitted effects.
    context: sparse.csr_array
    curve: sparse.csr_array
    # How the fitted count among a part's random labels moves with each fitted effect.
    of_labels: sparse.csr_array

    def of(self, members: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csr_array]:
        """For groups by parts: how each group's count moves with each fitted effect, and with each unseen one."""
        by_unit = members @ self.by_unit
        by_level, by_knot = by_unit @ self.levels, sparse.csr_array(members @ self.by_knot)
        by_effect = by_level @ self.effects.fitted + (by_knot @ self.curve + by_unit @ self.context)
        by_level.data *= self.effects.unseen[by_level.indices]
        by_level.eliminate_zeros()
        return by_effect, by_level


class MergedSlopes(NamedTuple):
    """What `Slopes.of` gives for some groups, which are then the parts of larger ones."""

    by_effect: sparse.csr_array
    by_unseen: sparse.csr_array
    of_labels: sparse.csr_array

    def of(self, members: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csr_array]:
        return members @ self.by_effect, members @ self.by_unseen


class Totals(NamedTuple):
    # Each part's unit, and its row of the weights' groups.
    unit: np.ndarray
    group: np.ndarray
    sums: Sums
    # From the name of a sum to a matrix of parts by documents.
    in_documents: Callable[[str], sparse.csr_array]
    slopes: Slopes | MergedSlopes | None = None

    def merged(self, members: sparse.csr_array) -> Totals:
        """With these groups for its parts. Each takes the `unit` and `group` of its first member."""
        first, sums, slopes = members.indices[members.indptr[:-1]], self.sums, self.slopes
        of_each = {name: members @ each for name, each in sums.of_each.items()}
        return Totals(
            self.unit[first],
            self.group[first],
            Sums(of_each, sums.of_labels, members @ sums.labels_in),
            cache(lambda name: members @ self.in_documents(name)),
            slopes and MergedSlopes(*slopes.of(members), members @ slopes.of_labels),
        )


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


def total(estimator: Estimator, pooled: Pooled, parts: Parts, threads: int) -> Totals:
    shifts = None
    if model := estimator.model:
        effects, context = model.effects_of(pooled.levels), model.context(pooled.units)
        effect, levels = model.effects["effect"].to_numpy(), pooled.levels.matrix
        mean = levels @ (effects.fitted @ effect) + context @ effect
        shifts = Shifts(model.curve @ effect, mean, levels @ effects.variance)
    blocks = map_in_threads(lambda rows: _over_cells(estimator, parts.cells_of(rows), shifts), parts.blocks, threads)
    size = 0
    for own, labelled in blocks:
        labelled["part"] += size
        size += len(own["unit"])
    sums, labelled = (_joined(each, threads) for each in zip(*blocks, strict=True))
    unit, group = sums.pop("unit"), sums.pop("group")

    label = rows_of(estimator.answers, labelled["label"])
    labelled, label = (rows_of(each, ~np.isnan(label["value"])) for each in (labelled, label))
    given, labels_in = label["value"] * labelled["weight"], indicators(labelled["part"], size).T.tocsr()
    selected = label["selected"]
    known = given * ~selected
    of_labels = {"known": known, "open": known % 1 > 0, "settled": known == 1}
    of_labels |= {"selected_yes": selected & (given == 1), "selected_no": selected & (given == 0)}
    of_labels |= design_based.parts(label, labelled, estimator.power, estimator.correcting_share)

    def in_documents(name: str) -> sparse.csr_array:
        document = pooled.document
        return indicators(np.where(sums[name], document[unit], -1), document.max(initial=-1) + 1, sums[name])

    if not model:
        return Totals(unit, group, Sums(sums, of_labels, labels_in), in_documents)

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
    by_unit = indicators(unit, len(pooled.units), sums["rise"])
    among_labels = labels_in @ rises @ model.design
    slopes = Slopes(by_unit, sums.pop("by_knot"), levels, effects, context, model.curve, among_labels)
    return Totals(unit, group, Sums(sums, of_labels, labels_in), in_documents, slopes)


def _joined(blocks: Sequence[Columns], threads: int) -> Columns:
    names = [*blocks[0]]
    joined = map_in_threads(lambda name: np.concatenate([block.pop(name) for block in blocks]), names, threads)
    return dict(zip(names, joined, strict=True))


def _over_cells(estimator: Estimator, block: Cells, shifts: Shifts | None) -> tuple[Columns, Columns]:
    """Each part's sums, most of which are over the sentences that no label settles, and its slope on each knot.
    Then the labelled cells."""
    unit, group, cells = block
    # A label that only predicts has no value. Like one that a user selected, it gives the sentence another score.
    part, labelled, scores = cells["part"], np.flatnonzero(cells["label"] >= 0), cells["probability"].astype(float)
    is_open = np.ones(len(part))
    label = {name: estimator.answers[name][cells["label"][labelled]] for name in ("probability", "value", "selected")}
    scores[labelled], is_open[labelled] = label["probability"], np.isnan(label["value"]) | label["selected"]
    weight, squared = cells["weight"] * is_open, cells["weight_squared"] * is_open
    of_parts = {"unit": unit, "group": group}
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
        found |= {
            "expected": (expected := weight * chance),
            "chance_variance": expected - squared * chance**2,
            "rise": (rise := weight * rise),
            "weight_rise": expected - squared * chance,
        }
        by_knot = np.bincount(place := part * count + left, rise * (1 - past), len(unit) * count).astype(float)
        np.add.at(by_knot, place + 1, rise * past)
        of_parts["by_knot"] = by_knot.reshape(-1, count)
    sums = {name: np.bincount(part, values).astype(float, copy=False) for name, values in found.items()}
    return of_parts | sums, rows_of(cells, labelled)
