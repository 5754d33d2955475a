"""Who sent and received each document: person, office, country and seniority."""

import datetime
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from frus_threats.corpus import offices
from frus_threats.corpus.carried_letters import carried_letter
from frus_threats.corpus.headings import parties
from frus_threats.corpus.persons import Directory, country_of, post_on
from frus_threats.corpus.records import Document, Header, Person
from frus_threats.corpus.word_lists import word_list

_LONGEST_PARTY = 500
_SENT_FROM_A_PLACE = re.compile(r"(?:Telegram|Airgram) (?:\S+ ){1,2}(?:from|to) ")  # "Telegram 651 from Bogota"
_BETWEEN = re.compile(r" [Bb]etween (.{1,500})")
_AND = re.compile(r"^,? (?:and )?")
_ANYONES = word_list("anyones_titles")
_AMERICAN_PRESIDENTS = word_list("american_presidents")


class Correspondent(NamedTuple):
    person: str | None
    office: str | None
    country: str | None
    seniority: str | None
    resolved_from: str


def heading_parties(header: Header) -> tuple[str | None, str | None]:
    """Sender and recipient. The words come first, since the markup's from and to often hold only part of a title."""
    sender, recipient = parties(header.title, header.place)
    if sender or recipient:
        return sender, recipient
    marked = {name.direction: name.text[:_LONGEST_PARTY] for name in reversed(header.names)}
    if {"from", "to"} <= marked.keys() and (pair := _BETWEEN.search(header.title)):
        first = offices.first_party(pair[1])
        if rest := _AND.sub("", pair[1][len(first) :]):
            return first, second if (second := offices.first_party(rest)).endswith(")") else second.partition(", ")[0]
    return marked.get("from") or None, marked.get("to") or None


def correspondents(document: Document, kind: str, directory: Directory) -> Iterator[tuple[str, Correspondent]]:
    """The first sender and the first recipient that the heading names."""
    header = document.header
    found = [party and _resolve(party, header, directory) for party in heading_parties(header)]
    if kind == "telegram" and not (found[0] and found[0].seniority == offices.HEAD_OF_GOVERNMENT):
        for side, person in enumerate(carried_letter(document, partial(_leader, directory, header.date))):
            if person:
                found[side] = _listed(person, header.date, "carried_letter")
        if found[0] and found[1] and found[0].resolved_from == "carried_letter" != found[1].resolved_from:
            found[1] = _host_of(found[1], found[0])
    return ((role, one) for role, one in zip(("sender", "recipient"), found, strict=True) if one)


def _resolve(party: str, header: Header, directory: Directory) -> Correspondent:
    office, name = offices.office_and_name(party)
    if name:
        linked = {marked.person_id for marked in header.names if marked.person_id}
        person = directory.named(name, office, header.date, linked)
    else:
        person = directory.holding(office or "", header.date)
    country = offices.named_country(office) if office else None
    rank = offices.seniority(office) if office and (name or not offices.is_body(office)) else None
    if person:
        listed = _listed(person, header.date, "list_of_persons")
        return Correspondent(
            listed.person,
            office or listed.office,
            country or listed.country,
            rank or listed.seniority,
            listed.resolved_from,
        )
    if office and not country and not (name and _could_be_foreign(office, name)):
        country = offices.default_country(office)
    if name and not office and _SENT_FROM_A_PLACE.match(header.title):
        return Correspondent(None, name, None, None, "heading")
    if (
        name and office and not rank and offices.is_body(office) and offices.names_a_body(office)
    ):  # Jane Roe of the Vietnam Working Group
        rank = "staff"
    return Correspondent(name, office, country, rank, "heading")


def _could_be_foreign(office: str, name: str) -> bool:
    return office.lower() in _ANYONES and not (office == "President" and name.lower() in _AMERICAN_PRESIDENTS)


def _listed(person: Person, day: datetime.date | None, resolved_from: str) -> Correspondent:
    office = post_on(person, day)
    return Correspondent(person.name, office, country_of(person), office and offices.seniority(office), resolved_from)


def _host_of(recipient: Correspondent, writer: Correspondent) -> Correspondent:
    """A President's letter that names no reader is for the government where the embassy is."""
    host = offices.named_country((recipient.office or "").partition("Embassy in ")[2])
    return (
        Correspondent(None, None, host, None, "carried_letter")
        if host and writer.country == recipient.country
        else recipient
    )


def _leader(directory: Directory, day: datetime.date | None, name: str) -> Person | None:
    person = (
        directory.holding(name, day)
        if name == "President"
        else directory.named(name, "President Prime Minister Chairman", day, set())
    )
    return person if person and offices.seniority(post_on(person, day) or "") == offices.HEAD_OF_GOVERNMENT else None
