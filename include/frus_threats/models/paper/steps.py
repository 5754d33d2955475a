"""The steps that reproduce the paper."""

from collections.abc import Callable
from typing import TYPE_CHECKING
from urllib.parse import quote_plus, unquote_plus

from frus_threats.steps import Outcome, Output, Work, step
from frus_threats.store import Store
from frus_threats.store.datasets import COLLECTIONS, CORPUS, LABELS, PAPER_CV, RESULTS, Dataset, ExperimentInfo

if TYPE_CHECKING:
    from frus_threats.models.paper.sample import Sample

REPRODUCTIONS = Dataset[ExperimentInfo](
    "paper/reproduction",
    "id",
    ("paper_numbers", "paper_claims", "paper_stems", "paper_differences", "paper_predictions"),
)


def reproduction_id(collection: str, construct: str) -> str:
    return f"{construct}/{quote_plus(collection)}"


def _default_and_asked_for(store: Store) -> dict[str, None]:
    default = PAPER_CV.get(store)
    ids = [reproduction_id(default.info["collection"], "threat")] if default and default.info else []
    return dict.fromkeys([*ids, *sorted(REPRODUCTIONS.started(store))])


@step(reads=[COLLECTIONS, CORPUS], writes=Dataset("paper/collections", tables=("paper_collections",)))
def count_collections(work: Work) -> Output:
    """The paper's Table 1."""
    from frus_threats.models.paper.sizes import count_sizes

    work.depends_only_on([(record.name, record.key) for record in work.of(COLLECTIONS)])
    return count_sizes(work)


@step(reads=[LABELS, COLLECTIONS], writes=PAPER_CV, also_writes=[RESULTS])
def cross_validate(work: Work) -> Output[ExperimentInfo]:
    """The paper's two models, in 10 folds."""
    from frus_threats.models.paper.cross_validation import run

    return _on_sample(work, None, "threat", run)


@step(
    reads=[LABELS, COLLECTIONS, PAPER_CV],
    writes=REPRODUCTIONS,
    also_writes=[RESULTS],
    partitions=_default_and_asked_for,
    uses_all_cores=True,
)
def reproduce_paper(work: Work) -> Output[ExperimentInfo]:
    """Every experiment of the paper, on the default collection and on any other that it was asked for."""
    from frus_threats.models.paper.findings import run

    construct, collection = work.partition.split("/")
    return _on_sample(work, unquote_plus(collection), construct, run)


@step(
    reads=[LABELS, COLLECTIONS, CORPUS],
    writes=Dataset("measure/covariates", "construct"),
    also_writes=[RESULTS],
    uses_all_cores=True,
)
def add_covariates(work: Work) -> Output:
    """Whether the paper's SVM gains from knowing who wrote to whom."""
    from frus_threats.models.paper.covariates import run

    return _on_sample(work, None, work.partition, run)


def _on_sample(work: Work, collection: str | None, construct: str, run: Callable[[Work, Sample], Output]) -> Output:
    from frus_threats.models.paper.sample import TooFewLabels, load_sample

    try:
        return run(work, load_sample(work.store, collection, construct))
    except TooFewLabels as reason:
        return Output(outcome=Outcome("skipped", str(reason)))
