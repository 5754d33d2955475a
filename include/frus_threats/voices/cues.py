"""What one sentence shows of who is speaking: "Roe: ...", "Roe said", "he added", "I replied"."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from frus_threats.voices.names import TITLES
from frus_threats.voices.words import speech_words

type Subject = Literal["name", "he", "I", "we"]
# "said"; "says"; "thought" and "thinks", which need not be speech; any other verb in the past, such as "left"; and
# "had said", which is often speech within speech. A label is a name with a colon.
type Verb = Literal["saying", "says", "talking", "thinks", "doing", "earlier", "label"]

_KINDS: tuple[Verb, ...] = ("doing", "thinks", "talking", "says", "saying")
_VERBS: dict[str, Verb] = {word: kind for kind in _KINDS for word in speech_words(kind)}
_BETWEEN, _SUBORDINATING, _PREPOSITIONS = map(speech_words, ("between", "subordinating", "prepositions"))
_IN_NAMES, _IN_TITLES, _ROLES, _NOBODY = map(speech_words, ("in_names", "in_titles", "roles", "nobody"))
_SPEECHES = speech_words("speeches")
_SUBJECTLESS = {"said", "added", "stated", "thought", "emphasized", "stressed", "pointed", "noted", "felt", "suggested"}
_PRONOUNS: dict[str, Subject] = {"he": "he", "He": "he", "she": "he", "She": "he", "I": "I", "We": "we", "we": "we"}
_LONGEST_NAME, _LONGEST_ASIDE, _MOST_WORDS = 8, 16, 120

_ASIDE = re.compile(r" ?(?:\([^()]{0,80}\)|\[[^\[\]]{0,80}\])")
_MARKER = re.compile(r"^\(?(?:\d{1,2}|[A-Za-z])[.)] (?=[A-Z“])")
_WORD = re.compile(r"[^\s,;:—“”…\"]+|[,;:—“]")
_LABEL = re.compile(r"((?:[A-Z][\w.’'-]*|de|von|van|al-\w+)(?: (?:[A-Z][\w.’'-]*|de|von|van|of|al-\w+)){0,4}):(?: |$)")
_ACCORDING = re.compile(r"\b[Aa]ccording (?:to )?")


class Cue(NamedTuple):
    subject: Subject
    # The words for a named speaker.
    phrase: str
    verb: Verb
    opens_sentence: bool = False
    follows_and: bool = False


def label_of(sentence: str) -> str | None:
    """The words before the colon of a transcript's "Dr. Roe: ...". A heading such as "Comment:" looks the same."""
    if sentence.startswith(("Q. ", "A. ")):
        return sentence[0]
    if ":" not in sentence[:90]:
        return None
    found = _LABEL.match(_ASIDE.sub("", sentence[:150]))
    return found[1] if found else None


def cues_in(sentence: str) -> Iterator[Cue]:
    """Each subject of a main clause that has a verb of speech, in order."""
    if "(" in sentence or "[" in sentence:
        sentence = _ASIDE.sub("", _MARKER.sub("", sentence))
    words = _WORD.findall(_MARKER.sub("", sentence).strip().rstrip(".?”"))[:_MOST_WORDS]
    if (label := label_of(sentence)) and len(label) > 3:
        yield Cue("name", label, "label", opens_sentence=True)
    found = "ccording" in sentence and _ACCORDING.search(sentence)
    if found and (phrase := _name_from(_WORD.findall(sentence[found.end() :].rstrip("."))[:_LONGEST_NAME])):
        yield Cue("name", phrase, "saying")
    if words[1:] and words[0].lower() in _SUBJECTLESS and words[1] not in ("by", ",", "to", "in"):
        yield Cue("he", "", "saying", opens_sentence=True)  # A cable's "Said that"
    for at, word in enumerate(words):
        if (word in _VERBS or (at < 30 and word.endswith("ed"))) and at and (cue := _cue_at(words, at)):
            is_speech = cue.verb in ("talking", "doing") and word != "was" and _goes_on_to_speech(words[at + 1 :])
            yield cue._replace(verb="saying") if is_speech else cue


def _goes_on_to_speech(words: list[str]) -> bool:
    """As in "Roe called today and stressed", or "Roe made a long statement"."""
    return not _SPEECHES.isdisjoint(words[:_LONGEST_ASIDE]) or any(
        first in ("and", "then") and _VERBS.get(second) == "saying" for first, second in pairwise(words)
    )


def _cue_at(words: list[str], at: int) -> Cue | None:
    verb = _VERBS.get(words[at], "doing")
    is_inverted = words[at - 1] == "," and words[at] in ("said", "added", "replied", "asked", "observed")
    if is_inverted and (phrase := _name_from(words[at + 1 : at + _LONGEST_NAME])):  # "The danger, said Roe, is past."
        return Cue("name", phrase, verb)
    end = at
    while end and (words[end - 1] in _BETWEEN or (words[end - 1].endswith("ly") and words[end - 1].islower())):
        end -= 1
    if not {"had", "has", "have"}.isdisjoint(words[end:at]):
        verb = "earlier" if verb == "saying" else "thinks"
    elif not {"would", "could"}.isdisjoint(words[end:at]):
        verb = "doing"
    elif "did" in words[end:at]:
        verb = "talking"
    if end and words[end - 1] == ",":  # "Mr. Roe, the Minister, said"
        commas = [one for one in range(max(end - _LONGEST_ASIDE, 1), end - 1) if words[one] == ","]
        return next(filter(None, (_subject(words, comma, verb) for comma in commas)), None)
    if 2 < end < 12 and words[end - 1].islower() and words[end - 1] not in _PRONOUNS and verb == "saying":
        # "Mr. Roe in his reply said"
        aside = next((one for one in range(1, min(end, 5)) if words[one] in ("in", "at", "on", "after")), 0)
        if aside and _VERBS.keys().isdisjoint(words[:end]) and (cue := _subject(words, aside, verb)):
            return cue
    return _subject(words, end, verb) if end else None


def _subject(words: list[str], end: int, verb: Verb) -> Cue | None:
    subject = _PRONOUNS.get(words[end - 1], "name")
    start = _start_of_name(words, end) if subject == "name" else end - 1
    if start == end:
        return None
    if start and words[start - 1] in ("the", "a", "The", "A"):
        start -= 1
    before = words[start - 1].lower() if start else ""
    if before in _SUBORDINATING or (subject == "name" and before in _PREPOSITIONS) or "“" in words[1:start]:
        return None
    if start > 1 and words[0].lower() in _SUBORDINATING and "," not in words[:start] and subject == "name":
        return None
    if before not in ("", ",", ";", ":", "—", "and", "but") and (
        start > (16 if verb == "saying" else 6) or not _VERBS.keys().isdisjoint(words[:start])
    ):
        return None
    return Cue(
        subject,
        " ".join(words[start:end]) if subject == "name" else "",
        verb,
        start == 0,
        before in ("and", "but", ";"),
    )


def _start_of_name(words: list[str], end: int) -> int:
    start = end - (words[end - 1] in _ROLES)
    while start and end - start < _LONGEST_NAME:
        word = words[start - 1]
        if (
            _is_capitalised(word)
            or (word in _IN_NAMES and start < end)
            or (
                word in _IN_TITLES
                and 1 < start < end
                and words[start - 2].istitle()
                and words[start - 2].lower() in TITLES
            )
        ):
            start -= 1
        else:
            break
    # A sentence's first word has a capital, whatever it is.
    if start == 0 and end > 1 and (words[0].lower() in _BETWEEN or words[0].endswith(("ly", "ing"))):
        return 1 if words[0] not in ("Acting", "King", "Governing") and len(words[0]) > 5 else 0
    return start


def _is_capitalised(word: str) -> bool:
    if word[0].isupper():
        lower = word.lower()
        is_common = lower in _SUBORDINATING or lower in _PREPOSITIONS or (lower in _NOBODY and lower not in TITLES)
        return (not is_common or word == "State") and word != "I" and not lower.endswith(("’s", "'s"))
    return word.startswith(("al-", "el-", "d’", "d'", "l’", "l'"))


def _name_from(words: list[str]) -> str:
    """The name with which the words start."""
    name = []
    for word in words[words[:1] == ["the"] :]:
        if not (_is_capitalised(word) or word in _IN_NAMES):
            break
        name.append(word)
    return " ".join(name)


def names_in_passing(sentence: str) -> Iterator[str]:
    """Each run of capitalised words, any of which "he" may later stand for."""
    words = [word.removesuffix("’s").removesuffix("'s") for word in _WORD.findall(sentence.rstrip(".")[:1000])]
    end, found = len(words), []
    while end:
        start = _start_of_name(words, end) if _is_capitalised(words[end - 1] or "-") else end
        if start < end:
            found.append(" ".join(words[start:end]))
        end = min(start, end - 1)
    return reversed(found)
