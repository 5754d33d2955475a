"""What became of each volume that was asked for."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from frus_threats.errors import FrusError
from frus_threats.store import Record, Store, code_version, digest

State = Literal["loaded", "no_documents", "missing", "withdrawn", "set_aside"]
# The key of a state that settles nothing, so that the volume is tried again.
UNSETTLED = ""


def reader_version() -> str:
    return code_version("corpus/*.py", "corpus/names/*.yaml", "sources/site/bundle.py", "tables/corpus.py")


def settled_key(version: str) -> str:
    """The key of a volume's state once this version of its file has met this version of the code."""
    return digest(version, reader_version(), code_version("ingest/checks.py", "ingest/checks.sql"))


def volume_states(store: Store) -> dict[str, Record]:
    return {name.removeprefix("states/"): record for name, record in store.records("states").items()}


def fail_if_set_aside(states: Iterable[Record]) -> None:
    set_aside = [state for state in states if state.info["state"] == "set_aside"]
    if set_aside:
        raise FrusError("\n".join(f"{state.volume} is set aside: {state.info['reason']}" for state in set_aside))


def record_state(
    store: Store,
    volume: str,
    key: str,
    state: State,
    reason: str | None = None,
    checks: Sequence[dict[str, Any]] = (),
) -> None:
    corpus = store.record(f"corpus/{volume}")
    row = {"state": state, "reason": reason, "sha256": corpus.info["sha256"] if corpus else None}
    info = {**row, "warnings": [check["name"] for check in checks if check["outcome"] == "warned"]}
    before = store.record(f"states/{volume}")
    if not before or (before.key, before.info) != (key, info):
        tables = {"volume_states": [{"volume": volume, **row}], "checks": list(checks)}
        store.put(f"states/{volume}", key, tables, volume=volume, info=info)
