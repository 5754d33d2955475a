"""`frus-threats run`: the DAGs, once, with no server. Airflow's own output goes to a log file."""

import logging
import os
import tempfile
import time
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any, TextIO

from frus_threats.errors import FrusError
from frus_threats.orchestration.environment import airflow_environment
from frus_threats.parallel import in_own_process
from frus_threats.progress import heartbeat
from frus_threats.store import Store

log = logging.getLogger(__name__)


def run_dags(store: Store, runs: dict[str, dict[str, Any]], log_file: Path) -> list[str]:
    """Runs each DAG with its params, in order. Returns the causes of any failures."""
    log_file.parent.mkdir(parents=True, exist_ok=True)
    # A throwaway Airflow database: a scheduler that shared it would take up these runs too.
    # And a process of its own, since Airflow takes over its process's output and signals.
    with tempfile.TemporaryDirectory(prefix="frus-airflow-") as scratch:
        environment = airflow_environment(store.settings, Path(scratch))
        # Airflow parses and stores all DAGs of this folder before each run. Ours are stored once, from elsewhere.
        (no_dags := Path(scratch, "dags")).mkdir()
        environment["AIRFLOW__CORE__DAGS_FOLDER"] = str(no_dags)
        try:
            return in_own_process(lambda: _run_all(runs, environment, log_file))
        except BrokenProcessPool:
            return [f"The run was killed, perhaps for lack of memory. See {log_file}, and run again to go on."]


def _run_all(runs: dict[str, dict[str, Any]], environment: dict[str, str], log_file: Path) -> list[str]:
    os.environ.clear()
    os.environ.update(environment)
    terminal = os.fdopen(os.dup(1), "w")
    with log_file.open("ab") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    with heartbeat("Starting Airflow", lambda line: print(line, file=terminal, flush=True)):
        from frus_threats.orchestration.in_process import start_airflow

        dags = start_airflow(list(runs))
    _show_progress(terminal)
    failures: list[str] = []
    for dag_id, params in runs.items():
        log.info(f"== {dag_id}")
        failures += _run(dags[dag_id], params)
    return failures


def _run(dag: Any, params: dict[str, Any]) -> list[str]:
    from airflow.sdk.exceptions import AirflowFailException

    causes: list[str] = []

    def note(context: dict[str, Any]) -> None:
        error, task_id = context.get("exception"), context["ti"].task_id
        error = error.__cause__ if isinstance(error, AirflowFailException) else error
        if task_id != "mark_failed":
            causes.append(str(error) if isinstance(error, FrusError) else f"{dag.dag_id}.{task_id}: {error!r}")

    for task in dag.tasks:
        # The user is waiting, and can run again.
        task.retries = 0
        task.on_failure_callback = [note]
    succeeded = dag.test(run_conf=params, logical_date=None).state == "success"
    return [] if succeeded else causes or [f"{dag.dag_id} failed."]


def _show_progress(terminal: TextIO) -> None:
    from frus_threats.pipeline import STEPS

    started = time.time()
    # A step's name means little to a user, so its first line also says what it is for.
    purposes = {step.name: (step.function.__doc__ or "").partition(".")[0] for step in STEPS}

    class Elapsed(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            minutes, seconds = divmod(int(record.created - started), 60)
            message = record.getMessage()
            purpose = purposes.pop(message.partition(":")[0], "")
            return f"{minutes:3}:{seconds:02}  {message}" + f"  [{purpose}]" * bool(purpose)

    handler = logging.StreamHandler(terminal)
    handler.setFormatter(Elapsed())
    logging.getLogger("frus_threats").addHandler(handler)
