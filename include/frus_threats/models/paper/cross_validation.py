"""The paper's two models under 10-fold cross-validation."""

from frus_threats.models.baselines import MODELS, SVM
from frus_threats.models.metrics import add_results
from frus_threats.models.paper.grid import Grid
from frus_threats.models.paper.sample import Sample
from frus_threats.models.paper.trials import Trials
from frus_threats.steps import Outcome, Output, Work
from frus_threats.store.datasets import ExperimentInfo


def run(work: Work, sample: Sample) -> Output[ExperimentInfo]:
    sample = sample.alone()
    work.depends_only_on(sample.key)
    grid = Grid(sample, Trials(sample.labels, work.store.settings.workers))
    grid.trials.fit_side_by_side([(SVM, fold.train) for fold in grid.plain_folds])
    grid.compare_models("paper_cv", None, grid.plain_folds)
    info = sample.summary(add_results(work, "paper_cv", grid.results))
    metrics = info["metrics"] = {
        recipe.model: {metric: found.value for metric, found in grid.metrics("paper_cv", recipe.model).items()}
        for recipe in MODELS
    }
    f1 = ", ".join(f"{model} {metrics[model]['f1']:.2f}" for model in ("naive_bayes", "svm"))
    detail = f"cross-validated on {len(sample.rows):,} random labels of {sample.collection}: F1 {f1}"
    return Output(info=info, outcome=Outcome("done", detail))
