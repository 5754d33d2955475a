"""Readies the Airflow of `frus-threats run`, which lives in one process. Its environment must be set by now."""

from collections.abc import Collection
from typing import Any

from airflow.dag_processing.bundles.manager import DagBundlesManager
from airflow.dag_processing.dagbag import DagBag, sync_bag_to_db
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.utils.db import initdb

from frus_threats.errors import FrusError
from frus_threats.orchestration.sharing_cores import share_cores
from frus_threats.settings import SHIPPED


def start_airflow(dag_ids: Collection[str]) -> dict[str, Any]:
    """Makes Airflow's database, and stores these DAGs in it."""
    initdb()
    bag = DagBag(SHIPPED / "dags", bundle_path=SHIPPED / "dags")
    if bag.import_errors:
        raise FrusError("\n".join(bag.import_errors.values()))
    bag.dags = {dag_id: bag.dags[dag_id] for dag_id in dag_ids}
    for dag in bag.dags.values():
        _spare_pauses(dag)
        share_cores(dag)
    DagBundlesManager().sync_bundles_to_db()
    sync_bag_to_db(bag, "dags-folder", None)
    return bag.dags


def _spare_pauses(dag: Any) -> None:
    """`dag.test` sleeps for a second when no task is ready, as when a mapped one turns out to have nothing to do.
    So each gets an empty task beside it, which is ready at that moment."""
    for task in dag.tasks:
        if task.is_mapped:
            task.upstream_list >> EmptyOperator(task_id=f"beside_{task.task_id}", dag=dag, trigger_rule="all_done")
