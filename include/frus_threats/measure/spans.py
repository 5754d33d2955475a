"""Measuring a large collection a few years at a time, and again only in the years that a change has touched.

A period's rows rest on its own sentences and the error model, so the rows of other years can stay as they are.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection

from frus_threats.measure.documents import GRAINS, PERIOD_STARTS
from frus_threats.measure.parts import Places, Tables, felt_keys, joined, kept_parts, make_parts, places_of
from frus_threats.steps import Output, Work
from frus_threats.store import digest
from frus_threats.store.datasets import COLLECTIONS
from frus_threats.store.parquet import conform

# A span with more is halved, down to one year. Its ends are multiples of its length, so they seldom move.
MOST_SENTENCES, EVERY_YEAR = 250_000, range(2**14)
# Each dated sentence of the span, with its periods.
IN_PERIODS = f"""
    SELECT volume, document, position, {", ".join(GRAINS)}
    FROM periods JOIN sentences USING (volume, document) WHERE in_frame
"""
# A week belongs to the year of its Monday, so a document can be in two years.
_YEARS = f"""
    SELECT year, volume, sum(sentences)::BIGINT AS sentences, sum(hash(document))::VARCHAR AS documents
    FROM (
        SELECT volume, document, sentences, unnest(list_distinct([year(date), year({PERIOD_STARTS["week"]})])) AS year
        FROM {{documents}}
        JOIN (SELECT DISTINCT volume, document, sentences FROM document_scores) USING (volume, document)
    )
    GROUP BY ALL ORDER BY ALL
"""
_IN_SPAN = ", ".join(
    f"CASE WHEN year({start}) BETWEEN {{first}} AND {{last}} THEN {start} END AS {grain}"
    for grain, start in PERIOD_STARTS.items()
)
_PERIODS = f"""
    CREATE TABLE periods AS FROM (SELECT volume, document, {_IN_SPAN} FROM {{documents}})
        WHERE coalesce({", ".join(GRAINS)}) IS NOT NULL;
    CREATE TABLE document_periods AS FROM periods UNPIVOT (period FOR grain IN ({", ".join(GRAINS)}))
"""


def in_spans(
    work: Work,
    files: DuckDBPyConnection,
    tables: tuple[str, ...],
    measure: Callable[[DuckDBPyConnection], tuple[Any, ...]],
    felt: Mapping[str, object] | None = None,
) -> Output[Places]:
    """`measure` gives a span's rows of each table. Its connection has the span's volumes, and its documents in the
    tables `periods`, with a column for each grain, and `document_periods`, with a row for each.

    `felt` has what else the rows rest on, by volume.
    """
    members = "SEMI JOIN collections USING (volume, document)" if work.of(COLLECTIONS) else ""
    documents = f"(FROM documents {members})"
    inputs, keys, volumes, sizes = felt_keys(work), {}, {}, {}
    for span, years in _halved(files.sql(_YEARS.format(documents=documents)).df(), EVERY_YEAR):
        volumes[span], sizes[span] = sorted(set(years["volume"])), years["sentences"].sum()
        rest_on = [(inputs[volume], (felt or {}).get(volume)) for volume in volumes[span]]
        keys[span] = digest(work.code, str(span), years.to_csv(index=False), inputs[None], rest_on)

    def make(span: range, within: DuckDBPyConnection) -> Tables:
        within.execute(_PERIODS.format(documents=documents, first=span[0], last=span[-1]))
        return {table: conform(table, rows) for table, rows in zip(tables, measure(within), strict=True)}

    kept = kept_parts(work, keys.values(), lambda last, table: conform(table, work.store.read(last, table)))
    # The largest come first, so that the cores finish together.
    due = sorted((span for span in keys if keys[span] not in kept), key=sizes.__getitem__, reverse=True)
    new = dict(zip(due, make_parts(work, {span: volumes[span] for span in due}, make), strict=True))
    parts = {key: new[span] if span in new else kept[key] for span, key in keys.items()}
    none = {table: conform(table, []) for table in tables}
    new_rows = joined([none, *new.values()]) if kept else {}
    return Output(joined([none, *parts.values()]), info=places_of(parts), new_rows=new_rows)


def _halved(years: pd.DataFrame, span: range) -> Iterator[tuple[range, pd.DataFrame]]:
    years = years[years["year"].between(span[0], span[-1])]
    if years["sentences"].sum() > MOST_SENTENCES and len(span) > 1:
        yield from _halved(years, span[: len(span) // 2])
        yield from _halved(years, span[len(span) // 2 :])
    elif len(years):
        yield span, years
