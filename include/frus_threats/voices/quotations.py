"""Speech that is printed word for word: a transcript's turns, and the letters and notes that a paper carries."""

import re
from collections import Counter
from itertools import pairwise

from frus_threats.voices.cast import Cast
from frus_threats.voices.cues import cues_in, label_of, names_in_passing
from frus_threats.voices.names import naming
from frus_threats.voices.papers import Paper
from frus_threats.voices.voice import Voice

# By the sentence's place in the paper.
type Speakers = dict[int, Voice]

_FEWEST_TURNS = 4
_BEGIN = re.compile(r"\bbegin (?:\w+ ){0,2}(?:text|message|quote|translation)", re.IGNORECASE)
_END = re.compile(
    r"\b(?:end (?:\w+ ){0,2}(?:text|message|quote|translation)|unquote)|^(?:\S{1,3} )?comment:", re.IGNORECASE
)
_A_TEXT = re.compile(
    r"\b(?:text|translation|letter|note|message|reply|statement|m[eé]moire|decree|telegram)\b", re.IGNORECASE
)
_WORD_FOR_WORD = re.compile(r"\b(?:[Tt]ext|[Tt]ranslation|reads|reading|following (?:note|letter|message|reply))\b")
_ANSWER = re.compile(r"(?:\S{1,3} )?(?:I|[A-Z][a-z]+) (?:then )?(?:said|replied|told|asked|stated)\b")
_HEADING = re.compile(r"(?:Letter|Note|Message|Telegram) From .* to ")
_WRITER = re.compile(r"\b(?:from|by) (?:the )?([A-Z].{0,60})|((?:[A-Z][\w.-]* ){0,3}[A-Z][\w-]*)['’]s ")
_NATIONAL = re.compile(r"((?:[A-Z]\w+ ){1,4})(?:[a-z]+ )?(?:note|reply|statement|aide|message|letter|text)")


def transcript(paper: Paper, cast: Cast) -> Speakers:
    """A label holds until the next one. Empty for a paper that is no transcript."""
    labels = {at: label for at, one in enumerate(paper.sentences) if (label := label_of(one.text))}
    times = Counter(labels.values())
    voices = {label: voice for label in times if (voice := _labelled(label, times[label], paper, cast))}
    turns = [times[label] for label in voices]
    if sum(turns) < _FEWEST_TURNS or len(turns) < 2 or max(turns) < 2:
        return {}
    found: Speakers = {}
    current = None
    for at in range(min(labels), len(paper.sentences)):
        if current := voices.get(labels.get(at, ""), current):
            found[at] = current
    return found


def _labelled(label: str, times: int, paper: Paper, cast: Cast) -> Voice | None:
    label = label.title() if label.isupper() and len(label) > 3 else label
    if label in ("Q", "Question"):
        return Voice("Questioner", None if cast.is_own else cast.author.side)
    if label in ("A", "Answer"):
        return cast.author
    if len(label) <= 3 and label.isupper():  # A telephone call's "K:"
        return _by_initial(label, cast) if paper.is_talk else None
    voice = cast.voice(label)
    # The title of a user's own transcript seldom says that it is one.
    if times > 1 and (paper.is_talk or cast.is_own):
        return voice or (cast.author if cast.is_own else None)
    return voice if voice and (cast.takes_part(voice) or voice.seniority) else None


def _by_initial(initials: str, cast: Cast) -> Voice:
    """The person in the heading whose name starts with the last of these letters."""
    named = (cast.voice(phrase) for phrase in names_in_passing(cast.text[:200]))
    fitting = next((one for one in named if one and one.person and one.speaker[0] == initials[-1]), None)
    return fitting or (cast.voice("President") if initials == "P" else None) or Voice(initials, cast.author.side)


def carried_texts(paper: Paper, cast: Cast) -> Speakers:
    """A text runs from the paragraph after its announcement to its closing quotation mark, or to "End text"."""
    found: Speakers = {}
    sentences, writer, is_quoted = paper.sentences, None, False
    for at, (before, sentence) in enumerate(pairwise(sentences), 1):
        text, opens_paragraph = sentence.text, sentence.paragraph != before.paragraph
        if writer:
            is_closed = is_quoted and opens_paragraph and text[0] != "“" and before.text.endswith("”")
            is_answered = opens_paragraph and writer != cast.letter_writer and _ANSWER.match(text)
            writer = None if is_closed or is_answered or _END.search(text) else writer
        elif opens_paragraph and _HEADING.match(text):
            writer, is_quoted = _writer(text.replace(" From ", " from "), cast), False
        elif opens_paragraph or _BEGIN.search(text):
            is_quoted = text.startswith("“")
            is_marked = is_quoted or text.startswith(("Dear ", "My dear")) or bool(_BEGIN.search(text))
            if is_marked or before.text.endswith(":"):
                cover = " ".join(
                    one.text[:500] for one in sentences[max(at - 3, 0) : at] if one.paragraph == before.paragraph
                )
                if cast.letter_writer and not found:
                    writer = cast.letter_writer
                elif (_A_TEXT if is_marked else _WORD_FOR_WORD).search(cover):
                    writer = _writer(cover, cast)
        if writer:
            found[at] = writer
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
