"""The states and blocs, with their eras and their Correlates of War codes."""

import csv
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from frus_threats.corpus.word_lists import name_table

UNITED_STATES, UNITED_KINGDOM = "United States", "United Kingdom"
ALWAYS = range(10_000)
# With no date, names are read as in the middle of FRUS's Cold War volumes.
UNDATED = 1960

_MEMBERSHIP = Path(__file__).with_name("names") / "cow-states.csv"
_LIST_ENDS = 2016
_YEARS = re.compile(r" (\d{4})?-(\d{4})?$")

Dated = tuple[str, range]


class Actor(NamedTuple):
    name: str
    kind: str
    codes: list[Dated]
    names: list[Dated]
    capitals: list[Dated]


class Era(NamedTuple):
    """A row of the `actors` table."""

    actor: str
    kind: str
    ccode: int | None
    first_year: int | None
    last_year: int | None


def dated_entries(listed: str) -> list[Dated]:
    """The entries of "Peking -1928, Nanking 1927-1949, Sino", each with its years."""
    return [_dated(entry.strip()) for entry in listed.split(",") if entry.strip()]


def _dated(entry: str) -> Dated:
    years = _YEARS.search(entry)
    if not years:
        return entry, ALWAYS
    return entry[: years.start()], range(int(years[1] or 0), int(years[2] or ALWAYS[-1]) + 1)


@cache
def actors() -> dict[str, Actor]:
    """Every actor, by the name that the tables give it."""
    table, found = name_table("actors"), {}
    listed = [(name, "state", str(entry)) for name, entry in name_table("states").items()]
    listed += [(name, kind, f";{entry}") for kind in ("bloc", "organization") for name, entry in table[kind].items()]
    for name, kind, entry in listed:
        codes, names, capitals = map(dated_entries, f"{entry};;".split(";")[:3])
        own = dated_entries(f"{name} {table['own_name'].get(name, '')}")
        found[name] = Actor(name, kind, codes, own + names, capitals)
    return found


def actor_rows() -> list[Era]:
    """The rows of `actors`: one for each spell in which an actor has a code, or a single one if it never has."""
    return [era for eras in _eras().values() for era in eras]


@cache
def ccode(actor: str | None, year: int | None) -> int | None:
    """The actor's code in that year. None in a year when it was outside the state system, as Japan was in 1950."""
    if actor is None or year is None:
        return None
    year = min(year, _LIST_ENDS)
    eras = _eras().get(actor, [])
    return next((era.ccode for era in eras if (era.first_year or 0) <= year <= (era.last_year or 0)), None)


@cache
def actor_in(actor: str, year: int | None) -> str:
    """The actor that this one's names stand for in that year: "Russia" is the Soviet Union in 1950."""
    return _replaced("eras", actor, year)


@cache
def government_in(actor: str, year: int | None) -> str:
    """As `actor_in`, for an official: the "German Chancellor" of 1960 serves West Germany."""
    return _replaced("recognized", actor_in(actor, year), year)


def other_names(actor: str) -> list[str]:
    """All that `government_in` can make of it."""
    listed = (name_table("actors")[rules].get(actor, "") for rules in ("eras", "recognized"))
    return [other for entries in listed for other, _ in dated_entries(entries)]


def _replaced(rules: str, actor: str, year: int | None) -> str:
    others = dated_entries(name_table("actors")[rules].get(actor, ""))
    return next((other for other, years in others if (year or UNDATED) in years), actor)


@cache
def _eras() -> dict[str, list[Era]]:
    spells: dict[str, list[range]] = {}
    for row in csv.DictReader(_MEMBERSHIP.read_text().splitlines()):
        spells.setdefault(row["ccode"], []).append(range(int(row["first_year"]), int(row["last_year"]) + 1))
    return {
        name: list(_coded_eras(actor, spells)) or [Era(name, actor.kind, None, None, None)]
        for name, actor in actors().items()
    }


def _coded_eras(actor: Actor, spells: dict[str, list[range]]) -> Iterator[Era]:
    for code, years in actor.codes:
        for spell in spells[code]:
            if both := range(max(years.start, spell.start), min(years.stop, spell.stop)):
                yield Era(actor.name, actor.kind, int(code), both[0], both[-1])
