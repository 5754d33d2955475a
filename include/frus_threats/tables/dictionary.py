"""The data dictionary, as Markdown. `make docs` writes it to docs/."""

from frus_threats.tables import GROUPS
from frus_threats.tables.declare import Column, Table

INTRODUCTION = """# Data dictionary

The tables and views of `frus.duckdb`, and the meaning of each column. Most analyses start from `series` (shares over
time), `dyad_series` and `dyad_years` (who fears whom), or `scores` joined to `sentences` and `documents`. A table's key
is the columns that identify a row. Shares run from 0 to 1, and `docs/glossary.md` explains the other terms.

`make docs` generates this page, and the same text is in the database as comments."""


def render() -> str:
    parts = [INTRODUCTION]
    for group, tables in GROUPS.items():
        parts.append(f"## {group}")
        for table in tables:
            rows = [_row(table, column) for column in table.columns]
            key = f" Key: {', '.join(f'`{name}`' for name in table.key)}." * bool(table.key)
            parts += [
                f"### `{table.name}`" + (" (view)" if table.is_view else ""),
                table.meaning + key,
                "\n".join(["| Column | Type | Meaning |", "|---|---|---|", *rows]),
            ]
    return "\n\n".join(parts) + "\n"


def _row(table: Table, column: Column) -> str:
    notes = [column.type, *["or null"] * (column.name in table.nullable)]
    if column.between:
        least, greatest = column.between
        notes.insert(1, f"{least} or more" if greatest is None else f"{least} to {greatest}")
    return f"| `{column.name}` | {', '.join(notes)} | {column.meaning.replace('|', '&#124;')} |"


if __name__ == "__main__":
    print(render(), end="")
