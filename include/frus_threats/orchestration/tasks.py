"""What all our DAGs and tasks have in common."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

from airflow.sdk import DAG, Asset, get_current_context, task
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException

from frus_threats.errors import FrusError, TemporaryError
from frus_threats.parallel import limit_native_threads, release_memory
from frus_threats.progress import heartbeat
from frus_threats.publishing.refreshes import log_outcome
from frus_threats.settings import DEMO_NOTICE, NETWORK_SOURCES, Settings
from frus_threats.sources import SourceUnavailable
from frus_threats.steps import Outcome
from frus_threats.store import Store
from frus_threats.store.datasets import Dataset
from frus_threats.store.integrity import naming_damage

log = logging.getLogger(__name__)

CORPUS, NEW_MODEL, DATABASE = Asset("frus_corpus"), Asset("frus_new_model"), Asset("frus_database")
NEW_LABELS = Asset("frus_new_labels")
# For the tasks that take every core, and can take hours. They resume where they stopped.
HEAVY: dict[str, Any] = {"execution_timeout": timedelta(hours=48), "pool": os.environ.get("FRUS_POOL") or None}


def table_assets(datasets: Iterable[Dataset]) -> list[Asset]:
    return [Asset(f"frus_table_{table}") for dataset in datasets for table in dataset.tables]


def frus_dag(dag_id: str, description: str, doc_md: str | None, schedule: Any, **options: Any) -> DAG:
    notice = f" {DEMO_NOTICE}" if Settings.load().demo else ""
    return DAG(
        dag_id,
        description=description + notice,
        doc_md=doc_md,
        schedule=schedule,
        start_date=datetime(2025, 1, 1, tzinfo=UTC),
        catchup=False,
        max_active_runs=1,
        is_paused_upon_creation=False,
        tags={"frus"},
        default_args={
            "owner": "frus-threats",
            "retries": 3,
            "retry_delay": timedelta(seconds=20),
            "retry_exponential_backoff": 4,
            "execution_timeout": timedelta(hours=2),
            # A task with nothing to do is skipped, and what follows it may still have work.
            "trigger_rule": "none_failed",
        },
        **options,
    )


@contextmanager
def working(name: str) -> Iterator[Store]:
    """Surrounds the body of every task. Only an error that may pass by itself leads to another try."""
    limit_native_threads()
    source = None
    try:
        store = Store()
        source = store.settings.source
        with heartbeat(name, log.info), naming_damage(store):
            yield store
    except TemporaryError, OSError, MemoryError, BrokenExecutor:
        raise
    except Exception as error:
        if isinstance(error, SourceUnavailable) and source in NETWORK_SOURCES:
            raise
        raise AirflowFailException(str(error) if isinstance(error, FrusError) else repr(error)) from error
    finally:
        release_memory()


def run_and_log(name: str, function: Callable[[Store], Outcome]) -> None:
    """Adds the outcome to `refreshes`. A task that made nothing is skipped, so that its assets have no event."""
    run_id = get_current_context()["run_id"]
    with working(name) as store:
        try:
            outcome = function(store)
        except Exception as error:
            log_outcome(store, run_id, name, f"failed: {error}")
            raise
        log.info(f"{name}: {outcome}")
        log_outcome(store, run_id, name, str(outcome))
    if outcome.status != "done":
        raise AirflowSkipException(str(outcome))


@task(
    doc_md="Bring frus.duckdb up to date with whatever has succeeded. A writer that holds it fails no task.",
    priority_weight=100,
    trigger_rule="all_done",
    outlets=[DATABASE],
)
def publish(log_alone: bool = False) -> None:
    from frus_threats.publishing.database import DatabaseHeld
    from frus_threats.publishing.publish import publish

    with working("publish") as store:
        try:
            outcome = publish(store, log_alone=log_alone)
        except DatabaseHeld as held:
            outcome = Outcome("skipped", f"publishing waits: {held}")
    log.info(f"publish: {outcome}")
    if outcome.status != "done":
        raise AirflowSkipException(str(outcome))


def fail_if_any_task_did(*tasks: Any) -> None:
    """A run's state is that of its last tasks, and publishing runs whatever happened before it."""

    @task(trigger_rule="one_failed", doc_md="Runs only to mark the run as failed.")
    def mark_failed() -> None:
        raise AirflowFailException("An earlier task failed. Its log has the cause.")

    list(tasks) >> mark_failed()
