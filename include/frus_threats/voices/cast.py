"""Whom the words for a speaker stand for, in one document."""

import datetime
import re
from collections.abc import Container
from dataclasses import dataclass, field

from frus_threats.corpus.actors import UNITED_STATES, actors
from frus_threats.corpus.nationality import default_country
from frus_threats.corpus.offices import says_little
from frus_threats.corpus.persons import plain_words
from frus_threats.voices.names import OTHER_HALF, Naming, is_courtesy, name_keys, naming, sides_named
from frus_threats.voices.participants import Participant
from frus_threats.voices.people import People, in_post
from frus_threats.voices.voice import Voice
from frus_threats.voices.words import speech_words

_NOBODY = speech_words("nobody")
_REACH = 20_000
_CAPITALS = r"(?:[A-Z][\w.’'-]* (?:of |for |de |von |van )?)"
_NOT_LESSER = "(?<!Vice )(?<!Under )(?<!Deputy )(?<!Assistant )(?<![Ff]ormer )"
_AT_HOME = re.compile(r"(?:Vice )?President$|Chairman$|Minister$|Chief$|Marshal$|Government$")
_OURS = re.compile(r"Secretary(?! General)|Director|Joint Chiefs|Senator|Congressman|Attorney|Governor|Admiral|Speaker")


@dataclass
class Cast:
    people: People
    day: datetime.date | None
    participants: list[Participant]
    author: Voice
    # The foreign state that the document deals with, and whether the document was written there.
    host: str | None
    is_abroad: bool
    is_cable: bool
    text: str
    # The words that the volume writes in lower case, which are no names.
    common_words: Container[str]
    # A user's own document, for which the habits of FRUS do not hold.
    is_own: bool
    # The leader whose letter a telegram carries.
    letter_writer: Voice | None = None
    _spoken: dict[str, Voice] = field(default_factory=dict)
    _found: dict[str, Voice | None] = field(default_factory=dict)

    @property
    def year(self) -> int | None:
        return self.day.year if self.day else None

    @property
    def has_american_habits(self) -> bool:
        """Whether "the President" and "the Secretary" are, as a rule, those of the United States."""
        return not self.is_own or self.author.side == UNITED_STATES

    def voice(self, phrase: str) -> Voice | None:
        """None if the words stand for nobody who could speak."""
        if phrase not in self._found:
            who = naming(phrase)
            titled = None if who.name else self._by_title(who)
            self._found[phrase] = self._by_name(who) if who.name else titled and titled._replace(speaker=phrase)
        return self._spoken.get(phrase) or self._found[phrase]

    def has_spoken(self, voice: Voice, phrase: str) -> None:
        """After "Vice President Roe said", "the Vice President" is Roe, and after "Mr. Allen Roe" so is "Mr. Roe"."""
        who = naming(phrase)
        if who.name and not is_courtesy(who.title) and not self._has_bare_title(who.title):
            self._spoken[who.title] = voice._replace(speaker=who.title)
        if who.name != who.surname and who.title == "Mr":
            self._spoken[f"Mr. {who.surname}"] = voice

    def _has_bare_title(self, title: str) -> bool:
        is_american = title in ("President", "Secretary") and not self.is_abroad and self.has_american_habits
        return is_american or any(not one.who.name and one.who.title == title for one in self.participants)

    @staticmethod
    def is_on_side(voice: Voice, side: str) -> bool:
        return voice.side in (side, OTHER_HALF.get(side))

    def takes_part(self, voice: Voice) -> bool:
        return any(voice.key == one.voice.key for one in self.participants)

    def side_of(self, who: Naming) -> str | None:
        """ "Chinese" is whichever China is present."""
        side = who.side(self.year)
        present = {self.host, *(one.voice.side for one in self.participants)}
        other = OTHER_HALF.get(side or "")
        return other if other and other in present and side not in present else side

    def _by_name(self, who: Naming) -> Voice | None:
        keys, title = name_keys(who.name), set(plain_words(who.title))
        last = name_keys(who.surname)
        fitting = [one for one in self.participants if last and last <= name_keys(one.who.name)]
        if not fitting and len(who.surname) > 6:  # A misprint
            fitting = [one for one in self.participants if sorted(one.who.surname) == sorted(who.surname)]
        if fitting:
            best = max(
                fitting, key=lambda one: len((keys | title) & {*name_keys(one.who.name), *plain_words(one.office)})
            )
            return best.voice._replace(speaker=who.surname)
        side = self.side_of(who)
        known = self.people.named(who, self.day, [side] if side else [self.host, self.author.side], self.text[:_REACH])
        if known and known.side == UNITED_STATES and not says_little(who.title) and not default_country(who.title):
            known = None  # No American is a Defense Minister.
        if known and known.side and (not side or self.is_on_side(known, side)):
            return known
        if not (known or who.title) and self._is_no_name(who):
            return None
        introduced = self._introduction(who.surname)
        office = introduced.title if is_courtesy(who.title) else who.title
        side = (
            side or self.side_of(introduced) or (known and self._foreign()) or self._usual_side(office, is_named=True)
        )
        return in_post(who.surname, side, known.person if known else who.name, office)

    def _is_no_name(self, who: Naming) -> bool:
        word = who.name.split()[-1]
        is_common = word.lower() in self.common_words or word.lower() in _NOBODY
        return is_common or word.isupper() or not word[0].isalpha() or bool(who.nationality)

    def _introduction(self, surname: str) -> Naming:
        """The title that the document gives a name: "Indian Ambassador Roe", or "Roe, the Indian Ambassador"."""
        at = self.text.find(surname, 0, _REACH)
        if at < 0:
            return Naming("", surname, ())
        before = re.search(rf"{_CAPITALS}{{1,6}}$", self.text[max(at - 80, 0) : at].replace(", ", " "))
        who = naming(f"{before[0] if before else ''}{surname}")
        after = re.match(r"(?:,| \(|, who is| of) ?([^,.()]{1,70})", self.text[at + len(surname) : at + 150])
        if after and not who.nationality:
            second = naming(after[1])
            if second.title and second.nationality:
                return second._replace(name=surname)
        return who

    def _by_title(self, who: Naming) -> Voice | None:
        side, title = self.side_of(who), who.title
        if not title:
            # "The British said" is speech, but "Moscow said" and "France believes" are the author's account.
            is_people = side and who.nationality[-1].endswith(("s", "ish", "ese", "ch")) and side != UNITED_STATES
            return Voice(" ".join(who.nationality), side) if is_people else None
        if is_courtesy(title):
            return None
        words = set(plain_words(title))
        fitting = [
            one for one in self.participants if words <= set(plain_words(one.office)) and side in (None, one.voice.side)
        ]
        usual = side or self._usual_side(title, is_named=False)
        if fitting:
            best = min(fitting, key=lambda one: (bool(one.who.name), _is_lesser(title, one), one.voice.side != usual))
            if not _is_lesser(title, best) or UNITED_STATES not in (usual, best.voice.side):
                return best.voice
        return self._titled(title, side) or (
            self.people.american(title, self.day) if usual == UNITED_STATES else in_post(title, usual, None, title)
        )

    def _titled(self, title: str, side: str | None) -> Voice | None:
        """The first person whom the document calls by this title and a name."""
        if self.has_american_habits and (is_ours(title) or (title == "President" and not self.is_abroad)):
            return None
        titled = rf"{_NOT_LESSER}{re.escape(title)},? ((?:de |von )?[A-Z][\w’'-]+)"
        for found in re.finditer(titled, self.text[:_REACH]):
            who = naming(f"{title} {found[1].removesuffix('’s').removesuffix("'s")}")
            is_name = who.name and who.name.lower() not in self.common_words and not sides_named(who.name, self.year)
            voice = self._by_name(who) if is_name else None
            is_another = title == "President" and self.has_american_habits
            if voice and side in (None, voice.side) and not (is_another and voice.side == UNITED_STATES):
                return voice
        return None

    def _usual_side(self, title: str, *, is_named: bool) -> str | None:
        """The side of somebody of whom nothing is known but, at most, a title."""
        if title == "Secretary General" and not is_named:
            return "NATO" if self.text.count("NATO") > self.text.count("UN") else "United Nations"
        # "President Roe" could be any country's, and so could a foreign author's "the President".
        if self.is_own and (is_named or not self.has_american_habits) and not is_courtesy(title):
            return UNITED_STATES if is_ours(title) and self.has_american_habits else None
        if is_ours(title) or "Department" in title:
            return self.author.side
        if title in ("Ambassador", "Chargé", "Embassy") and not is_named:
            return self.author.side if self.is_abroad else self._foreign()
        if (not default_country(title) and title != "Chairman") or (
            self.is_abroad and (is_named or _AT_HOME.search(title))
        ):
            return self._foreign()
        if title in ("Ambassador", "Minister") or (
            is_named and ((self.year and self.year < 1945) or (self.is_cable and not title))
        ):
            return self._foreign()
        return self.author.side

    def _foreign(self) -> str | None:
        if self.host:
            return self.host
        named = sides_named(self.text[:2000], self.year)
        return next((one for one in named if one != self.author.side and actors()[one].kind == "state"), None)


def is_ours(title: str) -> bool:
    return bool(_OURS.search(title) and default_country(title))


def _is_lesser(title: str, one: Participant) -> bool:
    """ "The Minister" is rather the Foreign Minister than his assistant, and "the President" no Vice President."""
    post = one.office.partition(",")[0]
    extra = set(plain_words(post)) - set(plain_words(title))
    is_lesser = not extra.isdisjoint({"vice", "deputy", "assistant", "under", "special", "adviser", "first", "second"})
    return is_lesser or not set(plain_words(title)) <= set(plain_words(post))
