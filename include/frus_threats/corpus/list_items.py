"""The items of a list that is run into one paragraph, as in "1. Boats for the quay 2. Nets for the boats"."""

import re

from frus_threats.corpus.word_lists import word_list

_BULLET = re.compile(r" (?=[•⁃])")
_FIRST = re.compile(r"(\d{1,2}|[a-y])(\.\)|[.)]) ")
_LETTERED = word_list("lettered") | {"page", "number"}
_ORDINALS = frozenset({"first", "second", "third", "fourth", "fifth", "next", "last"})
# After these, a number or letter belongs to the sentence: "under paragraph 2. The", "from 1 to 2. The".
_BEFORE_A_NUMBER = _LETTERED | word_list("before_numbers") | word_list("stop_words")
_LONGEST_ITEM = 200


def list_items(text: str) -> list[str]:
    """The text, cut before each bullet, and before each marker that carries on the count that the text opens with."""
    if "•" in text or "⁃" in text:
        return [item for part in _BULLET.split(text) for item in _counted_items(part)]
    return _counted_items(text)


def _counted_items(text: str) -> list[str]:
    first = _FIRST.match(text)
    if not first:
        return [text]
    items: list[str] = []
    start = 0
    count, style = first.groups()
    while True:
        count = str(int(count) + 1) if count.isdigit() else chr(ord(count) + 1)
        marker = f" {count}{style} "
        at = text.find(marker, start, start + _LONGEST_ITEM)
        if at < 0 or not text[at + len(marker)].isupper() or not _ends_item(text[start:at]):
            return [*items, text[start:]]
        items.append(text[start:at])
        start = at + 1


def _ends_item(item: str) -> bool:
    """Whether a marker after these words opens the next item."""
    words = item.split()[1:]
    if not words or item.count("(") > item.count(")") - (")" in item[:4]):
        return False
    if item[-1] == ".":
        return words[-1].rstrip(".").lower() not in _BEFORE_A_NUMBER
    is_phrase = not any(word.endswith((".", ",", ":")) for word in words)
    # "The first point" takes no number, as "under point" does.
    numbered = words[-1] in _BEFORE_A_NUMBER and not (words[-1] in _LETTERED and _ORDINALS.intersection(words[-3:]))
    return is_phrase and words[-1].isalpha() and words[-1].islower() and not numbered
