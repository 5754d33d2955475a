"""Measuring a large collection a few years at a time, and again only in the years that a change has touched.

A period's rows rest on its own sentences and the error model, so the rows of other years can stay as they are.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import batched, groupby
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from frus_threats.measure.documents import GRAINS, PERIOD_STARTS
from frus_threats.measure.estimator.chosen import SPEAKERS
from frus_threats.measure.years import as_seen, documents_of, gather_years
from frus_threats.steps import Output, Work
from frus_threats.steps.parts import Places, Tables, felt_keys, joined, kept_parts, make_parts, places_of, whole
from frus_threats.store import Record, digest, parquet
from frus_threats.store.datasets import CORPUS

# A span with more is halved, down to one year. Its ends are multiples of its length, so they seldom move.
MOST_SENTENCES, EVERY_YEAR = 250_000, range(2**14)
MOST_SPANS_AT_ONCE = 3
# Each dated sentence of the span, with its periods. Those of the frame, and no others, have a voice.
IN_PERIODS = f"""
    SELECT volume, document, position, {", ".join(GRAINS)}, {SPEAKERS}
    FROM periods JOIN voices AS __voice USING (volume, document)
"""
_IN_SPAN = ", ".join(
    f"CASE WHEN year({start}) BETWEEN {{first}} AND {{last}} THEN {start} END AS {grain}"
    for grain, start in PERIOD_STARTS.items()
)
# The last two hide their views, whose many files would be opened for each query.
_PERIODS = f"""
    CREATE TABLE periods AS FROM (SELECT volume, document, {_IN_SPAN} FROM {{documents}})
        WHERE coalesce({", ".join(GRAINS)}) IS NOT NULL;
    CREATE TABLE document_periods AS FROM periods UNPIVOT (period FOR grain IN ({", ".join(GRAINS)}));
    CREATE TEMP TABLE documents AS FROM documents SEMI JOIN periods USING (volume, document);
    CREATE TEMP TABLE document_scores AS FROM document_scores SEMI JOIN periods USING (volume, document)
"""

# Rows of the table `years`.
type Years = list[dict[str, Any]]
# Neighbouring spans that are measured at once.
type Batch = tuple[range, ...]


class Spans:
    def __init__(self, work: Work, **queries: str) -> None:
        """The rows of `queries` are in `gathered`. See `gather_years`."""
        self.work = as_seen(work)
        # A small collection is measured whole, so it is not worth finding out which of its years have changed.
        self._hashed = sum(record.info["sentences"] for record in work.of(CORPUS)) > MOST_SENTENCES
        self.gathered = gather_years(self.work, self._hashed, queries)

    def measure(
        self,
        tables: tuple[str, ...],
        measure: Callable[[DuckDBPyConnection], tuple[Any, ...]],
        felt: Mapping[int, object] | None = None,
    ) -> Output[Places]:
        """`measure` gives a span's rows of each table. Its connection has the span's volumes, and its documents in the
        tables `periods`, with a column for each grain, and `document_periods`, with a row for each.

        `felt` has what else the rows rest on, by year.
        """
        work, inputs = self.work, felt_keys(self.work)
        dated = self.gathered.tables["years"].filter(pc.field("year").is_valid())
        spans = dict(_halved(dated.to_pylist(), EVERY_YEAR))
        shared = inputs[None] if self._hashed else [*inputs.values()]
        keys = {
            span: digest(work.code, str(span), shared, own, [(felt or {}).get(each["year"]) for each in own])
            for span, own in spans.items()
        }

        def make(batch: Batch, within: DuckDBPyConnection) -> Tables:
            within.execute(_PERIODS.format(documents=documents_of(work), first=batch[0][0], last=batch[-1][-1]))
            found = measure(within)
            return {table: parquet.conform(table, rows) for table, rows in zip(tables, found, strict=True)}

        def read(last: Record, table: str) -> pa.Table:
            return parquet.read(table, work.store.path(last, f"{table}.parquet"), coded=True)

        kept = kept_parts(work, keys.values(), read)
        batches = _batches(spans, {span for span in spans if keys[span] not in kept}, work.store.settings.workers)
        volumes = {batch: {each["volume"] for span in batch for each in spans[span]} for batch in batches}
        made = dict(zip(batches, make_parts(work, volumes, make), strict=True))
        new = {span: _within(made[batch], span) for batch in batches for span in batch}
        parts = {key: whole(new[span]) if span in new else kept[key] for span, key in keys.items()}
        none = {table: parquet.conform(table, []) for table in tables}
        # Parquet gives up on codes whose dictionary changes.
        every_row = {table: rows.unify_dictionaries() for table, rows in joined(parts.values()).items()}
        new_rows = joined(map(whole, [none, *made.values()])) if kept else {}
        return self.gathered.output(none | every_row, places_of(parts), new_rows)


def _sentences(years: Years) -> int:
    return sum(each["sentences"] for each in years)


def _batches(spans: dict[range, Years], due: set[range], workers: int) -> list[Batch]:
    """Neighbours have most of their volumes in common, which are then read once."""
    size = min(MOST_SPANS_AT_ONCE, len(due) // workers) or 1
    runs = (run for is_due, run in groupby(spans, due.__contains__) if is_due)
    batches = [batch for run in runs for batch in batched(run, size, strict=False)]
    # The largest come first, so that the cores finish together.
    return sorted(batches, key=lambda batch: -sum(_sentences(spans[span]) for span in batch))


def _within(tables: Tables, span: range) -> Tables:
    def own(rows: pa.Table) -> pa.Table:
        year = pc.year(pc.field("period")) if "period" in rows.column_names else pc.field("year")
        return parquet.coded(rows.filter((year >= span.start) & (year < span.stop)))

    return {name: own(rows) for name, rows in tables.items()}


def _halved(years: Years, span: range) -> Iterator[tuple[range, Years]]:
    years = [each for each in years if span.start <= each["year"] < span.stop]
    if _sentences(years) > MOST_SENTENCES and len(span) > 1:
        yield from _halved(years, span[: len(span) // 2])
        yield from _halved(years, span[len(span) // 2 :])
    elif years:
        yield span, years
