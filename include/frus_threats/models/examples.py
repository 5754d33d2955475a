"""Which labels train, which tune and gate, and which are sealed. A document's hash decides, once and for all."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from frus_threats.labels.defaults import default_labels
from frus_threats.labels.sealing import document_group, sealed_rows
from frus_threats.labels.training import labelled_sentences
from frus_threats.store import Store, digest

# The fewest labels of each value.
MIN_TO_TRAIN, MIN_TO_TEST = 3, 20
MAX_RANDOM_WEIGHT = 10


def document_ids(labels: pd.DataFrame) -> np.ndarray:
    return np.array([f"{volume}/{document}" for volume, document in zip(labels.volume, labels.document, strict=True)])


def document_groups(labels: pd.DataFrame) -> np.ndarray:
    return np.array([*map(document_group, labels.volume.tolist(), labels.document.tolist(), strict=True)], int)


def training_weights(labels: pd.DataFrame) -> np.ndarray:
    """Random labels together weigh as much as the rest, which are mostly hard cases and mislead a linear model."""
    random = (labels["sample"] == "random").to_numpy(bool)
    return np.where(random, np.clip((~random).sum() / max(random.sum(), 1), 1, MAX_RANDOM_WEIGHT), 1.0)


def with_own(store: Store, construct: str, labels: pd.DataFrame) -> pd.DataFrame:
    """The column `own` tells the labels that are not a default one."""
    defaults = default_labels(store)
    known = pd.MultiIndex.from_frame(defaults.loc[defaults.construct == construct, ["fingerprint", "value"]])
    return labels.assign(own=~pd.MultiIndex.from_frame(labels[["fingerprint", "value"]]).isin(known))


def can_test(labels: pd.DataFrame) -> bool:
    return _rarer_value(labels) >= MIN_TO_TEST


@dataclass(frozen=True)
class Examples:
    construct: str
    training: pd.DataFrame
    # Random labels of half the unsealed documents. They calibrate, set thresholds and gate.
    held_out: pd.DataFrame
    # Random labels of the sealed documents. No label of these documents does anything but measure.
    sealed: pd.DataFrame

    @classmethod
    def load(cls, store: Store, construct: str, hold_out_all: bool = False) -> Examples:
        return cls.of(construct, with_own(store, construct, labelled_sentences(store, construct)), hold_out_all)

    @classmethod
    def of(cls, construct: str, labels: pd.DataFrame, hold_out_all: bool = False) -> Examples:
        labels = labels.sort_values(["volume", "document", "fingerprint", "text"], ignore_index=True)
        labels = labels.astype({"value": int})
        sealed = sealed_rows(labels)
        random = (labels["sample"] == "random").to_numpy(bool)
        held_out = random & ~sealed & (hold_out_all | (document_groups(labels) // 5 % 4 < 2))
        # FRUS prints some sentences twice, and a copy would give the answer away.
        tested = labels.fingerprint.isin(labels.fingerprint[held_out | (random & sealed)]).to_numpy(bool)
        return cls(construct, labels[~sealed & ~tested], labels[held_out], labels[random & sealed])

    @property
    def can_train(self) -> bool:
        return _rarer_value(self.training) >= MIN_TO_TRAIN

    @property
    def suit_an_encoder(self) -> bool:
        """A cascade needs random labels to set its cut and to calibrate its second stage."""
        return self.can_train and can_test(self.held_out)

    @cached_property
    def key(self) -> str:
        return _digest(self.training, self.held_out)

    @cached_property
    def own_key(self) -> str:
        return _digest(self.training[self.training.own], self.held_out[self.held_out.own])


def _digest(*parts: pd.DataFrame) -> str:
    return digest([[part.text.tolist(), part.value.tolist()] for part in parts])


def _rarer_value(labels: pd.DataFrame) -> int:
    positives = int(labels.value.sum())
    return min(positives, len(labels) - positives)
