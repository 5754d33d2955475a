"""Reading one document from the files: its heading, its rows, a passage, and who fears whom in it."""

from typing import Any

import pyarrow.compute as pc
from fastapi import HTTPException

from frus_threats.labels.attributions import corrections, placed
from frus_threats.labels.matching import corpus_record
from frus_threats.store import Store
from frus_threats.store.snapshot import Snapshot

type Row = dict[str, Any]

SENTENCES_AROUND = 3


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


def passage_around(snapshot: Snapshot, volume: str, document: str, position: int) -> dict[str, Any]:
    """What the macro `passage` shows."""
    rows = rows_of(snapshot, "sentences", volume, document, "position", "text")
    near = [row for row in rows if abs(row["position"] - position) <= SENTENCES_AROUND]
    return {"document": heading_of(snapshot, volume, document), "sentences": near, "position": position}


def fears_in(store: Store, volume: str, document: str, attributions: list[Row]) -> dict[int, Row]:
    """By position. Corrections come from the journal, so they show at once. Only they have a `coder`."""
    found = {row["position"]: row for row in attributions if row["answered_by"] == "model"}
    own, corpus = corrections(store, volume), corpus_record(store, volume)
    if corpus and len(own):
        rows = placed(store, corpus, own)
        found |= rows[rows.document == document].set_index("position").to_dict("index")
    return found
