"""A volume's list of persons, searched by name or by office on a given day."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from frus_threats.corpus.actors import actors
from frus_threats.corpus.dates import MONTH, month_number
from frus_threats.corpus.nationality import default_country, named_country
from frus_threats.corpus.offices import CABINET, HEAD_OF_GOVERNMENT, seniority
from frus_threats.corpus.records import Person

_LINK = 0.2
_LONGEST = 1_000
_MOST_NAMESAKES = 50
_WHEN = re.compile(
    rf"(?:\b(until|to|through|from|after|since) )?(?:{MONTH} (?:(\d{{1,2}}), ?)?)?\b((?:18|19|20)\d\d)\b"
)
_TENURE = re.compile(rf",? ?(?:\b(?:until|to|through|from|after|since) )?(?:{MONTH}\b|\b(?:18|19|20)\d\d\b).*")
_THEREAFTER = re.compile(r",? ?\b[Tt]hereafter\b,? ?")
_LEADING_DATE = re.compile(r"^(?:(?:after|from|until) [^,]*(?:, )?\d{4}, |then |\([^()]*\), )")
_SMALL_WORDS = frozenset({"of", "the", "for", "to", "in", "at", "and", "s", "acting"})


class Post(NamedTuple):
    office: str
    start: datetime.date
    end: datetime.date


@lru_cache(maxsize=4096)
def posts(description: str) -> list[Post]:
    """The posts in "Counselor until May 1961; thereafter Ambassador to France". Open ends are date.min and date.max."""
    found: list[Post] = []
    for clause in description[:_LONGEST].split(";"):
        start = found[-1].end if found and _THEREAFTER.search(clause) else datetime.date.min
        start, end = datetime.date.min if start == datetime.date.max else start, datetime.date.max
        dates = list(_WHEN.finditer(clause))
        for index, when in enumerate(dates):
            if when[1] in ("until", "to", "through") or index or clause[: when.start()].rstrip().endswith(("–", "-")):
                end = _day(when, last=True)
            else:
                start = _day(when, last=False)
        office = _TENURE.sub("", _THEREAFTER.sub("", _LEADING_DATE.sub("", clause.strip()))).strip(" ,.")
        if office:
            found.append(Post(office, start, end))
    return found


def _day(when: re.Match[str], *, last: bool) -> datetime.date:
    _, month, day, year = when.groups()
    first = datetime.date(int(year), month_number(month) if month else 12 if last else 1, 1)
    return first + datetime.timedelta(int(day) - 1 if day else 30 if last else 0)


def post_on(person: Person, day: datetime.date | None) -> str | None:
    """The person's office on that day, else the first listed."""
    held = posts(person.description)
    for post in held if day and len(held) > 1 else []:
        if day and post.start <= day <= post.end:
            return post.office
    return held[0].office if held else None


@lru_cache(maxsize=4096)
def stated_country(post: str | None, description: str, year: int | None) -> str | None:
    """The country that a person's post names, else the state that another post in their description does."""
    others = (named_country(other.office, year) for other in posts(description))
    return named_country(post or "", year) or next(
        (one for one in others if one and actors()[one].kind == "state"), None
    )


def country_of(person: Person, day: datetime.date | None) -> str | None:
    """The country that the person serves, taking one with no stated nationality and no foreign office as American."""
    post = post_on(person, day)
    return stated_country(post, person.description, day.year if day else None) or default_country(post or "")


@lru_cache(maxsize=16384)
def plain_words(text: str) -> tuple[str, ...]:
    plain = normalize("NFKD", text[:_LONGEST].replace("’", "'")).encode("ascii", "ignore").decode().lower()
    return tuple(word for word in re.findall("[a-z]+", plain) if word not in _SMALL_WORDS)


def surname(person: Person) -> str:
    return person.name.partition(",")[0]


class _Candidate(NamedTuple):
    person: Person
    name_words: int
    likeness: float  # of the person's posts to the office, from 0 to 1


class Directory:
    """Finds people in one volume's list."""

    def __init__(self, persons: list[Person]) -> None:
        self._by_word: dict[str, list[Person]] = defaultdict(list)
        self._by_office: dict[tuple[str, ...], list[tuple[Person, Post]]] = defaultdict(list)
        self._candidates: dict[tuple[str, str | None], list[_Candidate]] = {}
        for person in persons:
            for word in set(plain_words(surname(person))):
                self._by_word[word].append(person)
            if "President" in person.description or "Secretary of" in person.description:
                for post in posts(person.description):
                    self._by_office[plain_words(post.office.removesuffix(" of the United States"))].append(
                        (person, post)
                    )

    def named(self, name: str, office: str | None, day: datetime.date | None, linked: set[str]) -> Person | None:
        """The namesake whose posts best fit the office. The markup's links count for little, as some are wrong."""
        if (name, office) not in self._candidates:
            self._candidates[name, office] = list(self._namesakes(name, office))
        title = set(plain_words(office or ""))

        def fit(one: _Candidate) -> tuple[int, float, bool]:
            current = not title.isdisjoint(plain_words(post_on(one.person, day) or ""))
            is_linked = one.person.id in linked
            return one.name_words, one.likeness + is_linked * _LINK + current / 10, is_linked

        fits = sorted(((fit(one), one.person) for one in self._candidates[name, office]), key=lambda pair: pair[0])
        if not fits or (len(fits) > 1 and fits[-1][0] == fits[-2][0]):
            return None
        (name_words, likeness, _), person = fits[-1]
        # A bare surname under a full title that the list never gives is a namesake who has no entry.
        return (
            None
            if name_words == 1 and len(title) > 1 and likeness <= _LINK and not _may_hold(office, person, linked)
            else person
        )

    def _namesakes(self, name: str, office: str | None) -> Iterator[_Candidate]:
        words, title = set(plain_words(name)), set(plain_words(office or ""))
        listed = {one.id: one for word in sorted(words) for one in self._by_word.get(word, [])[:_MOST_NAMESAKES]}
        for person in listed.values():
            if may_be(name, person.name):
                offices = (set(plain_words(post.office)) for post in posts(person.description))
                likeness = max((len(title & held) / (len(title | held) or 1) for held in offices), default=0)
                yield _Candidate(person, len(words.intersection(plain_words(person.name))), likeness)

    def holding(self, office: str, day: datetime.date | None) -> Person | None:
        """The one person who was President, or a department's Secretary, on that day."""
        if day is None or office.startswith("Acting"):
            return None
        held = self._by_office.get(plain_words(office), [])[:_MOST_NAMESAKES]
        holders = {
            person.id: person
            for person, post in held
            if post.start <= day <= post.end
            and not post.office.startswith("Acting")
            and country_of(person, day) == default_country(office)
        }
        return next(iter(holders.values())) if len(holders) == 1 else None


def _may_hold(office: str | None, person: Person, linked: set[str]) -> bool:
    """Whether a person could hold an office that shares few words with their posts."""
    rank = seniority(office or "")
    return rank in {None, *(seniority(post.office) for post in posts(person.description))} or (
        person.id in linked and rank not in (CABINET, HEAD_OF_GOVERNMENT)
    )


@lru_cache(maxsize=4096)
def may_be(name: str, full_name: str) -> bool:
    """Whether the names agree: "Roe" and "J. Roe" may be "Roe, Jane", but "Richard Roe" and "Roe Smith" may not."""
    words, listed = [word for word in plain_words(name) if word not in ("jr", "ii", "iii")], plain_words(full_name)
    initials = {word[0] for word in listed}
    return bool(words) and words[-1] in listed and (words[0] in listed or words[0][0] in initials)
