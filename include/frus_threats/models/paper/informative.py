"""Table 2: the stems that each model leans on most."""

from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np

from frus_threats.models.baselines import NAIVE_BAYES, SVM, Recipe
from frus_threats.models.paper import printed
from frus_threats.models.paper.grid import Grid

WITH_CAPITALISED = replace(NAIVE_BAYES, capitalised_stop_words=True)
RANKINGS = (
    ("frequency", NAIVE_BAYES),
    ("frequency, capitalised stop words kept", WITH_CAPITALISED),
    ("log odds", NAIVE_BAYES),
    ("weight", SVM),
    ("weight, L2 penalty", replace(SVM, penalty="l2")),
)


def informative_stems(grid: Grid) -> list[dict[str, Any]]:
    """As many as the paper lists, from models fitted on all the labels. Ties go in alphabetical order."""
    trials, rows, table = grid.trials, grid.sample.rows, []
    for ranking, recipe in RANKINGS:
        terms, counts = trials.term_counts(recipe)
        fit, theirs = trials.fit(recipe, rows), printed.STEMS[recipe.model]
        values = fit.weights
        if ranking.startswith("frequency"):
            positives = counts[rows[trials.truth[rows]]]
            values = positives.getnnz(axis=0)[fit.vocabulary] / positives.shape[0]
        best = [index for index in np.argsort(-values, kind="stable")[: len(theirs)] if values[index] > 0]
        for rank, (index, paper_stem) in enumerate(zip_longest(best, theirs), 1):
            row = {"model": recipe.model, "ranking": ranking, "rank": rank, "paper_stem": paper_stem}
            if index is not None:
                stem = terms[fit.vocabulary[index]]
                row |= {"stem": stem, "value": values[index], "in_paper": stem in theirs}
            table.append(row)
    return table


def overlap(stems: list[dict[str, Any]], ranking: str) -> int:
    return sum(row.get("in_paper", False) for row in stems if row["ranking"] == ranking)


def commonest(grid: Grid, recipe: Recipe, count: int) -> list[str]:
    terms, counts = grid.trials.term_counts(recipe)
    occurrences = np.asarray(counts[grid.sample.rows].sum(axis=0)).ravel()
    return terms[np.argsort(-occurrences, kind="stable")[:count]].tolist()
