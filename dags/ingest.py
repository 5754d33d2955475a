"""An Airflow DAG for each collection: source to checked tables, daily."""

from typing import Any

from airflow.sdk import DAG, Param, chain, task
from airflow.sdk.exceptions import AirflowSkipException

from frus_threats.collections import Collection, load_collections
from frus_threats.ingest.membership import confirm_loaded, update_memberships
from frus_threats.orchestration.tasks import CORPUS, fail_if_any_task_did, frus_dag, log, publish, read_volumes
from frus_threats.settings import Settings
from frus_threats.store import Store

PARAMS = {
    "force": Param(
        [],
        type=["array", "null"],
        items={"type": "string"},
        title="Volumes to force",
        description="Volume ids, one a line, to fetch and read again although they are unchanged.",
    ),
    "required": Param(True, type="boolean", title="Fail if the source has nothing of this collection"),
}


def ingest_dag(collection: Collection) -> DAG:
    @task(doc_md="List the source, and batch the volumes that are new, changed or forced.")
    def plan(**context: Any) -> list[Any]:
        from frus_threats.ingest.planning import plan_ingest

        return plan_ingest(Store(), collection, context["params"]["force"] or [])

    @task(doc_md="Pick the collection's documents. If any changed, that starts `refresh_models`.", outlets=[CORPUS])
    def assign() -> None:
        if update_memberships(Store(), collection.name) == "unchanged":
            raise AirflowSkipException("No collection's documents changed.")

    @task(doc_md="Fail if a volume was set aside, or if a run that was asked for loaded nothing.", retries=0)
    def confirm(**context: Any) -> None:
        asked_for = context["dag_run"].run_type == "manual" and context["params"]["required"]
        log.info(confirm_loaded(Store(), collection, asked_for))

    description = f"Loads the new and changed volumes of {collection.name}."
    with frus_dag(f"ingest_{collection.name}", description, "0 1 * * *", params=PARAMS) as dag:
        chain(read_volumes.expand(jobs=plan()), assign(), publish(), confirm())
        fail_if_any_task_did(dag)
    return dag


for each in load_collections(Settings.load()).values():
    ingest_dag(each)
