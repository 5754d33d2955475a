"""Every experiment that fits a model to predict: the paper's own, and those that a reviewer would ask for."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from frus_threats.models.baselines import ALWAYS_NO, MODELS, NAIVE_BAYES, SVM, Recipe
from frus_threats.models.metrics import Prediction, best_f1_threshold, evaluate
from frus_threats.models.paper.grid import Grid
from frus_threats.models.paper.sample import shortfall, strata
from frus_threats.models.paper.trials import Split, Trials, pool

LEARNERS = (NAIVE_BAYES, SVM)
MIN_COUNTS = (1, 2, 3, 5, 10)
TRAINING_SHARE = 0.7
FIRST_SIZE = 100
# Each differs from our reading of the paper in one setting.
VARIANTS: tuple[tuple[str, str, Recipe], ...] = (
    *(("paper_min_count", str(count), replace(base, min_count=count)) for base in LEARNERS for count in MIN_COUNTS),
    ("paper_class_weights", "none", replace(SVM, class_weights="none")),
    ("paper_class_weights", "as printed", replace(SVM, class_weights="as_printed")),
    ("paper_penalty", "l2", replace(SVM, penalty="l2")),
    *(("paper_tfidf", "as printed", replace(base, idf="occurrences")) for base in LEARNERS),
    ("paper_tfidf", "usual", replace(SVM, idf="sentences")),
    *(("paper_ngrams", "bigrams", replace(base, longest_ngram=2)) for base in LEARNERS),
    *(("paper_ngrams", "trigrams", replace(base, longest_ngram=3)) for base in LEARNERS),
    *(("paper_stop_words", "capitalised kept", replace(base, capitalised_stop_words=True)) for base in LEARNERS),
)


def run_experiments(grid: Grid) -> None:
    # More than one experiment needs these.
    shared = [(replace(SVM, min_count=count), fold.train) for count in MIN_COUNTS for fold in grid.plain_folds]
    grid.trials.fit_side_by_side([*shared, *((SVM, fold.train) for fold in grid.grouped_folds)])
    grid.add_side_by_side(
        [
            lambda part: part.compare_models("paper_folds", "plain", part.plain_folds),
            lambda part: part.compare_models("paper_folds", "grouped", part.grouped_folds),
            *(partial(_vary, *each) for each in VARIANTS),
            *(partial(_choose_inside_folds, recipe) for recipe in LEARNERS),
            *(_learning_curves, _other_collections, _later_years),
        ]
    )


def holdout(grid: Grid) -> Split:
    """The paper's 70/30 split. The training rows are in random order, so their first m are a sample."""
    rows = grid.sample.rows
    train, test = train_test_split(rows, train_size=TRAINING_SHARE, stratify=grid.trials.truth[rows], random_state=0)
    return Split(train, np.sort(test))


def training_sizes(grid: Grid) -> list[int]:
    """100, and then each tenth of the training rows that is clearly more."""
    tenths = (len(holdout(grid).train) * np.arange(1, 11) // 10).tolist()
    return [FIRST_SIZE, *(size for size in tenths if size > FIRST_SIZE + tenths[0] / 2)]


def half_size(sizes: list[int]) -> int:
    return min(sizes[:-1], key=lambda size: abs(size - sizes[-1] / 2))


def _vary(experiment: str, variant: str, recipe: Recipe, grid: Grid) -> None:
    _add_variant(grid, experiment, variant, recipe.model, grid.trials.predict(recipe, *grid.plain_folds))


def _add_variant(grid: Grid, experiment: str, variant: str, model: str, prediction: Prediction) -> None:
    default = grid.trials.predict(Recipe(model), *grid.plain_folds)
    grid.add(experiment, model, grid.bootstrap.intervals(prediction), variant=variant)
    grid.add_difference(experiment, model, grid.bootstrap, prediction, default, variant=variant, baseline="default")


def _choose_inside_folds(recipe: Recipe, grid: Grid) -> None:
    """The best of a table is flattered by the choice. Here each fold chooses on a third of its own training rows."""
    trials, by_count, by_threshold = grid.trials, [], []
    candidates = [replace(recipe, min_count=count) for count in MIN_COUNTS]
    for fold in grid.plain_folds:
        inner = trials.grouped_folds(fold.train, 3)[0]
        truth = trials.truth[inner.test]
        f1 = [evaluate(truth, trials.predict(candidate, inner))["f1"] for candidate in candidates]
        by_count.append(trials.scores(candidates[int(np.argmax(f1))], fold))
        by_threshold.append(trials.scores(recipe, fold) - best_f1_threshold(truth, trials.predict(recipe, inner).score))
    for experiment, scores in (("paper_min_count", by_count), ("paper_threshold", by_threshold)):
        _add_variant(grid, experiment, "chosen in each fold", recipe.model, pool(grid.plain_folds, scores))


def _learning_curves(grid: Grid) -> None:
    trials, (train, test), sizes = grid.trials, holdout(grid), training_sizes(grid)
    bootstrap, truth = trials.bootstrap(test), trials.truth[test]
    for recipe in MODELS:
        predictions = {}
        for size in sizes:
            seen = np.sort(train[:size])
            prediction = predictions[size] = trials.predict(recipe, Split(seen, test))
            counts = {
                "training_error": np.mean(trials.predict(recipe, Split(seen, seen)).predicted != trials.truth[seen]),
                "share_flagged": bootstrap.share(prediction.predicted),
                "true_positives": np.sum(prediction.predicted & truth),
                "false_positives": np.sum(prediction.predicted & ~truth),
                "test_positives": np.sum(truth),
            }
            grid.add("paper_holdout", recipe.model, {**bootstrap.intervals(prediction), **counts}, variant=str(size))
        for fewer in () if recipe == ALWAYS_NO else sorted({FIRST_SIZE, half_size(sizes)}):
            pair = predictions[sizes[-1]], predictions[fewer]
            grid.add_difference(
                "paper_holdout", recipe.model, bootstrap, *pair, variant=str(sizes[-1]), baseline=str(fewer)
            )
    whole = Split(np.sort(train), test)
    pair = trials.predict(SVM, whole), trials.predict(NAIVE_BAYES, whole)
    grid.add_difference("paper_holdout", "svm", bootstrap, *pair, variant=str(sizes[-1]), baseline="naive_bayes")


def _other_collections(grid: Grid) -> None:
    trials, labels = grid.trials, grid.sample.labels
    collections = {name: rows for name, rows in strata(labels).items() if not shortfall(labels.iloc[rows])}
    collections[grid.sample.collection] = grid.sample.rows
    for source, train in collections.items():
        for target, rows in collections.items():
            # Collections can overlap, and a document that was trained on is no test.
            unseen = rows[~np.isin(trials.documents[rows], trials.documents[train])]
            if source == target:
                grid.compare_models(
                    "paper_transfer", "own grouped folds", trials.grouped_folds(rows), collection=target
                )
            elif not shortfall(labels.iloc[unseen]):
                grid.compare_models("paper_transfer", f"trained on {source}", [Split(train, unseen)], collection=target)


def _later_years(grid: Grid) -> None:
    trials, rows = grid.trials, grid.sample.rows
    if not (found := split_by_year(trials, rows)):
        return
    year, split = found
    variant, bootstrap, later = f"trained before {year}", trials.bootstrap(split.test), np.isin(rows, split.test)
    grid.compare_models("paper_later_years", variant, [split])
    for recipe in LEARNERS:
        # The yardstick: the same sentences, scored by models that saw other documents of all years.
        any_year = Prediction(*(part[later] for part in trials.predict(recipe, *grid.grouped_folds)))
        grid.add("paper_later_years", recipe.model, bootstrap.intervals(any_year), variant="grouped folds")
        pair = trials.predict(recipe, split), any_year
        grid.add_difference(
            "paper_later_years", recipe.model, bootstrap, *pair, variant=variant, baseline="grouped folds"
        )


def split_by_year(trials: Trials, rows: np.ndarray) -> tuple[int, Split] | None:
    """Cuts at the New Year that leaves nearest to 70% of the dated labels before it, and enough on both sides."""
    labels = trials.labels.iloc[rows]
    years = pd.to_datetime(labels["date"]).dt.year.groupby(labels["source"]).transform("max").to_numpy(float)
    dated = years[~np.isnan(years)]
    for year in sorted(np.unique(dated), key=lambda year: abs(np.mean(dated < year) - TRAINING_SHARE)):
        split = Split(rows[years < year], rows[years >= year])
        if not any(shortfall(trials.labels.iloc[side]) for side in split):
            return int(year), split
    return None
