"""The estimator for a step. Each collection and each step would otherwise load and factor the same fit again."""

from cachetools import LRUCache, cached

from frus_threats.measure.estimator.estimator import Estimator
from frus_threats.steps import Work
from frus_threats.store.datasets import ERROR_MODELS


# An output's folder never changes, and no two have the same name.
@cached(LRUCache(4), key=lambda work, construct: (construct, *(each.folder for each in work.of(ERROR_MODELS))))
def estimator_of(work: Work, construct: str) -> Estimator:
    with work.store.connect(work.of(ERROR_MODELS)) as files:
        return Estimator.load(files, construct)
