"""Great Expectations, and the suites that are made from the tables' declarations."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from frus_threats.errors import FrusError
from frus_threats.store import Record, Store
from frus_threats.tables import TABLES
from frus_threats.tables.declare import Table

if TYPE_CHECKING:
    import pandas as pd

# Each validation has a fixed cost, and takes a gigabyte for a million rows.
ROWS_AT_ONCE = 300_000
ROUNDING = 1e-9
WIDER = {"int32": "int64", "float32": "float64"}
# An expectation's class in Great Expectations, and its arguments.
Expectation = tuple[str, dict[str, Any]]
# `Output.new_rows`, by the name of the record.
NewRows = Mapping[str, Mapping[str, Any]]


def check_tables(store: Store, staged: Sequence[Record], new_rows: NewRows | None = None) -> None:
    """Raises if any rows break their table's key, nullability or ranges."""
    for name in sorted({name for record in staged for name in record.tables if TABLES[name].key}):
        table = TABLES[name]
        for rows in _rows(store, table, [record for record in staged if name in record.tables], new_rows or {}):
            suite = expectations(table)
            for (kind, arguments), broken in zip(suite, validate(rows, suite), strict=True):
                if broken:
                    columns = [*dict.fromkeys([*table.key, *filter(None, [arguments.get("column")])])]
                    raise FrusError(
                        f"{len(broken):,} new rows of {name} fail the check {kind}({arguments}), so none is published. "
                        f"The first is {rows.loc[broken[0], columns].to_dict()}."
                    )


def expectations(table: Table) -> list[Expectation]:
    suite: list[Expectation] = [
        ("ExpectCompoundColumnsToBeUnique", {"column_list": list(table.key)})
        if len(table.key) > 1
        else ("ExpectColumnValuesToBeUnique", {"column": table.key[0]})
    ]
    for column in table.columns:
        if column.name not in table.nullable:
            suite.append(("ExpectColumnValuesToNotBeNull", {"column": column.name}))
        if column.between:
            least, greatest = column.between
            bounds = {"column": column.name, "min_value": least, "max_value": greatest and greatest + ROUNDING}
            suite.append(("ExpectColumnValuesToBeBetween", bounds))
    return suite


def validate(rows: pd.DataFrame, suite: Sequence[Expectation]) -> list[list[int]]:
    """For each expectation, the numbers of the rows that break it."""
    import great_expectations as gx
    from great_expectations.data_context.types.base import ProgressBarsConfig

    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("staged").add_dataframe_asset("rows")
    batch = asset.add_batch_definition_whole_dataframe("batch").get_batch({"dataframe": rows})
    numbered = [getattr(gx.expectations, kind)(**given, meta={"number": n}) for n, (kind, given) in enumerate(suite)]
    broken: list[list[int]] = [[] for _ in suite]
    # Listing the rows would double the cost of the checks that pass.
    for result in batch.validate(gx.ExpectationSuite("suite", numbered), result_format="BOOLEAN_ONLY").results:
        if not result.success:
            number = result.expectation_config.meta["number"]
            broken[number] = batch.validate(numbered[number], result_format="COMPLETE").result["unexpected_index_list"]
    return broken


def _rows(store: Store, table: Table, records: list[Record], new_rows: NewRows) -> Iterator[pd.DataFrame]:
    """Whole records at a time. Rows of two records differ in their partition, which is part of the key."""
    import pyarrow as pa

    from frus_threats.store.parquet import conform

    columns = [name for name in table.column_names if name in table.key or name not in table.nullable]
    columns += [column.name for column in table.columns if column.between and column.name not in columns]
    held: list[pa.Table] = []
    for record in records:
        new = new_rows.get(record.name, {}).get(table.name)
        held.append(
            store.read(record, table.name, columns) if new is None else conform(table.name, new).select(columns)
        )
        if sum(map(len, held)) >= ROWS_AT_ONCE or record is records[-1]:
            if len(rows := pa.concat_tables(held)):
                # Great Expectations compares narrower numbers one by one, and is slow to hash text.
                frame = rows.to_pandas(strings_to_categorical=True)
                yield frame.astype(
                    {name: WIDER[kind.name] for name, kind in frame.dtypes.items() if kind.name in WIDER}
                )
            held = []
