"""The terms of the error model: what moves a label's log odds away from those of its score.

A curve over the score, a slope on the document's mean score, and a shift for each level of each grouping below.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from frus_threats.measure.estimator.grouping import factorize, indicators

# Standard deviations of the shifts, in log odds, until labels say otherwise. Each level lies within one of the next.
NESTED = {"document": 0.5, "month": 0.25, "year": 0.15, "volume": 0.2}
CROSSED = {"decade": 0.2, "kind": 0.6, "agency": 0.6, "side": 0.6}
# No default label is from outside FRUS, so this one is an assumption: the odds there are within a factor of four.
OUTSIDE = {"archive": 0.7}
SPREADS = NESTED | CROSSED | OUTSIDE

KNOTS = np.arange(-9.0, 8, 2)
# The curve is a line, plus a departure from it at each knot.
CURVE = np.column_stack([np.ones(len(KNOTS)), KNOTS + 2, np.eye(len(KNOTS))])
COEFFICIENTS = {"intercept": 1.0, "slope": 0.3, **{f"knot {knot:.0f}": 0.3 for knot in KNOTS}, "context": 0.3}

COVARIATES = ["archive", "month", "kind", "agency", "side", "context"]
# One row for each document. `context` is its mean score in log odds, with a few calm sentences added.
DOCUMENT_COVARIATES = """
    SELECT volume, document, if(starts_with(volume, 'own-'), volume, NULL) AS archive,
        coalesce(strftime(date, '%Y-%m'), 'undated') AS month, coalesce(kind, 'unknown') AS kind, sentences,
        ln((expected + 0.05) / (sentences - expected + 5)) AS context
    FROM documents JOIN document_scores USING (volume, document) WHERE construct = {construct}
"""
# Of a sentence's row of voices, which is named __voice.
AGENCY = "coalesce(__voice.agency, 'unknown')"
SIDE = "if(__voice.side NOT IN ('United States', 'unknown'), 'foreign', coalesce(__voice.side, 'unknown'))"


class Levels(NamedTuple):
    # Each row's place among the names, or -1 where it has no level.
    codes: np.ndarray
    names: pd.Index

    def renamed(self, names: pd.Index) -> Levels:
        codes, distinct = pd.factorize(names)
        return Levels(codes[self.codes], distinct)

    def within(self, outer: Levels) -> Levels:
        codes, of_outer, own = factorize(outer.codes, self.codes, len(self.names))
        return Levels(codes, outer.names[of_outer] + "/" + self.names[own])


def levels(rows: pd.DataFrame) -> dict[str, Levels]:
    """Each row's level in each grouping."""

    def of(column: str) -> Levels:
        codes, names = pd.factorize(rows[column])
        return Levels(codes, names.astype("str"))

    volume, month = of("volume"), of("month")
    in_volume = month.within(volume)
    return {
        "document": of("document").within(in_volume),
        "month": in_volume,
        "year": month.renamed(month.names.str[:4]).within(volume),
        "volume": volume,
        "decade": month.renamed(month.names.str[:3] + "0s"),
        **{name: of(name) for name in ("kind", "agency", "side", "archive")},
    }


class Placed(NamedTuple):
    """The levels of some rows, which are the same for every construct."""

    # Rows by the levels of one grouping after another, and each grouping's names.
    matrix: sparse.csr_array
    names: dict[str, pd.Index]

    @classmethod
    def of(cls, rows: pd.DataFrame) -> Placed:
        own, count = levels(rows), 0
        columns = np.empty((len(own), len(rows)), np.int32)
        for column, (codes, names) in zip(columns, own.values(), strict=True):
            column[:] = np.where(codes < 0, -1, codes + count)
            count += len(names)
        return cls(indicators(columns.T.copy(), count), {term: level.names for term, level in own.items()})


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    inside = np.asarray(probabilities, float).clip(1e-9, 1 - 1e-9)
    return np.log(inside / (1 - inside)).clip(KNOTS[0], KNOTS[-1])


def knot_before(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """That of each score, in log odds, and how far the score is on the way to the next."""
    place = (scores - KNOTS[0]) / (KNOTS[1] - KNOTS[0])
    left = np.minimum(place.astype(int), len(KNOTS) - 2)
    return left, place - left


def between_knots(scores: np.ndarray) -> sparse.csr_array:
    """The weights that interpolate each score between its two knots."""
    left, past = knot_before(scores)
    weights, columns = np.column_stack([1 - past, past]), np.column_stack([left, left + 1])
    return sparse.csr_array(
        (weights.ravel(), columns.ravel(), np.arange(0, 2 * len(scores) + 1, 2)), shape=(len(scores), len(KNOTS))
    )
