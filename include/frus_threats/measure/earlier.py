"""Whether a step may keep parts of its last output."""

from collections import defaultdict

from frus_threats.files import checksum
from frus_threats.steps import Work
from frus_threats.store import Record
from frus_threats.store.datasets import COLLECTIONS, LABELS, SERIES


def intact_last(work: Work) -> Record | None:
    """The last output, unless one of its files is no longer as it was written."""
    if work.forced or not (last := work.last):
        return None
    written = {work.store.path(last, name): value for name, value in last.checksums.items()}
    return last if all(path.exists() and checksum(path) == value for path, value in written.items()) else None


def felt_keys(work: Work) -> dict[str | None, list[tuple[str, str]]]:
    """The names and keys of each volume's inputs. Those that all volumes share are under None."""
    keys = defaultdict(list)
    for record in work.records:
        # Labels are felt through the error models, and the other two hold all volumes at once.
        if record.checksums and not any(dataset.holds(record) for dataset in (LABELS, COLLECTIONS, SERIES)):
            keys[record.volume].append((record.name, record.key))
    return keys
