"""The Airflow DAGs that a user starts from a form."""

from airflow.sdk import Param, chain

from frus_threats.orchestration.tasks import fail_if_any_task_did, frus_dag, publish, report, score_and_measure, step

with frus_dag(
    "pin_model",
    "Pins a model, rolls back to an earlier one, or unpins.",
    schedule=None,
    params={"model_id": Param("", type=["string", "null"], description="From `models`, or `previous`. Empty unpins.")},
) as dag:
    pin = step("pin", "models.steps:pin", "Put the model in use.", params=("model_id",), retries=0)
    chain(pin, score_and_measure("after_pin"), report(), publish(log_alone=True))
    fail_if_any_task_did(dag)

with frus_dag(
    "reproduce_paper",
    "Runs the paper's experiments on any collection and construct that has random labels.",
    schedule=None,
    params={
        "collection": Param(None, type=["string", "null"], description="Empty means berlin."),
        "construct": Param("threat", type="string"),
    },
) as dag:
    experiments = step(
        "reproduce_paper",
        "models.paper.reproduction:reproduce_paper",
        "Every experiment of the paper.",
        params=("collection", "construct"),
        retries=0,
    )
    chain(experiments, report(), publish(log_alone=True))
    fail_if_any_task_did(dag)
