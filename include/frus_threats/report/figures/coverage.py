"""What a figure rests on and what it lacks: its sources, the documents left out, and the volumes that are missing."""

from datetime import date

from frus_threats.archives.frus import covered_years
from frus_threats.collections import is_own
from frus_threats.questions.releases import CollectionGaps
from frus_threats.report.figures.drawing import Row
from frus_threats.report.figures.periods import dates_text, period_sql
from frus_threats.report.figures.scope import Scope
from frus_threats.report.formats import listing, volume_name
from frus_threats.tables.corpus import LATEST

MOST_MISSING_NAMED, MOST_SOURCES_NAMED = 6, 8


def missing_volumes(scope: Scope) -> list[Row]:
    """Those that the collection lists and lacks, with the years of their titles."""
    return [
        {"volume": name, "first": first and date(first, 1, 1), "last": last and date(last, 12, 31)}
        for name in sorted({name for each in _defined(scope) for name in each["missing"]})
        for first, last in [covered_years(name)]
    ]


def gaps(scope: Scope) -> list[str]:
    """What the collection lacks, in words."""
    notes = []
    if not _defined(scope):
        notes.append("This collection's list of volumes is not at hand, so some may be missing.")
    if missing := missing_volumes(scope):
        notes.append(_missing_text(scope, missing))
    elif any(each["has_patterns"] for each in _defined(scope)):
        notes.append(f"Volumes loaded: {len(scope.volumes):,}. The collection may have others that the source lacks.")
    if unread := sum(scope.gaps["unread"].get(row["volume"], 0) for row in scope.volumes):
        notes.append(f"Rows or files that could not be read: {unread:,}.")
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
        *_across_dates(scope),
        f"Source: {'; '.join(frus + authors) or scope.name}.",
    ]


def _defined(scope: Scope) -> list[CollectionGaps]:
    return [each for name, each in scope.gaps["collections"].items() if name in scope.collections]


def _across_dates(scope: Scope) -> list[str]:
    """On the documents that are dated too vaguely for the bounds or the event of a share that is no period's."""
    choices = scope.choices
    if choices.is_over_time and not scope.question.compare:
        return []
    starts = [choices.first, *(each.date for each in choices.marked if not scope.question.by)]
    across = [f"date < '{day}' AND {LATEST} >= '{day}'" for day in starts]
    across.append(f"date <= '{choices.last}' AND {LATEST} > '{choices.last}'")
    [found] = scope.of_documents("count(*) AS documents", f"WHERE {' OR '.join(across)}")
    note = "Documents whose month or year spans one of the chosen dates are left out: {documents:,}."
    return [note.format(**found)] * bool(found["documents"])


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
