"""Which constructs have been renamed or retired. That is each home's own affair, and no merge changes it."""

from typing import Literal

from frus_threats.labels.journal_file import Journal


def record_event(
    journal: Journal,
    author: str,
    construct: str,
    event: Literal["renamed", "retired", "restored"],
    former_name: str | None = None,
) -> None:
    journal.execute(
        "INSERT INTO construct_events (author, construct, event, former_name) VALUES (?, ?, ?, ?)",
        [author, construct, event, former_name],
    )


def present_names(journal: Journal) -> dict[str, str]:
    """By former name. No name ever passes to another construct, so a sheet or a model that has one is never misread."""
    renames = journal.execute("SELECT former_name, construct FROM construct_events WHERE former_name != construct")
    return dict(map(tuple, renames))


def retired_names(journal: Journal) -> set[str]:
    last = journal.execute("SELECT max(id), construct, event FROM construct_events WHERE event != 'renamed' GROUP BY 2")
    return {row["construct"] for row in last if row["event"] == "retired"}
