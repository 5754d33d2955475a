"""The one estimator: the share of any set of sentences, corrected for the errors of the model in use."""

from frus_threats.measure.estimator.chosen import Chosen
from frus_threats.measure.estimator.estimator import Estimator

__all__ = ["Chosen", "Estimator"]
