"""Which groups a figure is of, which of them it has room to draw, and which is the reference."""

from dataclasses import replace
from datetime import date
from typing import Any

from frus_threats.errors import FrusError
from frus_threats.report.figures import shares, wording
from frus_threats.report.figures.counted import are_picked
from frus_threats.report.figures.periods import FEW_SENTENCES
from frus_threats.report.figures.scope import Scope
from frus_threats.report.figures.shares import Series
from frus_threats.report.formats import group_key, listing

MOST_LEFT_OUT_NAMED = 4


def named(scope: Scope, found: list[Series]) -> list[Series]:
    """Those of --group with their reference, or else all."""
    if not found:
        raise FrusError(f"No document is dated closely enough for a {scope.grain}. Choose a longer --grain.")
    known = {group_key(value) for series in found for value in series.group.values()}
    if unknown := sorted({*map(group_key, scope.choices.groups)} - known):
        raise FrusError(f"No group is named {unknown[0]!r}. There are: {listing(sorted(known), 30)}.")
    is_picked = are_picked(scope.choices, [(*each.group.values(),) for each in found])
    return [each for each, is_kept in zip(found, is_picked, strict=True) if is_kept] or found


def named_shares(scope: Scope, dates: tuple[date, date]) -> list[Series]:
    """The share of each named group over all these dates, and its difference if it is compared."""
    asked = scope.question
    found = named(scope, shares.by_group(scope, asked.by, dates))
    if not asked.compare:
        return found
    sizes: dict[Any, int] = {}
    for series in found:
        *_, value = series.group.values()
        sizes[value] = max(sizes.get(value, 0), series.sentences)
    if len(sizes) < 2:
        raise FrusError("One group is nothing to compare. Name another with --group or --against.")
    if asked.against is not None:
        return found
    # The estimator takes the first of all groups, though it be unnamed or of a few sentences.
    values = sorted({*sizes} - {None})
    first_named = [value for name in scope.choices.groups for value in values if group_key(value) == group_key(name)]
    reference, *_ = first_named or [value for value in values if sizes[value] >= FEW_SENTENCES] or values
    if any(each.rows[0]["against"] == reference for each in found):
        return found
    return named_shares(replace(scope, choices=scope.choices.with_options(against=str(reference))), dates)


def largest(scope: Scope, found: list[Series], most: int) -> tuple[list[Series], list[str]]:
    """As many groups as can be read, and a note on any others."""

    def size(series: Series) -> tuple[int, float]:
        # Groups of sources or domains all have the same sentences.
        return series.sentences, sum(row["estimate"] * row["sentences"] for row in series.rows)

    ranked = sorted(found, key=size, reverse=True)
    enough = ranked if scope.choices.groups or not scope.question.by else with_enough(ranked) or ranked
    kept = {*map(id, enough[:most])}
    # The name of crossed groups has commas of its own.
    form = "“{}”" if len(scope.question.by) > 1 else "{}"
    others = [*dict.fromkeys(form.format(wording.group_name(each)) for each in ranked if id(each) not in kept)]
    note = "The smallest groups ({}) are" if len(others) > 1 else "The smallest group ({}) is"
    notes = [f"{note.format(listing(others, MOST_LEFT_OUT_NAMED))} only in the data."] * bool(others)
    return [each for each in found if id(each) in kept], notes


def with_enough(found: list[Series]) -> list[Series]:
    return [each for each in found if each.sentences >= FEW_SENTENCES]
