"""Each group's expected count, and all that is unknown about it, as loadings on independent standard normals."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import ndtri, stdtrit

from frus_threats.measure.estimator.grouping import Columns, row_squares
from frus_threats.measure.estimator.totals import Totals

if TYPE_CHECKING:
    from frus_threats.measure.estimator.estimator import Estimator

# Standard deviations in log odds. A group may be one that no term of the model knows, so each has a shift of its own.
GROUP_SPREAD = 0.15
# Between groups that are compared, a difference in errors would pass for a finding, so far more is allowed for.
COMPARED_SPREAD = 0.7
# Weights, such as a pair's probability, err by group, and far more by document.
WEIGHT_GROUP_SPREAD, WEIGHT_DOCUMENT_SPREAD = 0.5, 1.5
# Information is the sum of p(1 - p) over a group's labels. The more it has, the less its shift is held back: this
# much doubles the spread. Otherwise a well-labelled group would keep a part of its error.
TRUSTED_INFORMATION = 10
# A group's labels widen its spread when they stray, but not on less information than this.
STRAYING_INFORMATION = 4
# Two passes of a language model over the same sentences differ in how many they find. This is a share of the count.
PASS_SPREAD = 0.05
# The rule of three: n labels can miss an error that strikes 3 sentences in n. That is two standard deviations.
UNDETECTED_ERRORS = 1.5
# A group's documents may agree by chance, above all if they are few or show no threat. They are taken to differ at
# least as independent sentences would, with this many of each answer added (Agresti and Coull 1998), and as if one of
# the documents had this correlation among its sentences.
ADDED_ANSWERS, USUAL_CORRELATION = 2, 0.05


class Counts(NamedTuple):
    mean: np.ndarray
    # Groups by standard normals that few groups have. Then groups by the effects that all share, and those effects by
    # standard normals of their own.
    loadings: sparse.csr_array
    shared: sparse.csr_array
    root: np.ndarray
    # What labels have settled: the count is a whole number, from `least` to `least + open`.
    least: np.ndarray
    open: np.ndarray
    # The narrower range that is left if the labels which a user selected count too.
    bounds: tuple[np.ndarray, np.ndarray]
    # Where the documents are a sample, and the count so need not be whole: the counts of the printed sentences.
    printed: Counts | None = None

    def variance(self) -> np.ndarray:
        shared = self.shared @ self.root
        return row_squares(self.loadings) + np.einsum("ij,ij->i", shared, shared)


def counts(
    estimator: Estimator,
    totals: Totals,
    members: sparse.csr_array,
    compared: sparse.csr_array,
    sums: Columns,
    group_spread: float,
    strata: sparse.csr_array | None = None,
) -> Counts:
    """`members` is groups by subtotals, and `compared` is compared groups by groups.

    `strata` by groups says within what the compared groups are held against each other.
    """
    assert estimator.model and estimator.precision and totals.slopes
    mean, labels = sums["expected"].copy(), estimator.model.labels
    by_effect, by_unseen = members @ totals.slopes.by_effect, members @ totals.slopes.by_unseen
    nested, shared = estimator.precision.loadings(by_effect)
    root = estimator.precision.root
    loadings = [
        nested,
        by_unseen,
        sparse.diags_array(np.sqrt(sums["chance_variance"].clip(0))),
        PASS_SPREAD * estimator.share_by_model * (sums["expected"] - sums["firm"])[:, None],
        UNDETECTED_ERRORS / len(labels) * sums["open_weight"][:, None],
        WEIGHT_DOCUMENT_SPREAD * (members @ totals.in_documents("weight_rise")),
    ]
    # The fitted effects have taken up part of each group's own shift, and would give it back if that were fitted too.
    of_nested, of_shared = estimator.precision.loadings(compared @ (members @ totals.slopes.of_labels))
    if strata is not None:
        # Within a stratum, only the documents' effects tell the groups apart.
        is_document = (estimator.model.effects["term"] == "document").to_numpy()[: of_nested.shape[1]]
        of_nested, of_shared = of_nested @ sparse.diags_array(is_document.astype(float)), 0 * of_shared
    on_normals, other = of_shared @ root, compared.T.tocsr().indices
    taken = row_squares(of_nested) + (on_normals**2).sum(axis=1)
    given_back = _row_products(nested, of_nested.sorted_indices(), other)
    given_back += _row_products(shared, on_normals @ root.T, other)
    for prefix, spread, less_information, less_rise in (
        ("", group_spread, taken, given_back),
        ("weight_", WEIGHT_GROUP_SPREAD, 0, 0),
    ):
        residual, information, rise = (sums[prefix + name] for name in ("residual", "information", "rise"))
        own_information = compared @ information
        net_information, net_rise = (own_information - less_information).clip(0), (rise - less_rise).clip(0)
        if strata is not None:
            # What a stratum's labels have in common is no group's own, as in Mantel and Haenszel's test. The shift is
            # then the difference between two groups' errors.
            part = _part_of_stratum(information, strata)
            residual, spread = residual - part * (strata.T @ (strata @ residual)), spread * np.sqrt(2)
            net_information *= 1 - compared @ (part * information) / own_information.clip(1e-12)
            net_rise *= (1 - _part_of_stratum(rise, strata)).clip(0)
        shift, variance = _own_shift(compared @ residual, net_information.clip(0), spread)
        mean += net_rise * (compared.T @ shift)
        loadings.append(
            sparse.diags_array(np.sqrt(rise.clip(0) * net_rise)) @ compared.T @ sparse.diags_array(variance**0.5)
        )
    bounds = sums["least"], sums["most"]
    together = sparse.hstack([sparse.csr_array(each) for each in loadings], format="csr")
    return Counts(mean.clip(*bounds), together, shared, root, sums["settled"], sums["open"], bounds)


def _row_products(rows: sparse.csr_array, others: sparse.csr_array | np.ndarray, other: np.ndarray) -> np.ndarray:
    """Each row times its `other` row. Those are long and few, so a copy of one for each row would take gigabytes."""
    items = rows.tocoo()
    matching = others[other[items.row], items.col] if items.nnz else 0
    return np.bincount(items.row, items.data * matching, rows.shape[0]).astype(float)


def _part_of_stratum(values: np.ndarray, strata: sparse.csr_array) -> np.ndarray:
    return values / (strata.T @ (strata @ values)).clip(1e-12)


def _own_shift(residual: np.ndarray, information: np.ndarray, spread: float) -> tuple[np.ndarray, np.ndarray]:
    """The posterior mean and variance of a shift, as in Fay and Herriot (1979)."""
    straying = (residual**2 - information) / (information + STRAYING_INFORMATION) ** 2
    allowed = spread * (1 + information / TRUSTED_INFORMATION)
    variance = 1 / (information + 1 / np.maximum(allowed**2, straying))
    return residual * variance, variance


def with_sampled_documents(
    counts: Counts, expected: sparse.csr_array, sizes: sparse.csr_array, compared: sparse.csr_array, unread: np.ndarray
) -> Counts:
    """Adds the variance of drawing other documents (HC2). `expected` and `sizes` are groups by documents.

    `unread` is the variance that each count has already, since its sentences may go either way.
    """
    sentences, totals = sizes.sum(axis=1), expected.sum(axis=1)
    # A group of one document is held against its compared group's share, and failing that against all.
    alone, compared_sizes = np.diff(sizes.indptr) == 1, compared @ sizes
    wider = np.where(
        np.diff(compared_sizes.indptr) > 1, compared @ totals / (compared @ sentences), totals.sum() / sentences.sum()
    )
    residuals = (expected - sparse.diags_array(np.where(alone, compared.T @ wider, totals / sentences)) @ sizes).tocsr()
    inflation = (sparse.diags_array(~alone / sentences) @ sizes).tocsr()
    inflation.data = (1 - inflation.data) ** -0.5 - 1
    residuals += residuals.multiply(inflation)
    # Student's t, for the number of equal documents that each compared group is worth.
    size, squares = compared @ sentences, row_squares(compared_sizes)
    worth = size**2 / squares
    widened = sparse.diags_array(compared.T @ (stdtrit(np.maximum(worth - 1, 2), 0.975) / ndtri(0.975))) @ residuals
    share = (compared @ counts.mean + ADDED_ANSWERS) / (size + 2 * ADDED_ANSWERS)
    least = share * (1 - share) * (size + USUAL_CORRELATION * squares / worth)
    lacking = (least - compared @ (row_squares(widened) + unread)).clip(0)
    added = sparse.diags_array(sentences) @ compared.T @ sparse.diags_array(lacking**0.5 / size)
    loadings = sparse.hstack([counts.loadings, widened, added.tocsr()], format="csr")
    none = 0 * sentences
    return counts._replace(loadings=loadings, least=none, open=sentences, bounds=(none, sentences), printed=counts)
