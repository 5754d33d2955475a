"""The President's annual message, which opens many volumes to 1932. It is a section with no document number."""

import re

_TITLE = re.compile(
    r"\W*(?:the )?(?:president['’]s )?(?:annual )?"
    r"(?:(?:message|address)(?:e?s)? of the president|message(?: to (?:the )?congress|\W*$))",
    re.IGNORECASE,
)


def is_annual_message(title: str) -> bool:
    """Whether a section outside the numbered documents, with this title, is the message."""
    return bool(_TITLE.match(title))
