"""The step that reproduces the whole paper. Importing this loads nothing heavy."""

from collections import Counter
from typing import TYPE_CHECKING, Any

from frus_threats.models.paper.runs import Run, run_if_changed
from frus_threats.models.paper.sizes import count_collections
from frus_threats.store import Store

if TYPE_CHECKING:
    from frus_threats.models.paper.grid import Grid
    from frus_threats.models.paper.sample import Sample


def reproduce_paper(store: Store, collection: str | None = None, construct: str = "threat") -> str:
    """With no collection given: berlin if it has enough random labels, or else the one with the most."""
    recounted = count_collections(store)
    outcome = run_if_changed(store, "reproduction", _run, collection or None, construct, other_collections=True)
    if recounted and outcome == "unchanged":
        return "counted the collections again; the experiments are unchanged"
    return outcome


def _run(sample: "Sample") -> Run:
    from frus_threats.models.paper.claims import judge_claims
    from frus_threats.models.paper.comparison import compare_numbers
    from frus_threats.models.paper.experiments import run_experiments
    from frus_threats.models.paper.grid import Grid
    from frus_threats.models.paper.informative import informative_stems
    from frus_threats.models.paper.trials import Trials

    grid = Grid(sample, Trials(sample.labels))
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
    whose = {"collection": sample.collection, "construct": sample.construct}
    verdicts = Counter(claim["verdict"] for claim in claims)
    outcome = (
        f"reproduced the paper on {len(sample.rows):,} labels of {sample.construct} in {sample.collection}; claims: "
        + ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    )
    return Run(outcome, grid.results, {name: [{**whose, **row} for row in tables[name]] for name in tables}, {})


def _out_of_fold(grid: "Grid") -> list[dict[str, Any]]:
    from frus_threats.models.paper.experiments import LEARNERS

    labels = grid.sample.labels[["volume", "document", "fingerprint", "text", "coder_kind", "value"]]
    rows = []
    for folds, splits in (("plain", grid.plain_folds), ("grouped", grid.grouped_folds)):
        for recipe in LEARNERS:
            for fold, split in enumerate(splits, 1):
                prediction = grid.trials.predict(recipe, split)._asdict()
                tested = labels.iloc[split.test].assign(folds=folds, model=recipe.model, fold=fold, **prediction)
                rows += tested.to_dict("records")
    return rows
