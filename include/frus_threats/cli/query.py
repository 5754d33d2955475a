"""`frus-threats sql`."""

import argparse
import sys
from itertools import chain
from pathlib import Path

from frus_threats.cli.text_table import print_table
from frus_threats.errors import FrusError
from frus_threats.settings import DEMO_NOTICE
from frus_threats.store import Store

SHOWN_ROWS = 1000


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser("sql", help="query the database, read-only")
    parser.add_argument("query", metavar="QUERY", help="SQL, the path of a .sql file, or - for standard input")
    parser.add_argument("--csv", action="store_true", help="print all rows as CSV")
    parser.set_defaults(handler=sql)


def sql(args: argparse.Namespace, store: Store) -> None:
    import duckdb

    from frus_threats.publishing.database import open_read_only

    database = store.settings.database
    if not database.exists():
        remedy = "publish" if store.records("corpus") else "run"
        raise FrusError(f"There is no {database}. `frus-threats {remedy}` makes it.")
    if store.settings.demo:
        print(DEMO_NOTICE, file=sys.stderr)
    with open_read_only(database) as connection:
        try:
            connection.execute("SET enable_progress_bar = false")
            result = connection.execute(_query_text(args.query))
            if not result or not result.description:
                raise FrusError("The query is empty.")
            header = [column[0] for column in result.description]
            if args.csv:
                from frus_threats.sheets import write_csv

                write_csv(sys.stdout, header, chain.from_iterable(iter(lambda: result.fetchmany(4096), [])))
                return
            rows = result.fetchmany(SHOWN_ROWS + 1)
        except duckdb.Error as error:
            raise FrusError(str(error)) from error
    print_table(header, rows[:SHOWN_ROWS])
    if len(rows) > SHOWN_ROWS:
        print(f"These are the first {SHOWN_ROWS:,} rows. --csv prints them all.", file=sys.stderr)


def _query_text(argument: str) -> str:
    if argument == "-":
        return sys.stdin.read()
    return Path(argument).read_text(encoding="utf-8-sig") if argument.endswith(".sql") else argument
