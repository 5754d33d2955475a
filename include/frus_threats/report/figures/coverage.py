"""What a figure rests on and what it lacks: its sources, the documents left out, and the volumes that are missing."""

from datetime import date

from frus_threats.archives.frus import covered_years
from frus_threats.collections import is_own
from frus_threats.report.figures.drawing import Row
from frus_threats.report.figures.periods import dates_text, period_sql
from frus_threats.report.figures.scope import Scope
from frus_threats.report.formats import listing, volume_name

MOST_MISSING_NAMED, MOST_SOURCES_NAMED = 6, 8


def missing_volumes(scope: Scope) -> list[Row]:
    """Those that the collection lists and lacks, with the years of their titles."""
    defined = scope.definitions
    states = {row["volume"]: row["state"] for row in scope.query("SELECT volume, state FROM volume_states", [])}
    loaded = {row["volume"].lower() for row in scope.query("SELECT volume FROM volumes", [])}
    named = {entry.volume for each in defined for entry in each.entries if not entry.is_pattern}
    failed = {name for name, state in states.items() if state in ("missing", "set_aside")}
    wanted = named | {name for name in failed if any(each.lists(name) for each in defined)}
    return [
        {"volume": name, "first": first and date(first, 1, 1), "last": last and date(last, 12, 31)}
        for name in sorted(wanted)
        if name.lower() not in loaded and states.get(name) != "no_documents"
        for first, last in [covered_years(name)]
    ]


def gaps(scope: Scope) -> list[str]:
    """What the collection lacks, in words."""
    notes = []
    if not scope.definitions:
        notes.append("The collections file does not give this collection's volumes, so some may be missing.")
    if missing := missing_volumes(scope):
        notes.append(_missing_text(scope, missing))
    elif any(entry.is_pattern for each in scope.definitions for entry in each.entries):
        notes.append(f"Volumes loaded: {len(scope.volumes):,}. The collection may have others that the source lacks.")
    if own := [row["volume"] for row in scope.volumes if is_own(row["volume"])]:
        left_out = "FROM document_faults WHERE outcome = 'left_out' AND list_contains(?, volume)"
        if faults := scope.query(left_out, [own]):
            notes.append(f"Rows or files that could not be read: {len(faults):,}.")
    return notes


def sources(scope: Scope) -> list[str]:
    """A caption's last sentences: the documents that are left out, and the volumes of those that are drawn."""
    choices = scope.choices
    within = "BETWEEN '{}' AND '{}'".format(*scope.span)
    placed = period_sql(scope.grain) if choices.is_over_time else "date"
    # A comparison keeps the documents that are too vaguely dated for a period.
    drawn = f"{'date' if scope.question.compare else placed} {within}"
    left_out = f"{placed} IS NULL AND coalesce(date {within}, true)"
    if not (choices.is_over_time or choices.start or choices.end):
        drawn, left_out = "true", "false"
    volumes = scope.of_documents(
        f"volume, bool_or({drawn}) AS drawn, count(*) FILTER ({left_out}) AS left_out",
        "WHERE kind != 'editorial_note' GROUP BY volume ORDER BY volume",
    )
    used = [row["volume"] for row in volumes if row["drawn"]]
    undated = sum(row["left_out"] for row in volumes if row["drawn"])
    printed = [volume_name(name) for name in used if not is_own(name)]
    own = [f"“{name.removeprefix('own-')}”" for name in used if is_own(name)]
    frus = [f"Foreign Relations of the United States ({listing(printed, MOST_SOURCES_NAMED)})"] * bool(printed)
    authors = [f"the author's documents ({listing(own)})"] * bool(own)
    vague = f", or one too vague for a {scope.grain}," if choices.is_over_time and scope.grain != "year" else ""
    return [
        *[f"The source's documents with no date{vague} are left out: {undated:,}."] * bool(undated),
        f"Source: {'; '.join(frus + authors) or scope.name}.",
    ]


def _missing_text(scope: Scope, missing: list[Row]) -> str:
    first, last = scope.span
    near = [
        volume_name(row["volume"])
        for row in missing
        if not row["first"] or (row["first"] <= last and first <= row["last"])
    ]
    count = f"The collection is missing {len(missing)} of its {len(missing) + len(scope.volumes)} volumes"
    if len(near) == len(missing):
        return f"{count}: {listing(near, MOST_MISSING_NAMED)}."
    years = dates_text(date(first.year, 1, 1), date(last.year, 12, 31)).removeprefix(", ")
    if near:
        return f"{count}. For the figure's years ({years}) it lacks {listing(near, MOST_MISSING_NAMED)}."
    return f"{count}, but none for the figure's years ({years})."
