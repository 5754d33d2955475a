"""One speaker."""

from typing import NamedTuple

AUTHOR, UNKNOWN = "author", "unknown"


class Voice(NamedTuple):
    speaker: str
    side: str | None
    person: str | None = None
    agency: str | None = None
    seniority: str | None = None

    def is_same_as(self, other: Voice) -> bool:
        """Whether they are one person, who may be "Roe" here and "the Secretary" there."""
        return self.person == other.person if self.person and other.person else self[:2] == other[:2]
