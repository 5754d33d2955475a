"""The people whom a volume knows: by its list of persons, its headings and the table of office holders."""

import datetime
import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from frus_threats.corpus import offices
from frus_threats.corpus.actors import UNITED_STATES, actors
from frus_threats.corpus.agencies import agency_of
from frus_threats.corpus.office_holders import Holder, holder_named, holder_of
from frus_threats.corpus.parties import listed
from frus_threats.corpus.persons import Directory, plain_words, post_on, surname
from frus_threats.corpus.records import Person
from frus_threats.voices.names import Naming, is_courtesy, name_keys
from frus_threats.voices.voice import Voice

_MOST_NAMESAKES = 50
# The list of persons takes anybody of no stated nationality for an American.
_FOREIGN_BODY = re.compile(
    r"Bundestag|Parliament|\b(?:CDU|SPD|FDP|CSU)\b|Democratic Union|Social Democratic"
    r"|Izvesti|Pravda|TASS|\b(?:brother|wife|son|sister) of|-in-law|^[Ss]ee "
)
_AMERICAN_OFFICER = re.compile(r"(?:[\w .]{1,25}, )?(?:USA|USN|USAF|USMC)\b")
_TOP = re.compile(r"President$|President of the U|Secretary of State$")
_AMERICAN_OFFICES = {
    "Secretary": "Secretary of State",
    "Under Secretary": "Under Secretary of State",
    "Acting Secretary": "Acting Secretary of State",
    "Deputy Secretary": "Deputy Secretary of State",
}


class People:
    def __init__(self, persons: list[Person]) -> None:
        self._directory = Directory(persons)
        self._by_word: dict[str, list[Person]] = defaultdict(list)
        self._met: dict[str, Counter[Voice]] = defaultdict(Counter)
        for person in persons:
            for word in name_keys(person.name if "(" in surname(person) else surname(person)):
                self._by_word[word].append(person)

    def meet(self, name: str, voice: Voice) -> None:
        """Notes somebody whose side one document gives, for the documents that print only the name."""
        self._met[name.lower()][voice._replace(speaker="")] += 1

    def named(
        self, who: Naming, day: datetime.date | None, sides: Iterable[str | None] = (), text: str = ""
    ) -> Voice | None:
        """Of namesakes, the one who best fits the given names, the title, the text, and the sides that are present."""
        words, title, sides = name_keys(who.name), set(plain_words(who.title)), set(sides)
        found = {one.id: one for word in sorted(words) for one in self._by_word.get(word, [])[:_MOST_NAMESAKES]}

        def fit(person: Person) -> tuple[int, ...]:
            party, post = listed(person, day), set(plain_words(post_on(person, day) or ""))
            rank = (offices.HEAD_OF_GOVERNMENT, offices.CABINET, offices.AMBASSADOR, party.seniority)
            is_whole = name_keys(surname(person)) == name_keys(who.surname)
            return (
                len(words & name_keys(person.name)),
                bool(title) and title <= post and party.country in sides,
                # "Mr. Dulles" is not the Secretary, nor "Mr. Johnson" the President.
                not (who.title == "Mr" and party.country == UNITED_STATES and _TOP.match(party.office or "")),
                any(form in text for form in _full_names(person.name)),
                bool(title) and title <= post,
                party.country in sides,
                is_whole,
                -rank.index(party.seniority),
            )

        last = name_keys(who.surname)
        fitting = [one for one in found.values() if _agree(words, last, one)]
        if fitting:
            person = max(fitting, key=fit) if len(fitting) > 1 else fitting[0]
            party = listed(person, day)
            if _AMERICAN_OFFICER.match(person.description) and party.country != UNITED_STATES:
                return Voice(who.surname, UNITED_STATES, party.person, party.agency, party.seniority)
            if party.country and not (party.country == UNITED_STATES and _FOREIGN_BODY.search(person.description)):
                return Voice(who.surname, party.country, party.person, party.agency, party.seniority)
            return Voice(who.surname, None, party.person)
        return self._elsewhere(who, day)

    def _elsewhere(self, who: Naming, day: datetime.date | None) -> Voice | None:
        if holder := holder_named(who.name, None if is_courtesy(who.title) else who.title, day):
            return _in_office(who.surname, holder)
        met = self._met.get(who.surname.lower())
        return met.most_common(1)[0][0]._replace(speaker=who.surname) if met else None

    def american(self, title: str, day: datetime.date | None) -> Voice:
        """The American official whom a title such as "Secretary" stands for on that day."""
        office = _AMERICAN_OFFICES.get(title, title)
        holder = holder_of(office, day)
        who = holder and Naming(office, " ".join(reversed(holder.name.split(", "))), ())
        if holder and who:
            in_list = self.named(who, day, [UNITED_STATES])
            voice = _in_office(title, holder)
            return voice._replace(person=in_list.person) if in_list and in_list.side == UNITED_STATES else voice
        person = self._directory.holding(office, day)
        return in_post(title, UNITED_STATES, person.name if person else None, office)


def in_post(speaker: str, side: str | None, person: str | None, office: str) -> Voice:
    """A speaker of whom only the side and the office are known."""
    if not side or is_courtesy(office):
        return Voice(speaker, side, person)
    rank = None if offices.is_body(office) and not person else offices.seniority(office)
    if side == UNITED_STATES and rank == offices.HEAD_OF_GOVERNMENT and "President" not in office:
        rank = offices.STAFF  # An American "Chairman" leads no government.
    # A user's own documents may name any country.
    return Voice(speaker, side, person, agency_of(side, office) if side in actors() else None, rank)


def _full_names(name: str) -> list[str]:
    """ "Roe, Jane A." is printed "Jane Roe" or "Jane A. Roe"."""
    last, _, given = name.partition(", ")
    return [f"{given} {last}", f"{given.partition(' ')[0]} {last}"] if given else [name] * (" " in name)


def _agree(words: frozenset[str], last: frozenset[str], person: Person) -> bool:
    """ "Jane Roe" is not "Roe, Richard". "Couve" is "Couve de Murville, Maurice", and "Chou" is "Chou En-lai"."""
    listed_words = name_keys(person.name)
    if words <= listed_words:
        return True
    initials = {word[0] for word in listed_words - last}
    return last <= name_keys(surname(person)) and any(word[0] in initials for word in words - last)


def _in_office(speaker: str, holder: Holder) -> Voice:
    return in_post(speaker, holder.country, holder.name, holder.office)
