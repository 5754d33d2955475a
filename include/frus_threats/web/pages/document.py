"""One document in full, with a construct's sentences marked and the editors' words apart."""

from collections import defaultdict
from typing import Any

import pyarrow.compute as pc
from fastapi import APIRouter, HTTPException, Response

from frus_threats.settings import DEMO_NOTICE
from frus_threats.store.snapshot import Snapshot
from frus_threats.web.page_context import PageContext

router = APIRouter()
Row = dict[str, Any]


@router.get("/documents/{volume}/{document}")
def document_page(context: PageContext, volume: str, document: str, construct: str = "threat") -> Response:
    context.construct(construct)
    snapshot = context.snapshot
    heading = heading_of(snapshot, volume, document)
    columns = ("position", "construct", "model_id", "probability", "predicted")
    scores = {
        row["position"]: row
        for row in rows_of(snapshot, "scores", volume, document, *columns)
        if row["construct"] == construct
    }
    sentences = defaultdict(list)
    for row in rows_of(snapshot, "sentences", volume, document, "position", "paragraph", "text"):
        sentences[row["paragraph"]].append(row | {"score": scores.get(row["position"])})
    paragraphs, footnotes = _set_footnotes_apart(
        rows_of(snapshot, "paragraphs", volume, document, "paragraph", "attachment", "role", "footnote", "text")
    )
    neighbours = snapshot.rows(
        "SELECT document, ordinal FROM documents WHERE volume = ? AND abs(ordinal - ?) = 1 ORDER BY ordinal",
        [volume, heading["ordinal"]],
    )
    return context.page(
        "document.html",
        document=heading,
        construct=construct,
        paragraphs=paragraphs,
        sentences=sentences,
        footnotes=footnotes,
        attachments={row["attachment"]: row for row in rows_of(snapshot, "attachments", volume, document)},
        scored=len(scores),
        model_id=next((score["model_id"] for score in scores.values()), None),
        flagged=sum(score["predicted"] for score in scores.values()),
        citation=_citation(heading, context.store.settings.demo),
        neighbours=neighbours,
    )


def heading_of(snapshot: Snapshot, volume: str, document: str) -> Row:
    found = snapshot.rows(
        "SELECT d.*, v.title AS volume_title FROM documents d JOIN volumes v USING (volume)"
        " WHERE volume = ? AND document = ?",
        [volume, document],
    )
    if not found:
        raise HTTPException(404, f"No document {document} of {volume} is loaded.")
    return found[0]


def rows_of(snapshot: Snapshot, table: str, volume: str, document: str, *columns: str) -> list[Row]:
    rows = []
    for record in snapshot.holding(table, volume):
        read = snapshot.store.read(record, table, ["document", *columns] if columns else None)
        rows += read.filter(pc.equal(read["document"], document)).to_pylist()
    return rows


def _set_footnotes_apart(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """A footnote follows the paragraph that cites it, which keeps a reference."""
    paragraphs: list[Row] = []
    footnotes = []
    for row in rows:
        if row["role"] != "footnote":
            paragraphs.append(row | {"notes": []})
            continue
        footnotes.append(row)
        if paragraphs:
            paragraphs[-1]["notes"].append(row)
    return paragraphs, footnotes


def _citation(heading: Row, invented: bool) -> str:
    printed = heading["date"] and f"{heading['date']:%B} {heading['date'].day}, {heading['date'].year}"
    paper = ", ".join(part for part in (heading["title"], heading["place"], printed) if part)
    source = f"{heading['volume_title']}, Document {heading['document'].removeprefix('d')}"
    return f"{paper}. {source}. {DEMO_NOTICE if invented else heading['url']}"
