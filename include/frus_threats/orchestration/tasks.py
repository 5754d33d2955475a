"""The tasks that the DAGs are wired from. Each is one call into the package, imported only when it runs."""

import logging
from datetime import UTC, datetime, timedelta
from functools import partial
from pkgutil import resolve_name
from typing import Any

from airflow.sdk import DAG, Asset, TaskGroup, chain, get_current_context, task

from frus_threats.errors import FrusError
from frus_threats.ingest.states import UNSETTLED, fail_if_set_aside
from frus_threats.parallel import batches
from frus_threats.publishing.refreshes import log_outcome
from frus_threats.settings import DEMO_NOTICE, Settings
from frus_threats.store import Store

log = logging.getLogger(__name__)

CORPUS = Asset("frus_corpus")
SCORING_BATCH = 12
# A volume from the site, or a batch under the encoder, takes hours. Both resume where they stopped.
LONG = timedelta(hours=48)


def frus_dag(dag_id: str, description: str, schedule: Any, **options: Any) -> DAG:
    notice = f" {DEMO_NOTICE}" if Settings.load().demo else ""
    return DAG(
        dag_id,
        description=description + notice,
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
            # Every step works from whatever is on disk, so one failure need not hold up the rest.
            "trigger_rule": "all_done",
        },
        **options,
    )


def step(name: str, function: str, doc: str, params: tuple[str, ...] = (), **options: Any) -> Any:
    """A task that calls `function`, as "module:name", with the store and the run's `params`."""

    @task(task_id=name, doc_md=doc, **options)
    def call() -> str:
        context = get_current_context()
        store = Store()
        arguments = {param: context["params"][param] for param in params}
        record = partial(log_outcome, store, context["run_id"], context["ti"].task_id)
        try:
            with store.lock(function.rpartition(":")[2]):
                outcome: str = resolve_name(f"frus_threats.{function}")(store, **arguments)
        except Exception as error:
            record(f"failed: {error}")
            raise
        log.info(f"{name}: {outcome}")
        record(outcome)
        return outcome

    return call()


@task(
    doc_md="Fetch, read, split and check a batch of volumes.",
    execution_timeout=LONG,
    trigger_rule="all_success",
    # The site's crawl delay is shared, so more tasks would only hold more slots.
    max_active_tis_per_dag=1 if Settings.load().source == "site" else None,
)
def read_volumes(jobs: list[Any]) -> None:
    from frus_threats.ingest.loading import ingest_batch

    store = Store()
    log.info(ingest_batch(store, jobs))
    # A download that failed may work at Airflow's next try. A bad file would not, and is left to `confirm`.
    states = (store.record(f"states/{job['volume']}") for job in jobs)
    fail_if_set_aside(state for state in states if state and state.key == UNSETTLED)


@task(
    doc_md="Bring frus.duckdb up to date. If a writer holds it, say which, and leave it to `publish_database`.",
    priority_weight=100,
)
def publish(log_alone: bool = False) -> None:
    from frus_threats.publishing.database import DatabaseHeld
    from frus_threats.publishing.publish import publish

    try:
        log.info(f"publish: {publish(Store(), log_alone=log_alone)}")
    except DatabaseHeld as held:
        log.warning(f"Publishing waits: {held}")


def score_and_measure(group: str) -> TaskGroup:
    @task(doc_md="Batches of the volumes that the model in use has not scored.")
    def plan_scoring() -> list[list[str]]:
        from frus_threats.models.steps import volumes_to_score

        return batches(volumes_to_score(Store()), SCORING_BATCH)

    @task(doc_md="Score a batch of volumes.", execution_timeout=LONG, trigger_rule="all_success")
    def score(volumes: list[str]) -> None:
        from frus_threats.models.steps import score_volumes

        log.info(f"score: {score_volumes(Store(), volumes)}")

    with TaskGroup(group) as tasks:
        chain(
            score.expand(volumes=plan_scoring()),
            step("serve", "orchestration.upkeep:serve", "Switch to the new model's scores.", execution_timeout=LONG),
            step("measure", "measure.refresh:refresh_measures", "Series, regimes, rankings and effects."),
        )
    return tasks


def report(name: str = "report") -> Any:
    return step(name, "report.write:write_report", "The HTML report and its figures.")


def fail_if_any_task_did(dag: DAG) -> None:
    """A run's state is that of its last tasks, which here run whatever happened before them."""

    @task(trigger_rule="one_failed", retries=0, doc_md="Runs only to mark the run as failed.")
    def mark_failed() -> None:
        raise FrusError("An earlier task failed. Its log has the cause.")

    others = list(dag.tasks)
    others >> mark_failed()
