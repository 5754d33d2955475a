"""### From labels to results

Each task of this Airflow DAG is one step, and an edge means that it reads what the other writes. A step whose inputs
and code have not changed is skipped. A failure stops what depends on it, and the rest is published all the same.

- **`switch_model`** shows a new model's scores and measurements all at once.
- **`publish`** brings the first results to `frus.duckdb`. The paper's experiments and the report come after it.
- **`train_encoder`** fine-tunes only if your labels call for it. That can take hours, so it comes last. If it makes a
  new model, another run starts and scores with it.

To make one measurement again, clear its task with "Downstream" ticked. `refreshes` has the outcome of every step.
"""

from typing import Any

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import AssetOrTimeSchedule, CronTriggerTimetable, Param, TaskGroup, chain, task

from frus_threats import pipeline
from frus_threats.labels import loading
from frus_threats.models.steps import score, take_shipped_linear_stage, take_shipped_model, train_encoder, train_linear
from frus_threats.orchestration import tasks
from frus_threats.orchestration.graph import Graph
from frus_threats.orchestration.loading import read_volumes
from frus_threats.orchestration.tasks import HEAVY, publish, run_and_log, working
from frus_threats.pruning import prune
from frus_threats.steps import Outcome, run_step


@task(
    doc_md="Batch the volumes whose rows are damaged, or from an earlier reader. They are read from their kept files."
)
def plan_rereading() -> list[Any]:
    with working("plan_rereading") as store:
        return loading.plan_rereading(store)


@task(doc_md="Batch the labelled volumes that are new or changed. They join no collection by this.")
def plan_labelled(params: Any = None) -> list[Any]:
    with working("plan_labelled") as store:
        return loading.plan_labelled(store, to_train=not params["quick"] and loading.may_fine_tune(store))


@task(doc_md="Fail if a labelled volume was set aside.")
def confirm_labelled() -> None:
    with working("confirm_labelled") as store:
        loading.confirm_labelled(store)


@task(task_id=take_shipped_model.name, doc_md=take_shipped_model.function.__doc__)
def take_shipped(params: Any = None) -> None:
    step = take_shipped_linear_stage if params["quick"] else take_shipped_model
    run_and_log(take_shipped_model.name, lambda store: run_step(store, step))


@task(task_id=train_encoder.name, doc_md=train_encoder.function.__doc__, outlets=[tasks.NEW_MODEL], **HEAVY)
def fine_tune(params: Any = None) -> None:
    quick = Outcome("skipped", "a quick run trains no encoder")
    run_and_log(train_encoder.name, lambda store: quick if params["quick"] else run_step(store, train_encoder))


@task(task_id="prune", doc_md=prune.__doc__, trigger_rule="all_done")
def clean_up() -> None:
    run_and_log("prune", prune)


with tasks.frus_dag(
    "refresh_models",
    "Cross-validates, trains, scores and measures whatever has changed.",
    __doc__,
    AssetOrTimeSchedule(
        timetable=CronTriggerTimetable("0 2 * * *", timezone="UTC"),
        assets=tasks.CORPUS | tasks.NEW_MODEL | tasks.NEW_LABELS,
        batch_asset_events=True,
    ),
    params={"quick": Param(False, type="boolean", title="Train no encoder, and start a new home on a linear model")},
):
    with TaskGroup("volumes", prefix_group_id=False):
        reread = read_volumes.override(task_id="reread_volumes").expand(jobs=plan_rereading())
        planned = plan_labelled()
        fetched = read_volumes.expand(jobs=planned)
        # If the source is down, the refresh goes on with what is loaded.
        tried, loaded = EmptyOperator(task_id="source_tried", trigger_rule="all_done"), EmptyOperator(task_id="loaded")
        chain(reread, planned)
        chain(fetched, confirmed := confirm_labelled())
        chain(fetched, tried, loaded)
        chain(reread, loaded)

    graph = Graph()
    graph.add(pipeline.TEXT, "text")
    graph.add(pipeline.LABELS, "labels")
    graph.add([train_linear, score], "model")
    graph.add(pipeline.MEASUREMENTS, "measurements")
    graph.add([pipeline.switch_model])
    graph.add(pipeline.EVALUATION, "evaluation")
    graph.add(pipeline.PAPER, "paper")
    graph.add([pipeline.write_report])

    first_results, final = publish(), publish.override(task_id="final_publish")(log_alone=True)
    loaded >> graph.starts(pipeline.STEPS)
    graph.ends(pipeline.LABELS) >> take_shipped() >> graph.starts([train_linear])
    graph.ends(pipeline.RESULTS) >> first_results
    # The experiments read nothing that is published. They wait only so that the results do not wait for them.
    after_first_results = EmptyOperator(task_id="after_first_results", trigger_rule="all_done")
    first_results >> after_first_results >> graph.starts([*pipeline.EVALUATION, *pipeline.PAPER])
    graph.ends([pipeline.write_report]) >> final >> [cleaned := clean_up(), tuned := fine_tune()]
    graph.ends([train_linear]) >> tuned
    tasks.fail_if_any_task_did(confirmed, first_results, *graph.ends(pipeline.STEPS))
