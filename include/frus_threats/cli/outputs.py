"""`report` and `export`."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path

from frus_threats.errors import FrusError, NotMadeYet
from frus_threats.settings import DEMO_NOTICE
from frus_threats.store import Store
from frus_threats.store.datasets import CORPUS


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser("report", help="write the HTML report and its figures, and print where")
    parser.set_defaults(handler=report)

    parser = subparsers.add_parser(
        "export", help="freeze all tables as Parquet, CSV and Stata, to deposit with an article"
    )
    parser.add_argument("folder", nargs="?", type=Path, help="a new folder (default: one under $FRUS_HOME/exports)")
    parser.add_argument("--all-stata", action="store_true", help="write tables of over a million rows for Stata too")
    parser.set_defaults(handler=export)


def report(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.pipeline import write_report
    from frus_threats.report.write import report_path
    from frus_threats.steps import run_step

    _require_corpus(store)
    run_step(store, write_report)
    print(report_path(store))


def export(args: argparse.Namespace, store: Store) -> None:
    from frus_threats.labels.journal import answers_since_refresh
    from frus_threats.report.export import export

    _require_corpus(store)
    print(export(store, args.folder, args.all_stata))
    # A damaged journal is no reason to fail, since the release is of the tables.
    with suppress(FrusError):
        if newer := answers_since_refresh(store):
            note = f"Labels given since the last refresh are not in this release: {newer:,}. Run, and export again."
            print(note, file=sys.stderr)


def _require_corpus(store: Store) -> None:
    if not CORPUS.all(store):
        raise NotMadeYet(f"Nothing is loaded in {store.home}.")
    if store.settings.demo:
        print(DEMO_NOTICE)
