"""The set phrases and lines around a letter's text: datelines, addresses, salutations and closes."""

import re
from dataclasses import replace

from frus_threats.corpus.dates import dateline_place
from frus_threats.corpus.kinds import named_kind
from frus_threats.corpus.records import LONGEST_LABEL, OWN_WORDS, Paragraph, Role
from frus_threats.corpus.word_lists import word_list

_LONGEST = 330
_LONGEST_ADDRESS = 220
_GLANCE = 7  # The first words show most sentences to be no close.
_IN_CLOSES = word_list("in_closes")
_OPENS_CLOSE = word_list("opens_close")
_IN_ADDRESSES = word_list("in_addresses")
_WORD = re.compile(r"[^\W\d_]+")
_LOWER_CASE_WORD = re.compile(r"(?<![\w’'-])[a-zé]{2,}")
# What makes a close of words that are all courtesy.
_COMPLIMENT = re.compile(
    r"\b(?:etc|servants?|yours|regards|wishes|esteem|consideration|respects?)\b"
    r"|\bgod (?:\w+ )?(?:preserve|guard|keep|save)"
    r"|&c|\b(?:respectfully|sincerely|cordially|faithfully|truly|regard|remain|ever)\W*$|(?:friend|best|wish|myself),$"
)
_NO_COMPLIMENT = re.compile(
    r"\b(?:with|in) (?:respect|regard) (?:to|of)\b|^\W?the (?!.*\b(?:undersigned|avails?|renews?)\b)"
)
_ATTESTATION = re.compile(r"\W?(?:this is )?(?:a )?(?:true|correct|certified) (?:copy|translation)\W*$", re.IGNORECASE)
_SALUTATION = re.compile(r"\W?(?:my )?dear [^:,;]{1,50}[:,]\W?$", re.IGNORECASE)
_STYLED = re.compile(r"\W?(?:To )?(?:[Tt]he )?(?:(?:Rt\.?|Right) )?(?:Hon\b|Honou?rable|(?:His|Their) Excellenc)")
_STYLED_AFTER = re.compile(r"\bEsq\b|(?:&c|etc)\.?,? (?:&c|etc)\b")
_SERIAL_NUMBER = re.compile(r"[^\[]{1,40}\]$")  # "No. 14, Diplomatic Series.]"
_ABOVE, _AMID, _BELOW = range(3)


def with_formulae(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """The paragraphs, with the roles that older volumes leave to the reader's eye."""
    result = list(paragraphs)
    where, attachment = _ABOVE, 0
    for at, paragraph in enumerate(paragraphs):
        role, text = paragraph.role, paragraph.text
        if paragraph.attachment != attachment:
            where, attachment = _ABOVE, paragraph.attachment
        if role == "signature" and where == _AMID:
            where = _BELOW
        elif role in OWN_WORDS:
            if len(text) <= _LONGEST and (formula := _formula(text, role, where)):
                result[at] = replace(paragraph, role=formula)
                if formula == "close":
                    where = _BELOW
            elif role == "body" and (
                where == _BELOW or len(text) > LONGEST_LABEL or text[-1] == "." or not _is_only_names(text)
            ):
                where = _AMID
    return result


def is_close(text: str) -> bool:
    """Whether a sentence is only a compliment, as "I have, etc.," is and "I have sent nets, boats, etc." is not."""
    if len(text) > _LONGEST or text.partition(" ")[0].strip('“‘",').lower() not in _OPENS_CLOSE:
        return False
    following = text.split(" ", _GLANCE)[1:_GLANCE]
    if len([word for word in following if word.isalpha() and word.islower() and word not in _IN_CLOSES]) > 1:
        return False
    lower = text.lower()
    if not _COMPLIMENT.search(lower) or _NO_COMPLIMENT.search(lower):
        return False
    words = _WORD.findall(lower if text.isupper() else text)
    strange = sum(word[0].islower() and word not in _IN_CLOSES for word in words)
    # The long forms vary more, and have misprints.
    return strange <= (len(words) // 10 if "assurance" in lower or "servant" in lower else 0)


def _formula(text: str, role: Role, where: int) -> Role | None:
    if dateline_place(text) is not None and not named_kind(text):
        return "dateline"
    if role != "body":
        return None
    # Nearly all paragraphs are long and end in a stop. A close that does so speaks of assurances.
    if (len(text) < LONGEST_LABEL or text[-1] != "." or "ssurance" in text) and (
        is_close(text) or _ATTESTATION.match(text)
    ):
        return "close"
    if text[-1] in ":," and _SALUTATION.match(text):
        return "address"
    if where == _ABOVE and text[-1] == "]" and _SERIAL_NUMBER.match(text) and _is_only_names(text):
        return "heading"
    if len(text) > _LONGEST_ADDRESS:
        return None
    placed = (where == _BELOW and not text.isupper()) or (where == _ABOVE and text[-1] in ":,")
    styled = ("Esq" in text or "c." in text) and _STYLED_AFTER.search(text)
    if not (placed or styled or _STYLED.match(text)) or not _is_only_names(text):
        return None
    return "subheading" if named_kind(text) else "address"


def _is_only_names(text: str) -> bool:
    return _IN_ADDRESSES.issuperset(_LOWER_CASE_WORD.findall(text))
