"""What frus.duckdb holds: which tables are ours, from which outputs, and whether a user has changed them."""

import glob
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from duckdb import DuckDBPyConnection

from frus_threats.store.query import literal
from frus_threats.tables import TABLES

# It holds the ledger, and any table of ours whose name a user's own table has taken.
OUR_SCHEMA = "frus_threats"
# The ledger is inside the database, so that it is right for whichever copy a user puts back.
LEDGER = f"{OUR_SCHEMA}.published"
# For each table, a hash of its declaration, and the volume (or null) of each output that it holds.
Ledger = dict[str, tuple[str, dict[str, str | None]]]


class Relation(NamedTuple):
    kind: str
    sql_name: str
    has_comment: bool
    columns: list[str]


@dataclass
class Contents:
    ours: dict[str, Relation] = field(default_factory=dict)
    # Only of our tables that are as they were published.
    ledger: Ledger = field(default_factory=dict)
    # Names that we need, and that a table or view of the user's has.
    taken: set[str] = field(default_factory=set)
    # Our tables that hold columns or rows of the user's.
    edited: set[str] = field(default_factory=set)


def read_contents(connection: DuckDBPyConnection, home: Path, compare_rows: bool) -> Contents:
    main, apart = _relations(connection, "main"), _relations(connection, OUR_SCHEMA)
    published = json.loads(connection.execute(f"FROM {LEDGER}").fetchall()[0][0]) if "published" in apart else {}
    found = Contents()
    for name, (declaration, outputs) in published.items():
        if relation := apart.get(name) or (main.pop(name) if name in main and _is_ours(name, main[name]) else None):
            found.ours[name] = relation
            files = [home / folder / f"{name}.parquet" for folder in outputs]
            change = _change(connection, name, relation, files) if compare_rows and relation.kind == "TABLE" else None
            if change is None:
                found.ledger[name] = (declaration, outputs)
            elif change == "added":
                found.edited.add(name)
    found.taken = main.keys() & TABLES.keys()
    return found


def write_ledger(connection: DuckDBPyConnection, ledger: Ledger) -> None:
    connection.execute(f"CREATE OR REPLACE TABLE {LEDGER} AS SELECT {literal(json.dumps(ledger))} AS ledger")


def _relations(connection: DuckDBPyConnection, schema: str) -> dict[str, Relation]:
    rows = connection.execute(
        """SELECT lower(table_name), if(table_type = 'VIEW', 'VIEW', 'TABLE'), table_comment IS NOT NULL, columns
        FROM information_schema.tables JOIN (
            SELECT table_catalog, table_schema, table_name, list(column_name) AS columns
            FROM information_schema.columns GROUP BY ALL
        ) USING (table_catalog, table_schema, table_name)
        WHERE table_catalog = current_database() AND table_schema = """
        + literal(schema)
    )
    return {name: Relation(kind, f'{schema}."{name}"', *rest) for name, kind, *rest in rows.fetchall()}


def _is_ours(name: str, relation: Relation) -> bool:
    """Replacing a table drops its comment. One that still has most of our columns is ours, edited."""
    declared = TABLES[name].column_names if name in TABLES and not TABLES[name].is_view else []
    return relation.has_comment or 2 * len({*declared} & {*relation.columns}) > len(declared)


def _change(connection: DuckDBPyConnection, name: str, relation: Relation, files: list[Path]) -> str | None:
    """Whether a user has "added" to a table, or only "removed" from it. Files that are gone count as the latter."""

    def has_rows(query: str) -> bool:
        return bool(connection.execute(f"FROM ({query}) LIMIT 1").fetchall())

    declared = TABLES[name].column_names if name in TABLES else []
    if not files and has_rows(f"FROM {relation.sql_name}"):
        return "added"
    if not files:
        return None if {*declared} == {*relation.columns} else "removed"
    if not all(file.exists() for file in files):
        return "added" if {*relation.columns} - {*declared} else "removed"
    paths = ", ".join(literal(glob.escape(str(file))) for file in files)
    source = f"read_parquet([{paths}], union_by_name = true, hive_partitioning = false)"
    written = [row[0] for row in connection.execute(f"DESCRIBE FROM {source}").fetchall()]
    if {*relation.columns} - {*written, *declared}:
        return "added"
    row_hash = "hash({})".format(", ".join(f'"{column}"' for column in written if column in relation.columns))
    held, given = (f"SELECT {row_hash} AS row_hash FROM {rows}" for rows in (relation.sql_name, source))
    totals = [connection.execute(f"SELECT count(*), sum(row_hash) FROM ({rows})").fetchall() for rows in (held, given)]
    if totals[0] != totals[1]:
        return "added" if has_rows(f"{held} EXCEPT {given}") else "removed"
    return "removed" if {*written} - {*relation.columns} else None
