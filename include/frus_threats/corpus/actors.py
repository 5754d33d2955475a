"""The table of states and blocs, and the words in which it is looked up."""

import re
from functools import cache
from typing import NamedTuple

from frus_threats.corpus.word_lists import name_table

BREAK = "|"
_POSSESSIVE = re.compile(r"(?<=[\w.])['’][sS]?(?!\w)")
_INITIALS = re.compile(r"\b(?:[A-Z]\. ?){1,7}[A-Z]\b\.?")
_WORD = re.compile(r"\w+|[^\w\s'’‐–-]")


class Actor(NamedTuple):
    name: str
    kind: str


def words_of(text: str) -> list[str]:
    """Words without hyphens or possessives, and BREAK for other punctuation. "U.S." is "USA", never the pronoun."""
    text = _INITIALS.sub(_join_initials, _POSSESSIVE.sub("", text))
    return [word if word[0].isalnum() else BREAK for word in _WORD.findall(text)]


def _join_initials(initials: re.Match[str]) -> str:
    word = initials[0].replace(".", "").replace(" ", "")
    return "USA " if word == "US" else word + " "


@cache
def actor_names(*, capitals: bool) -> dict[tuple[str, ...], Actor | None]:
    """Each name as words, with its actor, or None for a phrase such as "Latin America"."""
    table = name_table("actors")
    names: dict[str, Actor | None] = dict.fromkeys(table["not_actors"].split(","))
    for kind in ("state", "bloc", "organization"):
        for actor, listed in table[kind].items():
            own, _, cities = listed.partition(";")
            names |= dict.fromkeys(
                [actor, *own.split(","), *(cities.split(",") if capitals else [])], Actor(actor, kind)
            )
    return {tuple(words_of(form)): actor for name, actor in names.items() for form in (name, name.upper()) if name}
