"""A construct's labels and error model, read from the tables of any connection."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection

from frus_threats.measure.estimator.cells import pool, share_out
from frus_threats.measure.estimator.chosen import Chosen
from frus_threats.measure.estimator.design_based import tuned_power
from frus_threats.measure.estimator.error_model import ErrorModel
from frus_threats.measure.estimator.scored import Scored, read_scores
from frus_threats.measure.estimator.selection import Selection
from frus_threats.measure.estimator.weights import Weights
from frus_threats.store.keys import rows_digest


class Estimator:
    def __init__(self, construct: str, labels: pd.DataFrame, effects: pd.DataFrame, people_only: bool = False) -> None:
        """The frames hold rows of error_labels and error_effects. With no effects, nothing is corrected."""
        self.construct, self.people_only = construct, people_only
        self._every_label = labels = labels.astype({"value": float, "corrects": bool}).reset_index(drop=True)
        self.model = ErrorModel(labels[labels["corrects"]], effects) if len(effects) else None
        fit = dict(zip(("fitted", "rise"), self.model.fitted() if self.model else (np.nan, np.nan), strict=True))
        fit = pd.DataFrame(fit, labels.index[labels["corrects"]])
        self.precision = self.model.precision(fit["rise"].to_numpy()) if self.model else None
        # Those in the loaded text, each with its `row` among those that correct.
        self.labels = labels.join(fit.assign(row=np.arange(len(fit)))).dropna(subset="position", ignore_index=True)
        # A label's chance of correcting is that of being drawn, times this. A document's hash decides which may train.
        drawn = self.labels.loc[self.labels["inclusion_probability"].notna(), "corrects"]
        self.correcting_share = float(drawn.mean()) if drawn.any() else 1.0
        self.power = tuned_power(labels[labels["corrects"]])
        # The labels' columns that go into sums. Rows of these are quick to take.
        numbers = ("value", "probability", "corrects", "inclusion_probability", "fitted", "rise", "row")
        self.answers = {name: self.labels[name].to_numpy(float) for name in numbers}
        self.answers["selected"] = self.labels.reindex(columns=["selected"])["selected"].isin([True]).to_numpy()
        self.answers |= {f"by_{kind}": (self.labels["coder_kind"] == kind).to_numpy() for kind in ("model", "person")}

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
    def share_by_model(self) -> float:
        """Of the labels that correct."""
        return float((self._every_label["coder_kind"] == "model")[self._every_label["corrects"]].mean())

    def scored(self, chosen: Chosen) -> Scored:
        return read_scores(chosen, self.construct, self.labels, self.people_only)

    def select(self, chosen: Chosen, weights: Weights | None = None, columns: Sequence[str] | None = None) -> Selection:
        pooling = pool(self.scored(chosen))
        return Selection(self, pooling.pooled, weights and share_out(pooling, weights), columns)
