"""Which stages read a sentence. The likelier it is to be a threat, the more time it is worth."""

import json
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from frus_threats.attribution.calibration import Calibration
from frus_threats.attribution.candidates import CANDIDATES, Case
from frus_threats.attribution.model import Model
from frus_threats.attribution.shipped import BLEND_FILE, FIRST_STAGE_FILE, SECOND_STAGE_FILE
from frus_threats.tables.attributions import DOMAINS

if TYPE_CHECKING:
    from frus_threats.attribution.pointer.runtime import SecondStage

# From these threat scores on, a sentence gets all the first stage's networks in place of one, and the encoder too.
FOR_ALL_NETWORKS, FOR_ENCODER = 0.02, 0.1


def probabilities(cases: Sequence[Case], scores: np.ndarray, encoder_threads: int) -> tuple[np.ndarray, np.ndarray]:
    """Of each pair of a case's candidates, and of each domain. With no threads, the first stage answers alone."""
    pairs, domains = np.zeros((len(cases), CANDIDATES, CANDIDATES)), np.zeros((len(cases), len(DOMAINS)))
    first, cuts = first_stage(), [FOR_ALL_NETWORKS, FOR_ENCODER if encoder_threads else np.inf]
    bands = np.digitize(scores, cuts)
    for band in np.unique(bands):
        rows = np.flatnonzero(bands == band).tolist()
        some = [cases[row] for row in rows]
        stages, calibration = [first.raw(some, members=1 if band == 0 else None)], first.calibration
        if band == len(cuts):
            stages, calibration = [*stages, _second_stage(encoder_threads).raw(some)], _blend()
        pairs[rows], domains[rows] = calibration.probabilities(stages, some)
    return pairs, domains


@cache
def first_stage() -> Model:
    return Model.read(FIRST_STAGE_FILE)


@cache
def _second_stage(threads: int) -> SecondStage:
    from frus_threats.attribution.pointer.runtime import SecondStage

    return SecondStage(SECOND_STAGE_FILE, threads)


@cache
def _blend() -> Calibration:
    return Calibration(**{name: np.array(values) for name, values in json.loads(BLEND_FILE.read_bytes()).items()})
