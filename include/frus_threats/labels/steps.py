"""The steps that attach all labels to the loaded text."""

from frus_threats.settings import INCLUDE
from frus_threats.steps import Outcome, Output, Work, step
from frus_threats.store import Store
from frus_threats.store.datasets import CORPUS, LABEL_PLACES, LABELS, Dataset, LabelsInfo

SEARCHED: Dataset = Dataset("label_search")


def _labels_given(store: Store) -> object:
    from frus_threats.labels.defaults import defaults_version
    from frus_threats.labels.journal import open_journal, version

    with open_journal(store) as journal:
        return defaults_version(store), version(journal), (INCLUDE / "labels" / "codebook.md").read_text("utf-8")


def _labelled_and_loaded(store: Store) -> dict[str, list[str]]:
    from frus_threats.labels.defaults import labelled_volumes

    return {volume: [volume] for volume in sorted(CORPUS.all(store).keys() & labelled_volumes(store))}


@step(reads=[CORPUS], writes=SEARCHED, watches=_labels_given)
def find_bare_labels(work: Work) -> Output:
    """Search all volumes for the sentences that were labelled as bare text, and have not been found yet."""
    from frus_threats.labels.matching import find_homes

    return Output(outcome=Outcome("done", f"found {found:,}") if (found := find_homes(work)) else Outcome("unchanged"))


@step(reads=[CORPUS, SEARCHED], writes=LABEL_PLACES, watches=_labels_given, partitions=_labelled_and_loaded)
def match_labels(work: Work) -> Output:
    """Find each label's sentence. When a volume changes, its labels stay and only these positions go."""
    from frus_threats.labels.matching import match_volume

    return match_volume(work)


@step(reads=[CORPUS, LABEL_PLACES], writes=LABELS, watches=_labels_given)
def attach_labels(work: Work) -> Output[LabelsInfo]:
    """Gather all labels, with their sampling frames and the agreement between coders."""
    from frus_threats.labels.attach import attach

    return attach(work)
