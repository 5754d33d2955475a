"""A construct's labels and error model, read from the tables of any connection."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from frus_threats.measure.estimator.cells import pool
from frus_threats.measure.estimator.chosen import Chosen
from frus_threats.measure.estimator.design_based import tuned_power
from frus_threats.measure.estimator.error_model import ErrorModel, Precision
from frus_threats.measure.estimator.scored import read_scores
from frus_threats.measure.estimator.selection import Selection
from frus_threats.measure.estimator.weights import first_sentences, read_weights
from frus_threats.store.keys import rows_digest


class Estimator:
    def __init__(self, construct: str, labels: pd.DataFrame, effects: pd.DataFrame, people_only: bool = False) -> None:
        """The frames hold rows of error_labels and error_effects. With no effects, nothing is corrected."""
        self.construct, self.people_only = construct, people_only
        self._every_label = labels = labels.astype({"value": float, "corrects": bool}).reset_index(drop=True)
        self.model = ErrorModel(labels[labels["corrects"]], effects) if len(effects) else None
        if self.model:
            fitted = dict(zip(("fitted", "rise"), self.model.fitted(), strict=True))
            labels = labels.join(pd.DataFrame(fitted, self.model.labels.index))
        # Those in the loaded text.
        self.labels = labels.dropna(subset="position").reset_index(names="row")
        # A label's chance of correcting is that of being drawn, times this. A document's hash decides which may train.
        drawn = self.labels.loc[self.labels["inclusion_probability"].notna(), "corrects"]
        self.correcting_share = float(drawn.mean()) if drawn.any() else 1.0
        self.power = tuned_power(labels[labels["corrects"]])

    @classmethod
    def load(cls, files: DuckDBPyConnection, construct: str, people_only: bool = False) -> Estimator:
        wanted = [construct, "people" if people_only else "everyone"]
        labels, effects = (
            files.sql(f"{table} WHERE construct = ? AND standard = ? ORDER BY ordinal", params=wanted)
            .to_arrow_table()
            .to_pandas()
            for table in ("FROM error_labels", "FROM error_effects")
        )
        return cls(construct, labels, effects, people_only)

    @property
    def can_correct(self) -> bool:
        return self.model is not None

    @cached_property
    def key(self) -> str:
        """A hash of the labels and scores that the fit is from."""
        return rows_digest(self._every_label)

    @cached_property
    def precision(self) -> Precision | None:
        return self.model.precision() if self.model else None

    def select(self, chosen: Chosen, weights: str | None = None, every: Sequence[str] | None = None) -> Selection:
        """`weights` is a query that shares sentences out among further groups, such as pairs: `volume`, `document`,
        `position`, `weight`, the groups' columns, and optionally `member`, which is null unless a label says whether
        it is one. Each value of the sentences' columns `every` then has all those groups, if only with a share of 0.
        """
        scored = read_scores(chosen, self.construct, self.labels, self.people_only)
        padded = np.empty(0, np.int32) if weights is None or every is None else first_sentences(chosen, every)
        return Selection(self, scored, pool(scored, None if weights is None else read_weights(chosen, weights, padded)))
