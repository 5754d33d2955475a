"""Speech that is printed word for word: a transcript's turns, and the letters and notes that a paper carries."""

import re
from collections import Counter
from typing import Literal

from frus_threats.voices.cast import Cast
from frus_threats.voices.cues import cues_in, label_of, names_in_passing
from frus_threats.voices.names import naming
from frus_threats.voices.papers import Paper
from frus_threats.voices.voice import Voice

type Fixed = dict[int, tuple[Voice, Literal["label", "letter"]]]

_FEWEST_TURNS = 4
_BEGIN = re.compile(r"\bbegin (?:\w+ ){0,2}(?:text|message|quote|translation)", re.IGNORECASE)
_END = re.compile(
    r"\b(?:end (?:\w+ ){0,2}(?:text|message|quote|translation)|unquote)|^(?:\S{1,3} )?comment:", re.IGNORECASE
)
_A_TEXT = re.compile(
    r"\b(?:text|translation|letter|note|message|reply|statement|m[eé]moire|decree|telegram)\b", re.IGNORECASE
)
_FOLLOWS = re.compile(r"[Ff]ollow(?:s|ing)\b")
_WRITER = re.compile(r"\b(?:from|by) (?:the )?([A-Z].{0,60})|((?:[A-Z][\w.-]* ){0,3}[A-Z][\w-]*)['’]s ")
_NATIONAL = re.compile(r"((?:[A-Z]\w+ ){1,4})(?:[a-z]+ )?(?:note|reply|statement|aide|message|letter|text)")


def fixed_speakers(paper: Paper, cast: Cast) -> Fixed:
    """By the sentence's place in the paper."""
    return _transcript(paper, cast) or _carried_texts(paper, cast)


def _transcript(paper: Paper, cast: Cast) -> Fixed:
    labels = {at: label for at, one in enumerate(paper.sentences) if (label := label_of(one.text))}
    times = Counter(labels.values())
    voices = {label: voice for label in times if (voice := _labelled(label, times[label], paper, cast))}
    turns = [times[label] for label in voices]
    if sum(turns) < _FEWEST_TURNS or len(turns) < 2 or max(turns) < 2:
        return {}
    found: Fixed = {}
    current = None
    for at in range(min(labels), len(paper.sentences)):
        if current := voices.get(labels.get(at, ""), current):
            found[at] = current, "label"
    return found


def _labelled(label: str, times: int, paper: Paper, cast: Cast) -> Voice | None:
    if label in ("Q", "Question"):
        return Voice("Questioner", cast.author.side)
    if label in ("A", "Answer"):
        return cast.author
    if len(label) <= 3 and label.isupper():  # A telephone call's "K:"
        return cast.by_initial(label) if paper.is_talk else None
    voice = cast.voice(label)
    return voice if voice and ((paper.is_talk and times > 1) or cast.takes_part(voice) or voice.seniority) else None


def _carried_texts(paper: Paper, cast: Cast) -> Fixed:
    """A text runs from the paragraph after its announcement to its closing quotation mark, or to "End text"."""
    found: Fixed = {}
    sentences, writer, is_quoted = paper.sentences, None, False
    for at, sentence in enumerate(sentences):
        opens_paragraph = at and sentence.paragraph != sentences[at - 1].paragraph
        if writer and (
            _END.search(sentence.text)
            or (is_quoted and opens_paragraph and sentences[at - 1].text.endswith("”") and sentence.text[0] != "“")
        ):
            writer = None
        elif not writer and at and (opens_paragraph or _BEGIN.search(sentence.text)):
            is_quoted = sentence.text.startswith("“")
            is_marked = is_quoted or sentence.text.startswith(("Dear ", "My dear")) or _BEGIN.search(sentence.text)
            if is_marked or sentences[at - 1].text.endswith(":"):
                cover = " ".join(
                    one.text[:500]
                    for one in sentences[max(at - 3, 0) : at]
                    if one.paragraph == sentences[at - 1].paragraph
                )
                if cast.letter_writer and not found:
                    writer = cast.letter_writer
                elif _A_TEXT.search(cover) and (is_marked or _FOLLOWS.search(cover)) and not paper.is_talk:
                    writer = _writer(cover, cast)
        if writer:
            found[at] = writer, "letter"
    return found


def _writer(cover: str, cast: Cast) -> Voice | None:
    """Whose text the covering words announce."""
    for found in _WRITER.finditer(cover):
        phrase = next(names_in_passing(found[1] or found[2]), "")
        if (voice := cast.voice(phrase)) and (voice.seniority or voice.agency):
            return voice
    if (found_note := _NATIONAL.search(cover)) and (side := cast.side_of(naming(found_note[1]))):
        return Voice(f"{' '.join(naming(found_note[1]).nationality)} Government", side)
    return next(filter(None, (cast.voice(cue.phrase) for cue in cues_in(cover) if cue.phrase)), None)
