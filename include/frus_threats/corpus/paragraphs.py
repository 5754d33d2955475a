"""Paragraphs of plain text, where a line may be a paragraph, an item of a list, or a piece of a wrapped sentence."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

from frus_threats.corpus.word_lists import word_list

# A line that would pass this share of the margin with the next word is full. In print, letters differ in width.
FULL = 0.7
# No margin is so wide.
WIDEST = 160
# In wrapped text, at least this share of the lines without a stop are plainly unfinished.
UNFINISHED = 0.25

_OPENERS = word_list("openers") - {"i"}
_TITLES = word_list("never_last")
_PAGE_NUMBER = r"(?:^[ \t]*(?:- ?)?\d{1,3}(?: ?-)?[ \t]*\n)"
_PAGE_BREAK = re.compile(rf"{_PAGE_NUMBER}\n{{0,9}}\f|\f[ \t]*(?:- ?)?\d{{1,3}}(?: ?-)?[ \t]*$", re.MULTILINE)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_STOP = re.compile(r"[.?!…][\"'”’»)\]]*$")
_DOTTED = re.compile(r"\.\w\.$")
_DANGLING = re.compile(
    r"(?:\w[-‐\xad]|\b(?:a|(?i:an|and|at|but|by|for|from|in|into|its|of|or|our|than|the|their|to|with)))$"
)
_LOWER_CASE = re.compile(r"(?!(?:de|von|van|al|el)[ -][A-Z])[\"'“‘(\[]?([^\W\d_]+)")
_ITEM = re.compile(r"(?:[-–—•*]|\(?(?:\d{1,2}|[a-z])[.)]|\([A-Z]\)) ")
_FIELD = re.compile(r"[A-Z]\w+: ")
_COMPOUND = re.compile(r"\b(\w+)-(?=(\w+))")


class _Line(NamedTuple):
    text: str
    below_blank: bool


def paragraphs(text: str) -> list[str]:
    """Each on one line, with single spaces. Wrapped lines are joined, and words that a line's end cut are mended."""
    lines = _lines(text)
    if len(lines) < 2:
        return [line.text.replace("\xad", "") for line in lines]
    layout = _Layout(lines)
    compounds = set(_COMPOUND.findall(text.lower()))
    found = [[lines[0].text]]
    for above, below in pairwise(lines):
        if layout.runs_on(above.text, below):
            found[-1][-1] = _ready_to_join(above.text, below.text, compounds)
            found[-1].append(below.text)
        else:
            found.append([below.text])
    return ["".join(pieces).replace("\xad", "") for pieces in found]


def _lines(text: str) -> list[_Line]:
    """Without blank lines and page numbers. A new page is no new paragraph."""
    text = _LIGATURE.sub(lambda letters: unicodedata.normalize("NFKC", letters[0]), text)
    lines: list[_Line] = []
    for page in _PAGE_BREAK.sub("\f", re.sub(r"\r\n?", "\n", text)).split("\f"):
        spaced = [" ".join(line.split()) for line in page.strip().splitlines()]
        lines += [_Line(line, above == "") for above, line in pairwise([None, *spaced]) if line]
    double_spaced = len(lines) > 2 and all(line.below_blank for line in lines[1:])
    return [_Line(line.text, False) for line in lines] if double_spaced else lines


class _Layout:
    """What the whole text says about its line breaks."""

    def __init__(self, lines: list[_Line]) -> None:
        texts = [line.text for line in lines]
        self.margin = sorted(map(len, texts))[len(texts) * 9 // 10]
        # In a cable, or a text in lower case, a line's first letter says nothing.
        self.cased = any(text[0].isupper() and not text.isupper() for text in texts)
        has_stops = any(_STOP.search(text[-9:]) or ". " in text for text in texts)
        breaks = [(above.text, below.text) for above, below in pairwise(lines) if not below.below_blank]
        unstopped = [(above, below) for above, below in breaks if not _STOP.search(above[-9:])]
        unfinished = sum(self._is_unfinished(above, below) for above, below in unstopped)
        full = sum(self._could_wrap(above, below) for above, below in unstopped)
        to_the_margin = len(breaks) > 2 and all(_reach(above, below) > self.margin for above, below in breaks)
        self.wrapped = bool(unstopped) and (
            unfinished >= UNFINISHED * len(unstopped)
            or (full == len(unstopped) and (has_stops or to_the_margin))
            or (has_stops and not self.cased and full >= UNFINISHED * len(unstopped))
        )

    def runs_on(self, above: str, below: _Line) -> bool:
        if _ITEM.match(below.text) and not _DANGLING.search(above[-9:]):
            return False
        if above.endswith(".") and above.rpartition(" ")[2][:-1].lower() in _TITLES and not below.below_blank:
            return True
        if self._is_unfinished(above, below.text):
            return self.wrapped or below.below_blank or bool(_DOTTED.search(above[-9:]))
        return self.wrapped and not below.below_blank and self._could_wrap(above, below.text)

    def _is_unfinished(self, above: str, below: str) -> bool:
        if _STOP.search(above[-9:]) and not _DOTTED.search(above[-9:]):
            return False
        word = _LOWER_CASE.match(below)
        return bool(_DANGLING.search(above[-9:]) or (self.cased and word and word[1].islower()))

    def _could_wrap(self, above: str, below: str) -> bool:
        """The line is full, and nothing marks the next as a fresh start."""
        first = below.partition(" ")[0]
        opens = first.istitle() and first.rstrip(",").lower() in _OPENERS and above[-1].isalnum()
        heading = above.isupper() and not below.isupper() and below[0].isupper()
        # A field such as "SUBJECT: BERLIN" runs on only from the very margin.
        share = 1 if _FIELD.match(above) or _FIELD.match(below) else FULL
        return share * self.margin < _reach(above, below) < WIDEST and not opens and not heading


def _reach(above: str, below: str) -> int:
    """How long the upper line would be with the next word."""
    return len(above) + 1 + len(below.partition(" ")[0])


def _ready_to_join(above: str, below: str, compounds: set[tuple[str, str]]) -> str:
    """A hyphen stays in "Sino-Soviet", in "1958-60", and in a compound that the text has elsewhere."""
    head, tail = re.search(r"(\w+)[-‐\xad]$", above[-40:]), re.match(r"\w+", below)
    if not head or not tail:
        return above + " "
    one_case = (head[1][-1] + tail[0]).islower() or (head[1] + tail[0]).isupper()
    cut = one_case and (head[1] + tail[0]).isalpha() and (head[1].lower(), tail[0].lower()) not in compounds
    return above[:-1] if cut else above
