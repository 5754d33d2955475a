"""The words in which actors are named, and whom each name means in a given year."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from frus_threats.corpus.actors import ALWAYS, UNDATED, actor_in, actors, dated_entries
from frus_threats.corpus.word_lists import name_table

BREAK = "|"
_LONGEST_NAME = 6
_POSSESSIVE = re.compile(r"(?<=[\w.])['’][sS]?(?!\w)")
_INITIALS = re.compile(r"\b(?:[A-Z]\. ?){1,7}[A-Z]\b\.?")
# "Franco-" is France and "Indo-" is India, but only with the hyphen.
_WORD = re.compile(r"(?:Franco|Indo|FRANCO|INDO)-|\w+|[^\w\s'’‐-]")

Words = tuple[str, ...]


class Sense(NamedTuple):
    """What a name means in some years. The actor is None for a phrase such as "Latin America"."""

    actor: str | None
    years: range
    is_capital: bool = False


def words_of(text: str) -> list[str]:
    """Words without hyphens or possessives, and BREAK for other punctuation. "U.S." is "USA", never the pronoun."""
    if text.isalpha():
        return [text]
    if text[:-1].isalpha() and text[-1] in ".,;:)":
        return [text[:-1], BREAK]
    if "'" in text or "’" in text:
        text = _POSSESSIVE.sub("", text)
    if "." in text:
        text = _INITIALS.sub(_join_initials, text)
    return [word if word[0].isalnum() else BREAK for word in _WORD.findall(text.replace("–", "-"))]


def _join_initials(initials: re.Match[str]) -> str:
    word = initials[0].replace(".", "").replace(" ", "")
    return "USA " if word == "US" else word + " "


@cache
def senses() -> dict[Words, list[Sense]]:
    """Each name as words, with its senses. Those of the fewest years come first."""
    listed = [(name, Sense(None, ALWAYS)) for name, _ in dated_entries(name_table("actors")["not_actors"])]
    for actor in actors().values():
        listed += [(name, Sense(actor.name, years)) for name, years in actor.names]
        listed += [(name, Sense(actor.name, years, is_capital=True)) for name, years in actor.capitals]
    listed += [(name + "s", sense) for name, sense in listed if name.endswith(("an", "i")) and not sense.is_capital]
    found: dict[Words, list[Sense]] = {}
    for name, sense in sorted(listed, key=lambda pair: len(pair[1].years)):
        words = tuple(words_of(name))
        for form in {words, tuple(map(str.upper, words))}:
            found.setdefault(form, []).append(sense)
    return found


@cache
def actor_named(name: Words, year: int | None, *, capitals: bool = True) -> str | None:
    """The actor that a name in `senses` means in that year, if any."""
    for sense in senses()[name]:
        if (year or UNDATED) in sense.years and (capitals or not sense.is_capital):
            return sense.actor and actor_in(sense.actor, year)
    return None


def names_in(words: list[str]) -> Iterator[tuple[int, Words]]:
    """Each name in the words, the longest first, with its start."""
    known, first_words, end = senses(), _first_words(), 0
    for start, word in enumerate(words):
        if start >= end and word in first_words:
            phrases = (tuple(words[start : start + size]) for size in range(_LONGEST_NAME, 0, -1))
            if name := next((phrase for phrase in phrases if phrase in known), None):
                end = start + len(name)
                yield start, name


@cache
def _first_words() -> frozenset[str]:
    return frozenset(name[0] for name in senses())


def is_capital(name: str) -> bool:
    return any(sense.is_capital for sense in senses().get(tuple(words_of(name)), []))


@lru_cache(maxsize=4096)
def state_in(text: str, year: int | None) -> str | None:
    """The first state that a chapter's title or a dateline's place names, by its name or its capital."""
    named = (actor_named(name, year) for _, name in names_in(words_of(text)))
    return next((actor for actor in named if actor and actors()[actor].kind == "state"), None)
