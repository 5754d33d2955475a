"""The editors' own words: brackets in the text, and the marking that a source note reports."""

import re
from collections.abc import Iterable

_BRACKET = re.compile(r"[\[\]]")
_WORD = re.compile(r"[^\W\d_]{2}")
# These are the editor's even where the closing bracket was lost, or comes paragraphs later.
_OMISSIONS = ("[Here follow", "[Omitted here")
_MARKING = re.compile(
    r"(?:^|[.;:)] ?)(top secret|secret|confidential|limited official use|official use only|restricted|unclassified"
    r"|no classification marking)(?=[.;,/—–(]| \(|$)",
    re.IGNORECASE,
)
_PRINTED_MARKING = re.compile(r"(top secret|secret|confidential|restricted|official use only)\b", re.IGNORECASE)
_LONGEST_MARKING_LINE = 60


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


def has_word(text: str, start: int, end: int) -> bool:
    return bool(_WORD.search(text, start, end))


def classification(source_note: str | None, first_lines: Iterable[str] = ()) -> str | None:
    """The marking in the source note, such as "top secret". Older volumes print it in a short line above the text."""
    printed = (_PRINTED_MARKING.match(line) for line in first_lines if len(line) <= _LONGEST_MARKING_LINE)
    marking = _MARKING.search(source_note or "") or next(filter(None, printed), None)
    return marking[1].lower() if marking else None
