"""What a step declares, what its function is given, and what it gives back."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from frus_threats.store import Record, Store, digest
from frus_threats.store.datasets import Dataset

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# Each partition's name, with the volumes that it reads. None stands for all of them.
Partitions = Mapping[str, Collection[str] | None]
Status = Literal["done", "unchanged", "skipped"]


class Outcome(NamedTuple):
    status: Status
    detail: str = ""

    def __str__(self) -> str:
        return self.detail if self.status == "done" else ": ".join(filter(None, self))


class Wait(Exception):
    """The step cannot run yet. What it wrote before stays, and it is tried again at the next run."""


class SameAsBefore(Exception):
    """Ends a step's function early. See `Work.depends_only_on`."""


@dataclass
class Output[Info]:
    """What becomes the partition's record."""

    tables: Mapping[str, Any] = field(default_factory=dict)
    files: Mapping[str, bytes | Path] = field(default_factory=dict)
    info: Info | None = None
    outcome: Outcome = field(default=Outcome("done"))
    # For a table whose other rows were kept from the last output, and so have been checked.
    new_rows: Mapping[str, Any] = field(default_factory=dict)


@dataclass
class Work:
    """One partition of a step, with the records that it reads."""

    store: Store
    partition: str
    record_name: str
    records: list[Record]
    # The chosen model for a step that works by model, and the one in use for any other.
    model_id: str
    watched: object
    code: str
    made_from: str
    # The key that the record gets.
    key: str
    last: Record | None
    # Volumes that lack an input. A measure of the rest would mislead.
    waits_for: list[str]
    forced: bool = False
    # Set by `reads_only`, and added to the record's info even if its rows stay.
    read: dict[str, object] = field(default_factory=dict)

    def of[Info](self, dataset: Dataset[Info]) -> list[Record[Info]]:
        return list(filter(dataset.holds, self.records))

    def one[Info](self, dataset: Dataset[Info]) -> Record[Info]:
        if not (found := self.of(dataset)):
            raise Wait(f"the record {dataset.prefix} is yet to be made")
        return found[0]

    def connect(self, volumes: Collection[str] | None = None) -> DuckDBPyConnection:
        """SQL over the inputs alone, or over those of some volumes. Every other table is empty."""
        return self.store.connect(self.records if volumes is None else self._within(volumes))

    def depends_only_on(self, *content: object) -> None:
        """For inputs that also change in ways that the step does not feel. If `content` is as it was, the function
        ends here, and the steps downstream see no change."""
        self.key = digest(self.code, *content)
        if self.last and self.last.key == self.key and not self.forced:
            raise SameAsBefore

    def stop_if_read_is_same(self, *content: object) -> None:
        """Ends the function if nothing has changed in the volumes that it last named to `reads_only`."""
        said = self.last.info if self.last and not self.forced else {}
        if said.get("hash") == self._read(said.get("volumes", []), content)["hash"]:
            raise SameAsBefore

    def reads_only(self, volumes: Collection[str], *content: object) -> None:
        """For a step that is given every volume, and finds out slowly which of them matter."""
        self.read = self._read(volumes, content)

    def _read(self, volumes: Collection[str], content: Sequence[object]) -> dict[str, object]:
        keys = [(record.name, record.key) for record in self._within(volumes)]
        return {"volumes": sorted(volumes), "hash": digest(self.code, self.watched, *content, keys)}

    def _within(self, volumes: Collection[str]) -> list[Record]:
        """With the records that all volumes share."""
        wanted = {None, *volumes}
        return [record for record in self.records if record.volume in wanted]


@dataclass(frozen=True)
class Step:
    function: Callable[[Work], Output]
    reads: Sequence[Dataset]
    writes: Dataset
    # Records that the function puts by itself, such as a row of results.
    also_writes: Sequence[Dataset] = ()
    # Its inputs from outside the store, as plain values.
    watches: Callable[[Store], object] | None = None
    # Where they are not simply every volume, collection or construct.
    partitions: Callable[[Store], Partitions] | None = None
    # For a step that can take hours: partitions in each Airflow task. It must use all cores.
    batch: int | None = None
    # Its function spreads over the cores by itself, so its partitions run one at a time.
    uses_all_cores: bool = False

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def outputs(self) -> list[Dataset]:
        return [self.writes, *self.also_writes]


def step[Info](
    *,
    reads: Sequence[Dataset],
    writes: Dataset[Info],
    also_writes: Sequence[Dataset] = (),
    watches: Callable[[Store], object] | None = None,
    partitions: Callable[[Store], Partitions] | None = None,
    batch: int | None = None,
    uses_all_cores: bool = False,
) -> Callable[[Callable[[Work], Output[Info]]], Step]:
    """Declares a step. Its function imports what is slow to load by itself, since every task reads the declarations."""
    return lambda function: Step(
        function, reads, writes, also_writes, watches, partitions, batch, uses_all_cores or bool(batch)
    )
