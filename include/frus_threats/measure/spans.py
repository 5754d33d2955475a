"""Measuring a large collection a few years at a time, and again only in the years that a change has touched.

A period's rows rest on its own sentences and the error model, so the rows of other years can stay as they are.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import nullcontext
from typing import Any

import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from frus_threats.measure.documents import GRAINS, PERIOD_STARTS
from frus_threats.measure.earlier import felt_keys, intact_last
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

# By each span's key: where its rows start in each table, and how many they are.
type Places = dict[str, dict[str, list[int]]]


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
    spans = list(_halved(files.sql(_YEARS.format(documents=documents)).df(), EVERY_YEAR))
    earlier, inputs, new = _earlier_rows(work, tables), felt_keys(work), [[conform(table, []) for table in tables]]
    parts, places = {table: [conform(table, [])] for table in tables}, dict[str, dict[str, list[int]]]()
    for span, years in spans:
        volumes = sorted(set(years["volume"]))
        keys = [inputs[volume] for volume in (None, *volumes)]
        key = digest(work.code, str(span), years.to_csv(index=False), keys, [*map((felt or {}).get, volumes)])
        if not (found := earlier.get(key)):
            wanted = {None, *volumes}
            records = [record for record in work.records if record.volume in wanted]
            with nullcontext(files) if len(spans) == 1 else work.store.connect(records) as within:
                within.execute(_PERIODS.format(documents=documents, first=span[0], last=span[-1]))
                found = [*map(conform, tables, measure(within), strict=True)]
            new.append(found)
        places[key] = {}
        for table, rows in zip(tables, found, strict=True):
            places[key][table] = [sum(map(len, parts[table])), len(rows)]
            parts[table].append(rows)
    new_rows = dict(zip(tables, map(pa.concat_tables, zip(*new, strict=True)), strict=True)) if earlier else {}
    return Output({table: pa.concat_tables(each) for table, each in parts.items()}, info=places, new_rows=new_rows)


def _halved(years: pd.DataFrame, span: range) -> Iterator[tuple[range, pd.DataFrame]]:
    years = years[years["year"].between(span[0], span[-1])]
    if years["sentences"].sum() > MOST_SENTENCES and len(span) > 1:
        yield from _halved(years, span[: len(span) // 2])
        yield from _halved(years, span[len(span) // 2 :])
    elif len(years):
        yield span, years


def _earlier_rows(work: Work, tables: tuple[str, ...]) -> dict[str, list[pa.Table]]:
    """By each span's key."""
    if not (last := intact_last(work)) or len(last.info) < 2:
        return {}
    whole = {table: conform(table, work.store.read(last, table)) for table in tables}
    return {key: [whole[table].slice(*places[table]) for table in tables] for key, places in last.info.items()}
