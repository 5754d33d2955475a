"""The Airflow DAGs that a user starts from a form."""

from typing import Any

from airflow.sdk import Param, task

from frus_threats import pipeline
from frus_threats.models import registry
from frus_threats.orchestration.graph import Graph, step_tasks
from frus_threats.orchestration.tasks import HEAVY, fail_if_any_task_did, frus_dag, publish, run_and_log

PIN_DOC = """### Pin a model, roll back or unpin

The model scores and measures whatever it has not, and then its results replace those of the model in use all at once.
While it is pinned, `refresh_models` trains no challenger."""
PAPER_DOC = """### Reproduce the paper on other labels

The results join those of the default collection in the report, and each refresh keeps them up to date."""


@task(doc_md="Choose the model.")
def pin(params: Any = None) -> None:
    run_and_log("pin", lambda store: registry.pin(store, params["model_id"]))


@task(doc_md="Every experiment of the paper.", **HEAVY)
def reproduce_paper(params: Any = None) -> None:
    from frus_threats.models.paper import reproduction

    run_and_log(
        "reproduce_paper", lambda store: reproduction.reproduce_paper(store, params["collection"], params["construct"])
    )


with frus_dag(
    "pin_model",
    "Pins a model, rolls back to an earlier one, or unpins.",
    PIN_DOC,
    schedule=None,
    params={"model_id": Param("", type=["string", "null"], description="From `models`, or `previous`. Empty unpins.")},
):
    graph = Graph()
    graph.add(pipeline.BY_MODEL, "measurements")
    graph.add([pipeline.switch_model, *pipeline.EVALUATION, pipeline.write_report])
    pin() >> graph.starts(pipeline.BY_MODEL)
    [report] = graph.ends([pipeline.write_report])
    report >> publish(log_alone=True)
    fail_if_any_task_did(report)

with frus_dag(
    "reproduce_paper",
    "Runs the paper's experiments on any collection and construct that has random labels.",
    PAPER_DOC,
    schedule=None,
    params={
        "collection": Param(None, type=["string", "null"], description="Empty means berlin."),
        "construct": Param("threat", type="string"),
    },
):
    report, _ = step_tasks(pipeline.write_report)
    reproduce_paper() >> report >> publish(log_alone=True)
    fail_if_any_task_did(report)
