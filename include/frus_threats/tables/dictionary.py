"""The data dictionary, as Markdown. `make docs` writes it to docs/."""

from frus_threats.tables import GROUPS

INTRODUCTION = """# Data dictionary

The tables and views of `frus.duckdb`. This page is generated from their declarations by `make docs`, and the
same text is in the database as comments."""


def render() -> str:
    parts = [INTRODUCTION]
    for group, tables in GROUPS.items():
        parts.append(f"## {group}")
        for table in tables:
            rows = [
                f"| `{name}` | {type_} | {meaning.replace('|', '&#124;')} |" for name, type_, meaning in table.columns
            ]
            parts += [
                f"### `{table.name}`" + (" (view)" if table.is_view else ""),
                table.meaning,
                "\n".join(["| Column | Type | Meaning |", "|---|---|---|", *rows]),
            ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    print(render(), end="")
