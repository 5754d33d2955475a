"""One construct's classifier: the linear model, and perhaps an encoder for the sentences that it passes on."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from frus_threats.models.calibration import best_threshold, calibrated, fit_calibration
from frus_threats.models.encoder.cache import packed, text_keys
from frus_threats.models.examples import Examples, training_weights
from frus_threats.models.linear import LinearModel, features

# Takes an encoder's id and texts, and gives a row of outputs for each text.
Encode = Callable[[str, Sequence[str]], np.ndarray]
HEAD_PENALTY = 100


def share_to_pass(values: pd.Series) -> float:
    """The share of sentences that the encoder reads, given random labels. A rarer construct passes fewer."""
    return min(1.0, 1.5 * np.sqrt(values.mean()))


def cut_to_pass(share: float, logits: np.ndarray) -> float:
    """The cut that passes this share of the linear `logits` of random sentences."""
    return float(np.quantile(logits, 1 - share))


def untrained(labels: pd.DataFrame, trained: np.ndarray) -> pd.DataFrame:
    return labels[~np.isin(text_keys(labels.fingerprint), trained)]


@dataclass(frozen=True)
class SecondStage:
    encoder_id: str
    cut: float
    # Weights on the encoder's outputs, then the intercept.
    head: np.ndarray
    # Empty until `Classifier.calibrate`.
    calibration: np.ndarray = field(default_factory=lambda: np.zeros(0))

    def logits(self, texts: np.ndarray, linear: np.ndarray, encode: Encode) -> np.ndarray:
        outputs = encode(self.encoder_id, texts.tolist()).astype(float)
        return np.column_stack([(outputs * self.head[:-1]).sum(axis=1) + self.head[-1], linear])


@dataclass(frozen=True)
class Classifier:
    linear: LinearModel
    calibration: np.ndarray
    threshold: float
    # Keys of the fingerprints of all sentences that either stage was trained on.
    trained: np.ndarray
    second: SecondStage | None

    @classmethod
    def fit(cls, examples: Examples, encode: Encode, encoder_id: str | None, encoder_trained: np.ndarray) -> Classifier:
        training = examples.training
        trained = np.union1d(text_keys(training.fingerprint), encoder_trained)
        matrix = features(training.text.tolist())
        linear, second = LinearModel.fit(matrix, training.value, training_weights(training)), None
        if encoder_id:
            held_out = untrained(examples.held_out, trained)
            logits = linear.logits(features(held_out.text.tolist()))
            cut = cut_to_pass(share_to_pass(held_out.value), logits)
            # One in twenty of the rest, so that the head meets both values however well the linear model fits.
            seen = (linear.logits(matrix) >= cut) | (training.value == 1) | (text_keys(training.text) % 20 == 0)
            outputs = encode(encoder_id, training.text[seen].tolist()).astype(float)
            head = LogisticRegression(alpha=HEAD_PENALTY, solver="newton-cholesky").fit(outputs, training.value[seen])
            second = SecondStage(encoder_id, cut, np.append(head.coef_, head.intercept_))
        return cls.calibrate(linear, second, trained, examples.held_out, encode)

    @classmethod
    def calibrate(
        cls, linear: LinearModel, second: SecondStage | None, trained: np.ndarray, labels: pd.DataFrame, encode: Encode
    ) -> Classifier:
        """Gives fitted stages their calibration and their threshold, from random labels."""
        labels = untrained(labels, trained)
        texts, values = labels.text.to_numpy(object), labels.value.to_numpy()
        matrix = features(texts.tolist())
        logits = linear.logits(matrix)
        passed = logits >= (second.cut if second else np.inf)
        if second:
            both = second.logits(texts[passed], logits[passed], encode) if passed.any() else np.zeros((0, 2))
            second = replace(second, calibration=fit_calibration(both, values[passed]))
        classifier = cls(linear, fit_calibration(logits[~passed, None], values[~passed]), 0.5, trained, second)
        return replace(classifier, threshold=best_threshold(classifier.probabilities(texts, matrix, encode)))

    def probabilities(self, texts: np.ndarray, matrix: csr_matrix, encode: Encode) -> np.ndarray:
        """`matrix` is the `features` of `texts`."""
        logits = self.linear.logits(matrix)
        probabilities = calibrated(logits[:, None], self.calibration)
        if self.second and (passed := logits >= self.second.cut).any():
            both = self.second.logits(texts[passed], logits[passed], encode)
            probabilities[passed] = calibrated(both, self.second.calibration)
        return probabilities

    def to_bytes(self) -> bytes:
        second = {f"second_{name}": value for name, value in asdict(self.second).items()} if self.second else {}
        own = {"calibration": self.calibration, "threshold": np.array(self.threshold), "trained": self.trained}
        return packed(**asdict(self.linear), **own, **second)

    @classmethod
    def read(cls, path: Path) -> Classifier:
        with np.load(path) as file:
            second = None
            if "second_cut" in file:
                encoder_id, cut = str(file["second_encoder_id"]), float(file["second_cut"])
                second = SecondStage(encoder_id, cut, file["second_head"], file["second_calibration"])
            linear = LinearModel(file["columns"], file["weights"], float(file["intercept"]))
            return cls(linear, file["calibration"], float(file["threshold"]), file["trained"], second)
