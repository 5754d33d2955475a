"""One party to a document, as far as its heading, the list of persons and the letter itself tell."""

import datetime
import re
from functools import lru_cache
from typing import NamedTuple

from frus_threats.corpus import offices
from frus_threats.corpus.actor_names import is_capital
from frus_threats.corpus.actors import UNITED_STATES
from frus_threats.corpus.agencies import EMBASSY, agency_of
from frus_threats.corpus.letterheads import Post, readers_post, writers_post
from frus_threats.corpus.nationality import default_country, named_country
from frus_threats.corpus.office_holders import Holder, holder_named, holder_of, was_president
from frus_threats.corpus.persons import Directory, plain_words, post_on, stated_country
from frus_threats.corpus.records import Document, Person

_SENT_FROM_A_PLACE = re.compile(
    r"(?!.{0,20}emorandum)(?:\S+ ){0,3}(?:[A-Z]+[-–])?\d+ (?:from|to) "
)  # "Telegram 651 from Bogota"
_ENVOYS = {"ambassador", "minister", "chargé", "charge", "chargé d'affaires", "chargé d’affaires"}
_DIVIDED = {
    "Republic of China": "People's Republic of China",
    "West Germany": "East Germany",
    "South Korea": "North Korea",
    "South Vietnam": "North Vietnam",
}


class Correspondent(NamedTuple):
    person: str | None
    office: str | None
    country: str | None
    seniority: str | None
    resolved_from: str
    agency: str | None


def resolve(party: str, document: Document, directory: Directory, *, is_sender: bool) -> Correspondent:
    """Who a heading's words stand for. What this document cannot tell is left None."""
    header = document.header
    day, (office, name) = header.date, offices.office_and_name(party)
    year = day.year if day else None
    if office and not name and offices.is_body(office):
        return _from_heading(office, None, year)
    if name:
        linked = {marked.person_id for marked in header.names if marked.person_id}
        person = directory.named(name, office, day, linked)
    else:
        person = directory.holding(offices.without_place(office or ""), day)
    if person:
        return listed(person, day, office)
    if name and not office and (_SENT_FROM_A_PLACE.match(header.title) or is_capital(name)):
        return Correspondent(None, name, UNITED_STATES, None, "heading", None if name == "Washington" else EMBASSY)
    holder = holder_named(name, office, day) if name else holder_of(office or "", day)
    read_post = writers_post if is_sender else readers_post
    post = read_post(document, name, year) if name and offices.says_little(office) else None
    if post and not (holder and _agrees(holder, post)):
        return _from_letter(post, office, name)
    return _from_table(holder, office, name) if holder else _from_heading(office, name, year)


def listed(person: Person, day: datetime.date | None, office: str | None = None) -> Correspondent:
    """An entry in the list of persons, under the office that a heading gives it."""
    return _listed(person.name, person.description, post_on(person, day), office, day.year if day else None)


@lru_cache(maxsize=4096)
def _listed(name: str, description: str, post: str | None, office: str | None, year: int | None) -> Correspondent:
    # "Thereafter Acting Chairman" leaves its body to the posts before it.
    is_short = len(plain_words(post or "")) < 3
    printed, stated = named_country(office, year) if office else None, stated_country(post, description, year)
    if printed and stated and stated == _DIVIDED.get(printed):  # The heading's "Chinese" does not say which China.
        printed = None
    if not (country := printed or stated):
        leader = holder_named(name.partition(",")[0], office or post, datetime.date(year, 7, 1) if year else None)
        country = (
            leader.country
            if leader
            else default_country(office or "") and default_country(description if is_short else post or "")
        )
    title = office if office and not offices.says_little(office) else post or office
    rank = (title and offices.seniority(title)) or (post and offices.seniority(post)) or _lowest_rank(post or title)
    if country == UNITED_STATES and rank == offices.HEAD_OF_GOVERNMENT and "President" not in (title or ""):
        rank = offices.STAFF  # An American "Chairman" leads no government.
    # A post unlike the heading's is another one.
    is_same = not set(plain_words(title or "")).isdisjoint(plain_words(post or ""))
    agency = agency_of(country, title, post if is_same else None, description if is_short else None, office)
    return Correspondent(name, title, country, rank, "list_of_persons", agency)


def _agrees(holder: Holder, post: Post) -> bool:
    """Whether the letter allows that this is the leader, and not a namesake such as a consul."""
    if offices.seniority(post.office) not in (offices.seniority(holder.office), offices.CABINET):
        return False
    agency = agency_of(UNITED_STATES, post.letterhead, post.office)
    return holder.country != UNITED_STATES or agency == agency_of(UNITED_STATES, holder.office)


def _from_letter(post: Post, courtesy: str | None, name: str | None) -> Correspondent:
    rank = offices.seniority(post.office)
    could_be_foreign = post.letterhead or rank == offices.AMBASSADOR
    country = post.country or (None if could_be_foreign else default_country(f"{courtesy} {post.office}"))
    return Correspondent(name, post.office, country, rank, "letter", agency_of(country, post.office, post.letterhead))


@lru_cache(maxsize=4096)
def _from_table(holder: Holder, office: str | None, name: str | None) -> Correspondent:
    return Correspondent(
        holder.name if holder.country == UNITED_STATES else name,
        holder.office if offices.says_little(office) else office,
        holder.country,
        offices.seniority(holder.office),
        "office_holders",
        agency_of(holder.country, holder.office),
    )


@lru_cache(maxsize=4096)
def _from_heading(office: str | None, name: str | None, year: int | None) -> Correspondent:
    if not office:
        return Correspondent(name, None, None, None, "heading", None)
    country = named_country(office, year) or (
        None if name and _could_be_foreign(office, name) else default_country(office)
    )
    rank = offices.seniority(office) if name or not offices.is_body(office) else None
    if name and not rank:
        rank = _lowest_rank(office)
    return Correspondent(name, office, country, rank, "heading", agency_of(country, office))


def _lowest_rank(office: str | None) -> str | None:
    """Staff, for someone known only as an officer or as "of the Vietnam Working Group"."""
    words = (office or "").lower().split()
    in_service = office and (offices.names_a_body(office) or not offices.MILITARY_TITLES.isdisjoint(words))
    return offices.STAFF if in_service else None


def _could_be_foreign(office: str, name: str) -> bool:
    return (
        offices.says_little(office) or office.lower() in _ENVOYS or (office == "President" and not was_president(name))
    )
