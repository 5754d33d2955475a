"""The step that indexes the text for the workbench."""

from frus_threats.steps import Output, Work, step
from frus_threats.store.datasets import CORPUS, Dataset

SEARCH: Dataset = Dataset("search", "volume")


@step(reads=[CORPUS], writes=SEARCH)
def index_text(work: Work) -> Output:
    """Index each volume for the workbench's search."""
    from frus_threats.search.index import build_index

    return Output(files=build_index(work.store, work.one(CORPUS)))
