"""The services of docker-compose.yaml as local processes, with its commands and settings, on loopback."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psutil
from airflow_server import Api, free_port, wait_for

from frus_threats.orchestration.processes import Family

ROOT = Path(__file__).parents[2]
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"], str(ROOT / ".venv/compose/bin")])


def compose_config(folder, *arguments):
    return subprocess.run(
        ["docker-compose", "--file", ROOT / "docker-compose.yaml", *arguments, "config", "--format", "json"],
        env={"PATH": PATH, "FRUS_SOURCE": str(folder / "source")},
        capture_output=True,
        text=True,
    )


def compose_services(folder):
    subprocess.run(["make", "--silent", "--file", ROOT / "Makefile", ".env"], cwd=folder, check=True)
    done = compose_config(folder, "--env-file", folder / ".env")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["services"]


class Cluster:
    def __init__(self, folder):
        self.folder, self.home = folder, folder / "data" / "frus"
        self.ports = {name: free_port() for name in ("postgres", "redis", "api-server")}
        text = json.dumps(compose_services(folder))
        for inside, here in {
            "@postgres:5432": f"@127.0.0.1:{self.ports['postgres']}",
            "@redis:6379": f"@127.0.0.1:{self.ports['redis']}",
            "api-server:8080": f"127.0.0.1:{self.ports['api-server']}",
            "localhost:8080": f"127.0.0.1:{self.ports['api-server']}",
            '"/data/': f'"{folder}/data/',
            "/opt/frus-threats": str(ROOT),
        }.items():
            text = text.replace(inside, here)
        self.services = json.loads(text)
        self.family = Family(folder / "processes.json")
        self.workers = []

    @contextmanager
    def running(self):
        with tempfile.TemporaryDirectory() as postgres_data:
            try:
                self._start_postgres(Path(postgres_data))
                self._start("redis", "--bind", "127.0.0.1", "--port", self.ports["redis"], "--dir", self.folder)
                assert self._start("setup").wait() == 0, (self.folder / "setup.log").read_text()
                self._start("api-server", "--host", "127.0.0.1", "--port", self.ports["api-server"])
                self._start("scheduler")
                self._start("dag-processor")
                for number in range(self.services["worker"]["deploy"]["replicas"]):
                    # In containers, each has a host name and a /tmp of its own.
                    own = ["--celery-hostname", f"worker{number}", "--pid", self.folder / f"worker{number}.pid"]
                    self.workers.append(psutil.Process(self._start("worker", *own, log=f"worker{number}").pid))
                wait_for(lambda: self.is_healthy("api-server"), "the API server")
                password = json.loads((self.home / "airflow" / "passwords.json").read_text())["admin"]
                yield Api(f"http://127.0.0.1:{self.ports['api-server']}", password)
            finally:
                self.family.stop()

    def is_healthy(self, name):
        kind, *command = self.services[name]["healthcheck"]["test"]
        if kind == "CMD-SHELL":
            command = ["sh", "-c", command[0].replace("$$(hostname)", "worker0")]
        return subprocess.run(command, env=self._environment(name), capture_output=True).returncode == 0

    def _environment(self, name):
        return {**os.environ, "PATH": PATH, **self.services[name]["environment"]}

    def _start(self, name, *extra, log=None):
        command = [*self.services[name]["command"], *map(str, extra)]
        return self.family.start(command, self._environment(name), self.folder / f"{log or name}.log")

    def _start_postgres(self, folder):
        settings, port = self.services["postgres"]["environment"], str(self.ports["postgres"])
        programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
        (folder / "password").write_text(settings["POSTGRES_PASSWORD"])
        as_owner = []
        if os.geteuid() == 0:
            shutil.chown(folder, "postgres")
            as_owner = ["setpriv", "--reuid", "postgres", "--regid", "postgres", "--clear-groups"]
        user = ["--username", settings["POSTGRES_USER"]]
        login = [*user, "--auth", "scram-sha-256", "--pwfile", folder / "password"]
        subprocess.run([*as_owner, programs / "initdb", *login, folder / "data"], check=True, capture_output=True)
        serve = [programs / "postgres", "-D", folder / "data", "-h", "127.0.0.1", "-p", port, "-k", folder]
        self.family.start([*as_owner, *serve], dict(os.environ), self.folder / "postgres.log")
        create = [programs / "createdb", "--host", "127.0.0.1", "--port", port, *user, settings["POSTGRES_DB"]]
        environment = {"PGPASSWORD": settings["POSTGRES_PASSWORD"]}
        wait_for(lambda: subprocess.run(create, env=environment, capture_output=True).returncode == 0, "Postgres", 60)
