"""From the source to checked Parquet files, a batch of volumes at a time."""

import hashlib
import logging
import traceback
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

import pyarrow as pa

from frus_threats.archives import ARCHIVES
from frus_threats.errors import FrusError
from frus_threats.files import sha256
from frus_threats.ingest.checks import check_volumes, describe_failures
from frus_threats.ingest.planning import Job
from frus_threats.ingest.states import (
    UNSETTLED,
    is_settled,
    reader_version,
    record_state,
    remember_own_volumes,
    settled_key,
)
from frus_threats.parallel import map_in_processes
from frus_threats.sources import SourceUnavailable
from frus_threats.store import Record, Store, digest
from frus_threats.store.datasets import CORPUS, RAW, RAW_FILE, STATES, CorpusInfo, RawInfo

log = logging.getLogger(__name__)


def ingest_batch(store: Store, jobs: list[Job]) -> str:
    with ExitStack() as locks:
        # Always in one order, so that two collections that share volumes cannot deadlock.
        for volume in sorted(job["volume"] for job in jobs):
            locks.enter_context(store.lock(f"ingest/{volume}"))
        due = [job for job in jobs if job["forced"] or not is_settled(store, job["volume"], _key(job))]
        staged = list(map_in_processes(partial(_stage, store), due, store.settings.workers))
        read = [(job, record) for job, record in zip(due, staged, strict=True) if record]
        may_shrink = [job["volume"] for job in due if job["accept_loss"]]
        checks = check_volumes(store, [record for _, record in read], may_shrink)
        loaded = sum(_settle(store, job, record, checks[job["volume"]]) for job, record in read)
    if any(job["archive"] == "own" for job in due):
        remember_own_volumes(store)
    return f"read {len(due)} volumes" + (f", and set aside {len(due) - loaded}" if loaded < len(due) else "")


def _stage(store: Store, job: Job) -> Record[CorpusInfo] | None:
    """The volume's tables, written but not yet committed. None if it had to be set aside."""
    volume = job["volume"]
    try:
        raw = _keep_raw(store, job)
    except SourceUnavailable:
        raise
    except FrusError as error:
        # An overlapping run may have loaded a newer version, which is why this one is gone.
        state = STATES.get(store, volume)
        if state is None or state.key in (UNSETTLED, job["planned_from"]):
            _set_aside(store, volume, UNSETTLED, str(error))
        return None
    raw_hash, reader = raw.info["sha256"], reader_version(job["archive"])
    current = CORPUS.get(store, volume)
    if current and not job["forced"] and (current.info["sha256"], current.info["reader"]) == (raw_hash, reader):
        return current
    archive, file = ARCHIVES[job["archive"]], store.path(raw, RAW_FILE)
    try:
        with pa.input_stream(file) as stream:
            tables = archive.read(volume, stream.read(), raw.info["format"])
    except OSError, MemoryError:
        raise
    except Exception as error:
        # Even a fault of the reader's own must not hold up the rest of the batch, night after night.
        reason = str(error) if isinstance(error, FrusError) else f"The reader failed: {_where(error)}"
        _set_aside(store, volume, _key(job), reason)
        return None
    title, documents, sentences = tables["volumes"]["title"][0].as_py(), tables["documents"], tables["sentences"]
    info = CorpusInfo(title=title, documents=len(documents), sentences=len(sentences), sha256=raw_hash, reader=reader)
    files = {RAW_FILE: file} if archive.keeps_good_file else {}
    record = store.stage(CORPUS.name(volume), "", tables, files=files, volume=volume, info=info)
    # Keyed by its rows, so that a change to the file or the reader that changes no row is not felt downstream.
    rows = [sha256(store.path(record, f"{table}.parquet")) for table in tables]
    return replace(record, key=digest(rows))


def _keep_raw(store: Store, job: Job) -> Record[RawInfo]:
    kept = RAW.get(store, job["volume"])
    if kept and kept.key == job["version"] and not job["forced"]:
        return kept
    source = ARCHIVES[job["archive"]].open_source(store.settings)
    content = source.fetch(job["volume"], job["version"])
    info = RawInfo(sha256=hashlib.sha256(content).hexdigest(), format=source.format, archive=job["archive"])
    files = {RAW_FILE: pa.compress(content, "zstd", asbytes=True)}
    return store.put(RAW.name(job["volume"]), job["version"], files=files, info=info)


def _key(job: Job) -> str:
    return settled_key(job["archive"], job["version"])


def _settle(store: Store, job: Job, record: Record[CorpusInfo], checks: list[dict]) -> bool:
    volume, key = job["volume"], _key(job)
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
