"""The documents that a figure rests on: their dates, their volumes, and what is missing from them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from statistics import median

from frus_threats.archives.frus import covered_years
from frus_threats.collections import Collection, is_own, load_collections
from frus_threats.errors import FrusError
from frus_threats.questions.question import Question
from frus_threats.report.figures.choices import Choices, Event, dated_event
from frus_threats.report.figures.drawing import Row
from frus_threats.report.figures.periods import DAYS, GRAINS, day_name, last_day, period_sql, start_of
from frus_threats.report.formats import listing
from frus_threats.store import Store

type Query = Callable[[str, Sequence[object]], list[Row]]

FEWEST_PERIODS, MOST_PERIODS, DOCUMENTS_A_PERIOD = 6, 100, 5
MOST_NAMED = 6


@dataclass
class Scope:
    store: Store
    query: Query
    choices: Choices

    @property
    def question(self) -> Question:
        return self.choices.question

    @cached_property
    def collections(self) -> list[str]:
        loaded = [row["collection"] for row in self.query("SELECT DISTINCT collection FROM collections ORDER BY 1", [])]
        chosen = self.question.collection and self.question.collection.lower()
        if not loaded:
            raise FrusError("No collection is loaded. Start with `frus-threats run`.")
        if chosen and chosen not in loaded:
            raise FrusError(f"No collection {chosen!r} is loaded. These are: {', '.join(loaded)}.")
        return [chosen] if chosen else loaded

    @property
    def name(self) -> str:
        name, *others = self.collections
        return (
            "all loaded collections"
            if others
            else "the collection “all”"
            if name == "all"
            else f"the {name} collection"
        )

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
    def volumes(self) -> list[Row]:
        """Those that are loaded, with the dates of their documents."""
        columns = """volume, min(date) AS first, max(date) AS last,
            count(*) FILTER (date IS NULL AND kind != 'editorial_note') AS undated"""
        return self._of_documents(columns, "GROUP BY volume ORDER BY first, volume")

    @cached_property
    def missing(self) -> list[Row]:
        """Those that the collection lists and lacks, with the years of their titles."""
        defined = self._definitions
        states = {row["volume"]: row["state"] for row in self.query("SELECT volume, state FROM volume_states", [])}
        loaded = {row["volume"].lower() for row in self.query("SELECT volume FROM volumes", [])}
        named = {entry.volume for each in defined for entry in each.entries if not entry.is_pattern}
        failed = {name for name, state in states.items() if state in ("missing", "set_aside")}
        wanted = named | {name for name in failed if any(each.lists(name) for each in defined)}
        return [
            {"volume": name, "first": first and date(first, 1, 1), "last": last and date(last, 12, 31)}
            for name in sorted(wanted)
            if name.lower() not in loaded and states.get(name) != "no_documents"
            for first, last in [covered_years(name)]
        ]

    @cached_property
    def dates(self) -> tuple[date, date]:
        """The first and last day that were asked for, or else that have documents."""
        choices, dated = self.choices, [row for row in self.volumes if row["first"]]
        if not dated:
            raise FrusError(f"No document of {self.name} has a date. Leave out --grain, and compare groups with --by.")
        earliest, latest = dated[0]["first"], max(row["last"] for row in dated)
        if choices.first > latest or choices.last < earliest:
            raise FrusError(f"The documents of {self.name} run from {day_name(earliest)} to {day_name(latest)}.")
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
        rest = "GROUP BY 1 HAVING period BETWEEN ? AND ? ORDER BY 1"
        return self._of_documents(f"{period_sql(grain)} AS period, count(*) AS documents", rest, *self.window(grain))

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

    def overlaps(self, volume: Row) -> bool:
        """Whether a volume may have documents of the figure's dates."""
        first, last = self.window(self.grain) if self.choices.is_over_time else (self.choices.first, self.choices.last)
        return not volume["first"] or (volume["first"] <= last and first <= volume["last"])

    def gaps(self) -> list[str]:
        """What the collection lacks, in words."""
        notes = []
        if not self._definitions:
            notes.append("The collections file does not give this collection's volumes, so some may be missing.")
        if self.missing:
            near = [row["volume"] for row in self.missing if self.overlaps(row)]
            count, total = len(self.missing), len(self.missing) + len(self.volumes)
            which = f". For these years it lacks {listing(near, MOST_NAMED)}" if near else ", but none for these years"
            which = f": {listing(near, MOST_NAMED)}" if len(near) == count else which
            notes.append(f"The collection is missing {count} of its {total} volumes{which}.")
        elif any(entry.is_pattern for each in self._definitions for entry in each.entries):
            notes.append(
                f"Volumes loaded: {len(self.volumes):,}. The collection may have others that the source lacks."
            )
        if own := [row["volume"] for row in self.volumes if is_own(row["volume"])]:
            left_out = "FROM document_faults WHERE outcome = 'left_out' AND list_contains(?, volume)"
            if faults := self.query(left_out, [own]):
                notes.append(f"Rows or files that could not be read: {len(faults):,}.")
        return notes

    @cached_property
    def _definitions(self) -> list[Collection]:
        with suppress(FrusError):
            return [each for name, each in load_collections(self.store.settings).items() if name in self.collections]
        return []

    def _of_documents(self, columns: str, rest: str, *parameters: object) -> list[Row]:
        members = "(FROM collections WHERE list_contains(?, collection))"
        sql = f"SELECT {columns} FROM documents SEMI JOIN {members} USING (volume, document) {rest}"
        return self.query(sql, [self.collections, *parameters])
