"""The nightly step: the paper's two models under 10-fold cross-validation. Importing this loads nothing heavy."""

from typing import TYPE_CHECKING, Any

from frus_threats.models.paper.runs import run_if_changed
from frus_threats.store import Store

if TYPE_CHECKING:
    from frus_threats.models.paper.sample import Sample

RECORD = "paper/cross_validation"


def cross_validate(store: Store) -> str:
    def load() -> "Sample":
        from frus_threats.models.paper.sample import load_sample

        return load_sample(store, None, "threat").alone()

    return run_if_changed(store, RECORD, load, lambda sample, key, info: _run(store, sample, key, info))


def headline(store: Store) -> dict[str, Any] | None:
    """The newest run's collection, construct, labels, positives, coder_kinds, run_id and metrics[model][metric]."""
    record = store.record(RECORD)
    return record.info if record else None


def _run(store: Store, sample: "Sample", key: str, info: dict[str, str]) -> str:
    from frus_threats.models.metrics import add_results
    from frus_threats.models.paper.classifiers import ALWAYS_NO, NAIVE_BAYES, SVM
    from frus_threats.models.paper.folds import fold_rows
    from frus_threats.models.paper.trials import Trials

    trials = Trials(sample.labels)
    folds, bootstrap = trials.plain_folds(sample.rows), trials.bootstrap(sample.rows)
    columns = {"experiment": "paper_cv", "collection": sample.collection, "construct": sample.construct}
    rows = {
        recipe.model: fold_rows(trials, recipe, folds, bootstrap, **columns) for recipe in (NAIVE_BAYES, SVM, ALWAYS_NO)
    }
    run = add_results(store, "paper_cv", key, [row for of_model in rows.values() for row in of_model])
    metrics = {model: {row["metric"]: row["value"] for row in rows[model] if "fold" not in row} for model in rows}
    store.put(RECORD, key, info={**info, **run.info, **sample.summary(), "metrics": metrics})
    f1 = ", ".join(f"{model} {metrics[model]['f1']:.2f}" for model in ("naive_bayes", "svm"))
    return f"cross-validated on {len(sample.rows):,} random labels of {sample.collection}: F1 {f1}"
