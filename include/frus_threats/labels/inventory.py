"""How much a journal holds. Rows are only ever added, so one that holds less than before has lost some."""

from typing import NamedTuple

from frus_threats.labels.journal_file import Journal, format_of


class Kind(NamedTuple):
    noun: str
    # These columns are in every format, and no rename changes them.
    identified_by: tuple[str, ...]
    order: str


KINDS = {
    "answers": Kind("answers", ("fingerprint", "given_at"), "id"),
    "undone": Kind("undos", ("undone_at",), "undone_at"),
    "draws": Kind("draws", ("draw",), "rowid"),
    "constructs": Kind("codebooks", ("codebook",), "id"),
}


class Stock(NamedTuple):
    rows: int
    # Tells a journal from another one of the same length, or longer.
    last: tuple[str, ...]


# By table. An empty table is left out.
Inventory = dict[str, Stock]


def inventory(journal: Journal) -> Inventory:
    found = {}
    for table, kind in KINDS.items() if format_of(journal) else ():
        if rows := journal.execute(f"SELECT count(*) FROM {table}").fetchone()[0]:
            last = f"SELECT {', '.join(kind.identified_by)} FROM {table} ORDER BY {kind.order} DESC LIMIT 1"
            found[table] = Stock(rows, tuple(journal.execute(last).fetchone()))
    return found


def losses(journal: Journal, had: Inventory) -> list[str]:
    """What the journal lacks of `had`, in words."""
    has, lost = inventory(journal), []
    for table, stock in had.items():
        kind, rows = KINDS[table], has[table].rows if table in has else 0
        same = " AND ".join(f"{column} = ?" for column in kind.identified_by)
        if rows < stock.rows:
            lost.append(f"{rows:,} of {stock.rows:,} {kind.noun}")
        elif not journal.execute(f"SELECT 1 FROM {table} WHERE {same}", stock.last).fetchone():
            lost.append(f"other {kind.noun}")
    return lost


def described(held: Inventory) -> str:
    return ", ".join(f"{KINDS[table].noun}: {stock.rows:,}" for table, stock in held.items()) or "empty"
