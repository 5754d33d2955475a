"""Which volumes need to be read."""

import logging
from collections.abc import Collection as Container
from collections.abc import Sequence
from typing import TypedDict

from frus_threats.archives import ARCHIVES
from frus_threats.collections import Collection
from frus_threats.errors import FrusError
from frus_threats.ingest.states import (
    UNSETTLED,
    has_lost_its_rows,
    is_settled,
    reader_version,
    record_state,
    settled_key,
)
from frus_threats.parallel import batches
from frus_threats.store import Store
from frus_threats.store.datasets import CORPUS, RAW, STATES

log = logging.getLogger(__name__)

# A task costs Airflow several times the work of one TEI volume. A volume from the site takes hours.
BATCH_SIZE = {"tei": 24, "html": 1, "own": 1}


class Job(TypedDict):
    archive: str
    volume: str
    version: str
    forced: bool
    accept_loss: bool
    # The key of the volume's state when the job was planned.
    planned_from: str


def volumes_of(collection: Collection, available: Container[str]) -> list[str]:
    """A pattern takes only the last edition of a volume."""
    listed = sorted(filter(collection.lists, available))
    superseded = ARCHIVES[collection.archive].superseded(listed)
    return [volume for volume in listed if volume not in superseded or collection.names(volume)]


def plan_ingest(
    store: Store, collection: Collection, force: Sequence[str] = (), accept_loss: Sequence[str] = ()
) -> list[list[Job]]:
    """Batches of the volumes that are new, changed or forced. Records the ones that the source lacks."""
    source = ARCHIVES[collection.archive].open_source(store.settings)
    versions, states = source.listing(collection.lists), STATES.all(store)
    known = {volume.lower(): volume for volume in (*states, *versions)}
    forced, may_shrink = (
        {known.get(typed.lower(), typed) for line in lines for typed in line.replace(",", " ").split()}
        for lines in ([*force, *accept_loss], accept_loss)
    )
    if unknown := sorted(forced - versions.keys()):
        raise FrusError(
            f"Cannot force {', '.join(unknown)}: not a volume of {collection.name} in {source.description}."
        )

    def is_due(volume: str) -> bool:
        # The site takes hours to give less than the TEI did.
        raw = source.format == "html" and CORPUS.get(store, volume) and RAW.get(store, volume)
        if raw and raw.info["format"] == "tei":
            return False
        return not is_settled(store, volume, settled_key(collection.archive, versions[volume]))

    wanted = sorted({*volumes_of(collection, versions), *forced})
    jobs = [
        _job(store, collection.archive, volume, versions[volume], volume in forced, volume in may_shrink)
        for volume in wanted
        if volume in forced or is_due(volume)
    ]
    unchanged = len(wanted) - len(jobs)
    named = {known.get(entry.volume.lower(), entry.volume) for entry in collection.entries if not entry.is_pattern}
    absent = sorted(filter(collection.loads, {*named, *states} - versions.keys()))
    for volume in absent:
        if job := job_from_kept_file(store, volume):
            jobs.append(job)
        elif CORPUS.get(store, volume):
            record_state(store, volume, UNSETTLED, "withdrawn", "The source no longer has it. Its rows stay.")
        else:
            record_state(store, volume, UNSETTLED, "missing", "The source does not have it.")

    log.info(f"{collection.name}: {len(jobs)} volumes to read, {unchanged} unchanged, {len(absent)} not in the source")
    return batches(jobs, BATCH_SIZE[source.format])


def job_from_kept_file(store: Store, volume: str) -> Job | None:
    """For a volume whose rows were damaged, or made by another version of the reader. It needs no source."""
    raw, corpus, state = RAW.get(store, volume), CORPUS.get(store, volume), STATES.get(store, volume)
    if not raw or is_settled(store, volume, settled_key(archive := raw.info["archive"], raw.key)):
        return None
    outdated = (
        corpus and corpus.info["sha256"] == raw.info["sha256"] and corpus.info["reader"] != reader_version(archive)
    )
    damaged = has_lost_its_rows(store, state) if state else corpus
    return _job(store, archive, volume, raw.key) if outdated or damaged else None


def _job(store: Store, archive: str, volume: str, version: str, forced: bool = False, accept_loss: bool = False) -> Job:
    state = found.key if (found := STATES.get(store, volume)) else UNSETTLED
    return Job(
        archive=archive, volume=volume, version=version, forced=forced, accept_loss=accept_loss, planned_from=state
    )
