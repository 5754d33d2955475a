"""Finds the real writer and reader of a leader's letter that travels inside a telegram."""

import re
from collections.abc import Callable
from itertools import islice

from frus_threats.corpus.editors import is_bracket
from frus_threats.corpus.persons import country_of, surname
from frus_threats.corpus.records import Document, Person

_REACH = 700
_OPENING = re.compile(r"[Bb](?i:egin (?:verbatim |unofficial )?(?:text|message))|[\n:] ?(?:[\"“]|(?i:(?:my )?dear ))")
_LETTER = re.compile(r"\b(?:letter|message|reply)\b", re.IGNORECASE)
_SALUTATION = re.compile(r"\bdear ([^\n:,]{1,60})", re.IGNORECASE)
_PRESIDENTIAL = re.compile(r"Presidential (?=letter|message|reply)")
_NAME = re.compile(
    r"\b(?:(from|by|to|for) (?:the )?)?"
    r"(?:(?:President|Chairman|Prime Minister|Premier|Chancellor|King|General) )?((?:de )?[A-Z][\w-]+)(['’]s)?"
)


def carried_letter(document: Document, leader: Callable[[str], Person | None]) -> tuple[Person | None, Person | None]:
    """The leaders who wrote and received the letter, as far as the covering words and the signature say.

    `leader` finds a head of government by surname, and the American one by "President".
    """
    body = (
        paragraph.text
        for paragraph in document.paragraphs
        if paragraph.role == "body" and not paragraph.attachment and not is_bracket(paragraph.text)
    )
    start = "\n".join(text[:_REACH] for text in islice(body, 5))[:_REACH]
    opening = _OPENING.search(start) if _is_announced(start) else None
    if not opening:
        return None, None
    cover, greeting = start[: opening.start()], _SALUTATION.search(start, opening.start())
    if not (_is_announced(cover) and (greeting or _LETTER.search(cover))):
        return None, None
    named = [
        (person, name[1] or ("from" if name[3] else None))
        for name in _NAME.finditer(
            f"{_PRESIDENTIAL.sub('from President ', cover)} to {greeting[1] if greeting else ''}"
        )
        if (person := leader(name[2]))
    ]
    addressed = [person for person, link in named if link in ("to", "for")]
    addressed += [person for person, link in named if not link and person is leader("President")]
    writers = (person for person, link in named if link in ("from", "by"))
    if writer := next(writers, None) or _signer(document, leader("President")):
        day = document.header.date
        return writer, next((one for one in addressed if country_of(one, day) != country_of(writer, day)), None)
    return None, next(iter(addressed), None) if greeting else None


def _is_announced(text: str) -> bool:
    text = text.lower()
    return any(word in text for word in ("following", "follows", "deliver"))


def _signer(document: Document, president: Person | None) -> Person | None:
    if president is None:
        return None
    signature = f"{president.name.partition(', ')[2]} {surname(president)}"
    return (
        president
        if any(signature in paragraph.text for paragraph in document.paragraphs[-8:] if paragraph.role != "footnote")
        else None
    )
