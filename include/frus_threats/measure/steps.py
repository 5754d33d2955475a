"""The steps that turn scores into measurements. Each model has its own, so that they switch with its scores."""

from frus_threats.collections import is_own
from frus_threats.files import remembered_sha256
from frus_threats.steps import Output, Work, step
from frus_threats.store import Store
from frus_threats.store.datasets import (
    ACTORS,
    ATTRIBUTION_LABELS,
    ATTRIBUTIONS,
    COLLECTIONS,
    CORPUS,
    DOCUMENT_SCORES,
    DYAD_SERIES,
    ERROR_MODELS,
    IN_USE,
    LABELS,
    MENTIONS,
    RESULTS,
    SCORES,
    SERIES,
    VOICES,
    Dataset,
)

BY_DOCUMENT: list[Dataset] = [COLLECTIONS, CORPUS, DOCUMENT_SCORES]
# What a step reads to use the estimator.
ESTIMATED_FROM: list[Dataset] = [CORPUS, VOICES, LABELS, SCORES, DOCUMENT_SCORES, ERROR_MODELS]


def _validation_files(store: Store) -> list[str]:
    files = sorted((store.settings.default_labels / "validation").glob("*.*"))
    return [*map(remembered_sha256, files)]


def depend_on_error_models(work: Work) -> None:
    """For a step that uses the estimator. It feels a change of labels only through the error models."""
    felt = [each for each in work.records if each.checksums and not LABELS.holds(each)]
    work.depends_only_on([(each.name, each.key) for each in felt])


def _by_collection(name: str, *tables: str) -> Dataset:
    return Dataset(f"measure/{name}", "collection", tables, by_model=True)


@step(reads=[CORPUS, SCORES], writes=DOCUMENT_SCORES)
def pool_documents(work: Work) -> Output:
    """Pool the scores by document. Regimes, forecasts and rankings start from these."""
    from frus_threats.measure.pooling import DOCUMENTS, pooled

    return Output({"document_scores": pooled(work, DOCUMENTS)})


@step(
    reads=[CORPUS, SCORES, MENTIONS], writes=Dataset("measure/mentions", "volume", ("mention_scores",), by_model=True)
)
def pool_mentions(work: Work) -> Output:
    """Pool the scores by document, and by the state or bloc that is mentioned."""
    from frus_threats.measure.pooling import DOCUMENTS_AND_ACTORS, pooled

    return Output({"mention_scores": pooled(work, DOCUMENTS_AND_ACTORS)})


@step(reads=[CORPUS, VOICES, LABELS, SCORES, DOCUMENT_SCORES], writes=ERROR_MODELS, watches=_validation_files)
def fit_errors(work: Work) -> Output:
    """Learn from the random labels how the model errs, and how that varies. Every estimate starts from this."""
    from frus_threats.measure.estimator.step import fit_construct

    return fit_construct(work)


@step(reads=[COLLECTIONS, *ESTIMATED_FROM], writes=SERIES)
def series(work: Work) -> Output:
    """The share of sentences that show each construct, by period."""
    depend_on_error_models(work)

    from frus_threats.measure.series import measure_series

    return measure_series(work)


@step(reads=[COLLECTIONS, *ESTIMATED_FROM], writes=_by_collection("seniority", "seniority_effects"))
def seniority(work: Work) -> Output:
    """Each government's senior officials against its others."""
    depend_on_error_models(work)

    from frus_threats.measure.seniority import measure_seniority

    return measure_seniority(work)


@step(reads=[*BY_DOCUMENT, ATTRIBUTIONS], writes=_by_collection("regimes", "regimes", "dyad_regimes", "regime_fits"))
def regimes(work: Work) -> Output:
    """The regime of each week, for each construct and for the leading pairs."""
    from frus_threats.measure.regimes import measure_regimes

    return measure_regimes(work)


@step(reads=BY_DOCUMENT, writes=_by_collection("forecasts", "forecasts"))
def forecasts(work: Work) -> Output:
    """Each week's share, forecast from the weeks before it."""
    from frus_threats.measure.forecasts import measure_forecasts

    return measure_forecasts(work)


@step(
    reads=[COLLECTIONS, ATTRIBUTIONS, *ESTIMATED_FROM],
    writes=_by_collection("exchanges", "exchanges", "exchange_scores", "exchange_effects"),
)
def exchanges(work: Work) -> Output:
    """Letters between governments and turns in talks, paired with their replies."""
    depend_on_error_models(work)

    from frus_threats.measure.exchanges import measure_exchanges

    return measure_exchanges(work)


@step(
    reads=[CORPUS, LABELS, DOCUMENT_SCORES, IN_USE],
    writes=Dataset("measure/memos"),
    also_writes=[RESULTS],
)
def classify_memos(work: Work) -> Output:
    """Classifiers of whole memos, against pooled sentence scores."""
    from frus_threats.measure.memos import compare_classifiers

    return Output(outcome=compare_classifiers(work))


@step(
    reads=[*ESTIMATED_FROM, ACTORS, ATTRIBUTIONS, ATTRIBUTION_LABELS],
    writes=_by_collection("dyad_years", "dyad_years", "uncoded_dyad_years"),
    partitions=lambda store: {"all": [volume for volume in CORPUS.all(store) if not is_own(volume)]},
)
def dyad_years(work: Work) -> Output:
    """The threats of each directed pair in each year, over all FRUS volumes."""
    depend_on_error_models(work)

    from frus_threats.measure.dyad_years import measure_dyad_years

    return measure_dyad_years(work)


@step(reads=[COLLECTIONS, *ESTIMATED_FROM, ATTRIBUTIONS, ATTRIBUTION_LABELS, SERIES], writes=DYAD_SERIES)
def dyad_series(work: Work) -> Output:
    """The share of sentences in which one actor fears another, by period."""
    depend_on_error_models(work)

    from frus_threats.measure.dyads import measure_pairs

    return measure_pairs(work)
