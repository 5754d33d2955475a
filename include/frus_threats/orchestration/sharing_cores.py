"""`run` does one task at a time, and measuring one collection leaves cores idle. So the first measurement's task also
makes the others that are ready, side by side, and each of their tasks then reports its own outcome."""

from concurrent.futures import BrokenExecutor
from functools import partial
from typing import Any

from airflow.sdk import get_current_context

from frus_threats.orchestration.tasks import run_and_log
from frus_threats.pipeline import MEASUREMENTS, next_together
from frus_threats.steps import Outcome, Step, run_step
from frus_threats.steps.run import Ran, run_together
from frus_threats.store import Store


def share_cores(dag: Any) -> None:
    waiting = [step for step in MEASUREMENTS if step.name in dag.task_dict and step.writes.per != "volume"]
    made: dict[str, Ran] = {}

    def outcome(step: Step, store: Store) -> Outcome:
        ended_well = _succeeded(dag) if step in waiting else set()
        while step in waiting:
            succeeded = ended_well | {name for name, ran in made.items() if not ran.errors}
            steps = next_together([each for each in waiting if dag.get_task(each.name).upstream_task_ids <= succeeded])
            try:
                made.update(run_together(store, steps or [step]))
                waiting[:] = [each for each in waiting if each.name not in made]
            except BrokenExecutor:
                # A worker was killed, most likely for lack of memory, and nothing says whose it was.
                waiting.clear()
        return made[step.name].outcome() if step.name in made else run_step(store, step)

    for step in waiting:
        dag.get_task(step.name).python_callable = partial(run_and_log, step.name, partial(outcome, step))


def _succeeded(dag: Any) -> set[str]:
    """The tasks of this run that have ended well."""
    context = get_current_context()
    [states] = context["ti"].get_task_states(dag.dag_id, run_ids=[context["run_id"]]).values()
    return {task for task, state in states.items() if state in ("success", "skipped")}
