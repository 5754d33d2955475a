"""The record of imports, and taking one back whole. Its answers stay in the history, marked as undone."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from frus_threats.errors import FrusError
from frus_threats.labels.journal import Answer, add_answers, open_journal
from frus_threats.labels.journal_file import Journal
from frus_threats.store import Store

_IMPORTS = """
    SELECT imports.id, imported_at, sheet, replace(group_concat(DISTINCT construct), ',', ', '),
        replace(group_concat(DISTINCT coder), ',', ', '), count(*), count(undone_at)
    FROM imports JOIN history ON history.id BETWEEN first_answer AND last_answer
    GROUP BY imports.id ORDER BY imports.id
"""


class Import(NamedTuple):
    number: int
    imported_at: str
    sheet: str
    constructs: str
    coders: str
    labels: int
    withdrawn: int


def add_import(journal: Journal, sheet: Path, answers: Sequence[Answer]) -> int | None:
    """Adds the answers, and gives the import's number."""
    last = "(SELECT coalesce(max(id), 0) FROM answers)"
    (before,) = journal.execute(f"SELECT {last}").fetchone()
    add_answers(journal, answers)
    # A file's name need not be valid UTF-8.
    name = sheet.name.encode(errors="replace").decode()
    insert = f"INSERT INTO imports (sheet, first_answer, last_answer) VALUES (?, ?, {last})"
    return journal.execute(insert, [name, before + 1]).lastrowid


def imports(store: Store) -> list[Import]:
    with open_journal(store) as journal:
        return _imports(journal)


def withdraw(store: Store, which: str) -> str:
    """Says what was withdrawn. `which` is an import's number, or its sheet."""
    with open_journal(store, write=True) as journal:
        chosen = _named(_imports(journal), which)
        undone = journal.execute(
            "INSERT OR IGNORE INTO undone (answer) SELECT answers.id FROM imports "
            "JOIN answers ON answers.id BETWEEN first_answer AND last_answer WHERE imports.id = ?",
            [chosen.number],
        ).rowcount
    if not undone:
        return f"unchanged: import {chosen.number}, of {chosen.sheet}, is withdrawn already"
    return (
        f"Withdrew {undone:,} labels of {chosen.constructs} by {chosen.coders}: import {chosen.number}, of "
        f"{chosen.sheet}. They stay in label_history, and any that they replaced count again.\n"
        "The next refresh takes them out of the estimates. To bring them back, import the sheet again."
    )


def _imports(journal: Journal) -> list[Import]:
    return [Import(*row) for row in journal.execute(_IMPORTS)]


def _named(known: list[Import], which: str) -> Import:
    named = [each for each in known if str(each.number) == which]
    if not (named := named or [each for each in known if each.sheet == Path(which).name]):
        raise FrusError(f"This home has recorded no import {which!r}. `frus-threats labels imports` lists them.")
    standing = [each for each in named if each.withdrawn < each.labels]
    if len(standing) > 1:
        choices = (
            f"{each.number}: {each.labels:,} labels of {each.constructs} by {each.coders}, at {each.imported_at} UTC"
            for each in standing
        )
        raise FrusError("\n  ".join([f"{which} was imported more than once. Give the import's number:", *choices]))
    return (standing or named)[-1]
