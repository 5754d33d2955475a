"""The log of what each refresh did."""

from datetime import UTC, datetime

from frus_threats.store import Store, digest


def log_outcome(store: Store, run_id: str, step: str, outcome: str) -> None:
    now = datetime.now(UTC).replace(tzinfo=None)
    # One file a month, so that years of nights stay a few files.
    name = f"refreshes/{now:%Y-%m}"
    with store.lock("refreshes"):
        before = store.record(name)
        rows = store.read(before, "refreshes").to_pylist() if before else []
        rows.append({"run_id": run_id, "step": step, "finished_at": now, "outcome": outcome})
        store.put(name, digest(len(rows)), {"refreshes": rows})
