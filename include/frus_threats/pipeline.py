"""All steps, in the groups that the Airflow UI shows, and the two steps that read across the groups."""

from collections.abc import Iterable

from frus_threats.attribution.steps import attribute, match_attributions
from frus_threats.ingest.steps import assign_documents, find_mentions, keep_columns, list_actors, load_events
from frus_threats.labels.steps import attach_labels, find_bare_labels, match_labels
from frus_threats.measure import steps as measure
from frus_threats.models import registry
from frus_threats.models.paper import steps as paper
from frus_threats.models.steps import evaluate, score, train_linear
from frus_threats.report.write import REPORT, has_lost_files, put_report, report_path
from frus_threats.search.steps import index_text
from frus_threats.steps import Outcome, Output, Step, Wait, Work, due_partitions, run_step, step
from frus_threats.steps.declare import SameAsBefore
from frus_threats.store import Store
from frus_threats.store.datasets import CHOSEN, CORPUS, IN_USE, STATES, Dataset, InUseInfo
from frus_threats.voices.steps import find_voices

# Within a list, and from one to the next, a step comes after those that it reads.
TEXT = [
    *(assign_documents, keep_columns, load_events, find_mentions, find_voices, list_actors, index_text),
    # It changes with every volume, and among the experiments it would cost a second copy of the database.
    paper.count_collections,
]
LABELS = [find_bare_labels, match_labels, attach_labels, match_attributions]
MEASUREMENTS = [
    attribute,
    *(measure.pool_documents, measure.pool_mentions, measure.fit_errors),
    # The slowest come first, so that the cores finish together.
    *(measure.seniority, measure.series, measure.dyad_years, measure.exchanges, measure.regimes, measure.forecasts),
    measure.dyad_series,
]
EVALUATION = [evaluate, measure.classify_memos]
PAPER = [paper.cross_validate, paper.reproduce_paper, paper.add_covariates]
BY_MODEL = [each for each in (score, *MEASUREMENTS) if each.writes.by_model]


def next_together(ready: list[Step]) -> list[Step]:
    """Of the measurements whose inputs are ready. Most wait for the error models, so those go first."""
    return [measure.fit_errors] if measure.fit_errors in ready else ready


def with_volume_inputs(steps: list[Step]) -> list[Step]:
    """The steps, after all those that a new volume must go through before they can read it."""
    for each in reversed([*TEXT, *LABELS]):
        if each.writes.per == "volume" and any(each.writes in later.reads for later in steps):
            steps = [each, *steps]
    return steps


@step(reads=[CHOSEN, *(each.writes for each in BY_MODEL)], writes=IN_USE, watches=registry.is_pinned)
def switch_model(work: Work) -> Output[InUseInfo]:
    """Put the chosen model in use. Its scores and measurements replace the last model's all at once."""
    store, chosen = work.store, work.one(CHOSEN)
    if work.last is None or work.last.key != chosen.key:
        # Ingests run beside the refresh. A volume that came late must not hold a model back.
        for each in with_volume_inputs(BY_MODEL):
            run_step(store, each)
        if (behind := [each.name for each in BY_MODEL if due_partitions(store, each)]) or CHOSEN.get(store) != chosen:
            raise Wait(f"{chosen.key} has yet to finish {', '.join(behind) or 'its turn'}")
    work.key = chosen.key
    return registry.in_use(store, chosen.key, chosen.info["pinned"])


def _with_tables(steps: Iterable[Step]) -> list[Dataset]:
    return [*dict.fromkeys(dataset for each in steps for dataset in each.outputs if dataset.tables)]


RESULTS = [*TEXT, *LABELS, train_linear, score, *MEASUREMENTS, switch_model]


def _said_of_the_model(store: Store) -> object:
    """What the report says that no table holds."""
    from frus_threats.models.following import outdated_results

    return registry.is_pinned(store), outdated_results(store)


@step(
    reads=[CORPUS, STATES, *_with_tables([*RESULTS, *EVALUATION, *PAPER])],
    writes=REPORT,
    watches=lambda store: (has_lost_files(store), _said_of_the_model(store)),
)
def write_report(work: Work) -> Output:
    """The HTML report, and its figures."""
    try:
        work.depends_only_on(
            [(record.name, record.key) for record in work.records if record.tables], _said_of_the_model(work.store)
        )
    except SameAsBefore:
        if not has_lost_files(work.store):
            raise

    from frus_threats.report.page import render

    html, figures = render(work.store, work.records)
    put_report(work.store, html, figures)
    drawn = sum(name.endswith(".svg") for name in figures)
    return Output(outcome=Outcome("done", f"wrote {report_path(work.store)}, and {drawn} figures beside it"))


STEPS = [*RESULTS, *EVALUATION, *PAPER, write_report]
