"""`run`, `up`, `publish` and `paths`."""

import argparse
import logging
import sys
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from frus_threats.errors import FrusError
from frus_threats.settings import DEMO_NOTICE, SHIPPED
from frus_threats.store import Store
from frus_threats.store.datasets import CHOSEN, CORPUS, IN_USE
from frus_threats.store.integrity import mend

WAIT_SECONDS = 30
RUN_LOCK = "run"


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser("run", help="load the documents, score them, and update all estimates")
    parser.add_argument("--collection", action="append", metavar="NAME", help="load only this one; may be repeated")
    parser.add_argument(
        "--quick", action="store_true", help="train no encoder; on a first run, use only the fast, rough classifier"
    )
    parser.add_argument("--ingest-only", action="store_true", help="load the text, but train and score nothing")
    volumes: dict[str, Any] = {"action": "append", "default": [], "metavar": "VOLUME"}
    parser.add_argument("--force", help="fetch and read this volume again, even if it is unchanged", **volumes)
    parser.add_argument(
        "--accept-loss", help="load this volume even if it has lost over a tenth of its text", **volumes
    )
    parser.set_defaults(handler=run)

    parser = subparsers.add_parser("up", help="start the workbench and Airflow's nightly runs, on this machine only")
    parser.add_argument("--port", type=int, default=8080, help="default: %(default)s")
    parser.set_defaults(handler=up)

    parser = subparsers.add_parser("publish", help="copy finished results into the database frus.duckdb, or rebuild it")
    parser.set_defaults(handler=publish)

    parser = subparsers.add_parser("paths", help="print where the DAGs or the plugin are, for an Airflow of your own")
    parser.add_argument("folder", choices=["dags", "plugins"])
    parser.set_defaults(handler=lambda args, store: print(SHIPPED / args.folder))


def run(args: argparse.Namespace, store: Store) -> int:
    from frus_threats.collections import is_own, load_collections
    from frus_threats.sources import open_source

    settings, runs = store.settings, _ingests(args, store)
    own = {f"ingest_{name}" for name, each in load_collections(settings).items() if each.archive == "own"}
    logging.basicConfig(format="%(message)s")
    mend(store)
    may_be_own_alone = bool(own) and not args.collection and all(map(is_own, CORPUS.all(store)))
    try:
        offered = open_source(settings).listing(lambda volume: may_be_own_alone)
    except FrusError as error:
        runs = {dag: params for dag, params in runs.items() if dag in own}
        if not runs and (args.ingest_only or not CORPUS.all(store)):
            raise
        going_on = "your own documents, and " * bool(runs) + "the volumes that are already loaded"
        print(f"{error}\nGoing on with {going_on}.", file=sys.stderr)
        # The source may be mistyped. But a run that knew nothing of the collections file would drop its documents.
        changes = settings.remember(with_source=False)
    else:
        changes = settings.remember()
        if may_be_own_alone and not offered:
            runs = {dag: params for dag, params in runs.items() if dag in own}
            print("The source has no FRUS volumes. Going on with your own documents.")
    for change in changes:
        print(change)
    if not args.ingest_only:
        runs["refresh_models"] = {"quick": args.quick}

    if settings.demo:
        print(DEMO_NOTICE)
    return run_once(store, runs)


def is_running(store: Store) -> bool:
    """Whether a `run` is under way in this home."""
    from filelock import Timeout

    try:
        with store.lock(RUN_LOCK).acquire(blocking=False):
            return False
    except OSError as error:
        # A home that cannot be written has no run.
        return isinstance(error, Timeout)


def _run_dags(store: Store, runs: dict[str, dict[str, Any]], log_file: Path) -> list[str]:
    from filelock import Timeout

    from frus_threats.orchestration.runner import run_dags

    with ExitStack() as held:
        # The lock only tells other commands of the run. Two runs may go on at once.
        with suppress(Timeout):
            held.enter_context(store.lock(RUN_LOCK).acquire(timeout=1))
        return run_dags(store, runs, log_file)


def run_once(store: Store, runs: dict[str, dict[str, Any]]) -> int:
    """Runs the DAGs with their params, publishes, and prints the status. Returns the command's exit status."""
    from frus_threats.cli.status import print_status

    settings, log_file = store.settings, store.home / "logs" / f"run-{datetime.now():%Y%m%d-%H%M%S}.log"
    print(f"Source: {settings.source}\nLog:    {log_file}", flush=True)
    failures = _run_dags(store, runs, log_file)
    chosen, in_use = CHOSEN.get(store), IN_USE.get(store)
    if not failures and "refresh_models" in runs and chosen and in_use and chosen.key != in_use.key:
        # Under the scheduler, a new encoder starts this run by itself.
        failures = _run_dags(store, {"refresh_models": {"quick": True}}, log_file)
    try:
        _publish_when_free(store)
    except FrusError as error:
        failures.append(str(error))
    print()
    print_status(store)
    if settings.demo:
        print("\nNext, try `frus-threats --demo report` or `frus-threats --demo up`.")
    for cause in dict.fromkeys("\n".join(failures).splitlines()):
        print(f"FAILED: {cause}", file=sys.stderr)
    return int(bool(failures))


def _ingests(args: argparse.Namespace, store: Store) -> dict[str, dict[str, Any]]:
    """The params of each ingest DAG that is to run."""
    from frus_threats.collections import find_collection, load_collections

    wanted = [find_collection(store.settings, name) for name in args.collection or ()]
    wanted = wanted or [each for each in load_collections(store.settings).values() if each.runs_by_default]
    runs: dict[str, dict[str, Any]] = {
        each.name: {"required": bool(args.collection), "force": [], "accept_loss": []} for each in wanted
    }
    for option in ("force", "accept_loss"):
        for volume in getattr(args, option):
            if not (name := next((each.name for each in wanted if each.loads(volume)), None)):
                raise FrusError(f"{volume} is in none of the collections of this run. Add --collection all.")
            runs[name][option].append(volume)
    return {f"ingest_{name}": params for name, params in runs.items()}


def up(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.orchestration.server import serve

    if store.settings.demo:
        print(DEMO_NOTICE)
    serve(store, args.port)


def publish(args: argparse.Namespace, store: Store) -> None:
    logging.basicConfig(format="%(message)s")
    print(f"{store.settings.database}: {_publish_when_free(store)}")


def _publish_when_free(store: Store) -> str:
    from frus_threats.publishing.database import DatabaseHeld
    from frus_threats.publishing.publish import publish

    try:
        return str(publish(store, WAIT_SECONDS))
    except DatabaseHeld as held:
        raise FrusError(f"{held} Nothing is lost: `frus-threats publish`, or the next run, catches up.") from held
