"""Readies the Airflow of `frus-threats run`, which lives in one process. Its environment must be set by now."""

from collections.abc import Collection
from concurrent.futures import BrokenExecutor
from functools import partial
from typing import Any

from airflow.dag_processing.bundles.manager import DagBundlesManager
from airflow.dag_processing.dagbag import DagBag, sync_bag_to_db
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import get_current_context
from airflow.utils.db import initdb

from frus_threats.errors import FrusError
from frus_threats.orchestration.tasks import run_and_log
from frus_threats.pipeline import MEASUREMENTS
from frus_threats.settings import SHIPPED
from frus_threats.steps import Outcome, Step, run_step
from frus_threats.steps.run import Ran, run_together
from frus_threats.store import Store


def start_airflow(dag_ids: Collection[str]) -> dict[str, Any]:
    """Makes Airflow's database, and stores these DAGs in it."""
    initdb()
    bag = DagBag(SHIPPED / "dags", bundle_path=SHIPPED / "dags")
    if bag.import_errors:
        raise FrusError("\n".join(bag.import_errors.values()))
    bag.dags = {dag_id: bag.dags[dag_id] for dag_id in dag_ids}
    for dag in bag.dags.values():
        _spare_pauses(dag)
        _share_cores(dag)
    DagBundlesManager().sync_bundles_to_db()
    sync_bag_to_db(bag, "dags-folder", None)
    return bag.dags


def _spare_pauses(dag: Any) -> None:
    """`dag.test` sleeps for a second when no task is ready, as when a mapped one turns out to have nothing to do.
    So each gets an empty task beside it, which is ready at that moment."""
    for task in dag.tasks:
        if task.is_mapped:
            task.upstream_list >> EmptyOperator(task_id=f"beside_{task.task_id}", dag=dag, trigger_rule="all_done")


def _share_cores(dag: Any) -> None:
    """`dag.test` does one task at a time, and measuring one collection leaves cores idle. So the first of the
    measurements that are ready together runs them all, and each one's task then reports its own outcome."""
    steps = {step.name: step for step in MEASUREMENTS if step.name in dag.task_dict and step.writes.per != "volume"}
    unreported: dict[str, Ran] = {}

    def outcome(step: Step, store: Store) -> Outcome:
        if step.name in steps and step.name not in unreported:
            context = get_current_context()
            run_id = context["run_id"]
            states = context["ti"].get_task_states(dag.dag_id, task_ids=[*steps], run_ids=[run_id])[run_id]
            ready = [name for name in steps if name == step.name or states.get(name) == "scheduled"]
            try:
                unreported.update(run_together(store, [steps[name] for name in ready if name not in unreported]))
            except BrokenExecutor:
                # A worker was killed, most likely for lack of memory, and nothing says whose it was.
                steps.clear()
        return unreported.pop(step.name).outcome() if step.name in unreported else run_step(store, step)

    for name, step in steps.items():
        dag.task_dict[name].python_callable = partial(run_and_log, name, partial(outcome, step))
