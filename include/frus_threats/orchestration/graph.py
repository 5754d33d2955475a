"""Airflow's tasks, edges and assets, from the declarations of steps."""

from collections.abc import Iterable, Sequence
from typing import Any

from airflow.sdk import Asset, TaskGroup, get_current_context, task

from frus_threats.orchestration.tasks import HEAVY, run_and_log, table_assets, working
from frus_threats.parallel import batches
from frus_threats.steps import Step, due_partitions, run_step


class Graph:
    """Some steps in the open DAG. Each comes after the ones that write what it reads."""

    def __init__(self) -> None:
        self._first: dict[str, Any] = {}
        self._last: dict[str, Any] = {}
        self._steps: list[Step] = []
        self._ancestors: dict[str, set[str]] = {}

    def add(self, steps: Iterable[Step], group: str | None = None) -> None:
        parent = TaskGroup(group, prefix_group_id=False) if group else None
        for step in steps:
            self._first[step.name], self._last[step.name] = step_tasks(step, task_group=parent)
            feeding = {each.name for each in self._steps if {*each.outputs} & {*step.reads}}
            implied = {ancestor for name in feeding for ancestor in self._ancestors[name]}
            for name in sorted(feeding - implied):
                self._last[name] >> self._first[step.name]
            self._ancestors[step.name] = feeding | implied
            self._steps.append(step)

    def starts(self, steps: Sequence[Step]) -> list[Any]:
        """The tasks of those that come after none of the others."""
        names = {step.name for step in steps}
        return [self._first[step.name] for step in steps if names.isdisjoint(self._ancestors[step.name])]

    def ends(self, steps: Sequence[Step]) -> list[Any]:
        followed = {ancestor for step in steps for ancestor in self._ancestors[step.name]}
        return [self._last[step.name] for step in steps if step.name not in followed]


def step_tasks(step: Step, outlets: Sequence[Asset] = (), task_group: Any = None, **options: Any) -> tuple[Any, Any]:
    """The step's first and last task: the same one, unless it is mapped over batches of partitions."""
    assets = [*outlets, *table_assets(step.outputs)]
    options |= {"task_id": step.name, "doc_md": step.function.__doc__, "outlets": assets, "task_group": task_group}
    if not (size := step.batch):

        @task(**(HEAVY if step.uses_all_cores else {}), **options)
        def whole() -> None:
            # A later try with no work left over is a task that somebody cleared, to have it run again.
            again = get_current_context()["ti"].try_number > 1
            run_and_log(step.name, lambda store: run_step(store, step, even_if_current=again))

        return (only := whole()), only

    @task(task_id=f"plan_{step.name}", doc_md=f"Batches of what `{step.name}` has yet to do.", task_group=task_group)
    def plan() -> list[list[str]]:
        with working(step.name) as store:
            return batches(due_partitions(store, step), size)

    @task(**HEAVY, **options)
    def batch(partitions: list[str]) -> None:
        run_and_log(step.name, lambda store: run_step(store, step, partitions))

    return (planned := plan()), batch.expand(partitions=planned)
