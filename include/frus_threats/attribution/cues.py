"""The words that hint at an actor's part in a threat, from cues.yaml."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import yaml

from frus_threats.corpus.actors import UNDATED, dated_entries

_TABLE: dict[str, Any] = yaml.load(Path(__file__).with_name("cues.yaml").read_bytes(), yaml.CSafeLoader)
TOPICS = list(_TABLE["topics"])
HALVES: dict[str, list[str]] = _TABLE["halves"]
GROUP_OF = {word: actor for actor, words in _TABLE["groups"].items() for word in words.split()}
SPEAKER, AUDIENCE = (frozenset(_TABLE[name].split()) for name in ("speaker", "audience"))


@cache
def communist_in(year: int | None) -> frozenset[str]:
    return frozenset(actor for actor, years in dated_entries(_TABLE["communist"]) if (year or UNDATED) in years)


@cache
def rulers_in(year: int | None) -> dict[str, str]:
    """The state of each ruler's name."""
    return {
        name: state
        for state, listed in _TABLE["rulers"].items()
        for name, years in dated_entries(listed)
        if (year or UNDATED) in years
    }


@lru_cache(maxsize=1 << 18)
def cues_of(word: str) -> tuple[str, ...]:
    """The lists that hold a word in lower case: acts, suffers, fears, or a topic."""
    return tuple(name for name, (whole, starts) in _lists().items() if word in whole or word.startswith(starts))


@cache
def _lists() -> dict[str, tuple[frozenset[str], tuple[str, ...]]]:
    lists = {name: _TABLE[name] for name in ("acts", "suffers", "fears")} | _TABLE["topics"]
    return {
        name: (frozenset(words.split()), tuple(word[:-1] for word in words.split() if word.endswith("*")))
        for name, words in lists.items()
    }
