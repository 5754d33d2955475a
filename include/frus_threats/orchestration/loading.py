"""The task that reads volumes, which both the ingests and the refresh map over their plans."""

from typing import Any

from airflow.sdk import task

from frus_threats.errors import TemporaryError
from frus_threats.ingest.states import UNSETTLED, fail_if_set_aside
from frus_threats.orchestration.tasks import HEAVY, log, table_assets, working
from frus_threats.settings import NETWORK_SOURCES, Settings
from frus_threats.store.datasets import CORPUS, STATES

# A crawl is mostly asleep, and its delay is shared: more tasks would only hold more slots.
CRAWLING: dict[str, Any] = {"max_active_tis_per_dag": 1, "pool": None}


@task(
    doc_md="Fetch, read, split and check a batch of volumes.",
    outlets=table_assets([CORPUS, STATES]),
    **HEAVY | (CRAWLING if Settings.load().source == "site" else {}),
)
def read_volumes(jobs: list[Any]) -> None:
    from frus_threats.ingest.loading import ingest_batch

    with working("read_volumes") as store:
        log.info(ingest_batch(store, jobs))
        if store.settings.source in NETWORK_SOURCES:
            # A download that failed may work at the next try. A bad file would not, and is left to `confirm`.
            states = (STATES.get(store, job["volume"]) for job in jobs if job["archive"] == "frus")
            fail_if_set_aside((state for state in states if state and state.key == UNSETTLED), TemporaryError)
