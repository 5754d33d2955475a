"""Pooled sentences as an Arrow table with a row for each unit, which can be stored, and cut and joined by rows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.measure.estimator.cells import Pooled, in_cells
from frus_threats.measure.estimator.chosen import DOCUMENT, Chosen
from frus_threats.measure.estimator.estimator import Estimator
from frus_threats.measure.estimator.grouping import Grouping
from frus_threats.measure.estimator.terms import Placed

COVARIATES, OF_CONSTRUCT = ["archive", "month", "kind", "agency", "side"], ["context", "inclusion", "left_out"]
CELL = ["label", "sentences", "probability"]
# What the names of the other columns begin with, so that none clashes with a group's.
COVARIATE, SCORES = "covariate ", "scores "


def packed(chosen: Chosen, estimators: Sequence[Estimator]) -> pa.Table:
    """The groups' columns, and all that the estimators need. It holds good while their labels are the same."""
    columns = {name: pa.array(chosen.groups[name]) for name in chosen.groups}
    for estimator in estimators:
        scored = estimator.scored(chosen)
        units, (cells, _) = scored.units, in_cells(scored)
        columns |= {COVARIATE + name: pa.array(units[name].astype("str")) for name in COVARIATES}
        starts = np.searchsorted(cells["unit"], np.arange(len(units) + 1))
        lists = pa.ListArray.from_arrays(starts, pa.StructArray.from_arrays([cells[name] for name in CELL], CELL))
        own = [units[name].to_numpy(float) for name in OF_CONSTRUCT]
        columns[SCORES + estimator.construct] = pa.StructArray.from_arrays([*own, lists], [*OF_CONSTRUCT, "cells"])
    return pa.table(columns)


def unpacked(rows: pa.Table) -> tuple[pd.DataFrame, np.ndarray, dict[str, Pooled]]:
    """The units' groups, their documents' numbers, and each construct's pooled sentences."""
    # Categories are far quicker to group by, as each construct does several times.
    flat = rows.select([name for name in rows.column_names if not name.startswith(SCORES)]).to_pandas()
    flat = flat.astype(dict.fromkeys(flat.select_dtypes("str"), "category"))
    groups = flat[[name for name in flat if not name.startswith(COVARIATE)]]
    document = Grouping.of(groups, DOCUMENT).codes
    shared = flat[DOCUMENT].assign(**{name: flat[COVARIATE + name] for name in COVARIATES})
    levels = Placed.of(shared)

    def pooled(column: str) -> Pooled:
        *own, lists = rows[column].flatten()
        cells = dict(zip(CELL, (each.to_numpy() for each in pc.list_flatten(lists).flatten()), strict=True))
        cells["unit"] = np.arange(len(rows)).repeat(pc.list_value_length(lists).to_numpy())
        units = shared.assign(**{name: values.to_numpy() for name, values in zip(OF_CONSTRUCT, own, strict=True)})
        return Pooled(groups, document, units, levels, cells)

    scored = sorted(name for name in rows.column_names if name.startswith(SCORES))
    return groups, document, {name.removeprefix(SCORES): pooled(name) for name in scored}
