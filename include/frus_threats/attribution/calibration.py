"""From the logits of one stage, or of both, to probabilities."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from frus_threats.attribution.candidates import CANDIDATES, Case
from frus_threats.attribution.network import Logits
from frus_threats.attribution.reading import NAMELESS
from frus_threats.tables.attributions import DOMAINS


class Calibration(NamedTuple):
    # A factor for each stage's logits, then a shift for each of NAMELESS as the source.
    pairs: np.ndarray
    # The same, with a shift for each domain.
    domains: np.ndarray

    @classmethod
    def neutral(cls, stages: int) -> Self:
        return cls(*(np.array([1 / stages] * stages + [0] * len(shifted)) for shifted in (NAMELESS, DOMAINS)))

    @classmethod
    def fitted(cls, stages: Sequence[Logits], cases: Sequence[Case], answers: np.ndarray) -> Self:
        """To random labels, which have more threats with no author than the training labels have."""
        rows, (perceiver, source, domain), places = np.arange(len(cases)), answers.T, _nameless(cases)

        def best(chances: Callable[[np.ndarray], np.ndarray], start: np.ndarray) -> np.ndarray:
            return minimize(lambda x: (x[len(stages) :] ** 2).sum() - chances(x).sum(), start, method="L-BFGS-B").x

        start = cls.neutral(len(stages))
        return cls(
            best(lambda values: _of_pairs(stages, places, values)[rows, perceiver, source], start.pairs),
            best(lambda values: _of_domains(stages, values)[rows, domain], start.domains),
        )

    def probabilities(self, stages: Sequence[Logits], cases: Sequence[Case]) -> tuple[np.ndarray, np.ndarray]:
        """Of each pair of a case's candidates, and of each domain."""
        return np.exp(_of_pairs(stages, _nameless(cases), self.pairs)), np.exp(_of_domains(stages, self.domains))


def _nameless(cases: Sequence[Case]) -> np.ndarray:
    """Cases by the place of each of NAMELESS among their candidates."""
    return np.array([[case.actors.index(actor) for actor in NAMELESS] for case in cases])


def _of_pairs(stages: Sequence[Logits], places: np.ndarray, values: np.ndarray) -> np.ndarray:
    shifts = np.zeros((len(places), CANDIDATES))
    np.put_along_axis(shifts, places, values[len(stages) :], 1)
    weighed = sum(each.pairs * factor for each, factor in zip(stages, values, strict=False))
    return log_softmax(weighed + shifts[:, None], (1, 2))


def _of_domains(stages: Sequence[Logits], values: np.ndarray) -> np.ndarray:
    weighed = sum(each.domains * factor for each, factor in zip(stages, values, strict=False))
    return log_softmax(weighed + values[len(stages) :], 1)
