"""The numbers of a figure: from the tables where a refresh has made them, and else from the estimator."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from itertools import product
from typing import Any

from frus_threats.report.figures.choices import Choices
from frus_threats.report.figures.drawing import Row
from frus_threats.report.figures.periods import FEW_SENTENCES, enough_sentences, period_sql
from frus_threats.report.figures.scope import Scope
from frus_threats.report.formats import records

COLUMNS = ("sentences", "documents", "labels", "estimate", "low", "high", "method", "model_id")
CHECK = ("disagrees", "design_estimate", "design_low", "design_high")
DIFFERENCE = ("against", "compared", "difference", "difference_low", "difference_high")


@dataclass
class Series:
    """The share of one construct, for one pair and one group: a row for each period, or one in all."""

    construct: str
    perceiver: str | None
    source: str | None
    rows: list[Row]
    # The value of each --by.
    group: dict[str, Any] = field(default_factory=dict)

    @property
    def topic(self) -> tuple[str, str | None, str | None]:
        return self.construct, self.perceiver, self.source

    @property
    def columns(self) -> Row:
        """What its rows have in common."""
        pair = {"perceiver": self.perceiver, "source": self.source} if self.perceiver or self.source else {}
        return {"construct": self.construct, **pair, **self.group}

    @property
    def sentences(self) -> int:
        return sum(row["sentences"] for row in self.rows)


def is_stored(choices: Choices) -> bool:
    """Whether the tables can answer, in milliseconds. The estimator takes seconds."""
    asked = choices.question
    own = asked.where or asked.by or asked.compare or asked.people or asked.interval == "sample"
    pairs = [pair for pair in choices.actors if any(pair)]
    whole = choices.who_fears_whom or (all(map(all, pairs)) and (not pairs or [*choices.constructs] == ["threat"]))
    return bool(asked.collection and whole and not own)


def over_time(scope: Scope) -> list[Series]:
    found: list[Series] = []
    for construct, pair in product(scope.choices.constructs, scope.actors):
        if is_stored(scope.choices) and (ready := stored(scope, construct, [pair])):
            found += ready
        else:
            found += _estimated(scope, construct, pair, scope.question.by, scope.window(scope.grain), scope.grain)
    for series in found:
        enough = enough_sentences(series.rows)
        series.rows = [row | {"few_sentences": row["sentences"] < enough} for row in series.rows]
    return found


def by_group(scope: Scope, by: Sequence[str], dates: tuple[date, date]) -> list[Series]:
    return [
        series
        for construct, pair in product(scope.choices.constructs, scope.actors)
        for series in _estimated(scope, construct, pair, by, dates)
    ]


def table(scope: Scope, found: Sequence[Series]) -> list[Row]:
    """The figure's data, with every row under the same columns."""
    shared = {"collection": " ".join(scope.collections)} | (
        {"grain": scope.grain} if scope.choices.is_over_time else {}
    )
    blank = dict.fromkeys(name for each in found for name in shared | each.columns | each.rows[0])
    return [common | row for each in found for common in [blank | shared | each.columns] for row in each.rows]


def stored(scope: Scope, construct: str, pairs: Sequence[tuple[str | None, str | None]]) -> list[Series]:
    """For each pair, or for anyone's fear of anyone. It takes one query, since ten would be half of a page's time."""
    actors = [actor for pair in pairs for actor in pair if actor]
    which = f"{', '.join(CHECK)}, flagged FROM series WHERE construct = ?"
    if actors:
        either = " OR ".join(["(perceiver = ? AND source = ?)"] * len(pairs))
        which = f"flagged, perceiver, source FROM dyad_series WHERE ({either})"
    found = {pair: Series(construct, *pair, []) for pair in pairs}
    for row in scope.query(
        f"""SELECT period, {", ".join(COLUMNS)}, {which}
        AND collection = ? AND grain = ? AND period BETWEEN ? AND ? ORDER BY period""",
        [*(actors or [construct]), *scope.collections, scope.grain, *scope.window(scope.grain)],
    ):
        found[row.get("perceiver"), row.get("source")].rows.append(row)
    return [series for series in found.values() if series.rows]


def _estimated(
    scope: Scope,
    construct: str,
    pair: tuple[str | None, str | None],
    by: Sequence[str],
    dates: tuple[date, date],
    grain: str | None = None,
) -> Iterator[Series]:
    from frus_threats.questions.estimating import answer

    asked, is_dated = scope.question, dates != (date.min, date.max)
    where = [*asked.where, *["date BETWEEN '{}' AND '{}'".format(*dates)] * is_dated]
    question = replace(asked, construct=construct, perceiver=pair[0], source=pair[1], where=where, by=by)
    if grain:
        by_period = [*by, f"{period_sql(grain)} AS period"]
        question = replace(question, by=by_period, compare=False, against=None, holding=())
    compare, periods = question.compare, ["period"] if grain else []
    frame = answer(scope.store, question)
    scope.shadowed.update(frame.attrs["shadowed"])
    names = [*frame.columns[: len(by)]]
    groups: dict[tuple[Any, ...], list[Row]] = {}
    for given in records(frame):
        row: Row = {name: value.date() if isinstance(value, datetime) else value for name, value in given.items()}
        if not periods or row["period"]:
            kept = {name: row[name] for name in (*periods, *COLUMNS, *CHECK, *DIFFERENCE * compare)}
            kept["few_sentences"] = row["sentences"] < FEW_SENTENCES
            groups.setdefault(tuple(row[name] for name in names), []).append(kept)
    for values, rows in groups.items():
        yield Series(
            construct,
            *pair,
            sorted(rows, key=lambda row: str(row.get("period"))),
            dict(zip(names, values, strict=True)),
        )
