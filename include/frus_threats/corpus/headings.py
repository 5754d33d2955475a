"""What the words of a heading say of who wrote to whom."""

import re
from functools import lru_cache

from frus_threats.corpus.dates import MONTH
from frus_threats.corpus.kinds import named_kind
from frus_threats.corpus.word_lists import word_list

_LONGEST = 600
_NUMBER = re.compile(r"^(?:No\. ?\d+[a-z]?\.?|\d+[A-Za-z]?\.)(?!\d) ?")
_STRAY_SPACE = re.compile(r" (?:(?<=\( )|(?=[),]|\.$))")
_DATE = re.compile(rf",? \[?(?:{MONTH} \d|undated)")
_FROM = re.compile(r" (?:[Ff]rom|[Bb]y|(?:Prepared|Drafted|prepared) (?:in|at)) ")
_TO = re.compile(
    r" (?:to(?! Negotiate)|for(?= the (?:President|National Security Council|United States Delegation)\b)) "
)
_ONLY_TO = re.compile(
    r"^(?:\S+ ){1,4}?(?:[Tt]o|(?<=andum )[Ff]or|(?<=Prepared )for) (?!(?:the )?(?:[Rr]ecord|[Ff]ile))"
)
_BARE = re.compile(r"[A-Z][\w'’-]*[.,]? .*\bto ")
_AFTER_PARTIES = re.compile(r"\.—Received.*|,? of an? (?:\S+ )?(?:Conversation|Interview) [Ww]ith (?!.* by ).*")
_AGREEMENT = re.compile(r"(?:\w+ )?(?:Agreement|Treaty|Convention|Protocol) (?:[Bb]etween|of|for) ")
_OWN_PAPER = re.compile(
    r"(?:\w+ )?(?:Memorandum|Report|Statement|[Mm]essage|Address|Opinion) of "
    r"(?=Mr\. |(?:the )?President\b|the [^()]+\([^()]+\)(?: to |$))"
    r"(?!.*(?:Conversation|Meeting|Conference|Interview))"
)
_ISSUED = re.compile(
    r"(?:Draft )?(National Security Council|Department of \w+|CIA|Operations Coordinating Board"
    r"|United States Delegation)(?: \w+){0,2} (?:Report|Paper|Study)\b"
)
_PAGE = re.compile(r"^\[\d+\] ?\*")
_IN_FRENCH = re.compile(r"^(M\. .+?) (?:au|à) ")
_ATTACHED, _TO_SUBJECT = word_list("attached_to"), word_list("leading_to_subject")


def without_number(heading: str) -> str:
    """The title in a heading such as "52. Telegram From …"."""
    return _STRAY_SPACE.sub("", _NUMBER.sub("", heading))


@lru_cache(maxsize=4096)
def parties(title: str, place: str | None = None) -> tuple[str | None, str | None]:
    """Sender and recipient in the heading's words, each with its "the" if it has one."""
    title = title[:_LONGEST]
    if title.startswith(("[", "M. ")):
        title = _IN_FRENCH.sub(r"\1 to ", _PAGE.sub("", title))
    if date := _DATE.search(title):
        title = title[: date.start()]
        rest, _, last = title.rpartition(", ")
        if (
            rest
            and (last in (place, "Washington") or rest.endswith(")"))
            and " to " not in f" {last}"
            and " by " not in f" {last}"
        ):
            title = rest
    if " of a" in title or "—" in title:
        title = _AFTER_PARTIES.sub("", title)
    title = title.rstrip(". ")
    if _AGREEMENT.match(title):
        return None, None
    if title.startswith(("Proclamation No", "Executive Order")):
        return "the President", None
    if own := _OWN_PAPER.match(title):
        return _split(title[own.end() :], required=False)
    named = named_kind(title)
    if not named and (title.startswith(("The ", "Mr")) or not _FROM.search(title)):
        sender, recipient = _split(title) if _BARE.match(title) else (None, None)
        return (sender, recipient) if recipient else (None, None)
    only_to = _ONLY_TO.match(title)
    if origin := _FROM.search(title):
        sender, recipient = _split(title[origin.end() :], required=origin[0].lower() == " from ")
        if only_to and not recipient and only_to.end() < origin.start():
            recipient = title[only_to.end() : origin.start()].removesuffix(" Prepared").rstrip(",")
        return sender, recipient
    if issued := _ISSUED.match(title):
        return issued[1], None
    return None, title[only_to.end() :] if only_to else None


def _split(both: str, *, required: bool = True) -> tuple[str | None, str | None]:
    """Splits "A to B" at the "to" that belongs to neither party's title."""
    links = [link for link in _TO.finditer(both) if _word_before(link) not in _TO_SUBJECT]
    after_name = [link for link in links if both[: link.start()].endswith(")")]
    free = [
        link for link in links if _word_before(link) not in _ATTACHED or both.endswith("s of Staff", 0, link.start())
    ]
    link = next(iter(after_name or free or (links[::-1] if required else [])), None)
    if not link:
        return both or None, None
    return both[: link.start()].rstrip(",") or None, both[link.end() :] or None


def _word_before(link: re.Match[str]) -> str:
    return link.string[: link.start()].rpartition(" ")[2].lower()


def without_article(party: str | None) -> str | None:
    return party[4:] if party and party.startswith(("The ", "the ")) else party
