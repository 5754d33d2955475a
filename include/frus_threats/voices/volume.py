"""The `voices` of one volume, from its corpus tables."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa

from frus_threats.corpus.garbage_collection import garbage_collection_paused
from frus_threats.store.parquet import schema
from frus_threats.voices.papers import Paper, read_papers
from frus_threats.voices.scenes import Scenes
from frus_threats.voices.turns import Follower
from frus_threats.voices.voice import UNKNOWN, Voice


@garbage_collection_paused()
def voices_of(tables: Mapping[str, pa.Table]) -> pa.Table:
    """One row for each sentence of the frame. `tables` are one volume's, by name."""
    declared = schema("voices")
    columns = list(zip(*_rows(tables), strict=True))
    return pa.table(columns or [()] * len(declared), schema=declared)


def _rows(tables: Mapping[str, pa.Table]) -> Iterator[tuple[Any, ...]]:
    papers = list(read_papers(tables))
    scenes = Scenes(tables, papers)
    document, turn, last = None, 0, Voice("", None)
    for paper in papers:
        found = list(Follower(paper, scenes.of(paper)).voices())
        audiences = _audiences(paper, [voice for voice, _ in found])
        for sentence, (voice, cue) in zip(paper.sentences, found, strict=True):
            if sentence.in_frame:
                turn = turn + (not voice.is_same_as(last)) if paper.document == document else 0
                document, last = paper.document, voice
                is_written = cue in ("author", "letter") and paper.recipient and not paper.is_talk
                audience = paper.recipient.side if is_written and paper.recipient else audiences.get(voice.side)
                who = voice.speaker, voice.side or UNKNOWN, voice.person, voice.agency, voice.seniority
                yield paper.volume, document, sentence.position, *who, audience, turn, cue


def _audiences(paper: Paper, voices: list[Voice]) -> dict[str | None, str | None]:
    """For each side, the other one that says most. One that has the floor to itself talks to its own people."""
    sides = [side for side, _ in Counter(voice.side for voice in voices if voice.side).most_common()]
    return {
        side: next((other for other in sides[:2] if other != side), side if paper.is_talk else None) for side in sides
    }
