"""Ten-fold cross-validation of one recipe, as rows of `results`."""

from typing import Any

import numpy as np

from frus_threats.models.metrics import Bootstrap, evaluate, result_rows
from frus_threats.models.paper.classifiers import Recipe
from frus_threats.models.paper.trials import Split, Trials


def fold_rows(
    trials: Trials, recipe: Recipe, folds: list[Split], bootstrap: Bootstrap, **columns: Any
) -> list[dict[str, Any]]:
    """Each fold's metrics, and those of all out-of-fold predictions together."""
    by_fold = [evaluate(trials.truth[fold.test], trials.predict(recipe, fold)) for fold in folds]
    deviation = float(np.std([metrics["accuracy"] for metrics in by_fold], ddof=1))
    overall = bootstrap.intervals(trials.predict(recipe, *folds))
    rows = result_rows({**overall, "accuracy_sd": deviation}, model=recipe.model, **columns)
    for number, metrics in enumerate(by_fold, 1):
        rows += result_rows(metrics, model=recipe.model, fold=number, **columns)
    return rows
