"""`frus-threats sql`."""

import argparse
import os
import re
import sys
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from frus_threats.cli.text_table import SHOWN_ROWS, print_first_rows
from frus_threats.errors import FrusError
from frus_threats.settings import DEMO_NOTICE
from frus_threats.store import Store
from frus_threats.text_files import decoded, read_bytes

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# Other statements, such as SET or CREATE, answer only with a status.
QUERIES = {"SELECT", "EXPLAIN", "CALL", "PRAGMA", "EXECUTE"}


def add_commands(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser("sql", help="query the database, read-only")
    parser.add_argument("query", metavar="QUERY", help="SQL, the path of a .sql file, or - for standard input")
    parser.add_argument("--csv", action="store_true", help="print all rows as CSV")
    parser.set_defaults(handler=sql)


def sql(args: argparse.Namespace, store: Store) -> None:
    import duckdb

    from frus_threats.publishing.database import open_published

    if store.settings.demo:
        print(DEMO_NOTICE, file=sys.stderr)
    with open_published(store) as connection:
        try:
            connection.execute("SET enable_progress_bar = false")
            statements = connection.extract_statements(_query_text(args.query))
            if not statements:
                raise FrusError("The query is empty.")
            shown = [at for at, each in enumerate(statements) if each.type.name in QUERIES] or [len(statements) - 1]
            if args.csv and len(shown) > 1:
                raise FrusError(f"These are {len(shown)} queries, and a CSV file holds one. Run each by itself.")
            for at, statement in enumerate(statements):
                result = connection.execute(statement)
                if at in shown[1:]:
                    print()
                if at in shown:
                    _print(result, args.csv)
        except duckdb.Error as error:
            raise FrusError(str(error)) from error


def _print(result: DuckDBPyConnection, as_csv: bool) -> None:
    header = [column[0] for column in result.description]
    if as_csv:
        from frus_threats.sheets import write_csv

        write_csv(sys.stdout, header, chain.from_iterable(iter(lambda: result.fetchmany(4096), [])))
        return
    print_first_rows(header, result.fetchmany(SHOWN_ROWS + 1))


def _query_text(argument: str) -> str:
    # Unlike Path.exists, os.path.exists takes a query that is too long to be a file's name.
    is_file = os.path.exists(argument) or re.fullmatch(r"(?!.* -- ).*\.sql", argument, re.IGNORECASE)  # noqa: PTH110
    if argument == "-":
        text = decoded(sys.stdin.buffer.read(), "The input")
    elif is_file:
        text = decoded(read_bytes(Path(argument)), argument)
    else:
        text = decoded(os.fsencode(argument), "The query")
    return re.sub(r"\r\n?", "\n", text)
