"""Makes Airflow's database ready for `frus-threats up`. It runs before any service, so no task can be at work."""

import os

from airflow.models import Pool, TaskInstance
from airflow.models.taskinstance import clear_task_instances
from airflow.utils.db import upgradedb
from airflow.utils.session import create_session
from airflow.utils.state import TaskInstanceState
from sqlalchemy import select

# Each of these tasks spreads over all cores. A second one fills the first one's pauses, and more only take memory.
POOL_SLOTS = 2
UNFINISHED = (TaskInstanceState.RUNNING, TaskInstanceState.QUEUED, TaskInstanceState.RESTARTING)


def prepare() -> None:
    upgradedb()
    with create_session() as session:
        if not Pool.get_pool(name := os.environ["FRUS_POOL"], session=session):
            session.add(
                Pool(pool=name, slots=POOL_SLOTS, description="Tasks that use all cores", include_deferred=False)
            )
        # Airflow would show them as running until their heartbeats timed out, and start no other run of their DAGs.
        killed = list(session.scalars(select(TaskInstance).where(TaskInstance.state.in_(UNFINISHED))))
        for each in killed:
            each.state = TaskInstanceState.FAILED
        clear_task_instances(killed, session=session, dag_run_state=False)


if __name__ == "__main__":
    prepare()
