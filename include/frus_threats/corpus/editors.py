"""The editors' own words: brackets in the text, and the marking that a source note reports."""

import re

_BRACKET = re.compile(r"[\[\]]")
_WORD = re.compile(r"[^\W\d_]{2}")
# These are the editor's even where the closing bracket was lost, or comes paragraphs later.
_OMISSIONS = ("[Here follow", "[Omitted here")
_MARKING = re.compile(
    r"(?:^|[.;:)] ?)(top secret|secret|confidential|limited official use|official use only|restricted|unclassified"
    r"|no classification marking)(?=[.;,/—–(]| \(|$)",
    re.IGNORECASE,
)


def is_bracket(text: str) -> bool:
    """Whether every word is inside square brackets, as in "3. [1 paragraph not declassified]"."""
    if "[" not in text:
        return False
    depth = start = 0
    for bracket in _BRACKET.finditer(text):
        if depth == 0 and _WORD.search(text, start, bracket.start()):
            return False
        depth = depth + 1 if bracket[0] == "[" else max(depth - 1, 0)
        start = bracket.end()
    return not _WORD.search(text, start) or (depth > 0 and text.startswith(_OMISSIONS))


def classification(source_note: str | None) -> str | None:
    """The first marking that stands as a phrase of its own, such as "top secret"."""
    marking = _MARKING.search(source_note or "")
    return marking[1].lower() if marking else None
