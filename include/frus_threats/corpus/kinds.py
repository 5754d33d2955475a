"""The kind of a document, from its heading, else from what older volumes print around the heading."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from frus_threats.corpus.dates import without_summary
from frus_threats.corpus.records import Paragraph

_LONGEST = 600
_LONGEST_CAPTION = 90
_KINDS = {
    "editorial_note": r"^\[?editorial notes?\b",
    "conversation": r"(?:(?:memorand|record|transcript|notes?|minutes|summary)\w* o[fn] (?:\S+ ){0,3})?"
    r"(?:conversation|discussion(?! paper)|conference with|telephone call|telcon|teleconference)"
    r"|memorandum (?:by [^.]{0,120})?of (?:the substance of )?(?:an? )?(?:\w+ )?(?:conversation|interview|conference)"
    r"|(?:transcript of a )?tele(?:type )?conference",
    "meeting": r"(?:(?:memorand|record|notes?|summary)\w* o[fn] (?:\S+ ){0,7})?(?:meeting|minutes)"
    r"|record of (?:\w+ ){0,3}action"
    r"|notes (?:by|from|o[fn]) [^.]{0,120} meeting"
    r"|(?:record|summary|notes) o[fn] (?:\S+ ){0,7}(?:session|(?<!press )(?<!news )conference)",
    "telegram": r"telegram|cablegram|radiogram|cable\b",
    "airgram": r"airgram",
    "despatch": r"d[ei]spatch|instruction",
    "directive": r"(?:decision|study|review) memorandum(?: (?:no\. ?)?\d|/nsc)"
    r"|national security \w+ memorandum|directive",
    "intelligence": r"(?:national )?intelligence (?:\w+ )?"
    r"(?:estimate|memorandum|note|report|cable|brief|checklist|assessment|bulletin|appraisal|review)"
    r"|central intelligence agency (?:information|field) report",
    "memorandum": r"memorand|minute by",
    "letter": r"letter",
    "message": r"message",
    "note": r"aide[- ]m[ée]moire|pro[- ]?memoria|notes?\b",
    "statement": r"address\b|remarks|statement|speech|(?:press|news) (?:release|conference|briefing)"
    r"|interview|communiqu",
    "report": r"^response to|report|paper|study|estimate",
    "diary": r"diary",
}
_KIND = re.compile(r"\b(?:" + "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()) + ")")
_CABLE_SERIES = re.compile(r"(?:[A-Z][a-z]{3,5}|[A-Z]{4,6}) \d+ (?:from|to) ")  # "Secto 12 from Paris"
# "[Telegram.—Paraphrase.]", "[By cable.]", "Aide-Mémoire", or what follows the colon of "611/4: Circular telegram".
_CAPTION = re.compile(
    r"(?:^|[\[(:—–] ?|\d[½a-z]?[;,.]? (?=(?:circular )?(?:tele|air)gram$))"
    r"(?:(?:by|per|via|circular|confidential|c[iy]pher|identic|draft|copy|paraphrase|translation|extracts?|substance"
    r"|of|from|an?)\W{1,3}){0,4}"
    r"(?:(?P<telegram>telegra(?:ms?|ph|phic|phed)|cable(?:gram|d)?|radio(?:gram)?|wireless)(?: telegram| d[ei]spatch)?"
    r"|(?P<airgram>airgram)|(?P<despatch>d[ei]spatch|instruction)|(?P<memorandum>memorandum)"
    r"|(?P<note>aide[- ]m[ée]moire|note[- ]verbale?|verbal note|pro[- ]?memoria))"
    r"(?: ?[.,;\])(—–]|$| (?:no\b|\d|received|in c[iy]pher|via|sent|from|to|for the))"
)
_TO = re.compile(
    r" to (?<!relative to )(?<!relating to )(?<!regard to )(?<!respect to )(?<!reference to )"
    r"(?:[A-Z\[]|the\b|his |all |certain )"
)
_NOT_A_WRITER = re.compile(
    r"\W*(?:\S+ )?(?:treaty|convention|agreement|protocol|resolution|proclamation|decree|order|act|law|notice|extracts?"
    r"|draft|annex|appendix|amendments?|proposals?|plan|points|list|visit|document|addendum|supplement|tables?|transcript|chronology)\b",
    re.IGNORECASE,
)
_OPENS_LETTER = re.compile(
    r"\W?(?:(?:\S+ ){0,2}(?:dear [^:]{1,40}|sirs?|sr\.?|gentlemen|messieurs|lord|excellency"
    r"|(?:monsieur|monseigneur|señor|mr\.)[^:]{0,30})"
    r" ?:|.{0,30}\bcircular[.\]]"
    r"|(?:i|we|the undersigned\b.{0,150}) ha(?:ve|s)(?: had)? the honou?r)",
    re.IGNORECASE,
)
_TO_CONGRESS = re.compile(r"To the (?:Senate|Congress|House of Representatives)\b[^:.]{0,80}:", re.IGNORECASE)
_UNTITLED = re.compile(r"\W*(?:untitled\b.*|(?:no\. ?)?\w{0,3}\W*)", re.IGNORECASE)
_LONGEST_OPENING = 12


def is_editorial(title: str) -> bool:
    return _read_title(title)[0] == "editorial_note"


def is_untitled(title: str) -> bool:
    """Early volumes print many enclosures under a bare number, and what stands for the title is a line below it."""
    return bool(_UNTITLED.fullmatch(title[:_LONGEST_CAPTION]))


def kind_of(title: str, source_note: str | None = None, paragraphs: Sequence[Paragraph] = ()) -> str:
    """The first kind that the title names. An older volume prints only "A to B", and marks a telegram in the source
    note or in a caption."""
    named, is_exchange = _read_title(title)
    if named:
        return named
    opening = list(_opening(paragraphs))
    # A source note of today is prose, which may speak of other papers.
    filed_as = "" if not source_note or source_note.startswith("Source:") else source_note[:_LONGEST]
    for caption in (filed_as, title[:_LONGEST], *(line.text for line in opening if len(line.text) <= _LONGEST_CAPTION)):
        if marked := _CAPTION.search(caption.lower()):
            return marked.lastgroup or "other"
    if is_exchange:
        return "letter"
    if is_untitled(title):
        for line in opening:
            if line.role in ("subheading", "footnote") and not line.text.startswith("["):
                named, is_exchange = _read_title(line.text)
                if (named or is_exchange) and named != "editorial_note":
                    return named or "letter"
    if any(_TO_CONGRESS.match(line.text) for line in opening):
        return "message"
    closed = any(line.role == "close" for line in paragraphs if not line.attachment)
    return "letter" if closed or any(_OPENS_LETTER.match(line.text) for line in opening) else "other"


def _opening(paragraphs: Sequence[Paragraph]) -> Iterator[Paragraph]:
    """The lines down to the first of the text. A numbered footnote among them may speak of another paper."""
    for line in paragraphs[:_LONGEST_OPENING]:
        if line.attachment:
            return
        if not line.footnote and line.role not in ("list_of_names", "table"):
            yield line
        if line.is_running_text:
            return


@lru_cache(maxsize=4096)
def _read_title(title: str) -> tuple[str | None, bool]:
    """The kind that a title names, and whether it has the form "A to B"."""
    title = without_summary(title)[:_LONGEST]
    if _CABLE_SERIES.match(title):
        return "telegram", False
    named, link = named_kind(title), _TO.search(title)
    # A kind that follows the "to" is part of the recipient's title.
    if link and not _NOT_A_WRITER.match(title) and not (named and named.start() < link.start()):
        return None, True
    return named.lastgroup if named else None, False


@lru_cache(maxsize=4096)
def named_kind(title: str) -> re.Match[str] | None:
    named = _KIND.search(title[:_LONGEST].lower())
    # In "The Delegation at the Meeting of Ministers to the President", the meeting is not the kind.
    return None if named and title.startswith(("The ", "Mr. ")) and " to " in title else named
