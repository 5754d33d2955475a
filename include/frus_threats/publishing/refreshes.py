"""The log of what each refresh did. Tasks leave notes, since writing Parquet would double the cost of an idle one."""

import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from frus_threats.store import Record, Store, digest
from frus_threats.store.datasets import Dataset

NOTES: Dataset = Dataset("outcomes", "id")


def log_outcome(store: Store, run_id: str, step: str, outcome: str) -> None:
    now = datetime.now(UTC).replace(tzinfo=None).isoformat()
    row = {"run_id": run_id, "step": step, "finished_at": now, "outcome": outcome}
    store.put(NOTES.name(secrets.token_hex(8)), "", info=row)


def noted_rows(records: Iterable[Record]) -> list[dict[str, Any]]:
    """The rows that have yet to reach `refreshes`."""
    notes = sorted((record.info for record in records if NOTES.holds(record)), key=lambda row: row["finished_at"])
    return [row | {"finished_at": datetime.fromisoformat(row["finished_at"])} for row in notes]


def gather_notes(store: Store) -> None:
    """Moves the notes into `refreshes`. One caller at a time."""
    if not (notes := list(NOTES.all(store).values())):
        return
    # One file a month, so that years of nights stay a few files.
    name = f"refreshes/{datetime.now(UTC):%Y-%m}"
    rows = store.read(before, "refreshes").to_pylist() if (before := store.record(name)) else []
    # A kill may have come between the writing and the removing.
    rows += [row for row in noted_rows(notes) if row not in rows]
    store.put(name, digest(len(rows)), {"refreshes": rows})
    for note in notes:
        store.remove(note.name)
