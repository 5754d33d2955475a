"""For each sentence, who could be speaking in it, and the evidence for each of them against the author."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from frus_threats.voices.cast import Cast
from frus_threats.voices.papers import Paper
from frus_threats.voices.quotations import carried_texts, transcript
from frus_threats.voices.signs import Sign, signs_in
from frus_threats.voices.voice import Voice
from frus_threats.voices.words import speech_words

_CANDIDATES = 3
_TELLING_WORDS = speech_words("telling")
_WORD = re.compile(r"[A-Za-z]+|[“”?(]")
_MEETING = re.compile(
    r"\b(?:[Cc]alled (?:on|at)|[Ss]aw [A-Z]|[Cc]onversation|[Mm]eeting|[Tt]alk with|told (?:me|us)|[Ss]ession"
    r"|[Ii]nterview|received me)"
)


class Choice(NamedTuple):
    # Features of the sentence, which count alike for all candidates.
    shared: list[str]
    candidates: list[tuple[Voice, list[str]]]
    # The sentence's own signs.
    signs: list[Sign]
    opens_paragraph: bool


class Evidence:
    def __init__(self, paper: Paper, cast: Cast) -> None:
        self._paper, self._cast = paper, cast
        self.labelled = transcript(paper, cast)
        self.carried = {} if self.labelled else carried_texts(paper, cast)
        self._signs = signs_in(paper, cast, self.labelled, self.carried)
        said = [sign for sign in self._signs if sign.verb == "saying"]
        self._times = Counter(sign.voice.key for sign in said if sign.voice)
        self._most_times = max(self._times.values(), default=0)
        share = 100 * len(said) // len(paper.sentences)
        opens_with_meeting = any(_MEETING.search(one.text) for one in paper.sentences[:6])
        # In the record of a meeting the note-taker says next to nothing. An account of one mixes it with comment.
        is_record = paper.is_talk or bool(cast.participants)
        self.genre = "record" if is_record else "account" if share >= (3 if opens_with_meeting else 10) else "paper"
        self._of_paper = [
            f"kind {paper.kind}",
            f"speech in {_band(share, 3, 6, 10, 20, 30)}% of sentences",
            f"I said {_band(sum(sign.subject == 'I' for sign in said), 1, 3)} times",
            f"opens with a meeting {opens_with_meeting}",
        ]
        self._traits: dict[Voice, list[str]] = {}

    def choices(self) -> Iterator[Choice]:
        """One for each sentence."""
        # Each speaker's last sign, the latest last; and the last sign of each other kind.
        named: dict[str, int] = {}
        last: dict[str, int] = {}
        signs, end = self._signs, 0
        for at, sentence in enumerate(self._paper.sentences):
            start = end
            while end < len(signs) and (sign := signs[end]).at == at:
                if sign.voice:
                    named.pop(sign.voice.key, None)
                    named[sign.voice.key] = end
                else:
                    last[sign.kind] = end
                end += 1
            opens_paragraph = not at or self._paper.sentences[at - 1].paragraph != sentence.paragraph
            recent = list(islice(reversed(named.values()), _CANDIDATES))
            if at in self.carried and named[self.carried[at].key] not in recent:
                recent.append(named[self.carried[at].key])
            candidates = [
                (voice, self._for(voice, at, own, recent[:rank], last, end))
                for rank, own in enumerate(recent)
                if (voice := signs[own].voice)
            ]
            yield Choice(self._of_sentence(at) if candidates else [], candidates, signs[start:end], opens_paragraph)

    def _of_sentence(self, at: int) -> list[str]:
        sentences = self._paper.sentences
        found = [*self._of_paper, *(f"has {word}" for word in _telling_words(sentences[at].text))]
        if at and sentences[at - 1].paragraph == sentences[at].paragraph:
            found += [f"after {word}" for word in _telling_words(sentences[at - 1].text)]
        return [*found, f"{_band(len(sentences) - at, 2, 4, 8)} from the end"]

    def _for(self, voice: Voice, at: int, own: int, later: list[int], last: dict[str, int], end: int) -> list[str]:
        signs, paragraph = self._signs, self._paper.sentences[at].paragraph

        def where(sign: Sign) -> str:
            return "here" if sign.at == at else "in this paragraph" if sign.paragraph == paragraph else "elsewhere"

        sign = signs[own]
        here, rank = where(sign), len(later)
        found = [
            *self._of_voice(voice),
            f"rank {rank} {here}",
            f"{sign.subject} {sign.verb} {here}",
            f"{sign.verb == 'saying'} at {sign.place} {here}",
            f"{_band(at - sign.at, 1, 2, 4, 8, 16, 32)} sentences ago",
            f"{_band(paragraph - sign.paragraph, 1, 2, 3, 6)} paragraphs ago",
        ]
        if writer := self.carried.get(at):
            found.append(f"in a carried text {writer.key == voice.key} {writer == self._cast.letter_writer}")
        if sign.announces:
            found.append(f"announced {here}")
        for other in later:
            rival = signs[other]
            found.append(f"then another {rival.verb} {where(rival)}")
            found.append(f"then another at {rival.place}")
            if rival.voice:
                found.append(f"then another {self._of_voice(rival.voice)[0]}")
        # After "I replied", a "he said" gives the floor back.
        answered = last.get("he", -1) if "he" in last and signs[last["he"]].verb == "saying" else -1
        for kind in ("he", "I", "my"):
            if last.get(kind, -1) > own and last[kind] >= answered:
                since = signs[last[kind]]
                is_latest = last[kind] == end - 1
                found.append(f"then {since.subject} {since.verb} {where(since)} {rank == 0}")
                found.append(f"then {kind} {is_latest} {where(since)} {rank == 0}")
        if end < len(signs):
            coming = signs[end]
            who = coming.subject if not coming.voice else "same" if coming.voice.key == voice.key else "another"
            found.append(f"next {who} {coming.verb == 'saying'} {where(coming)} {rank == 0}")
        return found

    def _of_voice(self, voice: Voice) -> list[str]:
        if voice not in self._traits:
            cast, times = self._cast, self._times[voice.key]
            presence = "present" if cast.takes_part(voice) else "absent" if cast.participants else "unlisted"
            side = "ours" if voice.side == cast.author.side else "host" if voice.side == cast.host else "third"
            self._traits[voice] = [
                f"{presence} {_band(times, 2, 4)}",
                f"{side} {cast.is_abroad}",
                f"said {_band(times, 1, 2, 3, 5, 10)} times",
                f"says most {times == self._most_times}",
                f"person {bool(voice.person)}, rank {voice.seniority}",
            ]
        return self._traits[voice]


@lru_cache(maxsize=2)
def _telling_words(text: str) -> list[str]:
    return sorted(_TELLING_WORDS.intersection(_WORD.findall(text[:600])))


def _band(count: int, *edges: int) -> int:
    """The greatest edge that the count reaches, or 0."""
    return (0, *edges)[bisect_right(edges, count)]
