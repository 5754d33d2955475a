"""What a title such as "the Soviet Ambassador (Roe)" says of its holder's name, country and rank."""

import re
from functools import lru_cache

from frus_threats.corpus.actors import actor_names, words_of
from frus_threats.corpus.headings import without_article
from frus_threats.corpus.word_lists import name_table, word_list

UNITED_STATES = "United States"
HEAD_OF_GOVERNMENT = "head_of_government"

_TITLES, _INSTITUTIONS = word_list("titles"), word_list("institutions")
_OFFICE_WORDS = _TITLES | _INSTITUTIONS
_SEPARATOR = re.compile(r",? and |, ")
_IN_BRACKETS = re.compile(r" ?\(([^()]*[a-z][^()]*)\)")
_ELSEWHERE = re.compile(r",? (?:at|in) (?!Large|Chief|Charge)(?:the )?[A-Z][^,]*$")
_OF_THE = re.compile(r",? of the |, ")
_JUNIOR = re.compile(r",? (?:Jr\.?|II+)(?=,| |$)")
_NAME = re.compile(r"(?:(?:de|von|van|al|el|da)[ -])?[^\W\da-z]\D*")
_COURTESIES = frozenset({"mr.", "mrs.", "dr."})

_RANK = re.compile("|".join(rf"\b(?P<{rank}>{'|'.join(titles)})\b" for rank, titles in name_table("ranks").items()))
_OTHER_POST = re.compile(
    r"\b(?:director|chief|officer|counsell?or|counsel|consul|attach[ée]|member|chairman|administrator|representative"
    r"|commander|secretary|deputy|head|coordinator|analyst|staff|office|bureau|division|department)\b"
)
_POSSESSIVE = re.compile(r"^(?:(?! for | to | on ).)*?['’]s (?!republic|commissar)")
_ABOUT = {"to", "in", "at", "for", "on", "with", "and"}
_SUBJECT = {"Affairs", "Task", "Working", "Desk", "desk", "Country"}
_OWN_BODY = {"Embassy", "Legation", "Ministry", "Foreign", "Government"}
_US_BODY = re.compile(
    r"Department of (?:State|Defense|the)|White House|National Security|Central Intelligence|Joint Chiefs|Bureau of"
    r"|Office of|Officer in Charge|Secretary of (?:State|Defense|the)|Division of|Senator|Task Force|Working Group"
)
_POSTING = re.compile(
    r"\b(?:Command|Embassy|Mission|Delegation|Group|Forces|Desk|(?:Representative|Ambassador) (?:to|at|on))\b"
)
_ONLY_ABROAD = re.compile(
    r"Prime Minister|Premier|Chancellor|Foreign (?:Ministry|Secretary|Office)|Minist(?:er|ry) (?:of|for)|\w+ Minister\b"
    r"|\b(?:King|Queen|Prince|Emperor|Shah|Pope|Marshal)\b"
    r"|Generalissimo|Secretary.General|General Secretary|^Chairm[ae]n$"
)


@lru_cache(maxsize=4096)
def office_and_name(party: str) -> tuple[str | None, str | None]:
    """The office and the name of the first person or body that a heading lists."""
    party = first_party(_JUNIOR.sub("", party))
    if party.startswith(("the ", "The ", "Certain ", "All ")):
        named = _IN_BRACKETS.search(party)
        return (without_article(party[: named.start()]), named[1].strip()) if named else (without_article(party), None)
    if (link := _OF_THE.search(party)) and _ends_in_name(
        party[: link.start()]
    ):  # Jane Roe of the Policy Planning Staff
        office = without_article(_IN_BRACKETS.sub("", party[link.end() :]))
        return office or None, office_and_name(party[: link.start()])[1]
    if named := _IN_BRACKETS.search(party):
        return party[: named.start()] or None, named[1].strip()
    words = _ELSEWHERE.sub("", party).split()
    last = max((index for index, word in enumerate(words, 1) if word.lower() in _OFFICE_WORDS), default=0)
    office, name = " ".join(words[:last]), " ".join(words[last:])
    if not _NAME.fullmatch(name) or (last and words[last - 1].lower() in _INSTITUTIONS - {"staff"}):
        return party or None, None
    return office or None, name


def first_party(parties: str) -> str:
    """The first in a list such as "Secretary Roe and the Director of Trade and Aid (Doe)"."""
    if parties.startswith(("Certain ", "All ")):
        return parties
    for separator in _SEPARATOR.finditer(parties):
        left, right = parties[: separator.start()], parties[separator.end() :].lower().split()
        another_office = right[:1] in (["the"], ["to"]) and not _OFFICE_WORDS.isdisjoint(right[1:4])
        titled = not _TITLES.isdisjoint(set(left.lower().split()) - _COURTESIES)
        if left.endswith(")") or another_office or (_ends_in_name(left) and (titled or "and" in separator[0])):
            return left
    return parties


def _ends_in_name(party: str) -> bool:
    words = party.lower().split()
    return bool(words) and words[0] != "the" and words[-1] not in _TITLES and _INSTITUTIONS.isdisjoint(words)


@lru_cache(maxsize=4096)
def seniority(office: str) -> str | None:
    """The rank of the first title in `office`. None for a body, and for "Mr." or "General", which say too little."""
    office = office.lower()
    if (owner := _POSSESSIVE.match(office)) and (rank := seniority(office[owner.end() :])):
        return rank  # "The President's Adviser" is an adviser.
    ranked, other = _RANK.search(office), _OTHER_POST.search(office)
    if ranked and not (other and other.end() < ranked.start() and other[0] != "deputy"):
        return ranked.lastgroup
    return "staff" if other and office != "representative" else None


def names_a_body(office: str) -> bool:
    return not _INSTITUTIONS.isdisjoint(office.lower().split())


def is_body(office: str) -> bool:
    """Whether this is an institution, such as "Embassy in France", rather than someone's post."""
    words = re.split(r" (?:of|in|at|to|for|on) |,", office.lower())[0].split()
    return bool(words) and (words[-1] in _INSTITUTIONS or _TITLES.isdisjoint(words) or words[0] in _INSTITUTIONS)


@lru_cache(maxsize=4096)
def named_country(office: str) -> str | None:
    """The country that the title says its holder serves: not the one it is posted to, or deals with."""
    names = actor_names(capitals=False)
    us_body = _US_BODY.search(office)
    found: list[str] = []
    words, start = words_of(office), 0
    limit = len(words_of(office[: us_body.start()])) if us_body else len(words)
    while start < len(words):
        length = next((size for size in range(6, 0, -1) if tuple(words[start : start + size]) in names), 0)
        actor = names.get(tuple(words[start : start + length]))
        before = [word for word in words[max(start - 2, 0) : start] if word != "the"]
        after = words[start + length : start + length + 2]
        if actor and actor.name != "West" and _SUBJECT.isdisjoint(after):
            if after and after[0] in _OWN_BODY:
                return actor.name
            if start <= limit and _ABOUT.isdisjoint(before[-1:]) and not _is_posting(words, start):
                found.append(actor.name)
        start += length or 1
    return found[0] if found else UNITED_STATES if us_body else None


def _is_posting(words: list[str], start: int) -> bool:
    """Whether an American post's location comes here, as in "Commander, Military Assistance Command, Vietnam"."""
    before = " ".join(words[:start])
    return bool(_POSTING.search(before)) and not _ONLY_ABROAD.search(before)


def default_country(office: str) -> str | None:
    """FRUS gives a nationality only to foreigners, so an office without one is American, if America has it."""
    return None if _ONLY_ABROAD.search(office) else UNITED_STATES
