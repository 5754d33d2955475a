"""Readies the Airflow of `frus-threats run`, which lives in one process. Its environment must be set by now."""

from collections.abc import Collection
from typing import Any

import airflow
from airflow.dag_processing.bundles.manager import DagBundlesManager
from airflow.dag_processing.dagbag import DagBag, sync_bag_to_db
from airflow.utils.db import initdb

from frus_threats.errors import FrusError
from frus_threats.settings import SHIPPED

# The trimming uses parts that are not public. Any other release runs as it is, and starts more slowly.
TRIMMED_RELEASE = "3.4.1"


def start_airflow(dag_ids: Collection[str]) -> dict[str, Any]:
    """Makes Airflow's database, and stores these DAGs in it."""
    if airflow.__version__ == TRIMMED_RELEASE:
        _drop_older_task_apis()
    initdb()
    bag = DagBag(SHIPPED / "dags", bundle_path=SHIPPED / "dags")
    if bag.import_errors:
        raise FrusError("\n".join(bag.import_errors.values()))
    bag.dags = {dag_id: bag.dags[dag_id] for dag_id in dag_ids}
    DagBundlesManager().sync_bundles_to_db()
    sync_bag_to_db(bag, "dags-folder", None)
    return bag.dags


def _drop_older_task_apis() -> None:
    """Airflow takes five seconds to build a dozen versions of its task API, for older workers. Here there are none."""
    from airflow.api_fastapi.execution_api import versions
    from airflow.api_fastapi.execution_api.routes.dag_runs import get_previous_dagrun_compat, router
    from cadwyn import HeadVersion, Version, VersionBundle

    whole = versions.bundle
    newest = Version(whole.versions[0].value)
    versions.bundle = VersionBundle(HeadVersion(), newest, api_version_var=whole.api_version_var)
    router.routes[:] = [route for route in router.routes if route.name != get_previous_dagrun_compat.__name__]
