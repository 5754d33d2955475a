"""Completes a party from the rest of its volume, and from whom it writes to."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from frus_threats.corpus import offices
from frus_threats.corpus.actor_names import state_in
from frus_threats.corpus.actors import UNDATED, UNITED_KINGDOM, UNITED_STATES, government_in
from frus_threats.corpus.agencies import EMBASSY, FOREIGN_MINISTRY, STATE, agency_of
from frus_threats.corpus.letterheads import (
    FOREIGN_MINISTER,
    MINISTER,
    is_between_governments,
    is_from_america,
    is_numbered,
)
from frus_threats.corpus.nationality import default_country
from frus_threats.corpus.parties import Correspondent
from frus_threats.corpus.persons import plain_words
from frus_threats.corpus.records import Document

_FOREIGN_LEGATION = re.compile(r"legation|embassy", re.IGNORECASE)
_EASTERN_TITLE = re.compile(r" (?:Bey|Pasha|Pacha|Effendi|Khan)$")
_TALK = re.compile(r"onversation.{0,30} [Bb]etween ")
_COUNTRY_OF_TITLE = {"Sir": UNITED_KINGDOM, "Lord": UNITED_KINGDOM, "Earl": UNITED_KINGDOM, "Cardinal": "Vatican"}
# From this year a heading gives an envoy's title, so a bare "Mr." is no longer one.
_TITLES_PRINTED = 1906
_PRIVATE_MR = range(_TITLES_PRINTED, 1940)

_Key = tuple[str, str, str | None]  # surname, initial, chapter


class Appearances:
    """The posts in which a volume's documents show each of the names that are `wanted`."""

    def __init__(self, wanted: Iterable[str]) -> None:
        self._wanted = {_surname_and_initial(name)[0] for name in wanted}
        self._seen: dict[_Key, dict[int, Correspondent]] = defaultdict(dict)
        self._days: dict[_Key, list[int]] = {}

    def add(self, party: Correspondent, document: Document) -> None:
        """Notes a party whose post is known."""
        if party.person and party.country and party.seniority and _surname_and_initial(party.person)[0] in self._wanted:
            for key in _keys(party.person, document):
                self._seen[key][_day(document)] = party
                self._days.pop(key, None)

    def complete(self, party: Correspondent, document: Document) -> Correspondent:
        """The party with the post that its name has in this chapter, or else the volume, at the nearest date."""
        key = next((key for key in _keys(party.person or "", document) if key in self._seen), None)
        if not key:
            return party
        if key not in self._days:
            self._days[key] = sorted(self._seen[key])
        days, day = self._days[key], _day(document)
        after = bisect_left(days, day)
        other = self._seen[key][min(days[max(after - 1, 0) : after + 1], key=lambda one: abs(one - day))]
        initials = {_surname_and_initial(one.person or "")[1] for one in (party, other)} - {""}
        is_president = (other.country, other.seniority) == (UNITED_STATES, offices.HEAD_OF_GOVERNMENT)
        if len(initials) > 1 or (is_president and not party.seniority):
            return party  # a namesake
        if offices.says_little(party.office):
            return other._replace(person=party.person, resolved_from="volume")
        return _serving(party, other.country, "volume") if other.seniority == party.seniority else party


def from_counterpart(
    party: Correspondent, other: Correspondent | None, document: Document, *, is_sender: bool
) -> Correspondent:
    """What the usual channels imply of a party with no country.

    The State Department writes to its own envoys and to foreign ones in Washington. An envoy writes to the foreign
    ministry at home, or to the host's.
    """
    year = document.header.date.year if document.header.date else UNDATED
    place = None
    if is_sender:
        place = UNITED_STATES if is_from_america(document) else state_in(document.header.place or "", year)
    host = _COUNTRY_OF_TITLE.get(party.office or "") or _host(document, other, place, year)
    channel, is_early = other and other.agency, year < _TITLES_PRINTED
    foreign = _seems_foreign(party, document) or (
        is_early and channel == STATE and place == UNITED_STATES and bool(host)
    )
    only_abroad = not default_country(party.office or "") and not offices.says_little(party.office)
    if only_abroad or party.seniority == offices.HEAD_OF_GOVERNMENT:
        return _serving(party, host, "correspondence")
    if _TALK.search(document.header.title):  # Foreigners speak at talks, and their names are printed bare.
        is_guest = party.seniority == offices.AMBASSADOR and other and other.country == UNITED_STATES
        return _serving(party, host if is_guest else None, "correspondence")
    if party.seniority == offices.STAFF and is_early and other and other.country not in (None, UNITED_STATES):
        return _serving(party, other.country, "correspondence")  # An officer takes orders from his own side.
    if party.seniority:
        return _serving(party, host if foreign and channel == STATE else UNITED_STATES, "correspondence")
    if other and other.country and is_early:
        if channel == STATE and party.office and place not in (None, UNITED_STATES):
            titled = party.office != "Mr." and foreign
            return (
                _as(party, FOREIGN_MINISTER, host, FOREIGN_MINISTRY)
                if titled
                else _as(party, MINISTER, UNITED_STATES, EMBASSY)
            )
        if channel == STATE and foreign:
            return _as(party, MINISTER, host, EMBASSY)
        if channel == STATE and party.office and (host or is_numbered(document)):
            return _as(party, MINISTER, UNITED_STATES, EMBASSY)
        if channel in (FOREIGN_MINISTRY, "executive"):
            is_american = party.office == "Mr." and is_between_governments(document)
            serves = UNITED_STATES if is_american else _COUNTRY_OF_TITLE.get(party.office or "", other.country)
            return _as(party, MINISTER, serves, EMBASSY)
        if channel == EMBASSY and other.country == UNITED_STATES and foreign and party.office != "Sir":
            return _as(party, FOREIGN_MINISTER, host, FOREIGN_MINISTRY)
    if foreign or (is_early and not (other and other.country == UNITED_STATES)):
        return _serving(party, host if foreign else None, "correspondence")
    private = (party.office == "Mr." and year in _PRIVATE_MR) or agency_of(UNITED_STATES, party.person) == "private"
    return party._replace(country=UNITED_STATES, resolved_from="correspondence", agency="private" if private else None)


def _host(document: Document, other: Correspondent | None, place: str | None, year: int | None) -> str | None:
    """The foreign state that this correspondence is with."""
    posted = other and other.country == UNITED_STATES and other.agency == EMBASSY and other.office
    chapters = (_state_in_chapter(chapter, year) for chapter in sorted(document.chapters, key=len))
    states = [posted and state_in(posted.rpartition(" in ")[2], year), place, *chapters]
    return next((government_in(state, year) for state in states if state and state != UNITED_STATES), None)


@lru_cache(maxsize=1024)
def _state_in_chapter(title: str, year: int | None) -> str | None:
    return state_in(title.upper().replace("UNITED STATES ", "", "UNITED STATES OF" not in title.upper()), year)


def _seems_foreign(party: Correspondent, document: Document) -> bool:
    return bool(
        (party.office or "").lower() in offices.FOREIGN_COURTESIES
        or _EASTERN_TITLE.search(party.person or "")
        or is_between_governments(document)
        or any(len(title) < 80 and _FOREIGN_LEGATION.search(title) and title.isupper() for title in document.chapters)
    )


def _as(party: Correspondent, office: str, country: str | None, agency: str) -> Correspondent:
    title = party.office if party.seniority else office
    return Correspondent(
        party.person, title, country, party.seniority or offices.seniority(office), "correspondence", agency
    )


def _serving(party: Correspondent, country: str | None, resolved_from: str) -> Correspondent:
    if not country:
        return party
    return party._replace(country=country, agency=agency_of(country, party.office), resolved_from=resolved_from)


@lru_cache(maxsize=4096)
def _surname_and_initial(name: str) -> tuple[str, str]:
    surname, _, given = name.partition(", ")
    words = (*plain_words(given)[:1], *plain_words(surname))
    return "".join(words[-1:]), words[0][0] if len(words) > 1 else ""


def _keys(name: str, document: Document) -> list[_Key]:
    surname, initial = _surname_and_initial(name)
    chapters = (min(document.chapters[-2:], key=len, default=""), None)
    return [(surname, one, chapter) for one in dict.fromkeys((initial, "")) for chapter in chapters if surname]


def _day(document: Document) -> int:
    return document.header.date.toordinal() if document.header.date else 0
