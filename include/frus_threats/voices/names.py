"""Takes apart the words for a speaker, such as "the Soviet Foreign Minister, Mr. Roe"."""

import re
from functools import lru_cache
from typing import NamedTuple

from frus_threats.corpus.actor_names import actor_named, names_in, senses, words_of
from frus_threats.corpus.actors import government_in
from frus_threats.corpus.persons import plain_words
from frus_threats.corpus.word_lists import word_list
from frus_threats.voices.words import in_full, speech_words

_LISTED = ("titles", "courtesies", "foreign_courtesies", "military_titles")
TITLES = frozenset(word.rstrip(".") for name in _LISTED for word in word_list(name)) | speech_words("titles")
_ROLES, _LINKS, _PARTICLES = map(speech_words, ("roles", "in_titles", "in_names"))
_OFFICE_WORDS = TITLES | _ROLES | _LINKS | word_list("institutions")
_COURTESIES = frozenset({"Mr", "Mrs", "Miss", "Ms", "Dr", "M", "Herr", "Sir"})
_ALSO_SURNAMES = frozenset({"House", "King", "Lord", "Pope", "Major", "Service", "Prince", "Duke", "Marshal"})
_SUFFIX = re.compile(r",? (?:Jr|II+)\b\.?")
_RUN_ON = re.compile(r"\b[Dd]e(?=Gaulle)")
_HALVES = [
    ("Republic of China", "People's Republic of China"),
    ("West Germany", "East Germany"),
    ("South Korea", "North Korea"),
    ("South Vietnam", "North Vietnam"),
]
OTHER_HALF = dict(_HALVES)


class Naming(NamedTuple):
    """Any part may be empty."""

    title: str
    name: str
    # The words that name a state, as in `senses`.
    nationality: tuple[str, ...]

    @property
    def surname(self) -> str:
        """The name without given names. One such as "Chou En-lai" stays whole."""
        words = self.name.split()
        if not words or (len(words) == 2 and re.search("-[a-z]", words[1])):
            return self.name
        first = next((at for at, word in enumerate(words) if word.lower() in _PARTICLES), len(words) - 1)
        return " ".join(words[first:])

    def side(self, year: int | None) -> str | None:
        actor = actor_named(self.nationality, year, capitals=False) if self.nationality else None
        return actor and government_in(actor, year)


@lru_cache(maxsize=1 << 15)
def naming(phrase: str) -> Naming:
    """The name is what follows the last word of the title."""
    words = [word for word in _RUN_ON.sub("de ", _SUFFIX.sub("", phrase)).split() if word != "—"]
    words = words[words[:1] in (["The"], ["the"]) :]
    nationality, words = _without_nationality(words)
    bare = [word.rstrip(".") for word in words]
    end = max((at + 1 for at in range(len(bare)) if _is_office_word(bare, at)), default=0)
    title = " ".join(in_full(word) for word in bare[:end])
    return Naming(title.removesuffix(" of").removesuffix(" of the"), " ".join(words[end:]).rstrip("."), nationality)


def _without_nationality(words: list[str]) -> tuple[tuple[str, ...], list[str]]:
    """A state is named first, or after "of". Elsewhere its name is a person's, as in "Mr. Holland"."""
    for start in (0, *(at + 1 for at, word in enumerate(words) if word == "of")):
        for end in range(min(len(words), start + 4), start, -1):
            if (name := tuple(words_of(" ".join(words[start:end])))) in senses():
                return name, words[:start] + words[end:]
    return (), words


def _is_office_word(words: list[str], at: int) -> bool:
    word = words[at]
    if at and (len(word) == 1 or (word in _ALSO_SURNAMES and at == len(words) - 1 and words[at - 1] != "White")):
        return False
    return word.lower() in _OFFICE_WORDS and not (at and words[at - 1] in _COURTESIES and word == "Min")


def is_title(words: str) -> bool:
    """Not "that President", which is left of "told Pakistan that President Roe"."""
    return bool(words) and all(word[0].isupper() or word.lower() in _OFFICE_WORDS for word in words.split())


def is_courtesy(title: str) -> bool:
    return not title or title in _COURTESIES


@lru_cache(maxsize=1 << 15)
def name_keys(name: str) -> frozenset[str]:
    """The words by which a person may later be called: no initials, and no "de" or "von"."""
    return frozenset(word for word in plain_words(name.replace("’", "").replace("'", "")) if len(word) > 1) - _PARTICLES


def sides_named(text: str, year: int | None) -> list[str]:
    """The governments that a text names, capitals aside."""
    named = (actor_named(name, year, capitals=False) for _, name in names_in(words_of(text)))
    return [government_in(actor, year) for actor in named if actor]
