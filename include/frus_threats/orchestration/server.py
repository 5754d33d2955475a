"""`frus-threats up`: Airflow's scheduler and UI, on loopback."""

import http.client
import json
import os
import signal
import socket
import sys
import threading
from contextlib import closing
from pathlib import Path

from filelock import Timeout

from frus_threats.collections import load_collections
from frus_threats.errors import FrusError
from frus_threats.orchestration.environment import airflow_environment
from frus_threats.orchestration.logins import users, write_passwords
from frus_threats.orchestration.processes import Family
from frus_threats.settings import SHIPPED
from frus_threats.store import Store

HOST = "127.0.0.1"
MAX_LOG_BYTES = 50_000_000
# `airflow standalone` would also start log servers, which listen on every interface.
SERVICES = {"api-server": [], "scheduler": ["--skip-serve-logs"], "dag-processor": []}
# Imported once, in the process that workers are forked from. Each task would spend seconds on them.
PRELOADED = (
    "airflow.executors.local_executor",
    "airflow.sdk.execution_time.task_runner",
    "duckdb",
    "great_expectations",
    "pyarrow.parquet",
    "sklearn.linear_model",
)


def serve(store: Store, port: int) -> None:
    """Runs until Ctrl-C or SIGTERM."""
    collections = load_collections(store.settings)
    stopping = threading.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(signal_number, lambda *_: stopping.set())
    home = store.home / "airflow"
    if not (home / "passwords.json").exists() and any((home / name).exists() for name in ("airflow.db", "dags")):
        raise FrusError(f"{home} is the home of another Airflow, and its name is needed. Move it, or change FRUS_HOME.")
    environment = airflow_environment(store.settings, home) | server_settings(home, port)
    # Tasks take the source and the collections from the home, so that a later change reaches a running server.
    environment |= {"FRUS_SOURCE": "", "FRUS_COLLECTIONS": "", "FRUS_POOL": "frus_all_cores"}
    if store.settings.source == "site":
        # Each collection's crawl holds a slot for hours, mostly asleep.
        environment["AIRFLOW__CORE__PARALLELISM"] = str(4 + len(collections))
    try:
        with store.lock("up").acquire(timeout=0):
            family = Family(home / "processes.json")
            try:
                _require_free(port)
                for change in store.settings.remember():
                    print(change)
                write_passwords(home / "passwords.json")
                print("Starting Airflow...", flush=True)
                _supervise(family, home, environment, port, stopping)
            finally:
                family.stop()
    except Timeout:
        raise FrusError(f"`frus-threats up` is already running for {store.home}.") from None


def _supervise(family: Family, home: Path, environment: dict[str, str], port: int, stopping: threading.Event) -> None:
    airflow = [sys.executable, "-m", "airflow"]
    migration = family.start(
        [sys.executable, "-m", "frus_threats.orchestration.preparing"], environment, home / "migrate.log"
    )
    while migration.poll() is None:
        if stopping.wait(0.1):
            return
    if migration.returncode:
        raise FrusError(f"Airflow could not set up its database. See {home / 'migrate.log'}.")
    services = {
        name: family.start([*airflow, name, *options], environment, home / f"{name}.log")
        for name, options in SERVICES.items()
    }
    ready = False
    while not stopping.wait(1):
        family.take_roll()
        for name, service in services.items():
            if (log := home / f"{name}.log").exists() and log.stat().st_size > MAX_LOG_BYTES:
                os.truncate(log, 0)
            if service.poll() is not None:
                raise FrusError(f"Airflow's {name} has stopped. See {log}.")
        if not ready and (ready := _is_ready(port)):
            print(
                f"Airflow    http://{HOST}:{port}\n"
                f"Workbench  http://{HOST}:{port}/plugin/frus-threats\n"
                f"Log in as admin. The password is in {home / 'passwords.json'}. Ctrl-C stops everything.",
                flush=True,
            )


def server_settings(home: Path, port: int) -> dict[str, str]:
    settings = {
        "CORE__PLUGINS_FOLDER": SHIPPED / "plugins",
        "CORE__PARALLELISM": 4,
        "CORE__EXECUTION_API_SERVER_URL": f"http://{HOST}:{port}/execution/",
        "CORE__SIMPLE_AUTH_MANAGER_USERS": ",".join(f"{name}:{role}" for name, role in users().items()),
        "CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE": home / "passwords.json",
        "SCHEDULER__MP_START_METHOD": "forkserver",
        "SCHEDULER__MP_FORKSERVER_PRELOAD": ",".join(PRELOADED),
        "API__HOST": HOST,
        "API__PORT": port,
        "DAG_PROCESSOR__PARSING_PROCESSES": 1,
        "DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": 60,
        # Without this, a finished task holds its slot for five seconds.
        "WORKERS__MIN_HEARTBEAT_INTERVAL": 1,
    }
    return {f"AIRFLOW__{name}": str(value) for name, value in settings.items()}


def _require_free(port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError) as error:
        raise FrusError(f"Cannot listen on port {port}: {error}. Choose another with --port.") from error


def _is_ready(port: int) -> bool:
    """The workbench reads the home at its first request, even one with no login. That wait should not be a user's."""
    try:
        _get(port, "/frus/")
        health = json.loads(_get(port, "/api/v2/monitor/health"))
    except OSError, ValueError, http.client.HTTPException:
        return False
    return all(health[part]["status"] == "healthy" for part in ("scheduler", "dag_processor"))


def _get(port: int, path: str) -> bytes:
    with closing(http.client.HTTPConnection(HOST, port, timeout=2)) as connection:
        connection.request("GET", path)
        return connection.getresponse().read()
