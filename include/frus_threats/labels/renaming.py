"""Renaming a construct, retiring it and bringing it back. Its labels stay through all three."""

from frus_threats.labels.construct_events import record_event
from frus_threats.labels.construct_rules import checked_name
from frus_threats.labels.constructs import check_unused, own_construct
from frus_threats.labels.journal import open_journal
from frus_threats.store import Store

TABLES_WITH_CONSTRUCTS = """
SELECT tables.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
WHERE tables.type = 'table' AND columns.name = 'construct'
"""


def rename(store: Store, name: str, new_name: str, author: str) -> str:
    """Returns the new name as it is stored. Users reach it through `models.following.rename_unless_pinned`."""
    new_name = checked_name(new_name)
    with open_journal(store, write=True) as journal:
        name = own_construct(journal, name, even_if_retired=True).name
        if new_name != name:
            check_unused(journal, new_name, except_by=name)
            journal.execute("UPDATE constructs SET name = ? WHERE name = ?", [new_name, name])
            for (table,) in journal.execute(TABLES_WITH_CONSTRUCTS).fetchall():
                journal.execute(f'UPDATE "{table}" SET construct = ? WHERE construct = ?', [new_name, name])
            record_event(journal, author, new_name, "renamed", name)
    return new_name


def set_retired(store: Store, name: str, author: str, retired: bool) -> bool:
    """Returns whether that is a change. A retired construct is no longer labelled, trained or measured."""
    with open_journal(store, write=True) as journal:
        construct = own_construct(journal, name, even_if_retired=True)
        if construct.retired != retired:
            record_event(journal, author, construct.name, "retired" if retired else "restored")
    return construct.retired != retired
