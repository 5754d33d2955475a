"""From the source to checked Parquet files, a batch of volumes at a time."""

import hashlib
import logging
import traceback
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

import pyarrow as pa

from frus_threats.archives.frus import read_volume
from frus_threats.corpus.tabulate import tabulate
from frus_threats.errors import FrusError
from frus_threats.ingest.checks import check_volumes, describe_failures
from frus_threats.ingest.planning import Job
from frus_threats.ingest.states import UNSETTLED, reader_version, record_state, settled_key
from frus_threats.parallel import map_in_processes
from frus_threats.sources import Source, SourceUnavailable, open_source
from frus_threats.store import Record, Store, digest

log = logging.getLogger(__name__)

RAW_FILE = "volume.zst"


def ingest_batch(store: Store, jobs: list[Job]) -> str:
    with ExitStack() as locks:
        # Always in one order, so that two collections that share volumes cannot deadlock.
        for volume in sorted(job["volume"] for job in jobs):
            locks.enter_context(store.lock(f"ingest/{volume}"))
        due = [
            job
            for job in jobs
            if job["forced"] or not store.is_current(f"states/{job['volume']}", settled_key(job["version"]))
        ]
        staged = list(map_in_processes(partial(_stage, store), due, store.settings.workers))
        read = [(job, record) for job, record in zip(due, staged, strict=True) if record]
        checks = check_volumes(store, [record for _, record in read], [job["volume"] for job in due if job["forced"]])
        loaded = sum(_settle(store, job, record, checks[job["volume"]]) for job, record in read)
    return f"read {len(due)} volumes" + (f", and set aside {len(due) - loaded}" if loaded < len(due) else "")


def _stage(store: Store, job: Job) -> Record | None:
    """The volume's tables, written but not yet committed. None if it had to be set aside."""
    volume = job["volume"]
    try:
        raw = _keep_raw(store, open_source(store.settings), job)
    except SourceUnavailable:
        raise
    except FrusError as error:
        # An overlapping run may have loaded a newer version, which is why this one is gone.
        state = store.record(f"states/{volume}")
        if state is None or state.key in (UNSETTLED, job["planned_from"]):
            _set_aside(store, volume, UNSETTLED, str(error))
        return None
    made_from = {"sha256": raw.info["sha256"], "reader": reader_version()}
    current = store.record(f"corpus/{volume}")
    if current and not job["forced"] and made_from.items() <= current.info.items():
        return current
    try:
        with pa.input_stream(store.path(raw, RAW_FILE)) as stream:
            tables = tabulate(read_volume(volume, stream.read(), raw.info["format"]))
    except (OSError, MemoryError):
        raise
    except Exception as error:
        # Even a fault of the reader's own must not hold up the rest of the batch, night after night.
        reason = str(error) if isinstance(error, FrusError) else f"The reader failed: {_where(error)}"
        _set_aside(store, volume, settled_key(job["version"]), reason)
        return None
    sizes = {table: len(tables[table]) for table in ("documents", "sentences")}
    info = {"title": tables["volumes"]["title"][0].as_py(), **sizes, **made_from}
    record = store.stage(f"corpus/{volume}", "", tables, volume=volume, info=info)
    # Keyed by its rows, so that a change to the file or the reader that changes no row is not felt downstream.
    rows = [hashlib.sha256(store.path(record, f"{table}.parquet").read_bytes()).hexdigest() for table in tables]
    return replace(record, key=digest(rows))


def _keep_raw(store: Store, source: Source, job: Job) -> Record:
    name = f"raw/{job['volume']}"
    kept = store.record(name)
    if kept and kept.key == job["version"] and not job["forced"]:
        return kept
    content = source.fetch(job["volume"], job["version"])
    info = {"sha256": hashlib.sha256(content).hexdigest(), "format": source.format}
    return store.put(name, job["version"], files={RAW_FILE: pa.compress(content, "zstd", asbytes=True)}, info=info)


def _settle(store: Store, job: Job, record: Record, checks: list[dict]) -> bool:
    volume, key = job["volume"], settled_key(job["version"])
    if failures := describe_failures(checks):
        _set_aside(store, volume, key, failures, checks)
        return False
    if record.info["documents"]:
        store.commit(record)
        record_state(store, volume, key, "loaded", checks=checks)
    else:
        store.remove(record.name)
        record_state(store, volume, key, "no_documents", "It has no documents yet.", checks)
    return True


def _set_aside(store: Store, volume: str, key: str, reason: str, checks: Sequence[dict] = ()) -> None:
    log.warning(f"{volume} is set aside: {reason}")
    record_state(store, volume, key, "set_aside", reason, checks)


def _where(error: Exception) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{error!r} in {frame.name}, line {frame.lineno}."
