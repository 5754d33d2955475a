"""The signs of speech in a paper, in order, each with the speaker whom it points to."""

import re
from collections.abc import Container, Iterator
from typing import Literal, NamedTuple

from frus_threats.voices.cast import Cast
from frus_threats.voices.cues import Cue, cues_in, names_in_passing
from frus_threats.voices.papers import Paper
from frus_threats.voices.quotations import Speakers
from frus_threats.voices.voice import Voice

_COMMENT = re.compile(r"(?:\S{1,3} )?\(?(?:Embassy |Begin )?(?:Comments?|COMMENTS?)\b ?[:.]")
_ANNOUNCES = re.compile(r":$|(?:said|follows|replied|replies|statement|stated): ")
_LOOK_BACK = 3
_WEAK = ("talking", "thinks", "doing")


class Sign(NamedTuple):
    # The sentence's place in the paper, and its paragraph.
    at: int
    paragraph: int
    # "named" is somebody who is only mentioned, just before a "he said".
    subject: Literal["name", "named", "he", "I", "we", "comment"]
    verb: str
    # Where the subject stands: it opens the paragraph or the sentence, follows "and", or is inside.
    place: str
    # As "Roe made the following points:" does.
    announces: bool
    # For a name.
    voice: Voice | None

    @property
    def kind(self) -> str:
        """For one with no name: "he", the writer's speech or comment, or the writer's other doings."""
        return "he" if self.subject == "he" else "I" if self.verb == "saying" or self.subject == "comment" else "my"


def signs_in(paper: Paper, cast: Cast, skipped: Container[int], carried: Speakers) -> list[Sign]:
    """A verb such as "thought" counts only for one who talks, or for an official who heads a paragraph."""
    signs = list(_all_signs(paper, cast, skipped, carried))
    talkers = {sign.voice.key for sign in signs if sign.voice and sign.verb not in _WEAK}
    talkers |= {one.voice.key for one in cast.participants}
    return [
        sign
        for sign in signs
        if not sign.voice
        or sign.voice.key in talkers
        or (
            sign.voice.seniority
            and sign.verb != "thinks"
            and (sign.place == "paragraph" or not talkers or sign.subject == "named")
        )
    ]


def _all_signs(paper: Paper, cast: Cast, skipped: Container[int], carried: Speakers) -> Iterator[Sign]:
    last_name = -_LOOK_BACK - 1
    for at, sentence in enumerate(paper.sentences):
        if at in skipped:
            continue
        if at in carried and at - 1 not in carried:
            yield Sign(at, sentence.paragraph, "name", "letter", "paragraph", True, carried[at])
        if _COMMENT.match(sentence.text):
            yield Sign(at, sentence.paragraph, "comment", "", "paragraph", False, None)
        opens_paragraph = not at or paper.sentences[at - 1].paragraph != sentence.paragraph
        for cue in cues_in(sentence.text):
            voice = cast.voice(cue.phrase) if cue.subject == "name" else None
            if cue.subject == "name" and not voice:
                continue
            announces = ":" in sentence.text and bool(_ANNOUNCES.search(sentence.text))
            sign = Sign(at, sentence.paragraph, cue.subject, cue.verb, _place(cue, opens_paragraph), announces, voice)
            if voice:
                last_name = at
                if cue.verb == "saying":
                    cast.has_spoken(voice, cue.phrase)
            elif cue.subject == "he" and (named := _antecedent(paper, cast, at, last_name)):
                last_name = at
                yield sign._replace(subject="named", voice=named)
            yield sign


def _place(cue: Cue, opens_paragraph: bool) -> str:
    if cue.opens_sentence:
        return "paragraph" if opens_paragraph else "sentence"
    return "and" if cue.follows_and else "inside"


def _antecedent(paper: Paper, cast: Cast, at: int, last_name: int) -> Voice | None:
    """The first person named in this sentence before "he", or else in the nearest one before it.

    Once there is a speaker, it takes a sentence that opens with another's name.
    """
    if last_name >= 0:
        opening = paper.sentences[at - 1].text[:50] if last_name < at - 1 else ""
        first = next(names_in_passing(opening), "")
        voice = cast.voice(first) if first and opening.removeprefix("The ").startswith(first) else None
        return voice if voice and (voice.seniority or cast.takes_part(voice)) else None
    before, he, _ = paper.sentences[at].text.partition(" he ")
    earlier = reversed(paper.sentences[max(at - _LOOK_BACK, 0) : at])
    for text in [before if he else "", *(one.text for one in earlier)]:
        for phrase in names_in_passing(text):
            voice = cast.voice(phrase)
            if voice and (voice.seniority or (voice.person and " " in phrase)):
                return voice
    return None
