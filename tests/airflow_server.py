"""A real Airflow for tests and benchmarks: `frus-threats up`, and its REST API."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from types import SimpleNamespace

import psutil
import requests
from support import COMMAND

from frus_threats.orchestration.environment import airflow_environment
from frus_threats.orchestration.logins import write_passwords
from frus_threats.orchestration.server import server_settings


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, what, seconds=600, pause=0.5):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Timed out waiting for {what}."
        time.sleep(pause)
    return found


@contextmanager
def pages_server(store, *commands, **settings):
    """Airflow's API server alone, so that no run starts. `commands` are Airflow's, and come before it."""
    home, port = store.home / "airflow", free_port()
    environment = airflow_environment(store.settings, home) | server_settings(home, port) | settings
    write_passwords(home / "passwords.json")
    airflow, url = [sys.executable, "-m", "airflow"], f"http://127.0.0.1:{port}"
    for command in ("db migrate", *commands):
        done = subprocess.run([*airflow, *command.split()], env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    with (home / "api-server.log").open("w") as log:
        process = psutil.Popen([*airflow, "api-server"], env=environment, stdout=log, stderr=log)

    def answers():
        assert process.poll() is None, f"The server ended early. See {home / 'api-server.log'}."
        with suppress(requests.ConnectionError):
            return requests.get(f"{url}/api/v2/version", timeout=60).ok

    try:
        wait_for(answers, "the server")
        yield SimpleNamespace(url=url, process=process, passwords=json.loads((home / "passwords.json").read_text()))
    finally:
        process.terminate()
        process.wait()


class Api:
    def __init__(self, url, password):
        self.url = url
        login = requests.post(f"{url}/auth/token", json={"username": "admin", "password": password}, timeout=60)
        self.headers = {"Authorization": f"Bearer {login.json()['access_token']}"}

    def call(self, method, path, **body):
        url = f"{self.url}/api/v2{path}"
        response = requests.request(method, url, json=body or None, headers=self.headers, timeout=60)
        response.raise_for_status()
        return response.json()

    def dags(self):
        return {dag["dag_id"]: dag for dag in self.call("GET", "/dags")["dags"]}

    def runs(self, dag="~"):
        return self.call("GET", f"/dags/{dag}/dagRuns?limit=100")["dag_runs"]

    def tasks(self, dag="~", run="~"):
        found, path = [], f"/dags/{dag}/dagRuns/{run}/taskInstances?limit=100&order_by=id"
        while page := self.call("GET", f"{path}&offset={len(found)}")["task_instances"]:
            found += page
        return found

    def pause(self, dag):
        wait_for(lambda: dag in self.dags(), f"{dag} to be parsed")
        self.call("PATCH", f"/dags/{dag}", is_paused=True)

    def trigger(self, dag, **params):
        wait_for(lambda: dag in self.dags(), f"{dag} to be parsed")
        return self.call("POST", f"/dags/{dag}/dagRuns", logical_date=None, conf=params)["dag_run_id"]

    def finish(self, dag, run):
        """Waits for a run, and returns its state."""

        def ended():
            state = self.call("GET", f"/dags/{dag}/dagRuns/{run}")["state"]
            return state in ("success", "failed") and state

        return wait_for(ended, f"{dag} to end")

    def settle(self):
        """Waits until nothing has been queued or running for a few looks in a row."""
        looks = []

        def quiet():
            looks.append(all(run["state"] in ("success", "failed") for run in self.runs()))
            return looks[-8:] == [True] * 8

        wait_for(quiet, "all runs to end", 3600)


class Server:
    """Has the users admin, coder and viewer."""

    def __init__(self, home, **environment):
        self.home, self.port = home, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {
            "FRUS_HOME": str(home),
            "FRUS_SOURCE": str(home / "no source"),
            "FRUS_WORKERS": "2",
            "FRUS_USERS": "coder:user,viewer:viewer",
            **environment,
        }

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        if self.process.returncode is None:
            self.process.terminate()
            self.process.communicate(timeout=60)

    def start(self):
        command = [*COMMAND, "up", "--port", str(self.port)]
        self.process = subprocess.Popen(command, env=os.environ | self.environment, stdout=subprocess.PIPE, text=True)
        self.output = ""
        while "Log in" not in self.output:
            line = self.process.stdout.readline()
            assert line, f"`up` ended early. See {self.home / 'airflow'}."
            self.output += line
        self.passwords = json.loads((self.home / "airflow" / "passwords.json").read_text())
        self.api = Api(self.url, self.passwords["admin"])

    def processes(self):
        owner = psutil.Process(self.process.pid)
        return [owner, *owner.children(recursive=True)]

    def kill(self):
        """kill -9 of every process. `start` brings it back on the same port."""
        processes = self.processes()
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.communicate()
        psutil.wait_procs(processes, timeout=10)
