"""The kind of a document, from its heading, else from what older volumes print around the heading."""

import re
from collections.abc import Iterable
from functools import lru_cache

from frus_threats.corpus.dates import without_summary

_LONGEST = 600
_LONGEST_CAPTION = 90
_KINDS = {
    "editorial_note": r"^\[?editorial notes?\b",
    "conversation": r"(?:(?:memorand|record|transcript|notes?|minutes|summary)\w* of (?:\w+ ){0,3})?"
    r"(?:conversation|discussion|conference with|telephone call|telcon)"
    r"|memorandum (?:by [^.]{0,120})?of (?:an? )?(?:\w+ )?(?:conversation|interview)"
    r"|(?:transcript of a )?tele(?:type )?conference",
    "meeting": r"(?:(?:memorand|record|notes?|summary)\w* o[fn] (?:\S+ ){0,7})?(?:meeting|minutes)|record of action"
    r"|notes (?:by|from|o[fn]) [^.]{0,120} meeting"
    r"|(?:record|summary|notes) o[fn] (?:\S+ ){0,7}(?:session|(?<!press )(?<!news )conference)",
    "telegram": r"telegram|cablegram|radiogram|cable\b",
    "airgram": r"airgram",
    "despatch": r"d[ei]spatch|instruction",
    "directive": r"(?:decision|study|review) memorandum (?:no\. ?)?\d|national security \w+ memorandum|directive",
    "intelligence": r"(?:national )?intelligence (?:\w+ )?"
    r"(?:estimate|memorandum|note|report|cable|brief|checklist|assessment|bulletin|appraisal)",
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
    r"|draft|annex|appendix|amendments?|proposals?|plan|points|list|visit|document|addendum|supplement|tables?|transcript)\b",
    re.IGNORECASE,
)
_SALUTATION = re.compile(
    r"\W?(?:(?:my )?dear [^:]{1,40}|sirs?|gentlemen|my lord|(?:your )?excellency) ?:", re.IGNORECASE
)


def kind_of(title: str, source_note: str | None = None, opening: Iterable[str] = ()) -> str:
    """The first kind that the title names. An older volume prints only "A to B", and marks a telegram in the source
    note or in a caption. `opening` is the lines from the heading to the first of the text."""
    named, is_exchange = _read_title(title)
    if named:
        return named
    lines = list(opening)
    # A source note of today is prose, which may speak of other papers.
    filed_as = "" if not source_note or source_note.startswith("Source:") else source_note[:_LONGEST]
    captions = [filed_as, title[:_LONGEST], *(line for line in lines if len(line) <= _LONGEST_CAPTION)]
    for caption in captions:
        if marked := _CAPTION.search(caption.lower()):
            return marked.lastgroup or "other"
    return "letter" if is_exchange or any(map(_SALUTATION.match, lines)) else "other"


@lru_cache(maxsize=4096)
def _read_title(title: str) -> tuple[str | None, bool]:
    """The kind that a title names, and whether it has the form "A to B"."""
    title = without_summary(title[:_LONGEST])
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
