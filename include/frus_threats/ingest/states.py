"""What became of each volume that was asked for."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from frus_threats.archives import ARCHIVES
from frus_threats.collections import is_own, load_collections, own_sources
from frus_threats.collections.own_volumes import remember_volumes
from frus_threats.errors import FrusError
from frus_threats.steps.code_hash import code_behind, module_hash
from frus_threats.store import Record, Store, digest
from frus_threats.store.datasets import CORPUS, STATES, State, StateInfo

# The key of a state that settles nothing, so that the volume is tried again.
UNSETTLED = ""


def reader_version(archive: str) -> str:
    return code_behind(ARCHIVES[archive].read, CORPUS.tables).hash


def settled_key(archive: str, version: str) -> str:
    """The key of a volume's state once this version of its file has met this version of the code."""
    return digest(version, reader_version(archive), module_hash("frus_threats.ingest.checks"))


def is_settled(store: Store, volume: str, key: str) -> bool:
    state = STATES.get(store, volume)
    return state is not None and state.key == key and not has_lost_its_rows(store, state)


def has_lost_its_rows(store: Store, state: Record[StateInfo]) -> bool:
    return state.info["state"] in ("loaded", "withdrawn") and not CORPUS.get(store, str(state.volume))


def fail_if_set_aside(states: Iterable[Record[StateInfo]], error: type[FrusError] = FrusError) -> None:
    set_aside = [state for state in states if state.info["state"] == "set_aside"]
    if set_aside:
        raise error("\n".join(f"{state.volume} is set aside: {state.info['reason']}" for state in set_aside))


def record_state(
    store: Store,
    volume: str,
    key: str,
    state: State,
    reason: str | None = None,
    checks: Sequence[dict[str, Any]] = (),
) -> None:
    sha256 = corpus.info["sha256"] if (corpus := CORPUS.get(store, volume)) else None
    warnings = [check["name"] for check in checks if check["outcome"] == "warned"]
    info = StateInfo(state=state, reason=reason, sha256=sha256, warnings=warnings)
    before = STATES.get(store, volume)
    if not before or (before.key, before.info) != (key, info):
        row = {"volume": volume, "state": state, "reason": reason, "sha256": sha256}
        store.put(STATES.name(volume), key, {"volume_states": [row], "checks": list(checks)}, volume=volume, info=info)


def remember_own_volumes(store: Store) -> None:
    with store.lock("own_volumes"):
        own = {name: each.documents for name, each in load_collections(store.settings).items() if each.documents}
        remember_volumes(store.home, {name: files for name, files in own.items() if CORPUS.get(store, files.volume)})


def remove_disowned(store: Store) -> None:
    """Own documents may be private, so they leave the tables with their collection. Their kept file and labels stay."""
    for volume in filter(is_own, CORPUS.all(store).keys() - own_sources(store.settings).keys()):
        with store.lock(f"ingest/{volume}"):
            # The state goes first: by itself, it would have the rows made again.
            store.remove(STATES.name(volume))
            store.remove(CORPUS.name(volume))


def forget_troubles(store: Store, is_wanted: Callable[[str], bool]) -> None:
    """No run tries a volume that nobody wants any longer, so none would clear its warning."""
    for volume, state in STATES.all(store).items():
        if is_wanted(volume) or has_lost_its_rows(store, state):
            continue
        if not CORPUS.get(store, volume):
            store.remove(state.name)
        elif state.info["state"] != "loaded":
            record_state(store, volume, UNSETTLED, "loaded")
