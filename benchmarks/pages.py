"""Times the workbench's pages through Airflow's API server, login and compression included.

    python benchmarks/pages.py HOME [--copies 10]

It works on a linked copy of the home, so the labels that it gives are thrown away. `--copies` shows each volume
that many times under new ids, to try the size of the whole archive.
"""

import argparse
import html
import json
import os
import random
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import numpy as np
import psutil
import pyarrow as pa

from frus_threats.orchestration.environment import airflow_environment
from frus_threats.orchestration.logins import write_passwords
from frus_threats.orchestration.server import HOST, server_settings
from frus_threats.search.steps import index_text
from frus_threats.settings import Settings
from frus_threats.steps import run_step
from frus_threats.store import Store

WORDS = ["ultimatum", "blockade", "nuclear war", "Soviet", "access Berlin", "the", "détente", "U.S. policy", "Quemoy"]
PHRASES = ["free city", "peace treaty", "of the", "use of force", "the United States", "balance of power"]
FILTERS = [{"sender": "Dulles"}, {"recipient": "President"}, {"kind": "telegram"}, {"from": "1958", "to": "1962"}]
FILTERS += [{"min_score": "0.5"}, {"flagged": "on"}, {"page": "40"}, {}, {}]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--copies", type=int, default=1)
    parser.add_argument("--requests", type=int, default=60, help="of each kind")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.home.resolve().parent) as folder:
        for part in ("records", "outputs"):
            shutil.copytree(options.home / part, Path(folder) / part, copy_function=os.link)
        store = Store(Settings.load(Path(folder)))
        multiply(store, options.copies)
        print(run_step(store, index_text))
        corpus = store.records("corpus").values()
        print(f"{len(corpus)} volumes, {sum(record.info['sentences'] for record in corpus):,} sentences in the frame")
        with api_server(store) as (client, server):
            timer = Timer(client, server)
            browse(store, timer, options.requests)
            timer.report()


def multiply(store: Store, copies: int) -> None:
    """Copies the text and scores of each volume. The copies join no collection."""
    for record in store.live():
        if record.name.partition("/")[0] not in ("corpus", "scores", "states"):
            continue
        for volume in (f"{record.volume}x{copy}" for copy in range(1, copies)):
            name = record.name.replace(str(record.volume), volume)
            shared = {file.name: file for file in (store.home / record.folder).glob("*")}
            # The pages find the large tables by their record, so only the small ones need the new id.
            renamed = {}
            for table in record.tables.keys() & {"volumes", "documents", "correspondents"}:
                rows = store.read(record, table)
                renamed[table] = rows.set_column(0, "volume", pa.array([volume] * len(rows), pa.string()))
            staged = store.stage(name, record.key, renamed, volume=volume, info=record.info)
            (store.home / staged.folder).mkdir(exist_ok=True)
            for file, path in shared.items():
                with suppress(FileExistsError):
                    os.link(path, store.path(staged, file))
            staged.tables.update(record.tables)
            store.commit(staged)


@contextmanager
def api_server(store: Store) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    """Without the scheduler, which would start the night's work on the copy."""
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    home = store.home / "airflow"
    environment = airflow_environment(store.settings, home) | server_settings(home, port)
    write_passwords(home / "passwords.json")
    airflow = [sys.executable, "-m", "airflow"]
    subprocess.run([*airflow, "db", "migrate"], env=environment, check=True, capture_output=True)
    server = psutil.Popen([*airflow, "api-server"], env=environment, stdout=subprocess.DEVNULL)
    try:
        transport = httpx.HTTPTransport(retries=9)
        with httpx.Client(base_url=f"http://{HOST}:{port}", transport=transport, timeout=600) as client:
            login = {"username": "admin", "password": json.loads((home / "passwords.json").read_bytes())["admin"]}
            client.cookies["_token"] = client.post("/auth/token", json=login).json()["access_token"]
            yield client, server
    finally:
        server.terminate()
        server.wait()


class Timer:
    def __init__(self, client: httpx.Client, server: psutil.Process) -> None:
        self.client, self.server = client, server
        self.times: dict[str, list[tuple[float, float]]] = defaultdict(list)
        self.memory = 0

    def __call__(self, kind: str, path: str, form: dict | None = None, /, **query: str) -> str:
        processes = [self.server, *self.server.children(recursive=True)]
        cpu, start = _cpu_seconds(processes), time.perf_counter()
        method = "POST" if form else "GET"
        page = self.client.request(method, f"/frus/{path}", params=query, data=form, follow_redirects=True)
        self.times[kind].append((time.perf_counter() - start, _cpu_seconds(processes) - cpu))
        self.memory = max(self.memory, sum(process.memory_info().rss for process in processes))
        return page.raise_for_status().text

    def report(self) -> None:
        print(f"{'milliseconds':24}{'median':>8}{'95th':>8}{'slowest':>9}{'CPU, 95th':>11}")
        for kind, times in self.times.items():
            wall, cpu = 1000 * np.array(times).T
            print(
                f"{kind:24}{np.median(wall):8.0f}{np.percentile(wall, 95):8.0f}{wall.max():9.0f}"
                f"{np.percentile(cpu, 95):11.0f}"
            )
        print(f"server memory at most {self.memory / 1e6:,.0f} MB; load average {os.getloadavg()[0]:.1f}")


def _cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def browse(store: Store, timed: Timer, requests: int) -> None:
    """No request but the server's very first is left out as a warm-up."""
    pick = random.Random(1).choice
    with store.connect() as files:
        documents = files.sql("SELECT volume || '/' || document FROM documents ORDER BY 1").fetchall()
        collections = [row[0] for row in files.sql("SELECT DISTINCT collection FROM series ORDER BY 1").fetchall()]
    grains, constructs = ["week", "month", "quarter", "year"], ["threat", "danger", "issued"]
    links = re.findall(r'href="/frus/search\?([^"]+)"', timed("first request", ""))
    for _ in range(requests):
        timed("overview", "", grain=pick(grains), construct=pick(constructs))
        timed("figure", "figure", collection=pick(collections), grain=pick(grains), view=pick(["series", "fears"]))
        timed("period's sentences", "search", **httpx.QueryParams(html.unescape(pick(links))))
        timed("document", f"documents/{pick(documents)[0]}")
        for match, queries in (("words", WORDS), ("stems", WORDS), ("phrase", PHRASES)):
            scope = {"collection": pick(["", "", *collections[:1]]), "order": pick(["date", "score"])}
            timed(f"search by {match}", "search", q=pick(queries), match=match, **scope, **pick(FILTERS))
        for page in ("status", "models", "constructs", "agreement"):
            timed(page, page)
    for queue in ("random", "uncertain", "second_opinion"):
        page = timed("opening a queue", "label", queue=queue)
        for _ in range(requests):
            fields = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)">', page))
            page = timed(f"next: {queue}", "label", fields | {"answer": pick(["yes", "no", "no"])})


if __name__ == "__main__":
    main()
