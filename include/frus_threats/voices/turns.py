"""Follows the speakers through a paper's sentences."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal

from frus_threats.voices.cast import Cast
from frus_threats.voices.cues import Cue, cues_in, names_in_passing
from frus_threats.voices.papers import Paper
from frus_threats.voices.quotations import fixed_speakers
from frus_threats.voices.voice import Voice

type Basis = Literal["author", "label", "reported", "continued", "letter"]

_COMMENT = re.compile(r"(?:\S{1,3} )?\(?(?:Embassy |Begin )?(?:Comments?|COMMENTS?)\b ?[:.]")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me)\b")
_BACKSHIFT = re.compile(r"\b(?:was|were|had|would|could|did|might|he|his|He|His)\b")
# The share of a paper's sentences that must report speech, for it to be an account of a talk.
_ACCOUNT_OF_A_TALK = 0.08


class Follower:
    def __init__(self, paper: Paper, cast: Cast) -> None:
        self._cast, self._sentences, self._author = cast, paper.sentences, cast.author
        self._fixed = fixed_speakers(paper, cast)
        self._cues = [[] if at in self._fixed else list(cues_in(one.text)) for at, one in enumerate(paper.sentences)]
        said = [cue for cues in self._cues for cue in cues if cue.verb == "saying"]
        voices = (cast.voice(cue.phrase) for cue in said if cue.phrase)
        self._times_quoted = Counter(voice.person or voice.speaker for voice in voices if voice)
        self._author_talks = sum(cue.subject == "I" for cue in said)
        quoted = self._times_quoted.total() + sum(cue.subject == "he" for cue in said) + self._author_talks
        # In the record of a meeting the note-taker says next to nothing. A cable mixes a talk with comment.
        self._is_record = paper.is_talk or bool(cast.participants)
        self._tells_talk = self._is_record or quoted >= _ACCOUNT_OF_A_TALK * (len(self._cues) - len(self._fixed))
        self._current = self._author
        # Whom "he" stands for, and who has the floor while somebody absent is quoted.
        self._last_named: Voice | None = None
        self._floor = self._author

    def voices(self) -> Iterator[tuple[Voice, Basis]]:
        for at, sentence in enumerate(self._sentences):
            if at in self._fixed:
                self._current = self._floor = self._author
                yield self._fixed[at]
                continue
            opens_paragraph = not at or sentence.paragraph != self._sentences[at - 1].paragraph
            if opens_paragraph and self._current != self._floor:
                self._current = self._last_named = self._floor
            basis: Basis = "continued"
            if _COMMENT.match(sentence.text):
                self._current = self._floor = self._author
            elif self._take_turns(at, opens_paragraph=opens_paragraph):
                basis = "reported"
            elif self._current != self._author and not self._goes_on(at, opens_paragraph=opens_paragraph):
                self._current = self._floor = self._author
            yield self._current, "author" if self._current == self._author else basis

    def _take_turns(self, at: int, *, opens_paragraph: bool) -> bool:
        """Gives the sentence to its first speaker, or to the one who answers in it: "I asked, and he said"."""
        is_taken = False
        for cue in self._cues[at]:
            if is_taken and not (cue.follows_and and cue.verb == "saying"):
                continue
            if voice := self._speaker(cue, at, opens_paragraph=opens_paragraph):
                if cue.subject != "he" or self._current == self._author:
                    self._floor = self._floor if self._is_within_speech(voice, opens_paragraph) else voice
                self._current, is_taken = voice, True
                if voice != self._author:
                    self._last_named = voice
                    self._cast.has_spoken(voice, cue.phrase)
        return is_taken

    def _is_within_speech(self, voice: Voice, opens_paragraph: bool) -> bool:
        if self._floor == self._author or voice == self._author or opens_paragraph or self._cast.takes_part(voice):
            return False
        return self._times_quoted[voice.person or voice.speaker] < 2

    def _speaker(self, cue: Cue, at: int, *, opens_paragraph: bool) -> Voice | None:
        if cue.subject == "I":
            is_talking = self._author_talks and cue.verb in ("talking", "doing") and cue.opens_sentence
            return self._author if cue.verb == "saying" or is_talking else None
        if cue.subject == "we":
            return self._author if cue.verb == "saying" and (opens_paragraph or not self._is_record) else None
        if cue.subject == "he":
            if self._current != self._author:
                return self._current
            if cue.verb in ("doing", "thinks") and not (self._tells_talk and self._last_named):
                return None
            if self._last_named and self._tells_talk:
                return self._last_named
            return self._antecedent(at) if self._tells_talk or cue.verb != "talking" else None
        voice = self._cast.voice(cue.phrase)
        return voice if voice and self._takes_over(voice, cue, opens_paragraph=opens_paragraph) else None

    def _takes_over(self, voice: Voice, cue: Cue, *, opens_paragraph: bool) -> bool:
        is_present, times = self._cast.takes_part(voice), self._times_quoted[voice.person or voice.speaker]
        is_interruption = self._current != self._author and not opens_paragraph
        if cue.verb == "saying":
            is_absent = self._cast.participants and not is_present and times < 2
            return not (is_absent and is_interruption and not voice.seniority and not voice.person)
        if cue.verb in ("says", "earlier"):
            return not is_interruption if self._is_record else cue.verb == "says" or self._current == self._author
        if cue.verb == "thinks":
            return self._tells_talk and bool(is_present or times) and not is_interruption and cue.opens_sentence
        if is_present or times:
            return (self._tells_talk and (cue.opens_sentence or cue.verb == "talking")) or times > 1
        is_somebody = bool(voice.person and (voice.seniority or self._is_record))
        return self._tells_talk and is_somebody and opens_paragraph and cue.opens_sentence

    def _antecedent(self, at: int) -> Voice | None:
        """The first person named in this sentence before "he", or else in the nearest one before it."""
        before, he, _ = self._sentences[at].text.partition(" he ")
        for text in [before if he else "", *(one.text for one in reversed(self._sentences[max(at - 3, 0) : at]))]:
            for phrase in names_in_passing(text):
                voice = self._cast.voice(phrase)
                if (voice and voice.seniority) or (voice and voice.person and " " in phrase):
                    return voice
        return self._last_named

    def _goes_on(self, at: int, *, opens_paragraph: bool) -> bool:
        """Whether a sentence with no verb of speech still reports the last speaker."""
        text = self._sentences[at].text
        if self._is_record:
            return not (self._author_talks and _FIRST_PERSON.search(text))
        if text.startswith("“") or self._sentences[at - 1].text.endswith(":"):
            return True
        if self._tells_talk:
            return not text.startswith(("I ", "My "))
        return not opens_paragraph and not _FIRST_PERSON.search(text) and bool(_BACKSHIFT.search(text))
