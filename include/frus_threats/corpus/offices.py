"""What a title such as "the Soviet Ambassador (Roe)" says of its holder's name and rank."""

import re
from functools import lru_cache

from frus_threats.corpus.actor_names import names_in, words_of
from frus_threats.corpus.headings import without_article
from frus_threats.corpus.word_lists import name_table, word_list

HEAD_OF_GOVERNMENT, CABINET = "head_of_government", "cabinet"
AMBASSADOR, STAFF = "ambassador_or_under_secretary", "staff"
COURTESIES, FOREIGN_COURTESIES = word_list("courtesies"), word_list("foreign_courtesies")
MILITARY_TITLES = word_list("military_titles")

_SAY_LITTLE = COURTESIES | FOREIGN_COURTESIES | MILITARY_TITLES
_TITLES, _INSTITUTIONS = word_list("titles") | _SAY_LITTLE, word_list("institutions")
_OFFICE_WORDS = _TITLES | _INSTITUTIONS
_ALSO_SURNAMES = frozenset({"House", "King", "Lord", "Pope", "Major", "Service", "Prince", "Judge", "Don", "Duke"})
_SEPARATOR = re.compile(r",? and |, ")
_IN_BRACKETS = re.compile(r" ?\(([^()]*[a-z][^()]*)\)")
_NOBLE = re.compile(
    r"(?:[Tt]he )?(Earl|Duke|Marquis|Marquess|Count|Baron|Viscount|Signor|Señor|M\.|Prince(?= de ))"
    r" (?:of )?((?!.* of |.*\. )[^,()]+)"
)
_ELSEWHERE = re.compile(r",? (?:at|in|[Bb]efore) (?!Large|Chief|Charge)(?:the )?[A-Z][^,]*$")
_OF_THE = re.compile(r",? of (?:the |(?=National ))|, (?!at |in )")
_JUNIOR = re.compile(r",? (?:Jr\.?|II+|Esq\.?|[GK]\. ?C\. ?(?:B|M\. ?G)\.?)(?=,| |$)")
_NAME = re.compile(r"(?:(?:de|de la|del|di|du|von|van|al|el|da)[ -]|d['’])?[^\W\da-z]\D*")

_RANK = re.compile("|".join(rf"\b(?P<{rank}>{'|'.join(titles)})\b" for rank, titles in name_table("ranks").items()))
_OTHER_POST = re.compile(
    r"\b(?:director|chief|officer|counsell?or|counsel|consul|attach[ée]|member|chairman|administrator|representative"
    r"|commander|secretary|deputy|head|coordinator|analyst|staff|office|bureau|division|department|senator|congressman"
    r"|governor|mayor|delegate|commissioner|agent|collector|attorney|solicitor|commanding|custodian|prefect|viceroy|taotai|envoy)\b"
)
_POSSESSIVE = re.compile(r"^(?:(?! for | to | on ).)*?['’]s (?!republic|commissar)")
_MINISTER_OF = re.compile(r"[Mm]inister (?:of|from) (?:the )?(?!.*(?:Embassy|Affairs))(.*)")


@lru_cache(maxsize=4096)
def office_and_name(party: str) -> tuple[str | None, str | None]:
    """The office and the name of the first person or body that a heading lists."""
    party = first_party(_JUNIOR.sub("", party))
    if noble := _NOBLE.fullmatch(party):
        return noble[1], noble[2]
    if party.startswith(("the ", "The ", "Certain ", "All ")):
        named = _IN_BRACKETS.search(party)
        return (without_article(party[: named.start()]), named[1].strip()) if named else (without_article(party), None)
    if (link := _OF_THE.search(party)) and _ends_in_name(
        party[: link.start()]
    ):  # Jane Roe of the Policy Planning Staff
        office = without_article(_IN_BRACKETS.sub("", party[link.end() :]))
        title, name = office_and_name(party[: link.start()])
        is_address = (
            link[0] == ", " and office and _OFFICE_WORDS.isdisjoint(office.lower().split()) and not seniority(office)
        )
        return title if is_address else office or None, name
    if named := _IN_BRACKETS.search(party):
        if party.startswith("Mr. "):  # Mr. Roe (chargé)
            return named[1].strip(), party[4 : named.start()]
        return party[: named.start()] or None, named[1].strip()
    words = without_place(party).split()
    if len(words) > 1 and words[0].lower() in COURTESIES and words[1].lower() not in ("president", "secretary", "le"):
        return words[0], " ".join(words[1:]).strip(",")  # Mr. King
    last = max((index for index, word in enumerate(words, 1) if _is_office_word(word, words[:index])), default=0)
    office, name = " ".join(words[:last]), " ".join(words[last:])
    if not _NAME.fullmatch(name) or (last and words[last - 1].lower() in _INSTITUTIONS - {"staff"}):
        return party or None, None
    return office or None, name


def _is_office_word(word: str, so_far: list[str]) -> bool:
    """Whether the word belongs to the title. "M." does only at the start, and "House" not in "Colonel House"."""
    if len(so_far) > 1 and (word == "M." or (word in _ALSO_SURNAMES and so_far[-2].lower() not in ("white", "the"))):
        return False
    return word.lower().removesuffix("-designate") in _OFFICE_WORDS


def without_place(office: str) -> str:
    """The office in "Secretary of State, at Geneva"."""
    return _ELSEWHERE.sub("", office)


@lru_cache(maxsize=4096)
def says_little(office: str | None) -> bool:
    """Whether the title is none, or only one such as "Mr.", "Baron" or "General"."""
    return _SAY_LITTLE.issuperset((office or "").lower().split())


def first_party(parties: str) -> str:
    """The first in a list such as "Secretary Roe and the Director of Trade and Aid (Doe)"."""
    if parties.startswith(("Certain ", "All ")):
        return parties
    for separator in _SEPARATOR.finditer(parties):
        left, right = parties[: separator.start()], parties[separator.end() :].lower().split()
        another_office = right[:1] in (["the"], ["to"]) and not _OFFICE_WORDS.isdisjoint(right[1:4])
        titled = not _TITLES.isdisjoint(set(left.lower().split()) - _SAY_LITTLE)
        if left.endswith(")") or another_office or (_ends_in_name(left) and (titled or "and" in separator[0])):
            return left
    return parties


def _ends_in_name(party: str) -> bool:
    words = party.lower().split()
    return bool(words) and words[0] != "the" and words[-1] not in _TITLES and _INSTITUTIONS.isdisjoint(words)


@lru_cache(maxsize=4096)
def seniority(office: str) -> str | None:
    """The rank of the first title in `office`. None for a body, and for "Mr." or "General", which say too little."""
    if (minister := _MINISTER_OF.match(office)) and next(names_in(words_of(minister[1])), (1,))[0] == 0:
        return AMBASSADOR  # "The Minister of Peru" is its envoy.
    office = office.lower()
    if (owner := _POSSESSIVE.match(office)) and (rank := seniority(office[owner.end() :])):
        return STAFF if office.endswith("s secretary") else rank  # "The President's Adviser" is an adviser.
    ranked, other = _RANK.search(office), _OTHER_POST.search(office)
    if ranked and not (other and other.end() < ranked.start() and other[0] != "deputy"):
        return ranked.lastgroup
    return STAFF if other else None


def names_a_body(office: str) -> bool:
    return not _INSTITUTIONS.isdisjoint(office.lower().split())


@lru_cache(maxsize=4096)
def is_body(office: str) -> bool:
    """Whether this is an institution, such as "Embassy in France", rather than someone's post."""
    words = re.split(r" (?:of|in|at|to|for|on) |,", office.lower())[0].split()
    return bool(words) and (words[-1] in _INSTITUTIONS or _TITLES.isdisjoint(words) or words[0] in _INSTITUTIONS)
