"""The nightly step: the paper's two models under 10-fold cross-validation. Importing this loads nothing heavy."""

from typing import TYPE_CHECKING, Any

from frus_threats.models.paper.runs import Run, run_if_changed
from frus_threats.store import Store

if TYPE_CHECKING:
    from frus_threats.models.paper.sample import Sample


def cross_validate(store: Store) -> str:
    return run_if_changed(store, "paper_cv", _run, None, "threat", other_collections=False)


def headline(store: Store) -> dict[str, Any] | None:
    """The newest run's collection, construct, labels, positives, coder_kinds, run_id and metrics[model][metric]."""
    return next((record.info for record in store.records("paper/paper_cv").values()), None)


def _run(sample: "Sample") -> Run:
    from frus_threats.models.paper.classifiers import MODELS
    from frus_threats.models.paper.grid import Grid
    from frus_threats.models.paper.trials import Trials

    grid = Grid(sample, Trials(sample.labels))
    grid.compare_models("paper_cv", None, grid.plain_folds)
    metrics = {
        recipe.model: {metric: found.value for metric, found in grid.metrics("paper_cv", recipe.model).items()}
        for recipe in MODELS
    }
    f1 = ", ".join(f"{model} {metrics[model]['f1']:.2f}" for model in ("naive_bayes", "svm"))
    outcome = f"cross-validated on {len(sample.rows):,} random labels of {sample.collection}: F1 {f1}"
    return Run(outcome, grid.results, {}, {"metrics": metrics})
