"""Reads the list of participants at the head of a conversation."""

import datetime
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from frus_threats.corpus.actors import UNITED_STATES
from frus_threats.corpus.nationality import default_country, named_country
from frus_threats.corpus.offices import says_little
from frus_threats.voices.names import OTHER_HALF, Naming, is_courtesy, naming, sides_named
from frus_threats.voices.people import People, in_post
from frus_threats.voices.voice import Voice

_MOST_LINES, _LONGEST_LINE = 200, 1500
_PRESENT = re.compile(
    r"[\w .]{0,20}\b(?:participants?|participation|present|attendees|attendance|attending)\b:? ?", re.IGNORECASE
)
_OTHER_LIST = re.compile(
    r"(?:\w+ )?(?:subjects?|subj|references?|refs?|copies|distribution|place|date)\b", re.IGNORECASE
)
_SIDE_WORDS = re.compile(
    r"\b(?:For|Representing|Embassy|The|the|[Ss]ide|[Dd]elegation|Participants|Representatives|Officials)\b|:"
)
_AMERICAN_BODY = re.compile(r"(?:Department of )?(?:State|Defense)(?: Department)?:?|(?:JCS|CIA|NSC|White House):?")
_BRACKETS = re.compile(r" ?\(([^()]*)\)")
_DASH = re.compile(r" ?[—–] ?| - ")
_AMERICAN_TITLE = re.compile(r"(?:Vice |Acting |Under |Deputy )*(?:President|Secretary(?! General)|Attorney General)")


class Participant(NamedTuple):
    who: Naming
    # The title and whatever follows the name.
    office: str
    voice: Voice


def read_participants(lines: Iterable[str], people: People, day: datetime.date | None) -> list[Participant]:
    """Each person's side is that of their office, else the heading above them, else the list of persons."""
    year = day.year if day else None
    found = []
    for heading, who, rest in _entries(lines, year):
        office = ", ".join(filter(None, ["" if is_courtesy(who.title) else who.title, rest]))
        printed = who.side(year) or (named_country(rest, year) if rest else None)
        if heading and heading != UNITED_STATES and printed != UNITED_STATES and not who.nationality:
            printed = heading
        side = printed or heading
        known = people.named(who, day, [side, OTHER_HALF.get(side or "")]) if who.name else None
        # A heading does not show where its part of the list ends.
        is_sure = known and known.side == UNITED_STATES and " " in who.name and not (rest and named_country(rest, year))
        if not who.name and side in (None, UNITED_STATES) and _AMERICAN_TITLE.match(who.title):
            voice = people.american(who.title, day)
        elif (
            known and known.side and (side in (None, known.side) or known.side == OTHER_HALF.get(side or "") or is_sure)
        ):
            voice = known
        else:
            voice = in_post(who.surname or who.title, side, who.name or None, office)
        found.append(Participant(who, office, voice))
    return _with_neighbours(found)


def _with_neighbours(listed: list[Participant]) -> list[Participant]:
    """A list keeps each side together, so somebody of no known side goes with the one before, or else after."""
    sides = [one.voice.side for one in listed]
    foreign = next((side for side in sides if side not in (None, UNITED_STATES)), None)
    completed, last = [], next(filter(None, sides), None)
    for one in listed:
        if not one.voice.side:
            is_foreign = one.who.title.endswith("President") or not (
                says_little(one.office) or default_country(one.office)
            )
            side = foreign if is_foreign and last == UNITED_STATES else last
            one = one._replace(voice=in_post(one.voice.speaker, side, one.voice.person, one.office))
        last = one.voice.side or last
        completed.append(one)
    return completed


def _entries(lines: Iterable[str], year: int | None) -> Iterator[tuple[str | None, Naming, str]]:
    """Each person, with the side that heads their part of the list and the words after their name."""
    heading, is_open = None, False
    for _, line in zip(range(_MOST_LINES), lines, strict=False):
        line = line[:_LONGEST_LINE]
        if start := _PRESENT.match(line):
            heading, is_open, line = next(iter(sides_named(start[0], year)), None), True, line[start.end() :]
        elif _OTHER_LIST.match(line):
            is_open = False
        if not (is_open and line):
            continue
        first, *others = re.split(r": |—| - ", line, maxsplit=1)
        if side := _side_alone(first, year):
            heading, line = side, "".join(others)
        elif _AMERICAN_BODY.fullmatch(first):
            heading, line = UNITED_STATES, "".join(others)
        elif line.rstrip(":") in ("Foreign", "Visitors", "Others"):
            heading, line = None, ""
        for who, rest in _people_in(line):
            yield heading, who, rest


def _side_alone(text: str, year: int | None) -> str | None:
    who = naming(_SIDE_WORDS.sub("", text).strip())
    return None if who.name or who.title else who.side(year)


def _people_in(line: str) -> Iterator[tuple[Naming, str]]:
    for entry in _BRACKETS.sub(r", \1", line).split(";"):
        parts = [part.strip() for piece in _DASH.split(entry) for part in re.split(r",| and (?=Mr)", piece)]
        named = [naming(part) for part in parts]
        starts = [at for at, who in enumerate(named) if _is_person(who, parts[at], is_first=not at)]
        for start, end in zip(starts, [*starts[1:], len(parts)], strict=False):
            rest = parts[start + 1 : end] or (parts[:start] if start == starts[0] else [])
            yield named[start], ", ".join(rest)


def _is_person(who: Naming, text: str, *, is_first: bool) -> bool:
    """After a comma come both offices and further people."""
    if is_first:
        return bool(who.title or who.name) and not text.isupper()
    if not who.name:
        return text.lower().startswith("the ") and bool(_AMERICAN_TITLE.fullmatch(who.title))
    is_plain = all(word[0].isupper() for word in text.split()) and not who.name.isupper()
    return (
        is_plain
        and not who.nationality
        and (says_little(who.title) or who.title.split()[-1] in _BEFORE_NAMES)
        and bool(who.title)
    )


_BEFORE_NAMES = frozenset({"Mr", "Dr", "Secretary", "Ambassador", "Minister", "President", "Governor", "Senator"})
