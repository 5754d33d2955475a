"""Sentence boundaries in diplomatic prose and cables.

Most stops are plain. The rest depend on the word before (an abbreviation, an initial, a list marker) and on
whether the word after is one that usually opens a sentence. Every look is bounded, so time is linear.
"""

import re

from frus_threats.corpus.list_items import list_items
from frus_threats.corpus.word_lists import word_list

_NEVER_LAST = word_list("never_last")
_BEFORE_NUMBERS = word_list("before_numbers")
_SOMETIMES_LAST = word_list("sometimes_last")
_LETTERED = word_list("lettered")
_OPENERS = word_list("openers")
_AFTER_HOURS = word_list("after_hours")
_SHORTENED = _NEVER_LAST | _BEFORE_NUMBERS | _SOMETIMES_LAST

# The commonest cases are settled here, for speed. "Mr.", an opening "1." and "U.S. policy" are no candidates.
# A `plain` stop, between a word and a capital, ends a sentence unless that word ends like an abbreviation or marker.
_CANDIDATE = r"""(?: \ (?<=[a-z][a-z][a-z]\.\ )(?=[A-Z])(?P<plain>)
    | (?=.)(?<!\ [MD]r\.)(?<!^[MD]r\.)(?<!^\w\.)(?<!^\d\d\.)(?!(?<=\ U\.S\.)\ [a-z])
      (?: ["'”’»)\]]{0,4}(?:\[\d{1,3}\])?\  | (?=[A-Z][a-z]) ) )"""
_ANY_STOP = re.compile(r"[.?!…]" + _CANDIDATE, re.VERBOSE)
_FULL_STOP = re.compile(r"\." + _CANDIDATE, re.VERBOSE)  # One literal is found much faster than one of three.
_DOUBTFUL_ENDINGS = {word[-3:] for word in _SHORTENED} | {"iii", "vii", "xii", "xiv", "xvi", "xix"}
_NEXT = re.compile(r"([\"'“‘«(\[]{0,4})(\w{0,20})(.?)")
_MARKERS = re.compile(
    r"[\"“‘«(\[•⁃]{0,2} ?(?:\(?(?:\d{1,2}(?:\.\d{1,2})?|[A-Za-z]|[IVX]{2,5}|[ivx]{2,5}|P\. ?S)[.)] ?){1,3}"
)
_LOWER_CASE_START = re.compile(r"(?:de|von|van|al|el)[ -][A-Z]|\(?(?:[a-z]|[ivx]{2,4})\) |[a-z]\. [A-Z]|\[[a-z]")
_DOTTED = re.compile(r"(?:^|[^a-z])[a-z]{1,2}\.[a-z]$")
_LAST_WORD = re.compile(r"[\w.&'’°]*$")
_INLINE_NUMBER = re.compile(r"(?:(?::|:—|\bviz\.?,?|\bnamely,|\bto wit,) ?1|(?:;|[;,] (?:and|or),?) (?:[2-9]|1\d))$")
_SPACED_HOUR = re.compile(r"[\d ][AaPp]\. [Mm]$")
_OPENING_HOUR = re.compile(r"(?:At|By|About|Around|Before|After|Until|From) [\d:.]{1,5} ?[AaPp]\. ?[Mm]")
_ROMAN = re.compile(r"[IVXL]+")
_ALPHANUMERIC = re.compile(r"\w")
_BULLETS = frozenset("—–-•*$")
_REACH = 24


def split(text: str) -> list[str]:
    """The sentences of one paragraph, in order, with single spaces. No other character is lost."""
    return split_spaced(" ".join(text.split()))


def split_spaced(text: str) -> list[str]:
    """`split`, for text that already has single spaces, as a reader's paragraphs do."""
    if (text[1:2] in ".)" or text[2:3] in ".)" or "•" in text or "⁃" in text) and len(items := list_items(text)) > 1:
        return [sentence for item in items for sentence in _split_at_stops(item)]
    return _split_at_stops(text)


def _split_at_stops(text: str) -> list[str]:
    sentences, start = [], 0
    for stop in (_ANY_STOP if "?" in text or "!" in text or "…" in text else _FULL_STOP).finditer(text):
        at, end = stop.span()
        if (stop.lastgroup and text[at - 3 : at] not in _DOUBTFUL_ENDINGS) or _ends_sentence(text, start, at, end):
            sentences.append(text[start : end - (text[end - 1] == " ")])
            start = end
    if text:
        sentences.append(text[start:])
    return sentences


def _ends_sentence(text: str, start: int, at: int, end: int) -> bool:
    """Whether the sentence that began at `start` ends with the stop at `at`, so that the next begins at `end`."""
    before = text[max(start, at - _REACH) : at]
    word = before[before.rfind(" ") + 1 :]
    spaced = text[end - 1] == " "
    if len(word) > 4 and spaced and word.isalpha() and text[end].isupper() and word.lower() not in _SHORTENED:
        return text[at] != "…" or _NEXT.match(text, end)[2].lower() in _OPENERS - {"i"}  # type: ignore[index]

    quotes, following, after = _NEXT.match(text, end).groups()  # type: ignore[union-attr]
    if not _ALPHANUMERIC.search(before) or _MARKERS.fullmatch(text, start, at + 1):
        return False
    if not following:
        return after in _BULLETS and word.isalpha() and len(word) > 1 and word.lower() not in _SHORTENED
    opens = following.lower() in _OPENERS and (len(following) > 1 or after not in ".-")
    capital = not following[0].islower()
    if not spaced:
        return opens and word.isalpha() and len(word) > 1 and word.lower() not in _NEVER_LAST
    if text[at] == "…":
        return capital and following != "I" and (opens or before.rstrip().endswith("."))
    if before.endswith("[.."):
        return False
    if text[at] != "." or end > at + 2:
        queried = text[at] != "." and text[at + 1] in ")]" and not opens  # as in "Han Chow [Hangchow?] Airfield"
        named = text[at] == "!" and word.istitle() and word != before  # as in "the cry of Banzai! in the square"
        bare = end == at + 2 and following not in ("and", "or") and not named
        return not queried and (capital or (bare and opens) or bool(_LOWER_CASE_START.match(text, end)))
    if before.endswith((". ", "..", "… ")):
        return capital and (before.endswith((". . . ", "...")) or (opens and following != "I"))

    word = _LAST_WORD.search(word)[0]  # type: ignore[index]
    lower = word.lower()
    if lower in _NEVER_LAST and not (len(word) == 2 and word.isupper() and opens):
        return False
    if lower in _BEFORE_NUMBERS and (following[0].isdigit() or _ROMAN.fullmatch(following) or len(following) == 1):
        return following in ("I", "A") and lower == "no"
    if lower in ("a.m", "p.m", "m") and _OPENING_HOUR.fullmatch(text, start, at):
        return False
    if lower in ("a.m", "p.m") and following == "I":
        return False
    if (
        lower in ("a", "p")
        and following in ("m", "M")
        and after == "."
        and _SPACED_HOUR.search(f"{before}. {following}")
    ):
        return False
    if lower == "m" and _SPACED_HOUR.search(before):
        return following[0].isupper() and following.lower() not in _AFTER_HOURS
    if word.isdigit() and _INLINE_NUMBER.search(before):
        return False
    if len(word) == 1 and word.isalpha():
        earlier = before[:-1].rstrip().rpartition(" ")[2].lower()
        if word == "v" or earlier.endswith((":", ";")):  # "Roe v. Doe", and a list run into its sentence
            return False
        return capital and (opens or word.islower() or earlier in _LETTERED)
    if lower in _SOMETIMES_LAST or _DOTTED.search(lower):
        return capital and opens
    return capital or bool(_LOWER_CASE_START.match(text, end)) or (opens and not quotes and _is_plain(lower))


def _is_plain(word: str) -> bool:
    return word.isalpha() and word != "etc" and word not in _SHORTENED
