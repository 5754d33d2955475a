"""A hidden Markov model of a week's underlying share, on hmmlearn's forward-backward algorithm.

The share is one of a fixed ladder of levels around the series' normal one. Each week it either stays, or is drawn
afresh from the ladder, for good or for that week alone. A regime is a band of levels, so its name does not depend on
what the fit finds.
"""

from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from hmmlearn.base import BaseHMM
from scipy.optimize import minimize

REGIMES = ("calm", "normal", "tense", "crisis")
# Where normal, tense and crisis begin: at this multiple of the normal share, and at least this far above it.
BORDERS = ((0.7, -1.0), (1.4, 0.02), (1.75, 0.05))
LEVELS_A_REGIME = 3
# A longer gap counts as this many weeks, so that a stray date centuries off costs nothing.
LONGEST_GAP = 52
# `stay`, `shock`, and the centre and spread of the log of a new level over the normal share. The lower bounds keep
# a short series, which cannot show how rare a sudden crisis is, from ruling one out.
START, BOUNDS = (0.8, 0.2, 0.0, 0.4), ((0.0, 0.98), (0.2, 0.9), (-3.0, 1.0), (0.25, 2.0))
# Levels are drawn from Student's t, whose tails leave room for a crisis in a series that has had none.
FREEDOM = 2
# A week of this many sentences counts half toward the normal share.
THIN_WEEK = 20
# The weight of neighbouring weeks in the correlation within documents, which only they show if weeks have one each.
NEIGHBOURS_WEIGHT = 10.0


class _Chain(BaseHMM):
    """Takes each week's likelihood at each level, in place of its counts."""

    def _compute_likelihood(self, X: np.ndarray) -> np.ndarray:
        return X

    def forward_backward(self, likelihood: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """The log likelihood, and each level's probability given the weeks so far and given all."""
        # No public method gives the second.
        _, score, smoothed, filtered, _ = self._fit_scaling(likelihood)
        return score, filtered, smoothed


class Levels(NamedTuple):
    """Each week's probability of each level: from earlier weeks, from those and the week itself, and from all."""

    ahead: np.ndarray
    filtered: np.ndarray
    smoothed: np.ndarray


class Model(NamedTuple):
    """`weeks`, in its methods, are rows as `count_weeks` makes them."""

    normal: float
    levels: np.ndarray
    # The regime of each level, as an index of REGIMES.
    regimes: np.ndarray
    # The chance of each level, when one is drawn afresh.
    weights: np.ndarray
    document_correlation: float
    # The chance that the lasting level stays from one week to the next, and that a week has a level of its own.
    stay: float = 0.0
    shock: float = 0.0

    @classmethod
    def constant(cls, weeks: pd.DataFrame) -> Self:
        """The model without regimes: every week is at the normal level."""
        # Full weeks count alike, or a crisis, which leaves most documents, would set the level.
        # The median of very thin weeks lies far below their mean, so those are pooled with their neighbours.
        stretch = (weeks["sentences"].clip(upper=THIN_WEEK).cumsum() - 1) // THIN_WEEK
        sentences, expected = weeks[["sentences", "expected"]].groupby(stretch).sum().to_numpy().T
        weights = sentences / (sentences + THIN_WEEK)
        median = np.quantile(expected / sentences, 0.5, weights=weights, method="inverted_cdf")
        normal = float(np.clip(median, 0.001, 0.999))
        regimes = np.array([REGIMES.index("normal")])
        return cls(normal, np.array([normal]), regimes, np.ones(1), _document_correlation(weeks))

    @classmethod
    def fit(cls, weeks: pd.DataFrame) -> Model:
        """By maximum quasi-likelihood. Nothing is random."""
        constant = cls.constant(weeks)
        levels, regimes = ladder(constant.normal)
        model = constant._replace(levels=levels, regimes=regimes)
        likelihood = model._likelihood(weeks)[0]
        logs = np.log(levels / model.normal)
        widths = np.gradient(logs)

        def at(stay: float, shock: float, centre: float, spread: float) -> Model:
            weights = widths * (1 + ((logs - centre) / spread) ** 2 / FREEDOM) ** (-(FREEDOM + 1) / 2)
            return model._replace(stay=stay, shock=shock, weights=weights / weights.sum())

        def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
            tried, (centre, spread) = at(*parameters), parameters[2:]
            score, by_stay, by_shock, by_weight = tried._score_and_slopes(likelihood)
            distance = (logs - centre) / spread
            by_log_weight = tried.weights * (by_weight - by_weight @ tried.weights)
            by_centre = by_log_weight * (FREEDOM + 1) * distance / (FREEDOM + distance**2) / spread
            slopes = np.array([by_stay, by_shock, by_centre.sum(), by_centre @ distance])
            return -score / len(weeks), -slopes / len(weeks)

        return at(*minimize(loss, START, method="L-BFGS-B", jac=True, bounds=BOUNDS, options={"ftol": 1e-5}).x)

    @property
    def week_correlation(self) -> float:
        """Between two sentences of one week, from different documents."""
        mean = self.weights @ self.levels
        return float(self.weights @ (self.levels - mean) ** 2 / (mean * (1 - mean)))

    def infer(self, weeks: pd.DataFrame) -> Levels:
        likelihood, rows, _ = self._likelihood(weeks)
        _, filtered, smoothed = self._chain().forward_backward(self._lasting(likelihood))
        ahead = (1 - self.shock) * self._ahead(filtered)[rows] + self.shock * self.weights
        return Levels(ahead, *(self._own_levels(each, likelihood)[rows] for each in (filtered, smoothed)))

    def bic(self, weeks: pd.DataFrame) -> float:
        likelihood, _, scale = self._likelihood(weeks)
        parameters = 2 + len(START) * (len(self.levels) > 1)
        return -2 * (self._chain().score(self._lasting(likelihood)) + scale) + parameters * np.log(len(weeks))

    def _score_and_slopes(self, likelihood: np.ndarray) -> tuple[float, float, float, np.ndarray]:
        """The log likelihood, and its slope on `stay`, on `shock` and on each of the weights."""
        lasting = self._lasting(likelihood)
        score, filtered, smoothed = self._chain().forward_backward(lasting)
        by_ahead, by_lasting = smoothed / self._ahead(filtered), smoothed / lasting
        by_fresh, by_own = by_ahead[1:].sum(axis=0), by_lasting.sum(axis=1) @ likelihood
        by_stay = np.vdot(by_ahead[1:], filtered[:-1]) - by_fresh @ self.weights
        by_shock = by_own @ self.weights - np.vdot(by_lasting, likelihood)
        return score, by_stay, by_shock, by_ahead[0] + (1 - self.stay) * by_fresh + self.shock * by_own

    def _ahead(self, filtered: np.ndarray) -> np.ndarray:
        """Each week's probability of each lasting level, from earlier weeks alone."""
        return np.vstack([self.weights, self.stay * filtered[:-1] + (1 - self.stay) * self.weights])

    def _lasting(self, likelihood: np.ndarray) -> np.ndarray:
        """Each week's likelihood at each lasting level, which the week may have left for one of its own."""
        return (1 - self.shock) * likelihood + self.shock * (likelihood @ self.weights)[:, None]

    def _own_levels(self, lasting: np.ndarray, likelihood: np.ndarray) -> np.ndarray:
        """From the probabilities of the lasting levels to those of the week's own."""
        before = lasting / self._lasting(likelihood)
        return likelihood * ((1 - self.shock) * before + self.shock * before.sum(axis=1, keepdims=True) * self.weights)

    def _chain(self) -> _Chain:
        chain = _Chain(len(self.levels), implementation="scaling")
        chain.startprob_ = self.weights
        chain.transmat_ = self.stay * np.eye(len(self.levels)) + (1 - self.stay) * self.weights
        return chain

    def _likelihood(self, weeks: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, float]:
        """With the empty weeks put in, where the given weeks went, and the log of what all was divided by.

        A week counts as its effective number of sentences, as two of one document are alike. So one long memo says
        little more than one short memo. This quasi-likelihood peaks at the week's own share, even if the correlation
        is misjudged. A beta-binomial one would then peak above it.
        """
        names = ("expected", "sentences", "same_document")
        expected, sentences, same_document = (weeks[name].to_numpy()[:, None] for name in names)
        design_effect = 1 + (sentences * same_document - 1) * self.document_correlation
        logs = (expected * np.log(self.levels) + (sentences - expected) * np.log1p(-self.levels)) / design_effect
        highest = logs.max(axis=1, keepdims=True)
        rows = np.concatenate([[0], np.cumsum(np.diff(weeks.index).clip(max=LONGEST_GAP))])
        likelihood = np.ones((rows[-1] + 1, len(self.levels)))
        likelihood[rows] = np.exp(logs - highest)
        return likelihood, rows, float(highest.sum())


def _document_correlation(weeks: pd.DataFrame) -> float:
    """From how much more a week's documents differ than by chance. It is at most what neighbouring weeks suggest,
    since those also differ in their level."""
    expected, sentences, same_document = (weeks[name].to_numpy() for name in ("expected", "sentences", "same_document"))
    mean, by_chance = np.clip(expected.sum() / sentences.sum(), 0.001, 0.999), 1 / sentences
    precision = 1 / (by_chance[1:] + by_chance[:-1])
    excess = precision @ np.diff(expected / sentences) ** 2 / (mean * (1 - mean)) - len(precision)
    room = precision @ (same_document[1:] + same_document[:-1]) - len(precision)
    most = excess / max(room, 1)
    within = (weeks["excess"].sum() + most * NEIGHBOURS_WEIGHT) / (weeks["room"].sum() + NEIGHBOURS_WEIGHT)
    return float(np.clip(min(within, most), 0.01, 0.9))


def ladder(normal: float) -> tuple[np.ndarray, np.ndarray]:
    """The levels, evenly spaced in logs within each regime, and the regime of each."""
    borders = [max(multiple * normal, normal + points) for multiple, points in BORDERS]
    edges = [normal / 8, *borders, 3 * borders[-1]]
    levels = np.concatenate([np.geomspace(*band, 2 * LEVELS_A_REGIME + 1)[1::2] for band in pairwise(edges)])
    possible = levels < 1
    return levels[possible], np.arange(len(REGIMES)).repeat(LEVELS_A_REGIME)[possible]


def count_weeks(documents: pd.DataFrame) -> pd.DataFrame:
    """A row for each week that has sentences, by its number, from documents with `date`, `sentences` and `expected`."""
    # 1 January 1970 was a Thursday.
    numbers, week = np.unique((documents["date"].to_numpy("datetime64[D]").astype(int) + 3) // 7, return_inverse=True)
    sizes, counts = documents[["sentences", "expected"]].to_numpy(float).T
    sentences, expected, squares = (np.bincount(week, each) for each in (sizes, counts, sizes**2))
    share, freedom = expected / sentences, np.bincount(week) - 1
    between = np.bincount(week, sizes * (counts / sizes - share[week]) ** 2)
    columns = {
        "period": (numbers * 7 - 3).astype("datetime64[D]"),
        "sentences": sentences,
        "expected": expected,
        # The chance that two of its sentences share a document.
        "same_document": squares / sentences**2,
        # How much more its documents differ than by chance, and how much more they would at a correlation of 1.
        "excess": between - share * (1 - share) * freedom,
        "room": share * (1 - share) * (sentences - squares / sentences - freedom),
    }
    return pd.DataFrame(columns, numbers)
