"""What a user asks of `estimate`, or of a figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from frus_threats.errors import FrusError

INTERVALS = {
    "printed": "Intervals are for these printed sentences. They allow for the model's errors alone.",
    "sample": "Intervals allow for the model's errors, and also treat the documents as a sample of such documents.",
}


@dataclass(frozen=True, kw_only=True)
class Question:
    """See `frus_threats.estimate`."""

    collection: str | None = None
    construct: str = "threat"
    perceiver: str | None = None
    source: str | None = None
    where: Sequence[str] = ()
    by: Sequence[str] = ()
    compare: bool = False
    against: str | None = None
    holding: Sequence[str] = ()
    interval: str | None = None
    people: bool = False
    outcomes: bool = False
    release: Path | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.collection, str | None):
            raise FrusError("Name one collection. For several, use where=\"collection IN ('berlin', 'china')\".")
        for name in ("construct", "perceiver", "source"):
            if not isinstance(given := getattr(self, name), str | None):
                raise FrusError(f"{name} takes one name, and not {given!r}. Ask once for each.")
        if self.interval not in (None, *INTERVALS):
            raise FrusError(f"--interval is {' or '.join(INTERVALS)}, not {self.interval!r}.")
        if not self.compare and (self.holding or self.against is not None):
            raise FrusError("--holding and --against belong to a comparison. Add --compare.")
        if self.outcomes and (self.compare or self.interval):
            raise FrusError("--outcomes are for a regression of your own, and have no comparison or interval.")
