"""The `voices` of one volume, from its corpus tables."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from typing import Any

import pyarrow as pa

from frus_threats.corpus.garbage_collection import garbage_collection_paused
from frus_threats.store.parquet import schema
from frus_threats.voices.evidence import Evidence
from frus_threats.voices.papers import read_papers
from frus_threats.voices.scenes import Scenes
from frus_threats.voices.turns import Basis, follow
from frus_threats.voices.voice import UNKNOWN, Voice


@garbage_collection_paused()
def voices_of(tables: Mapping[str, pa.Table], only: Container[str] | None = None) -> pa.Table:
    """One row for each sentence of the frame, or of `only` some documents. `tables` are one volume's, by name."""
    declared = schema("voices")
    columns = list(zip(*_rows(tables, only), strict=True))
    return pa.table(columns or [()] * len(declared), schema=declared)


def _rows(tables: Mapping[str, pa.Table], only: Container[str] | None) -> Iterator[tuple[Any, ...]]:
    papers = list(read_papers(tables))
    scenes = Scenes(tables, papers)
    document, turn, last = None, 0, Voice("", None)
    for paper in (paper for paper in papers if only is None or paper.document in only):
        cast = scenes.of(paper)
        evidence = Evidence(scenes.in_mixed_case(paper), cast)
        found = list(follow(evidence, cast.author))
        is_talk = evidence.genre != "paper" or evidence.labelled
        listeners = _listeners(found, cast.author) if is_talk else {}
        reader = paper.recipient.side if paper.recipient and not paper.is_talk else None
        for sentence, (voice, cue) in zip(paper.sentences, found, strict=True):
            if sentence.in_frame:
                turn = turn + (voice.key != last.key) if paper.document == document else 0
                document, last = paper.document, voice
                is_written = cue == "author" or (cue == "letter" and voice == cast.letter_writer)
                audience = reader if is_written else None if cue == "letter" else listeners.get(voice.side)
                who = voice.speaker, voice.side or UNKNOWN, voice.person, voice.agency, voice.seniority
                yield paper.volume, document, sentence.position, *who, audience, turn, cue


def _listeners(found: list[tuple[Voice, Basis]], author: Voice) -> dict[str | None, str | None]:
    """For each side in a talk, the other one that says most. If no other speaks, it talks to the writer's side."""
    spoken = Counter(voice.side for voice, cue in found if voice.side and cue not in ("author", "letter"))
    sides = [side for side, _ in spoken.most_common()]
    return {side: next((other for other in sides[:2] if other != side), author.side) for side in sides}
