"""Who sent and received each document: person, office, country, seniority and agency."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from frus_threats.corpus import offices
from frus_threats.corpus.actors import ccode
from frus_threats.corpus.carried_letters import carried_letter
from frus_threats.corpus.counterparts import Appearances, from_counterpart
from frus_threats.corpus.headings import parties
from frus_threats.corpus.letterheads import letterhead, opening_line, signer_and_addressee
from frus_threats.corpus.nationality import named_country
from frus_threats.corpus.parties import Correspondent, listed, resolve
from frus_threats.corpus.persons import Directory, post_on
from frus_threats.corpus.records import Document, Header, Person, Volume

_LONGEST_PARTY = 500
_BETWEEN = re.compile(r" [Bb]etween ((?:(?!(?<=[a-z)]{3})\. ).){1,500})")
_AND = re.compile(r"^,? (?:and )?")
_LETTERHEADS_END = 1914  # Later volumes print only a place.
_TITLE_LIKE = re.compile(
    r"(?:\w+ ){0,3}(?i:reply|letter|note|despatch|communication|proclamation) (?:made )?(?:from|by) "
)
_NO_HEADING = ("", "[Untitled]")

_Pair = list[Correspondent | None]


def heading_parties(header: Header) -> tuple[str | None, str | None]:
    """Sender and recipient. The words come first, since the markup's from and to often hold only part of a title."""
    sender, recipient = parties(header.title, header.place)
    if sender or recipient:
        return sender, recipient
    marked = {name.direction: name.text[:_LONGEST_PARTY] for name in reversed(header.names)}
    is_talk = {"from", "to"} <= marked.keys() or "onversation" in header.title[:60]
    if is_talk and (pair := _BETWEEN.search(header.title)):
        first = offices.first_party(pair[1])
        if rest := _AND.sub("", pair[1][len(first) :]):
            return first, second if (second := offices.first_party(rest)).endswith(")") else second.partition(", ")[0]
    return marked.get("from") or None, marked.get("to") or None


def _unheaded(document: Document) -> tuple[str | None, str | None]:
    line = opening_line(document)
    sender, recipient = parties(line) if _TITLE_LIKE.match(line) else (None, None)
    signer, addressee = signer_and_addressee(document)
    return sender or signer, recipient or addressee


def _all_dated(volume: Volume) -> Iterator[Document]:
    """The documents, each undated one with the day of the one before, so that its offices are read in their era."""
    start = datetime.date(volume.years[0], 7, 1) if volume.years[0] else None
    day = next((document.header.date for document in volume.documents if document.header.date), start)
    for document in volume.documents:
        day = document.header.date or day
        yield document if document.header.date else replace(document, header=replace(document.header, date=day))


class Correspondents:
    """The correspondents of one volume. A name that one document leaves bare, another may explain."""

    def __init__(self, volume: Volume) -> None:
        self._directory = Directory(volume.persons)
        self._documents = {document.id: document for document in _all_dated(volume)}
        self._pairs = {key: self._read_alone(document) for key, document in self._documents.items()}
        everyone = filter(None, chain.from_iterable(self._pairs.values()))
        self._appearances = Appearances(party.person for party in everyone if party.person and not party.country)
        for key, document in self._documents.items():
            for party in filter(None, self._pairs[key]):
                self._appearances.add(party, document)
        # A writer's dateline tells more than an address does, so what is inferred of writers serves for readers too.
        unknown = [self._documents[key] for key, (sender, _) in self._pairs.items() if sender and not sender.country]
        for document, (sender, _) in [(document, self._completed(document)) for document in unknown]:
            if sender and sender.resolved_from == "correspondence":
                self._appearances.add(sender, document)

    def of(self, document: Document, kind: str) -> Iterator[tuple[str, tuple[Any, ...]]]:
        """The first sender and the first recipient, each as its role and the rest of its row in `correspondents`."""
        document = self._documents[document.id]
        pair, day = self._completed(document), document.header.date
        if kind == "telegram" and not (pair[0] and pair[0].seniority == offices.HEAD_OF_GOVERNMENT):
            pair = self._with_carried_letter(pair, document)
        for role, party in zip(("sender", "recipient"), pair, strict=True):
            if party:
                yield role, (*party, ccode(party.country, day and day.year))

    def _read_alone(self, document: Document) -> _Pair:
        header = document.header
        sender, recipient = _unheaded(document) if header.title in _NO_HEADING else heading_parties(header)
        if not (sender or recipient) and header.date and header.date.year < _LETTERHEADS_END:
            sender = letterhead(document)
        return [
            resolve(party, document, self._directory, is_sender=is_sender) if party else None
            for party, is_sender in ((sender, True), (recipient, False))
        ]

    def _completed(self, document: Document) -> _Pair:
        pair = [
            self._appearances.complete(party, document) if party and not party.country else party
            for party in self._pairs[document.id]
        ]
        for side, party in enumerate(pair):
            if party and not party.country:
                pair[side] = from_counterpart(party, pair[1 - side], document, is_sender=side == 0)
        return pair

    def _with_carried_letter(self, pair: _Pair, document: Document) -> _Pair:
        day = document.header.date
        writer, reader = (
            person and listed(person, day)._replace(resolved_from="carried_letter")
            for person in carried_letter(document, partial(self._leader, day))
        )
        if writer and pair[1] and not reader and writer.country == pair[1].country:
            # A President's letter that names no reader is for the government where the embassy is.
            host = named_country((pair[1].office or "").partition("Embassy in ")[2], day and day.year)
            reader = Correspondent(None, None, host, None, "carried_letter", "executive") if host else None
        return [writer or pair[0], reader or pair[1]]

    def _leader(self, day: datetime.date | None, name: str) -> Person | None:
        person = (
            self._directory.holding(name, day)
            if name == "President"
            else self._directory.named(name, "President Prime Minister Chairman", day, set())
        )
        return (
            person if person and offices.seniority(post_on(person, day) or "") == offices.HEAD_OF_GOVERNMENT else None
        )
