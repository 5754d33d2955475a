"""Each number in the paper's text, beside ours."""

from collections.abc import Iterator
from typing import Any

from frus_threats.models.baselines import NAMES, SVM
from frus_threats.models.metrics import Estimate
from frus_threats.models.paper import printed
from frus_threats.models.paper.experiments import training_sizes
from frus_threats.models.paper.grid import Grid
from frus_threats.models.paper.informative import RANKINGS, overlap


def compare_numbers(grid: Grid, stems: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [
        {
            "number": number,
            "source": source,
            "quantity": quantity,
            "paper_from": paper[0],
            "paper_to": paper[-1],
            **(ours._asdict() if isinstance(ours, Estimate) else {"value": ours}),
        }
        for number, (source, quantity, paper, ours) in enumerate(_numbers(grid, stems), 1)
    ]


def _numbers(grid: Grid, stems: list[dict[str, Any]]) -> Iterator[tuple[str, str, tuple[float, ...], float | Estimate]]:
    rows = grid.sample.rows
    yield "Section 2", "Labelled sentences", (printed.LABELS,), len(rows)
    yield "Section 2", "Of those, positive", (printed.POSITIVES,), int(grid.trials.truth[rows].sum())
    yield (
        "Section 2",
        "Stems that occur at least twice",
        (printed.VOCABULARY,),
        len(grid.trials.fit(SVM, rows).vocabulary),
    )
    for model, (mean, deviation) in printed.ACCURACY.items():
        ours = grid.metrics("paper_folds", model, "plain")
        yield "Section 3.1", f"{NAMES[model]}: 10-fold accuracy", (mean,), ours["accuracy"]
        yield "Section 3.1", f"{NAMES[model]}: its standard deviation", (deviation,), ours["accuracy_sd"].value
    ours = grid.metrics("paper_folds", "always_no", "plain")
    yield "Section 2, implied", "Always no: accuracy", (1 - printed.POSITIVES / printed.LABELS,), ours["accuracy"]
    for ranking, recipe in RANKINGS:
        quantity = f"{NAMES[recipe.model]}: the paper's stems in our list by {ranking}"
        yield "Table 2", quantity, (len(printed.STEMS[recipe.model]),), overlap(stems, ranking)
    largest = {model: grid.metrics("paper_holdout", model, str(training_sizes(grid)[-1])) for model in printed.F1}
    yield "Figure 2", "Positives in the test set", (printed.TEST_POSITIVES,), largest["svm"]["test_positives"].value
    for model, ours in largest.items():
        yield "Figure 2", f"{NAMES[model]}: holdout recall", printed.RECALL[model], ours["recall"]
        yield "Figure 2", f"{NAMES[model]}: holdout precision", printed.PRECISION[model], ours["precision"]
        yield "Figure 3, implied", f"{NAMES[model]}: holdout F1", printed.F1[model], ours["f1"]
