"""Sets the scene of each paper: who wrote it, who was present, and which foreign state it deals with."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.collections import is_own
from frus_threats.corpus.actor_names import state_in
from frus_threats.corpus.actors import UNITED_STATES, government_in
from frus_threats.corpus.agencies import EMBASSY
from frus_threats.corpus.nationality import named_country
from frus_threats.corpus.offices import office_and_name
from frus_threats.corpus.records import Person
from frus_threats.voices.cast import Cast, is_ours
from frus_threats.voices.names import TITLES, Naming, is_title, naming
from frus_threats.voices.papers import Paper, Party
from frus_threats.voices.participants import Participant, read_participants
from frus_threats.voices.people import People, in_post
from frus_threats.voices.voice import AUTHOR, Voice

_INTRODUCED = re.compile(
    r" (?:Ambassador|Minister|President|Commandant|Chargé|Counselor|Premier|General|Secretary|FonMin) ([A-Z][\w-]+)"
)
_CAPITALS = re.compile(r"[A-Z]{2,}")
_BETWEEN = re.compile(r"(?:onversation|eeting|iscussion).{0,30} (?:[Bb]etween|Among) ")


class Scenes:
    def __init__(self, tables: Mapping[str, pa.Table], papers: Sequence[Paper]) -> None:
        listed = tables["persons"].to_pylist()
        self._people = People([Person(one["person_id"], one["person"], one["description"] or "") for one in listed])
        words = pc.unique(pc.list_flatten(pc.ascii_split_whitespace(tables["sentences"]["text"])))
        self._common_words = set(words.filter(pc.ascii_is_lower(words)).to_pylist())
        self._present = {
            (paper.document, paper.attachment): read_participants(paper.lists, self._people, paper.day)
            for paper in papers
        }
        for paper in papers:
            for one in [*self._present[paper.document, paper.attachment], *_parties(paper)]:
                if one.who.name and one.voice.side:
                    self._people.meet(one.who.surname, one.voice)
            for who in _introduced(paper):
                if side := who.side(paper.day.year if paper.day else None):
                    self._people.meet(who.surname, in_post("", side, who.surname, who.title))

    def in_mixed_case(self, paper: Paper) -> Paper:
        """A cable in capitals, with only its names and titles capitalised."""

        def recased(found: re.Match[str]) -> str:
            word = found[0].lower()
            return word if word in self._common_words and word not in TITLES else found[0].capitalize()

        return paper._replace(
            sentences=[
                one._replace(text=_CAPITALS.sub(recased, one.text)) if one.text.isupper() else one
                for one in paper.sentences
            ]
        )

    def of(self, paper: Paper) -> Cast:
        present = self._present[paper.document, paper.attachment]
        has_both_parties = not paper.attachment and _BETWEEN.search(paper.title)
        if has_both_parties:
            present = [*present, *(one for one in _parties(paper) if one.voice.side)]
        is_carried = paper.sender and paper.sender.resolved_from == "carried_letter"
        # FRUS prints American papers unless it says otherwise. Nothing is assumed of a user's own.
        author = Voice(AUTHOR, None if is_own(paper.volume) else UNITED_STATES)
        if paper.sender and not (has_both_parties or is_carried):
            author = paper.sender.voice()._replace(side=paper.sender.side or author.side)
        text = " ".join([f"{paper.title}.", *(sentence.text for sentence in paper.sentences)])
        host, is_abroad = _host(paper, present)
        present = [one if one.voice.side else _placed(one, author, host) for one in present]
        cast = Cast(
            self._people,
            paper.day,
            present,
            author,
            host,
            is_abroad,
            paper.kind == "telegram",
            text,
            self._common_words,
            is_own(paper.volume),
        )
        if paper.attachment and paper.printed_sender:
            cast.author = _attachments_author(paper.printed_sender, cast)
        elif is_carried and paper.sender and not paper.attachment:
            cast.letter_writer = paper.sender.voice((paper.sender.person or "").partition(",")[0] or "President")
        return cast


def _placed(one: Participant, author: Voice, host: str | None) -> Participant:
    """Somebody whom the list leaves without a side is the host's, unless the title is one of ours."""
    side = author.side if is_ours(one.office) or not host else host
    return one._replace(voice=in_post(one.voice.speaker, side, one.voice.person, one.office))


def _parties(paper: Paper) -> list[Participant]:
    found = []
    for party in filter(None, (paper.sender, paper.recipient)):
        surname, _, given = (party.person or "").partition(", ")
        who = Naming(naming(party.office or "").title, f"{given} {surname}".strip(), ())
        found.append(Participant(who, party.office or "", party.voice(surname or who.title)))
    return found


def _introduced(paper: Paper) -> Iterator[Naming]:
    """People whom the text gives a nationality and a title, as in "Belgian Foreign Minister Roe"."""
    for found in chain.from_iterable(_INTRODUCED.finditer(sentence.text) for sentence in paper.sentences):
        words = found.string[max(found.start() - 50, 0) : found.end()].split()[-6:]
        named = (naming(" ".join(words[start:])) for start in range(len(words) - 2))
        yield from islice((who for who in named if who.nationality and is_title(who.title) and who.name == found[1]), 1)


def _attachments_author(sender: str, cast: Cast) -> Voice:
    office, name = office_and_name(sender)
    side = named_country(office, cast.year) if office else None
    voice = cast.voice(" ".join(filter(None, (naming(office or "").title, name))))
    if side and not (voice and cast.is_on_side(voice, side)):
        voice = in_post(AUTHOR, side, name, office or "")
    return voice._replace(speaker=AUTHOR) if voice and voice.side else cast.author


def _host(paper: Paper, present: list[Participant]) -> tuple[str | None, bool]:
    """The foreign state that the paper deals with, and whether it was written abroad."""
    year = paper.day.year if paper.day else None

    def foreign(text: str | None) -> str | None:
        state = state_in(text or "", year)
        return government_in(state, year) if state and state != UNITED_STATES else None

    def posting(party: Party | None) -> str | None:
        is_envoy = party and (party.side, party.agency) == (UNITED_STATES, EMBASSY)
        return foreign((party.office or "").rpartition(" in ")[2]) if party and is_envoy else None

    there = posting(paper.sender) or foreign(paper.place)
    guests = Counter(one.voice.side for one in present if one.voice.side not in (None, UNITED_STATES))
    found = [
        *(side for side, _ in guests.most_common(1)),
        there,
        *(party.side for party in (paper.sender, paper.recipient) if party and party.side != UNITED_STATES),
        posting(paper.recipient),
        *map(foreign, reversed(paper.chapters)),
    ]
    return next(filter(None, found), None), bool(there)
