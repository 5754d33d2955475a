"""The agency that an office belongs to, from a short fixed list."""

import re
from functools import cache, lru_cache

from frus_threats.corpus.actors import UNITED_STATES, actors
from frus_threats.corpus.offices import AMBASSADOR, HEAD_OF_GOVERNMENT, says_little, seniority
from frus_threats.corpus.word_lists import name_table

STATE, EMBASSY, FOREIGN_MINISTRY = "State", "embassy", "foreign ministry"


@lru_cache(maxsize=8192)
def agency_of(country: str | None, *offices: str | None) -> str | None:
    """The agency of the first of these descriptions of one person that names any. "Mr." alone gives None."""
    known = [office for office in offices if office]
    if country and actors()[country].kind != "state":
        return "international"
    side = "american" if country == UNITED_STATES else "foreign"
    named = (_first_named(rules, office) for rules in (side, f"{side}_unmarked") for office in known)
    if agency := next(filter(None, named), None):
        return agency
    ranks = {seniority(office) for office in known}
    if HEAD_OF_GOVERNMENT in ranks and side == "foreign":
        return "executive"
    if AMBASSADOR in ranks and known[0].lower().startswith("minister"):  # "Minister of Peru"
        return EMBASSY
    return None if all(map(says_little, known)) else "other"


def _first_named(rules: str, office: str) -> str | None:
    found = _pattern(rules).search(office.lower())
    return found and found.lastgroup and found.lastgroup.replace("_", " ")


@cache
def _pattern(rules: str) -> re.Pattern[str]:
    listed = name_table("agencies")[rules].items()
    groups = (f"(?P<{agency.replace(' ', '_')}>{'|'.join(words)})" for agency, words in listed)
    return re.compile(rf"\b(?:{'|'.join(groups)})")
