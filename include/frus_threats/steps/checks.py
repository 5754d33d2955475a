"""Great Expectations, and the suites that are made from the tables' declarations."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from frus_threats.errors import FrusError
from frus_threats.store import Record, Store
from frus_threats.tables import TABLES
from frus_threats.tables.declare import Table

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

# Each validation has a fixed cost, and takes a gigabyte for a million rows.
ROWS_AT_ONCE = 300_000
ROUNDING = 1e-9
WIDER = {"int32": "int64", "float32": "float64"}
# An expectation's class in Great Expectations, and its arguments.
Expectation = tuple[str, dict[str, Any]]


def check_tables(store: Store, staged: Sequence[Record]) -> None:
    """Raises if any rows break their table's key, nullability or ranges."""
    for table in _keyed(name for record in staged for name in record.tables):
        holding = [record for record in staged if table.name in record.tables]
        _check(table, (store.read(record, table.name, _checked_columns(table)) for record in holding))


def check_rows(tables: Mapping[str, Any]) -> None:
    """The same for rows that are in no file."""
    from frus_threats.store.parquet import conform

    for table in _keyed(tables):
        _check(table, [conform(table.name, tables[table.name]).select(_checked_columns(table))])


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


def _keyed(names: Iterable[str]) -> list[Table]:
    return [TABLES[name] for name in sorted({*names}) if TABLES[name].key]


def _checked_columns(table: Table) -> list[str]:
    return [
        each.name for each in table.columns if each.name in table.key or each.name not in table.nullable or each.between
    ]


def _check(table: Table, outputs: Iterable[pa.Table]) -> None:
    suite = expectations(table)
    for rows in _frames(outputs):
        for (kind, arguments), broken in zip(suite, validate(rows, suite), strict=True):
            if broken:
                columns = [*dict.fromkeys([*table.key, *filter(None, [arguments.get("column")])])]
                raise FrusError(
                    f"{len(broken):,} new rows of {table.name} fail the check {kind}({arguments}), so none is "
                    f"published. The first is {rows.loc[broken[0], columns].to_dict()}."
                )


def _frames(outputs: Iterable[pa.Table]) -> Iterator[pd.DataFrame]:
    """Whole outputs at a time. Rows of two outputs differ in their partition, which is part of the key."""
    held: list[pa.Table] = []
    for rows in filter(len, outputs):
        held.append(rows)
        if sum(map(len, held)) >= ROWS_AT_ONCE:
            yield _frame(held)
            held = []
    if held:
        yield _frame(held)


def _frame(outputs: list[pa.Table]) -> pd.DataFrame:
    import pyarrow as pa

    # Great Expectations compares narrower numbers one by one, and is slow to hash text.
    frame = pa.concat_tables(outputs).to_pandas(strings_to_categorical=True)
    return frame.astype({name: WIDER[kind.name] for name, kind in frame.dtypes.items() if kind.name in WIDER})
