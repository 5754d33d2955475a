"""### Load a collection

`plan` lists the source, and `read_volumes` fetches, splits and checks the volumes that are new or changed. A volume
that fails is set aside, and its last good version stays. The rest is published, and starts `refresh_models`.

To read a volume again, trigger this Airflow DAG and name the volume in the form.
"""

from typing import Any

from airflow.sdk import Param, chain, task

from frus_threats.collections import Collection, load_collections
from frus_threats.ingest.confirming import confirm_loaded
from frus_threats.ingest.planning import plan_ingest
from frus_threats.ingest.steps import assign_documents, keep_columns, start_collection
from frus_threats.orchestration.graph import step_tasks
from frus_threats.orchestration.loading import read_volumes
from frus_threats.orchestration.tasks import CORPUS, fail_if_any_task_did, frus_dag, log, publish, working
from frus_threats.settings import Settings
from frus_threats.store.integrity import mend


def volumes(title: str, description: str) -> Param:
    return Param([], type=["array", "null"], items={"type": "string"}, title=title, description=description)


PARAMS = {
    "force": volumes(
        "Volumes to force", "Volume ids, one a line, to fetch and read again although they are unchanged."
    ),
    "accept_loss": volumes("Accept a loss of text in", "Volumes to load although they have lost over a tenth of it."),
    "required": Param(True, type="boolean", title="Fail if the source has nothing of this collection"),
}


def ingest_dag(collection: Collection) -> None:
    @task(doc_md="List the source, and batch the volumes that are new, changed or forced.")
    def plan(params: Any = None) -> list[Any]:
        with working("plan") as store:
            for change in store.settings.remember():
                log.warning(change)
            mend(store)
            jobs = plan_ingest(store, collection, params["force"] or [], params["accept_loss"] or [])
            start_collection(store, collection.name)
            return jobs

    @task(doc_md="Fail if a volume was set aside, or if a run that was asked for loaded nothing.")
    def confirm(params: Any = None, dag_run: Any = None) -> None:
        with working("confirm") as store:
            log.info(confirm_loaded(store, collection, dag_run.run_type == "manual" and params["required"]))

    description = f"Loads the new and changed volumes of {collection.name}."
    schedule = "0 1 * * *" if collection.runs_by_default else None
    with frus_dag(f"ingest_{collection.name}", description, __doc__, schedule, params=PARAMS):
        planned = plan()
        read = read_volumes.expand(jobs=planned)
        # One batch's failure must not keep the volumes of the others out.
        assign, _ = step_tasks(assign_documents, [CORPUS], trigger_rule="all_done")
        own = step_tasks(keep_columns, trigger_rule="all_done")[:1] if collection.archive == "own" else ()
        chain(read, [assign, *own], publish.override(trigger_rule="none_failed")(), confirmed := confirm())
        planned >> confirmed
        fail_if_any_task_did(read)


for each in load_collections(Settings.load()).values():
    ingest_dag(each)
