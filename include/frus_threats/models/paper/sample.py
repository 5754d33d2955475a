"""The labels that an experiment runs on: random ones only, since the others were picked for being likely threats."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from frus_threats.errors import FrusError
from frus_threats.labels.defaults import is_wide
from frus_threats.labels.training import labelled_sentences
from frus_threats.store import Store, digest
from frus_threats.store.datasets import ExperimentInfo
from frus_threats.store.keys import rows_digest

DEFAULT_COLLECTION = "berlin"
FOLDS = 10
MIN_LABELS = 200


class TooFewLabels(FrusError):
    """Any metric would be noise."""


@dataclass(frozen=True)
class Sample:
    collection: str
    construct: str
    # Every random label of the construct, for transfer between collections.
    labels: pd.DataFrame
    # The rows of `labels` that are the collection's.
    rows: np.ndarray

    @property
    def key(self) -> str:
        """Changes with the labels and their text, and with nothing else."""
        columns = self.labels[["source", "position", "text", "stems", "date", "value", "stratum", "coder_kind"]]
        rows = rows_digest(columns.assign(stems=columns["stems"].map(" ".join)))
        return digest(self.collection, self.construct, self.rows.tolist(), rows)

    def summary(self, run_id: str) -> ExperimentInfo:
        own = self.labels.iloc[self.rows]
        kinds = {kind: int(count) for kind, count in own["coder_kind"].value_counts().items()}
        sizes = ExperimentInfo(labels=len(own), positives=int(own["value"].sum()), coder_kinds=kinds)
        return {"collection": self.collection, "construct": self.construct, "run_id": run_id, **sizes}

    def alone(self) -> Sample:
        """Without the other collections' labels."""
        own = self.labels.iloc[self.rows].reset_index(drop=True)
        return Sample(self.collection, self.construct, own, np.arange(len(own)))


def load_sample(store: Store, collection: str | None, construct: str) -> Sample:
    """A collection's labels are those drawn under its name, or else the random ones in its documents."""
    labels = labelled_sentences(store, construct)
    labels = labels[labels["sample"] == "random"].sort_values(["volume", "document", "position"], ignore_index=True)
    if labels.empty:
        raise TooFewLabels(f"no random label of {construct} is attached to a loaded sentence")
    labels["source"] = labels["volume"] + "/" + labels["document"]
    choices = strata(labels)
    if not choices or (collection and collection not in choices):
        choices |= {name: rows for name, rows in _collections(store, labels).items() if name not in choices}
    if not choices:
        raise TooFewLabels(f"no random label of {construct} is in a collection")
    if not collection:
        usable = [name for name, rows in choices.items() if not shortfall(labels.iloc[rows])] or list(choices)
        collection = DEFAULT_COLLECTION if DEFAULT_COLLECTION in usable else max(usable, key=lambda n: len(choices[n]))
    if collection not in choices:
        raise TooFewLabels(f"{collection} has no random labels of {construct}; these have: {', '.join(choices)}")
    if reason := shortfall(labels.iloc[choices[collection]]):
        raise TooFewLabels(f"{collection} has too few random labels of {construct}: {reason}")
    return Sample(collection, construct, labels, choices[collection])


def strata(labels: pd.DataFrame) -> dict[str, np.ndarray]:
    """Without those of the wide labels, each of which is one volume, and no collection."""
    groups = labels.groupby(labels["stratum"].mask(is_wide(labels))).indices
    return {str(name): np.asarray(rows) for name, rows in groups.items()}


def shortfall(labels: pd.DataFrame) -> str | None:
    """Why these labels are too few to train or test on, if they are."""
    if len(labels) < MIN_LABELS:
        return f"there are {len(labels)}, and {MIN_LABELS} are needed"
    for value, answer in ((1, "yes"), (0, "no")):
        documents = labels.loc[labels["value"] == value, "source"].nunique()
        if not documents:
            return f"there is only one class, as none says {answer}"
        if documents < FOLDS:
            return f"{answer} occurs in {documents} documents, and {FOLDS} are needed"
    return None


def _collections(store: Store, labels: pd.DataFrame) -> dict[str, np.ndarray]:
    with store.connect() as files:
        members = files.sql("SELECT collection, list(volume || '/' || document) FROM collections GROUP BY 1 ORDER BY 1")
        found = {name: np.flatnonzero(labels["source"].isin(documents)) for name, documents in members.fetchall()}
    return {name: rows for name, rows in found.items() if len(rows)}
