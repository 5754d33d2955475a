"""One document in full, with a construct's sentences marked and the editors' words apart."""

import re
from collections import Counter, defaultdict, deque
from itertools import groupby
from operator import itemgetter
from typing import Literal

from fastapi import APIRouter, Response

from frus_threats.collections import is_own
from frus_threats.web.citations import Citation, number_of
from frus_threats.web.page_context import PageContext
from frus_threats.web.passages import Row, fears_in, heading_of, rows_of

router = APIRouter()
MOST_SPEAKERS = 8
# The constructs that have a perceiver and a source.
FEARS = ("threat", "danger")
_PARAGRAPH_COLUMNS = ("paragraph", "attachment", "role", "footnote", "footnote_offset", "text")
_OWN_COLUMNS = "SELECT name, value FROM document_columns WHERE volume = ? AND document = ? AND name != 'author'"


@router.get("/documents/{volume}/{document}")
def document_page(context: PageContext, volume: str, document: str, construct: str = "threat") -> Response:
    context.construct(construct)
    snapshot = context.snapshot
    heading = heading_of(snapshot, volume, document)
    texts = rows_of(snapshot, "sentences", volume, document, "position", "paragraph", "text", "in_frame")
    # The series count only these, and so does "Flagged only" in a search.
    counted = {row["position"] for row in texts if row["in_frame"]}
    columns = ("position", "construct", "model_id", "probability", "predicted")
    scores = {
        row["position"]: row
        for row in rows_of(snapshot, "scores", volume, document, *columns)
        if row["construct"] == construct and row["position"] in counted
    }
    voices = rows_of(snapshot, "voices", volume, document, "position", "speaker", "person", "side", "turn")
    turns = {row["position"]: row for row in _first_of_each_turn(voices)}
    attributions = rows_of(snapshot, "attributions", volume, document) if construct in FEARS else []
    fears = {
        position: row
        for position, row in fears_in(context.store, volume, document, attributions).items()
        if "coder" in row or scores.get(position, {}).get("predicted")
    }
    sentences = defaultdict(list)
    for row in texts:
        sentences[row["paragraph"]].append(
            row
            | {name: rows.get(row["position"]) for name, rows in (("score", scores), ("voice", turns), ("fear", fears))}
        )
    paragraphs, footnotes = _set_footnotes_apart(
        rows_of(snapshot, "paragraphs", volume, document, *_PARAGRAPH_COLUMNS),
        sentences,
    )
    neighbours = snapshot.rows(
        "SELECT document, ordinal FROM documents WHERE volume = ? AND abs(ordinal - ?) = 1 ORDER BY ordinal",
        [volume, heading["ordinal"]],
    )
    return context.page(
        "document.html",
        document=heading,
        number=number_of(heading),
        construct=construct,
        paragraphs=paragraphs,
        footnotes=footnotes,
        attachments={row["attachment"]: row for row in rows_of(snapshot, "attachments", volume, document)},
        speakers=Counter((row["person"] or row["speaker"], row["side"]) for row in voices).most_common(MOST_SPEAKERS),
        pairs=Counter((row["perceiver"], row["source"]) for row in fears.values()).most_common(),
        scored=len(scores),
        counted=len(counted),
        uncounted=len(texts) - len(counted),
        model_id=next((score["model_id"] for score in scores.values()), None),
        flagged=sum(score["predicted"] for score in scores.values()),
        citation=Citation(heading, context.store.settings.demo).text(),
        neighbours=neighbours,
        site=_site(heading["url"]),
        columns=snapshot.rows(_OWN_COLUMNS, [volume, document]) if is_own(volume) else [],
    )


@router.get("/cite/{volume}/{document}")
def citation_file(context: PageContext, volume: str, document: str, style: Literal["bib", "ris"] = "bib") -> Response:
    citation = Citation(heading_of(context.snapshot, volume, document), context.store.settings.demo)
    text, kind = (citation.bibtex(), "x-bibtex") if style == "bib" else (citation.ris(), "x-research-info-systems")
    headers = {"Content-Disposition": f'attachment; filename="{citation.key}.{style}"'}
    return Response(text, media_type=f"application/{kind}; charset=utf-8", headers=headers)


def _first_of_each_turn(voices: list[Row]) -> list[Row]:
    """A document in which only the author speaks needs no marks."""
    firsts = [next(rows) for _, rows in groupby(sorted(voices, key=itemgetter("position")), itemgetter("turn"))]
    return [] if [row["speaker"] for row in firsts] == ["author"] else firsts


def _set_footnotes_apart(rows: list[Row], sentences: dict[int, list[Row]]) -> tuple[list[Row], list[Row]]:
    """A footnote follows the paragraph that cites it. An author's may be followed by the editors' remark on it."""
    paragraphs: list[Row] = []
    footnotes: list[Row] = []
    for before, row in zip([None, *rows], rows, strict=False):
        row = row | {"notes": []}
        if row["role"] not in ("footnote", "author_footnote"):
            paragraphs.append(row)
        elif before and before["role"] == "author_footnote":
            footnotes[-1]["remark"] = row["text"]
        else:
            footnotes.append(row)
            if paragraphs:
                paragraphs[-1]["notes"].append(row)
    for row in (*paragraphs, *footnotes):
        row["stretches"] = _with_marks(row, sentences.get(row["paragraph"]) or [{"text": row["text"]}])
    return paragraphs, footnotes


def _with_marks(paragraph: Row, stretches: list[Row]) -> list[Row]:
    """Cuts each sentence into `pieces`: some text, then the footnote that is marked after it, if any."""
    text, end = paragraph["text"], 0
    marks = deque((len(text) if (at := note["footnote_offset"]) is None else at, note) for note in paragraph["notes"])
    for stretch in stretches:
        start = text.index(stretch["text"], end)
        end = start + len(stretch["text"])
        stretch["pieces"] = []
        while marks and marks[0][0] <= end:
            at, note = marks.popleft()
            stretch["pieces"].append((text[start:at], note))
            start = max(start, at)
        if start < end:
            stretch["pieces"].append((text[start:end], None))
    return stretches


def _site(url: str | None) -> str | None:
    """None for an address that must not be a link, such as a user's `javascript:`."""
    found = re.match(r"https?://([\w.:-]+)(?:[/?#]|$)", url or "")
    return found[1] if found else None
