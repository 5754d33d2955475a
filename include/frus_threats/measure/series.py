"""The share of sentences that show a construct in each period."""

import pandas as pd
from duckdb import DuckDBPyConnection

from frus_threats.measure.documents import GRAINS, naming, scored_constructs
from frus_threats.measure.estimator import Chosen
from frus_threats.measure.estimator.loading import estimator_of
from frus_threats.measure.spans import IN_PERIODS, Spans
from frus_threats.steps import Output, Work
from frus_threats.steps.plan import partition_of
from frus_threats.store.datasets import ERROR_MODELS

DESCRIBED = """
    SELECT construct, grain, period, sum(flagged)::BIGINT AS flagged,
        array_to_string(list_sort(list(DISTINCT volume)), ' ') AS volumes
    FROM document_periods JOIN document_scores USING (volume, document) GROUP BY ALL
"""


def measure_series(work: Work) -> Output:
    # What a worker process loads is lost with it.
    for record in work.of(ERROR_MODELS):
        estimator_of(work, partition_of(ERROR_MODELS, record.name))

    def measure(span: DuckDBPyConnection) -> tuple[pd.DataFrame]:
        chosen = Chosen(span, IN_PERIODS)
        rows = pd.concat(
            estimator_of(work, construct)
            .select(chosen, columns=GRAINS)
            .by_period(GRAINS)
            .table.assign(**naming(work, construct))
            for construct in scored_constructs(span)
        )
        return (rows.merge(span.sql(DESCRIBED).df()),)

    return Spans(work).measure(("series",), measure)
