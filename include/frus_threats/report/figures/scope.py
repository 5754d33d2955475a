"""The documents that a figure rests on, and so its dates, its periods and its events."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from statistics import median

import pyarrow as pa

from frus_threats.errors import FrusError, NotMadeYet
from frus_threats.questions.question import Question
from frus_threats.questions.releases import Gaps, Release
from frus_threats.report.figures.choices import Choices, Event, dated_event
from frus_threats.report.figures.counted import counted_documents
from frus_threats.report.figures.drawing import Row
from frus_threats.report.figures.gaps import find_gaps
from frus_threats.report.figures.periods import DAYS, GRAINS, day_name, last_day, period_sql, start_of
from frus_threats.report.formats import rows
from frus_threats.store import Store
from frus_threats.store.query import open_memory
from frus_threats.tables.corpus import LATEST

type Query = Callable[[str, Sequence[object]], list[Row]]

FEWEST_PERIODS, MOST_PERIODS, DOCUMENTS_A_PERIOD = 3, 100, 5
BUILT_IN_NAMES = {
    **{name.lower(): name for name in ("Berlin", "China", "Cuba")},
    **{"foreign-policy": "Foundations of Foreign Policy", "kennedy-khrushchev": "Kennedy–Khrushchev"},
}
MEMBERS = "documents SEMI JOIN (FROM collections WHERE list_contains(?, collection)) USING (volume, document)"


@dataclass
class Scope:
    store: Store
    query: Query
    choices: Choices
    # The one that it is drawn from, if any.
    release: Release | None = None
    # What the questions that were asked for it say of their columns' names.
    shadowed: set[str] = field(default_factory=set)

    @property
    def question(self) -> Question:
        return self.choices.question

    @cached_property
    def collections(self) -> list[str]:
        loaded = [row["collection"] for row in self.query("SELECT DISTINCT collection FROM collections ORDER BY 1", [])]
        chosen = self.question.collection and self.question.collection.lower()
        if not loaded:
            raise NotMadeYet("No collection is loaded.")
        if chosen and chosen not in loaded:
            raise FrusError(f"No collection {chosen!r} is loaded. These are: {', '.join(loaded)}.")
        return [chosen] if chosen else loaded

    @property
    def name(self) -> str:
        name, *others = self.collections
        if others:
            return "all loaded collections"
        return f"the {BUILT_IN_NAMES[name]} collection" if name in BUILT_IN_NAMES else f"the collection “{name}”"

    @cached_property
    def actors(self) -> list[tuple[str | None, str | None]]:
        """The chosen perceivers and sources, spelt as the tables have them."""
        spelt: dict[str, str] = {
            row["actor"].lower(): row["actor"] for row in self.query("SELECT actor FROM actors", [])
        }
        return [
            (one and spelt.get(one.lower(), one), other and spelt.get(other.lower(), other))
            for one, other in self.choices.actors
        ]

    @cached_property
    def gaps(self) -> Gaps:
        return self.release.gaps if self.release else find_gaps(self.store.settings, lambda sql: self.query(sql, []))

    @cached_property
    def volumes(self) -> list[Row]:
        """All that are loaded, with the dates of their documents."""
        columns = "volume, min(date) AS first, max(date) AS last"
        return self.query(f"SELECT {columns} FROM {MEMBERS} GROUP BY volume ORDER BY first, volume", [self.collections])

    @cached_property
    def dates(self) -> tuple[date, date]:
        """The first and last day that were asked for, or else that have documents."""
        choices, (earliest, latest) = self.choices, self._extremes
        whose = self.name if self._counted is None else f"{self.name} that meet the conditions"
        if not earliest:
            raise FrusError(f"The documents of {whose} have no dates. Leave out --grain, and compare groups with --by.")
        if choices.first > latest or choices.last < earliest:
            raise FrusError(f"The documents of {whose} run from {day_name(earliest)} to {day_name(latest)}.")
        # An axis may show a gap before or after the documents, but a slip such as 9158 must not make it endless.
        first = max(choices.first, date(max(earliest.year - 100, 1), 1, 1)) if choices.start else earliest
        return first, min(choices.last, date(latest.year + 100, 1, 1)) if choices.end else latest

    @cached_property
    def grain(self) -> str:
        """Unless one is chosen, the finest whose periods are not too many and mostly have several documents."""
        if self.choices.grain:
            return self.choices.grain
        days = (self.dates[1] - self.dates[0]).days
        fitting = [grain for grain in GRAINS if FEWEST_PERIODS <= days / DAYS[grain] <= MOST_PERIODS]
        for grain in fitting[:-1]:
            if median([row["documents"] for row in self.documents(grain)] or [0]) >= DOCUMENTS_A_PERIOD:
                return grain
        # Documents that are dated only by their month or year are in no shorter period.
        grains = fitting[-1:] + [*GRAINS] * (days < 365)
        return next((grain for grain in grains if self.documents(grain)), "year")

    def window(self, grain: str) -> tuple[date, date]:
        """The dates, widened to whole periods."""
        first, last = (start_of(day, grain) for day in self.dates)
        return first, last_day(last, grain)

    def documents(self, grain: str) -> list[Row]:
        first, last = self.window(grain)
        # The query has no dates, so that the pages can keep one answer for all.
        counts = self.of_documents(f"{period_sql(grain)} AS period, count(*) AS documents", "GROUP BY 1 ORDER BY 1")
        return [row for row in counts if row["period"] and first <= row["period"] <= last]

    @cached_property
    def events(self) -> list[Event]:
        """Those that were typed, and those of the chosen sheets that fall within the dates."""
        first, last = self.window(self.grain)
        events = self.query("FROM events", []) if self.choices.timelines else []
        known = sorted({row["timeline"] for row in events})
        chosen = {name.lower() for name in self.choices.timelines}
        if unknown := sorted(chosen - {*known}):
            raise FrusError(
                f"No sheet of events is named {unknown[0]!r}. Loaded: {', '.join(known) or 'none'}. "
                "Add yours to the collections file, as in crises: {events: crises.csv}, and run."
            )
        if outside := [each for each in self.choices.marked if not first <= each.date <= last]:
            raise FrusError(
                f"“{outside[0].name}” is outside the figure's dates, {first} to {last}. Widen them with --from or --to."
            )
        listed = {
            dated_event(row["date"], row["name"], row["date_precision"]) for row in events if row["timeline"] in chosen
        }
        return sorted({*self.choices.marked, *(each for each in listed if first <= each.date <= last)})

    @property
    def span(self) -> tuple[date, date]:
        """The days that the figure is of, be it a series or not."""
        if self.choices.is_over_time:
            return self.window(self.grain)
        is_narrowed = self._counted is not None and self._extremes[0]
        return self.dates if is_narrowed else (self.choices.first, self.choices.last)

    def of_documents(self, columns: str, rest: str = "", *parameters: object) -> list[Row]:
        """A query of the documents whose sentences are counted."""
        if self._counted is None:
            return self.query(f"SELECT {columns} FROM {MEMBERS} {rest}", [self.collections, *parameters])
        with open_memory(self.store.settings) as connection:
            connection.register("counted", self._counted)
            return rows(connection, f"SELECT {columns} FROM counted {rest}", *parameters)

    @cached_property
    def _counted(self) -> pa.Table | None:
        return counted_documents(self.store, self.choices)

    @cached_property
    def _extremes(self) -> tuple[date, ...]:
        """The first and last day that a document may be of, if any has a date."""
        return tuple(self.of_documents(f"min(date) AS first, max({LATEST}) AS last")[0].values())
