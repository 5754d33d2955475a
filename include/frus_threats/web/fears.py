"""Who fears whom in a document, as the pages show it."""

from typing import Any

from frus_threats.labels.attributions import corrections, placed
from frus_threats.labels.matching import corpus_record
from frus_threats.store import Store

Row = dict[str, Any]


def fears_in(store: Store, volume: str, document: str, attributions: list[Row]) -> dict[int, Row]:
    """By position. Corrections come from the journal, so they show at once. Only they have a `coder`."""
    found = {row["position"]: row for row in attributions if row["answered_by"] == "model"}
    own, corpus = corrections(store, volume), corpus_record(store, volume)
    if corpus and len(own):
        rows = placed(store, corpus, own)
        found |= rows[rows.document == document].set_index("position").to_dict("index")
    return found
