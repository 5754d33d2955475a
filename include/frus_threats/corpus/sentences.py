"""Sentence boundaries in diplomatic prose and cables."""

import re

_TITLES = {
    "mr",
    "mrs",
    "ms",
    "messrs",
    "dr",
    "prof",
    "gen",
    "adm",
    "amb",
    "col",
    "lt",
    "maj",
    "capt",
    "brig",
    "sen",
    "rep",
    "gov",
    "hon",
    "rev",
    "st",
    "mt",
    "ft",
}
_STOP = re.compile(r"[.?!][\"'”’)\]]{0,4} (?=[\"'“‘(\[]{0,3}[A-Z0-9])")
_MARKER = re.compile(r"[“(]?(?:\d{1,2}|[A-Za-z]|[IVX]{1,4})\.")


def split(text: str) -> list[str]:
    """The sentences of one paragraph, in order, with single spaces. No other character is lost."""
    text = " ".join(text.split())
    sentences, start = [], 0
    for stop in _STOP.finditer(text):
        at = stop.start()
        if text[at] == "." and stop.end() == at + 2:
            word = text[text.rfind(" ", 0, at) + 1 : at].lstrip("(“[").lower()
            if word in _TITLES or word == "no" or "." in word or (len(word) == 1 and word.isalpha()):
                continue
            if _MARKER.fullmatch(text, start, at + 1):
                continue
        sentences.append(text[start : stop.end() - 1])
        start = stop.end()
    return [*sentences, text[start:]] if text else []
