"""One speaker."""

from typing import NamedTuple

AUTHOR, UNKNOWN = "author", "unknown"


class Voice(NamedTuple):
    speaker: str
    side: str | None
    person: str | None = None
    agency: str | None = None
    seniority: str | None = None

    @property
    def key(self) -> str:
        """The same for one person, who may be "Roe" here and "the Secretary" there."""
        return self.person or f"{self.side} {self.speaker.rpartition(' ')[2]}"
