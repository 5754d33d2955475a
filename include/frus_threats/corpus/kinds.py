"""The kind of a document, from its heading, else from what older volumes print around the heading."""

import re
from collections.abc import Iterable
from functools import lru_cache

_LONGEST = 600
_LONGEST_CAPTION = 90
_KINDS = {
    "editorial_note": r"^\[?editorial notes?\b",
    "conversation": r"(?:(?:memorand|record|transcript|notes?|minutes|summary)\w* of (?:\w+ ){0,3})?"
    r"(?:conversation|discussion|conference with|telephone call|telcon)|memorand\w+ of (?:an? )?interview",
    "meeting": r"(?:(?:memorand|record|notes?|summary)\w* o[fn] (?:\S+ ){0,7})?(?:meeting|minutes)|record of action"
    r"|notes (?:by|from|o[fn]) [^.]{0,120} meeting|(?:record|summary|notes) o[fn] (?:\S+ ){0,7}(?:session|conference)",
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
    "statement": r"address\b|remarks|statement|speech|(?:press|news) (?:release|conference|briefing)|interview|communiqu",
    "report": r"report|paper|study|estimate",
    "diary": r"diary",
}
_KIND = re.compile(r"\b(?:" + "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()) + ")")
_CABLE_SERIES = re.compile(r"(?:[A-Z][a-z]{3,5}|[A-Z]{4,6}) \d+ (?:from|to) ")  # "Secto 12 from Paris"
# "[Telegram.—Paraphrase.]", "[By cable.]", "Aide-Mémoire", or what follows the colon of "611/4: Circular telegram".
_CAPTION = re.compile(
    r"(?:^|[\[(:—–] ?)"
    r"(?:(?:by|via|circular|confidential|c[iy]pher|identic|draft|copy|paraphrase|translation|extracts?|substance"
    r"|of|from|an?)\W{1,3}){0,4}"
    r"(?:(?P<telegram>telegra(?:ms?|ph|phic|phed)|cable(?:gram|d)?|radio(?:gram)?|wireless)(?: telegram| d[ei]spatch)?"
    r"|(?P<airgram>airgram)|(?P<despatch>d[ei]spatch|instruction)|(?P<memorandum>memorandum)"
    r"|(?P<note>aide[- ]m[ée]moire|note[- ]verbale?|verbal note|pro[- ]?memoria))"
    r"(?: ?[.,;\])(—–]|$| (?:no\b|\d|received|in c[iy]pher|via|for the|to the))"
)
_TO = re.compile(r"(?<!relative)(?<!relating)(?<!regard)(?<!respect)(?<!reference) to (?:[A-Z\[]|the |his |all |certain )")
_NOT_A_WRITER = re.compile(
    r"\W*(?:\S+ )?(?:treaty|convention|agreement|protocol|resolution|proclamation|decree|order|act|law|notice|extracts?"
    r"|draft|annex|appendix|amendments?|proposals?|plan|points|list|visit|document)\b",
    re.IGNORECASE,
)
_SALUTATION = re.compile(r"\W?(?:(?:my )?dear [^:]{1,40}|sirs?|gentlemen|my lord|(?:your )?excellency) ?:", re.IGNORECASE)


def kind_of(title: str, source_note: str | None = None, opening: Iterable[str] = ()) -> str:
    """The first kind that the title names. An older volume prints only "A to B", and marks a telegram in the source
    note or in a caption. `opening` is the lines from the heading to the first of the text."""
    title = title[:_LONGEST]
    if _CABLE_SERIES.match(title):
        return "telegram"
    link = _TO.search(title)
    named = named_kind(title)
    # A kind that follows the "to" is part of the recipient's title.
    is_exchange = link and not _NOT_A_WRITER.match(title) and not (named and named.start() < link.start())
    if named and not is_exchange:
        return named.lastgroup or "other"
    lines = list(opening)
    captions = [(source_note or "")[:_LONGEST], title, *(line for line in lines if len(line) <= _LONGEST_CAPTION)]
    marked = [found.lastgroup for caption in captions if (found := _CAPTION.search(caption.lower()))]
    if marked:
        return "telegram" if "telegram" in marked else marked[0] or "other"
    return "letter" if is_exchange or any(map(_SALUTATION.match, lines)) else "other"


@lru_cache(maxsize=4096)
def named_kind(title: str) -> re.Match[str] | None:
    named = _KIND.search(title[:_LONGEST].lower())
    # In "The Delegation at the Meeting of Ministers to the President", the meeting is not the kind.
    return None if named and title.startswith(("The ", "Mr. ")) and " to " in title else named
