"""Presidents, Secretaries and foreign leaders, for volumes whose list of persons is missing or leaves them out."""

import datetime
from difflib import SequenceMatcher
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from frus_threats.corpus.actors import UNITED_STATES, dated_entries, government_in
from frus_threats.corpus.nationality import named_country
from frus_threats.corpus.offices import COURTESIES, says_little, seniority, without_place
from frus_threats.corpus.persons import may_be, plain_words
from frus_threats.corpus.word_lists import name_table

# Letters crossed the ocean for weeks, addressed to a Secretary who had left.
_STILL_ADDRESSED = datetime.timedelta(90)
_ALREADY_NAMED = datetime.timedelta(10)


class Holder(NamedTuple):
    name: str
    office: str
    country: str
    start: datetime.date
    end: datetime.date


def holder_of(office: str, day: datetime.date | None) -> Holder | None:
    """The holder on that day of one of the American offices in the table."""
    terms = _american_terms().get(without_place(office).removesuffix(" of the United States"), [])
    return next((term for term in reversed(terms) if day and term.start <= day <= term.end), None)


def holder_named(name: str, office: str | None, day: datetime.date | None) -> Holder | None:
    """The leader of that name on that day, if the title fits: "Mr. Seward" may be Secretary, "Consul Seward" not."""
    words = plain_words(name)
    for holder in _by_surname().get(words[-1], []) if words and day else []:
        in_office = day and holder.start - _ALREADY_NAMED <= day <= holder.end + _STILL_ADDRESSED
        if day and in_office and _fits(name, office or "", holder):
            country = government_in(holder.country, day.year)
            if named_country(office or "", day.year) in (None, country):
                return holder._replace(country=country)
    secretary = holder_of("Secretary of State", day) if office == "Mr." else None
    return secretary if secretary and _is_misprint(name, secretary.name.partition(",")[0]) else None


@lru_cache(maxsize=4096)
def _is_misprint(name: str, surname: str) -> bool:
    """The older volumes were scanned, and have "Greaham" for Gresham. Short names differ too little to tell."""
    return len(name) > 5 and SequenceMatcher(None, name, surname).ratio() > 0.82


def was_president(name: str) -> bool:
    """Whether an American President had this name."""
    return any(may_be(name, term.name) for term in _american_terms()["President"])


def _fits(name: str, office: str, holder: Holder) -> bool:
    if holder.country != UNITED_STATES:
        return office.lower() not in COURTESIES and (
            says_little(office) or seniority(office) == seniority(holder.office)
        )
    is_secretary = holder.office.startswith("Secretary")
    untitled = holder.office != "President" and (
        not office or office.lower() in COURTESIES or (says_little(office) and not is_secretary)
    )
    return may_be(name, holder.name) and (untitled or office in (holder.office, holder.office.split()[0]))


@cache
def _american_terms() -> dict[str, list[Holder]]:
    terms = {}
    for office, listed in name_table("office_holders")["american"].items():
        starts = [
            (entry[:-10].strip(), datetime.date.fromisoformat(entry[-10:])) for entry in listed.strip().split(";")
        ]
        terms[office] = [
            Holder(name, office, UNITED_STATES, start, end) for (name, start), (_, end) in pairwise(starts) if name
        ]
    return terms


@cache
def _by_surname() -> dict[str, list[Holder]]:
    holders = [term for terms in _american_terms().values() for term in terms]
    holders += [
        Holder(name, office, country, datetime.date(years[0], 1, 1), datetime.date(years[-1], 12, 31))
        for country, offices in name_table("office_holders")["foreign"].items()
        for office, listed in offices.items()
        for name, years in dated_entries(listed)
    ]
    found: dict[str, list[Holder]] = {}
    for holder in holders:
        found.setdefault(plain_words(holder.name.partition(",")[0])[-1], []).append(holder)
    return found
