"""A query's rows as arrays, with a number in place of each row's text."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from frus_threats.errors import FrusError
from frus_threats.measure.estimator.grouping import Grouping
from frus_threats.store.query import quoted

type Parameters = Sequence[object] | Mapping[str, object]


class Rows(NamedTuple):
    # The distinct values of some columns, sorted.
    groups: pd.DataFrame
    # For each row: which of those it has, and its other columns. The rows are in no fixed order.
    group: np.ndarray
    values: list[np.ndarray]


def columns_of(files: DuckDBPyConnection, query: str, needed: list[str], parameters: Parameters = ()) -> list[str]:
    names = [row[0] for row in files.execute(f"DESCRIBE FROM ({query}\n)", parameters).fetchall()]
    if missing := [name for name in needed if name not in names]:
        raise FrusError(f"The query to estimate from has no column {', '.join(missing)}.")
    return names


def read_rows(
    files: DuckDBPyConnection, query: str, keys: Sequence[str], values: Sequence[str], parameters: Parameters = ()
) -> Rows:
    named = {f"__{place}": value for place, value in enumerate(values)}
    # With the values of each group in lists, a group's text is read once, and not for each sentence.
    columns = [*map(quoted, keys), *(f"{'list' if keys else ''}({value}) AS {name}" for name, value in named.items())]
    select = f"SELECT {', '.join(columns)} FROM ({query}\n) {'GROUP BY ALL' if keys else ''}"
    found = files.sql(select, params=parameters or None).to_arrow_table()
    if not keys:
        return Rows(pd.DataFrame(index=[0]), np.zeros(len(found), np.int32), [found[n].to_numpy() for n in named])
    groups = Grouping.of(found.select(keys).to_pandas(date_as_object=False), keys)
    group = groups.codes.astype(np.int32).repeat(pc.list_value_length(found["__0"]).to_numpy())
    return Rows(groups.names, group, [pc.list_flatten(found[name]).to_numpy() for name in named])
