"""What a user asks a figure to show."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

from frus_threats.errors import FrusError
from frus_threats.questions.question import Question
from frus_threats.report.figures.figure import PAGE_WIDTH
from frus_threats.report.figures.periods import GRAINS, day_name, period_name
from frus_threats.search.dates import date_span

NARROWEST, WIDEST = 3, 20
MOST_PANELS = 8
LONGEST_EVENT = 200


class Event(NamedTuple):
    date: date
    name: str
    # The date in words, no more exactly than it was given.
    when: str


def dated_event(day: date, name: str, precision: str) -> Event:
    return Event(day, name, day_name(day) if precision == "day" else period_name(day, precision))


@dataclass(frozen=True, kw_only=True)
class Choices:
    """See `frus-threats figure --help`."""

    # It is asked once for each construct and pair.
    question: Question = field(default_factory=Question)
    constructs: Sequence[str] = ("threat",)
    pairs: Sequence[Sequence[str]] = ()
    groups: Sequence[str] = ()
    who_fears_whom: bool = False
    grain: str | None = None
    start: str | None = None
    end: str | None = None
    # Each as DATE=TEXT.
    events: Sequence[str] = ()
    timelines: Sequence[str] = ()
    regimes: bool = False
    # An empty one leaves the title to the caption.
    title: str | None = None
    notes: bool = True
    strips: bool = True
    width: float = PAGE_WIDTH

    def __post_init__(self) -> None:
        if any(isinstance(pair, str) or len(pair) != 2 for pair in self.pairs) or not self.constructs:
            raise FrusError("A figure needs a construct, and each pair a perceiver and a source.")
        asked = self.question
        estimated = asked.where or asked.by or asked.compare or asked.interval or asked.people or self.pairs
        faults = {
            f"--grain is {', '.join(GRAINS)}, not {self.grain!r}.": self.grain not in (None, *GRAINS),
            f"The dates run backwards: {self.start} is after {self.end}.": self.first > self.last,
            f"--width is from {NARROWEST} to {WIDEST} inches.": not NARROWEST <= self.width <= WIDEST,
            "Give --pair, or --perceiver and --source, but not both.": self.pairs and (asked.perceiver or asked.source),
            f"A figure has {MOST_PANELS} panels at most.": len(self.constructs) * len(self.actors) > MOST_PANELS,
            "--group picks among the values of --by. Add that.": self.groups and not asked.by,
            "Events are drawn over time. Add --grain.": not self.is_over_time and (self.marked or self.timelines),
            "--compare needs --by, or one --event to compare the times before and after.": (
                asked.compare and not asked.by and len(self.marked) != 1
            ),
            "--who-fears-whom takes a --collection, and may take --perceiver, --source, dates and events.": (
                self.who_fears_whom and (estimated or not asked.collection or [*self.constructs] != ["threat"])
            ),
        }
        if found := [message for message, is_fault in faults.items() if is_fault]:
            raise FrusError(found[0])

    def with_options(self, **options: Any) -> Choices:
        """A copy with these changed, whether they are its own or its question's."""
        asked = {each.name: options.pop(each.name) for each in fields(Question) if each.name in options}
        return replace(self, question=replace(self.question, **asked), **options)

    @property
    def first(self) -> date:
        return date_span(self.start)[0] if self.start else date.min

    @property
    def last(self) -> date:
        return date_span(self.end)[1] if self.end else date.max

    @property
    def is_over_time(self) -> bool:
        return bool(self.grain or not self.question.by)

    @property
    def actors(self) -> list[tuple[str | None, str | None]]:
        """Each perceiver with its source. None is anyone."""
        return [*dict.fromkeys((each[0], each[1]) for each in self.pairs)] or [
            (self.question.perceiver, self.question.source)
        ]

    @cached_property
    def marked(self) -> list[Event]:
        return [*map(_event, self.events)]


def _event(text: str) -> Event:
    when, _, name = text.partition("=")
    name = " ".join(name.split())
    if not name or len(name) > LONGEST_EVENT:
        raise FrusError(f"An event is a date and a short text, as in 1961-08-13=Berlin Wall, and not “{text}”.")
    first, last = date_span(when.strip())
    return dated_event(first, name, "day" if first == last else "month" if first.month == last.month else "year")
