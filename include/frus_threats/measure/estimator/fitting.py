"""Fitting the error model. GPBoost estimates how far the shifts spread, and their posterior follows from that."""

import logging

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from frus_threats.measure.estimator import terms
from frus_threats.measure.estimator.error_model import COEFFICIENT, ErrorModel
from frus_threats.measure.estimator.grouping import row_squares

# With fewer labels, the default spreads stand.
MIN_LABELS_FOR_SPREADS = 500
# A nested term's default counts for as much as labels with this sum of squared errors. A crossed term's counts for
# this many levels, since two or three say little of their spread.
DEFAULT_ERRORS, DEFAULT_LEVELS = 15, 2
# A nested spread is often estimated at 0 by chance, which would collapse an interval.
LEAST_SHARE_OF_DEFAULT, WIDEST_SPREAD = 0.7, 2.0
MAX_STEPS, TOLERANCE, LONGEST_STEP = 60, 0.005, 2.0


def fit(labels: pd.DataFrame) -> pd.DataFrame:
    """The rows of error_effects, from labels with their `value`, `probability` and covariates."""
    spreads = estimate_spreads(labels)
    shifts = [
        pd.DataFrame({"term": term, "level": level.names.sort_values(), "spread": spreads[term]})
        for term, level in terms.levels(labels).items()
    ]
    coefficients = pd.DataFrame(terms.COEFFICIENTS.items(), columns=["level", "spread"]).assign(term=COEFFICIENT)
    effects = pd.concat([*shifts, coefficients], ignore_index=True).astype({"term": "str", "level": "str"})
    nested = effects["term"].isin(terms.NESTED).to_numpy()
    effects = effects.assign(ordinal=effects.index, effect=0.0, variance=nested * effects["spread"] ** 2)

    model, each = ErrorModel(labels, effects), sparse.eye_array(len(effects), format="csr")
    for _ in range(MAX_STEPS):
        chance, rise = model.fitted()
        errors, precision = labels["value"].to_numpy(float) - chance, model.precision(rise)
        gradient = model.design.T @ errors - (effects["effect"] / effects["spread"] ** 2).to_numpy()
        own, shared = precision.loadings(each)
        step = own @ (own.T @ gradient) + shared @ (precision.root @ precision.root.T @ (shared.T @ gradient))
        longest = np.abs(model.design @ step).max()
        effects["effect"] += step / max(1, longest / LONGEST_STEP)
        effects["variance"] = row_squares(own)
        if longest < TOLERANCE:
            break
    return effects


def estimate_spreads(labels: pd.DataFrame) -> dict[str, float]:
    spreads = dict(terms.SPREADS)
    errors = np.sum((labels["value"].to_numpy(float) - expit(terms.log_odds(labels["probability"].to_numpy()))) ** 2)
    levels = terms.levels(labels)
    for term, variance in _variances(labels).items():
        default = terms.SPREADS[term] ** 2
        weights = [errors, DEFAULT_ERRORS] if term in terms.NESTED else [len(levels[term].names) - 1, DEFAULT_LEVELS]
        average = np.average([np.fmin(variance, WIDEST_SPREAD**2), default], weights=weights)
        spreads[term] = float(np.sqrt(max(average, (term in terms.NESTED) * LEAST_SHARE_OF_DEFAULT**2 * default)))
    return spreads


def _variances(labels: pd.DataFrame) -> dict[str, float]:
    """As GPBoost finds them. There are none where the labels are too few, or all alike."""
    scores, values = terms.log_odds(labels["probability"].to_numpy()), labels["value"].to_numpy(float)
    levels = {term: pd.factorize(level.codes)[0] for term, level in terms.levels(labels).items()}
    varying = [term for term in terms.NESTED | terms.CROSSED if levels[term].max() > 0]
    if len(labels) < MIN_LABELS_FOR_SPREADS or not varying or values.min() == values.max():
        return {}

    import gpboost

    gpboost.register_logger(logging.getLogger(__name__))
    covariates = np.column_stack([scores, np.maximum(scores + 3, 0), labels["context"]])
    covariates = np.column_stack([np.ones(len(labels)), covariates[:, np.ptp(covariates, axis=0) > 0]])
    start = np.array([terms.SPREADS[term] ** 2 for term in varying])
    mixed = gpboost.GPModel(
        group_data=np.column_stack([levels[term] for term in varying]),
        likelihood="bernoulli_logit",
        matrix_inversion_method="cholesky",
        num_parallel_threads=1,
    )
    mixed.fit(values, X=covariates, params={"init_cov_pars": start, "delta_rel_conv": 1e-5, "maxit": 200})
    return dict(zip(varying, mixed.get_cov_pars(format_pandas=False).ravel().tolist(), strict=True))
