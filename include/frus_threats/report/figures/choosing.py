"""From a user's choices to the chart that suits them."""

from dataclasses import replace

from frus_threats.questions.sources import open_source
from frus_threats.report.figures.choices import Choices
from frus_threats.report.figures.estimates import Link
from frus_threats.report.figures.fears import draw_fears
from frus_threats.report.figures.figure import Figure
from frus_threats.report.figures.groups import draw_groups
from frus_threats.report.figures.periods import GRAINS
from frus_threats.report.figures.scope import Scope
from frus_threats.report.figures.series import draw_series, why_no_regimes
from frus_threats.report.figures.wording import warnings
from frus_threats.report.formats import rows
from frus_threats.store import Store


def draw(scope: Scope, link: Link | None = None) -> Figure:
    choices = scope.choices
    chart = draw_fears if choices.who_fears_whom else draw_series if choices.is_over_time else draw_groups
    figure = chart(scope, link)
    title = (choices.title or "").strip()
    return replace(
        figure,
        title=title or figure.title,
        notes=[*figure.notes, *why_no_regimes(scope), *sorted(scope.shadowed)],
        shows_title=bool(title) or choices.title is None,
        shown_notes=None if choices.notes else warnings(scope),
        width=choices.width,
    )


def draw_from_files(store: Store, choices: Choices) -> Figure:
    # `--by year` gives a row for each year in `estimate`, which here is a series.
    asked = choices.question
    if not choices.grain and not asked.compare and (grains := [each for each in asked.by if each in GRAINS]):
        choices = choices.with_options(grain=grains[0], by=[each for each in asked.by if each != grains[0]])
    with open_source(store, asked.collection and asked.collection.lower(), asked.release) as source:
        return draw(Scope(store, lambda sql, parameters: rows(source.files, sql, *parameters), choices, source.release))
