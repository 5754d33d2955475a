"""Which volumes need to be read."""

import logging
from collections.abc import Sequence
from typing import TypedDict

from frus_threats.collections import Collection
from frus_threats.errors import FrusError
from frus_threats.ingest.states import UNSETTLED, reader_version, record_state, settled_key, volume_states
from frus_threats.parallel import batches
from frus_threats.sources import open_source
from frus_threats.store import Store

log = logging.getLogger(__name__)

# A task costs Airflow several times the work of one TEI volume. A volume from the site takes hours.
BATCH_SIZE = {"tei": 24, "html": 1}


class Job(TypedDict):
    volume: str
    version: str
    forced: bool
    # The key of the volume's state when the job was planned.
    planned_from: str


def plan_ingest(store: Store, collection: Collection, force: Sequence[str] = ()) -> list[list[Job]]:
    """Batches of the volumes that are new, changed or forced. Records the ones that the source lacks."""
    source = open_source(store.settings)
    versions = source.listing(collection.lists)
    if unknown := sorted(set(force) - versions.keys()):
        raise FrusError(
            f"Cannot force {', '.join(unknown)}: not a volume of {collection.name} in {source.description}."
        )

    states = volume_states(store)
    known = {volume.lower(): volume for volume in (*states, *versions)}
    named = {known.get(entry.volume.lower(), entry.volume) for entry in collection.entries if not entry.is_pattern}
    absent = sorted({*named, *filter(collection.lists, states)} - versions.keys())

    def job(volume: str, version: str) -> Job:
        state = states[volume].key if volume in states else UNSETTLED
        return Job(volume=volume, version=version, forced=volume in force, planned_from=state)

    def is_due(volume: str, version: str) -> bool:
        if volume not in states:
            return True
        # The site takes hours to give less than the TEI did.
        if source.format == "html" and states[volume].info["state"] == "loaded":
            raw = store.record(f"raw/{volume}")
            if raw and raw.info["format"] == "tei":
                return False
        return states[volume].key != settled_key(version)

    jobs = [
        job(volume, version)
        for volume, version in sorted(versions.items())
        if volume in force or is_due(volume, version)
    ]
    unchanged = len(versions) - len(jobs)
    for volume in absent:
        corpus, raw = store.record(f"corpus/{volume}"), store.record(f"raw/{volume}")
        if not corpus:
            record_state(store, volume, UNSETTLED, "missing", "The source does not have it.")
        elif raw and raw.info["sha256"] == corpus.info["sha256"] and corpus.info["reader"] != reader_version():
            jobs.append(job(volume, raw.key))
        else:
            record_state(store, volume, UNSETTLED, "withdrawn", "The source no longer has it. Its rows stay.")

    log.info(f"{collection.name}: {len(jobs)} volumes to read, {unchanged} unchanged, {len(absent)} not in the source")
    return batches(jobs, BATCH_SIZE[source.format])
