"""The tables of a reproduction: the paper's numbers and claims beside ours."""

from collections import Counter
from typing import Any

from frus_threats.models.metrics import add_results
from frus_threats.models.paper.claims import judge_claims
from frus_threats.models.paper.comparison import compare_numbers
from frus_threats.models.paper.experiments import LEARNERS, run_experiments
from frus_threats.models.paper.grid import Grid
from frus_threats.models.paper.informative import informative_stems
from frus_threats.models.paper.sample import Sample
from frus_threats.models.paper.trials import Trials
from frus_threats.steps import Outcome, Output, Work
from frus_threats.store.datasets import ExperimentInfo


def run(work: Work, sample: Sample) -> Output[ExperimentInfo]:
    work.depends_only_on(sample.key)
    grid = Grid(sample, Trials(sample.labels, work.store.settings.workers))
    run_experiments(grid)
    stems = informative_stems(grid)
    claims = judge_claims(grid, stems)
    tables = {
        "paper_numbers": compare_numbers(grid, stems),
        "paper_claims": claims,
        "paper_stems": stems,
        "paper_differences": grid.differences,
        "paper_predictions": _out_of_fold(grid),
    }
    run_id = add_results(work, "reproduction", grid.results)
    whose = {"collection": sample.collection, "construct": sample.construct, "run_id": run_id}
    verdicts = Counter(claim["verdict"] for claim in claims)
    detail = (
        f"reproduced the paper on {len(sample.rows):,} labels of {sample.construct} in {sample.collection}; claims: "
        + ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    )
    stamped = {name: [{**whose, **row} for row in rows] for name, rows in tables.items()}
    return Output(stamped, info=sample.summary(run_id), outcome=Outcome("done", detail))


def _out_of_fold(grid: Grid) -> list[dict[str, Any]]:
    labels = grid.sample.labels[["volume", "document", "fingerprint", "text", "coder_kind", "value"]]
    rows = []
    for folds, splits in (("plain", grid.plain_folds), ("grouped", grid.grouped_folds)):
        for recipe in LEARNERS:
            for fold, split in enumerate(splits, 1):
                prediction = grid.trials.predict(recipe, split)._asdict()
                tested = labels.iloc[split.test].assign(folds=folds, model=recipe.model, fold=fold, **prediction)
                rows += tested.to_dict("records")
    return rows
