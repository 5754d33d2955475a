"""What the experiments share: the folds, and the rows of results that they add up to."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np

from frus_threats.models.baselines import MODELS
from frus_threats.models.metrics import Bootstrap, Estimate, Prediction, evaluate, result_rows
from frus_threats.models.paper.sample import Sample
from frus_threats.models.paper.trials import Split, Trials, tested_rows
from frus_threats.parallel import map_in_processes

MODEL_PAIRS = (("svm", "naive_bayes"), ("svm", "always_no"), ("naive_bayes", "always_no"))


class Grid:
    def __init__(self, sample: Sample, trials: Trials) -> None:
        self.sample = sample
        self.trials = trials
        self.bootstrap = trials.bootstrap(sample.rows)
        self.results: list[dict[str, Any]] = []
        self.differences: list[dict[str, Any]] = []

    @cached_property
    def plain_folds(self) -> list[Split]:
        return self.trials.plain_folds(self.sample.rows)

    @cached_property
    def grouped_folds(self) -> list[Split]:
        return self.trials.grouped_folds(self.sample.rows)

    def add(self, experiment: str, model: str, metrics: Mapping[str, float | Estimate], **columns: Any) -> None:
        self.results += self._rows(metrics, experiment=experiment, model=model, **columns)

    def add_difference(
        self, experiment: str, model: str, bootstrap: Bootstrap, first: Prediction, second: Prediction, **columns: Any
    ) -> None:
        self.differences += self._rows(
            bootstrap.differences(first, second), experiment=experiment, model=model, **columns
        )

    def add_side_by_side(self, experiments: Sequence[Callable[[Grid], None]]) -> None:
        """Spreads experiments over the cores. Their rows come in order, and what they fit may be lost."""

        def rows_of(experiment: Callable[[Grid], None]) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
            part = copy(self)
            part.results, part.differences = [], []
            experiment(part)
            return part.results, part.differences

        for results, differences in map_in_processes(rows_of, experiments, self.trials.workers):
            self.results += results
            self.differences += differences

    def compare_models(self, experiment: str, variant: str | None, splits: Sequence[Split], **columns: Any) -> None:
        """Adds both models and the baseline, on all test rows together and on each fold, and their differences."""
        trials, columns = self.trials, {**columns, "variant": variant}
        bootstrap = trials.bootstrap(tested_rows(splits))
        pooled = {recipe.model: trials.predict(recipe, *splits) for recipe in MODELS}
        for recipe in MODELS:
            self.add(experiment, recipe.model, bootstrap.intervals(pooled[recipe.model]), **columns)
            if len(splits) > 1:
                by_fold = [evaluate(trials.truth[split.test], trials.predict(recipe, split)) for split in splits]
                deviation = np.std([metrics["accuracy"] for metrics in by_fold], ddof=1)
                self.add(experiment, recipe.model, {"accuracy_sd": float(deviation)}, **columns)
                for fold, metrics in enumerate(by_fold, 1):
                    self.add(experiment, recipe.model, metrics, fold=fold, **columns)
        for model, baseline in MODEL_PAIRS:
            self.add_difference(
                experiment, model, bootstrap, pooled[model], pooled[baseline], baseline=baseline, **columns
            )

    def metrics(self, experiment: str, model: str, variant: str | None = None) -> dict[str, Estimate]:
        """What was added for all folds together. A value with no interval is its own."""
        return _find(self.results, experiment=experiment, model=model, variant=variant, fold=None)

    def difference(self, experiment: str, model: str, variant: str, baseline: str) -> dict[str, Estimate]:
        return _find(self.differences, experiment=experiment, model=model, variant=variant, baseline=baseline)

    def _rows(self, metrics: Mapping[str, float | Estimate], **columns: Any) -> list[dict[str, Any]]:
        columns = {"collection": self.sample.collection, "construct": self.sample.construct, **columns}
        return result_rows(metrics, **columns)


def _find(rows: list[dict[str, Any]], **wanted: object) -> dict[str, Estimate]:
    return {
        row["metric"]: Estimate(row["value"], row.get("low", row["value"]), row.get("high", row["value"]))
        for row in rows
        if all(row.get(column) == value for column, value in wanted.items())
    }
