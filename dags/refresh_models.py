"""The nightly Airflow DAG: labels to models, scores, measurements and the report."""

from typing import Any

from airflow.sdk import AssetOrTimeSchedule, CronTriggerTimetable, Param, chain, task

from frus_threats.orchestration import tasks, upkeep
from frus_threats.orchestration.tasks import LONG, publish, read_volumes, report, score_and_measure, step
from frus_threats.store import Store


@task(doc_md="Batch the labelled volumes that are new or changed. They join no collection by this.")
def plan_labelled() -> list[Any]:
    return upkeep.plan_labelled(Store())


@task(doc_md="Fail if a labelled volume was set aside.", retries=0)
def confirm_labelled() -> None:
    upkeep.confirm_labelled(Store())


with tasks.frus_dag(
    "refresh_models",
    "Cross-validates, trains, scores and measures whatever has changed.",
    AssetOrTimeSchedule(
        timetable=CronTriggerTimetable("0 2 * * *", timezone="UTC"), assets=[tasks.CORPUS], batch_asset_events=True
    ),
    params={"quick": Param(False, type="boolean", title="Train no encoder")},
) as dag:
    chain(
        read_volumes.expand(jobs=plan_labelled()),
        step("attach_labels", "orchestration.upkeep:attach", "Find each label's sentence."),
        step("cross_validate", "models.paper.cross_validation:cross_validate", "The paper's models, in 10 folds."),
        step("train_linear", "models.steps:refresh_linear", "Train, calibrate and gate the cheap stages."),
        step("index_text", "orchestration.upkeep:index_text", "Mentions of states, and the search index."),
        score_and_measure("first_pass"),
        step("reproduce_paper", "models.paper.reproduction:reproduce_paper", "Every experiment of the paper."),
        report(),
        publish(),
        step(
            "train_encoder",
            "orchestration.upkeep:train_encoder",
            "Fine-tune and gate the encoder, if enough has changed. It resumes if it is stopped.",
            params=("quick",),
            execution_timeout=LONG,
        ),
        score_and_measure("after_encoder"),
        report("final_report"),
        step("prune", "orchestration.upkeep:prune", "Delete old models, superseded outputs and old logs."),
        publish.override(task_id="final_publish")(log_alone=True),
        confirm_labelled(),
    )
    tasks.fail_if_any_task_did(dag)
