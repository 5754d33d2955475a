"""Completes a party from the rest of its volume, and from whom it writes to."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache

from frus_threats.corpus import offices
from frus_threats.corpus.actor_names import state_in
from frus_threats.corpus.actors import UNITED_STATES, government_in
from frus_threats.corpus.agencies import EMBASSY, FOREIGN_MINISTRY, STATE, agency_of
from frus_threats.corpus.letterheads import FOREIGN_MINISTER, MINISTER, is_between_governments
from frus_threats.corpus.nationality import default_country
from frus_threats.corpus.parties import Correspondent
from frus_threats.corpus.persons import plain_words
from frus_threats.corpus.records import Document

_FOREIGN_LEGATION = re.compile(r"legation|embassy", re.IGNORECASE)
_EASTERN_TITLE = re.compile(r" (?:Bey|Pasha|Pacha|Effendi|Khan)$")


class Appearances:
    """The posts in which a volume's documents show each surname."""

    def __init__(self) -> None:
        self._seen: dict[tuple[str, str | None], dict[int, Correspondent]] = defaultdict(dict)
        self._days: dict[tuple[str, str | None], list[int]] = {}

    def add(self, party: Correspondent, document: Document) -> None:
        """Notes a party whose post is known. All are added before the first is looked up."""
        if party.country and party.seniority and (surname := _surname(party)):
            for chapter in (None, _chapter(document)):
                self._seen[surname, chapter][_day(document)] = party

    def complete(self, party: Correspondent, document: Document) -> Correspondent:
        """The party with the post that its name has in this chapter, or else the volume, at the nearest date."""
        surname = _surname(party)
        keys = [key for key in ((surname, _chapter(document)), (surname, None)) if key in self._seen]
        if not keys:
            return party
        if keys[0] not in self._days:
            self._days[keys[0]] = sorted(self._seen[keys[0]])
        days, day = self._days[keys[0]], _day(document)
        after = bisect_left(days, day)
        other = self._seen[keys[0]][min(days[max(after - 1, 0) : after + 1], key=lambda one: abs(one - day))]
        if offices.says_little(party.office):
            return other._replace(person=party.person, resolved_from="volume")
        return _serving(party, other.country, "volume") if other.seniority == party.seniority else party


def from_counterpart(party: Correspondent, other: Correspondent | None, document: Document, *, is_sender: bool) -> Correspondent:
    """What the usual channels imply. The State Department writes to its own envoys and to foreign ones in Washington;
    an envoy writes to the foreign ministry at home, or to the host's.
    """
    year = document.header.date and document.header.date.year
    place = state_in(document.header.place or "", year) if is_sender else None
    host = _host(document, other, place, year)
    untitled = offices.says_little(party.office) and not party.seniority
    if not untitled and party.office != "Ambassador":
        is_officer = offices.says_little(party.office)
        return _serving(party, UNITED_STATES if is_officer and default_country(party.office) else host, "correspondence")
    if other is None or other.country is None or not party.person:
        return party
    if other.agency == STATE:
        if _seems_foreign(party, document) or (place == UNITED_STATES and not untitled):
            return _as(party, MINISTER, host, EMBASSY)
        at_home = place == UNITED_STATES or not (host or party.seniority)
        return _serving(party, UNITED_STATES, "correspondence") if at_home else _as(party, MINISTER, UNITED_STATES, EMBASSY)
    if other.agency == FOREIGN_MINISTRY:
        is_american = default_country(party.office or "") and is_between_governments(document)
        return _as(party, MINISTER, UNITED_STATES if is_american else other.country, EMBASSY)
    if other.country == UNITED_STATES and other.agency == EMBASSY and _seems_foreign(party, document):
        return _as(party, FOREIGN_MINISTER, host, FOREIGN_MINISTRY)
    is_american = other.country == UNITED_STATES and not _seems_foreign(party, document)
    return _serving(party, UNITED_STATES, "correspondence") if is_american else party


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
    return Correspondent(party.person, title, country, party.seniority or offices.seniority(office), "correspondence", agency)


def _serving(party: Correspondent, country: str | None, resolved_from: str) -> Correspondent:
    if not country:
        return party
    return party._replace(country=country, agency=agency_of(country, party.office), resolved_from=resolved_from)


def _surname(party: Correspondent) -> str:
    return "".join(plain_words((party.person or "").partition(",")[0])[-1:])


def _chapter(document: Document) -> str:
    return min(document.chapters[-2:], key=len, default="")


def _day(document: Document) -> int:
    return document.header.date.toordinal() if document.header.date else 0
