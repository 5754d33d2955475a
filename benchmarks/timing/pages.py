"""Times the workbench's pages through Airflow's API server, login and compression included.

    python benchmarks/timing/pages.py HOME

It works on a linked copy of the home, so the labels that it gives are thrown away.
"""

import argparse
import html
import random
import re
import time
from collections import defaultdict
from pathlib import Path

import httpx
import numpy as np
import psutil
from figures import report
from homes import scratch_copy

from frus_threats.search.steps import index_text
from frus_threats.settings import Settings
from frus_threats.steps import run_step
from frus_threats.store import Store

WORDS = ["ultimatum", "blockade", "nuclear war", "Soviet", "access Berlin", "the", "détente", "U.S. policy", "Quemoy"]
WORDS += ["blockad* OR quarantine", "threat -Berlin"]
PHRASES = ["free city", "peace treaty", "of the", "use of force", "the United States", "balance of power"]
FILTERS = [{"sender": "Dulles"}, {"recipient": "President"}, {"kind": "telegram"}, {"from": "1958", "to": "1962"}]
FILTERS += [{"min_score": "0.5"}, {"flagged": "on"}, {"page": "40"}, {}, {}]
FILTERS += [{"speaker": "Khrushchev"}, {"source": "Soviet Union"}]


def main() -> None:
    # Importing `homes` has put the tests' folder on the path.
    from airflow_server import pages_server

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--requests", type=int, default=60, help="of each kind")
    options = parser.parse_args()
    with scratch_copy(options.home) as home:
        store = Store(Settings.load(home))
        run_step(store, index_text)
        with pages_server(store) as server, httpx.Client(base_url=server.url, timeout=600) as client:
            login = {"username": "admin", "password": server.passwords["admin"]}
            client.cookies["_token"] = client.post("/auth/token", json=login).json()["access_token"]
            timer = Timer(client, server.process)
            browse(store, timer, options.requests)
        timer.report()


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
        for kind, times in self.times.items():
            wall, cpu = 1000 * np.array(times).T
            if len(times) == 1:
                report(kind, ms=wall[0], cpu_ms=cpu[0])
            else:
                high, cpu_high = np.percentile([wall, cpu], 95, axis=1)
                report(kind, median_ms=np.median(wall), p95_ms=high, slowest_ms=wall.max(), p95_cpu_ms=cpu_high)
        report("The server's memory", gb=self.memory / 1e9)


def _cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def browse(store: Store, timed: Timer, requests: int) -> None:
    """No request is left out as a warm-up. The first is the one that `up` makes before it prints the address."""
    pick = random.Random(1).choice
    with store.connect() as files:
        documents = files.sql("SELECT volume || '/' || document FROM documents ORDER BY 1").fetchall()
        collections = [row[0] for row in files.sql("SELECT DISTINCT collection FROM series ORDER BY 1").fetchall()]
    grains, constructs = ["week", "month", "quarter", "year"], ["threat", "danger", "issued"]
    timed("start (`up` waits for it)", "static/icon.svg")
    links = re.findall(r'href="/frus/search\?([^"]+)"', timed("first page", ""))
    timed("first search", "search", q="the", order="score", speaker="Khrushchev")
    for _ in range(requests):
        timed("overview", "", grain=pick(grains), construct=pick(constructs))
        timed("figure", "figure", collection=pick(collections), grain=pick(grains), view=pick(["series", "fears"]))
        timed("period's sentences", "search", **httpx.QueryParams(html.unescape(pick(links))))
        timed("document", f"documents/{pick(documents)[0]}")
        for match, queries in (("words", WORDS), ("stems", WORDS), ("phrase", PHRASES)):
            scope = {"collection": pick(["", "", *collections[:1]]), "order": pick(["date", "score"])}
            timed(f"search by {match}", "search", q=pick(queries), match=match, **scope, **pick(FILTERS))
    for queue in ("random", "uncertain", "second_opinion"):
        for _ in range(requests):
            chosen = {"construct": pick(constructs), "collection": pick(["", *collections])}
            page = timed(f"opening: {queue}", "label", queue=queue, **chosen)
        page = timed(f"opening: {queue}", "label", queue=queue)
        for _ in range(requests):
            fields = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)">', page))
            page = timed(f"next: {queue}", "label", fields | {"answer": pick(["yes", "no", "no"])})
    for _ in range(requests):
        for page in ("status", "models", "constructs", "label/history", "agreement"):
            listed = timed(page, page)
        disagreement = pick(re.findall(r'href="/frus/agreement/sentence\?([^"]+)"', listed))
        timed("a disagreement", "agreement/sentence", **httpx.QueryParams(html.unescape(disagreement)))


if __name__ == "__main__":
    main()
