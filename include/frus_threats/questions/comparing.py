"""Differences between groups, with covariates held fixed."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from frus_threats.errors import FrusError
from frus_threats.measure.estimator.selection import Selection


def differences(
    selection: Selection,
    groups: pd.DataFrame,
    held: Sequence[str],
    against: str | None = None,
    *,
    documents_as_sample: bool = True,
) -> pd.DataFrame:
    """For each row of `groups`, its share minus that of the reference: the row that differs from it in the last column.

    Two groups are compared within each cell of `held` that both have. The cells are weighted as a regression with a
    dummy for each would weight them.
    """
    names = list(groups.columns)
    *within, compared = names
    reference = _reference(groups[compared], against)
    shares = selection.by(
        [*names, *held], documents_as_sample, errors_by=names, holding=[*within, *held] if held else []
    )
    cells = shares.table[[*names, *held, "sentences"]].reset_index(names="cell")
    cells = cells.merge(groups.reset_index(drop=True).reset_index(names="row"), on=names).assign(everything=0)
    is_reference = cells[compared].isin([reference])
    pairs = cells[~is_reference].merge(cells[is_reference], on=["everything", *within, *held], suffixes=("", "_other"))
    weights = 1 / (1 / pairs["sentences"] + 1 / pairs["sentences_other"])
    weights /= weights.groupby(pairs["row"]).transform("sum")
    places = (np.tile(pairs["row"], 2), np.concatenate([pairs["cell"], pairs["cell_other"]]))
    matrix = sparse.csr_array((np.concatenate([weights, -weights]), places), shape=(len(groups), len(shares.table)))
    found = shares.combine(matrix)[["estimate", "low", "high"]].clip(-1, 1)
    found.columns = ["difference", "difference_low", "difference_high"]
    sentences = pairs.groupby("row")["sentences"].sum().reindex(found.index, fill_value=0)
    has_any = sentences > 0
    reference_column = pd.Series(reference, found.index).convert_dtypes().where(has_any)
    return pd.concat([reference_column.rename("against"), sentences.rename("compared"), found.where(has_any)], axis=1)


def _reference(values: pd.Series, against: str | None) -> object:
    levels = values.dropna().drop_duplicates().sort_values()
    if values.nunique(dropna=False) < 2:
        raise FrusError("There is only one group, and so nothing to compare. The last --by says what is compared.")
    if against is None:
        return levels.iloc[0]
    for level in levels:
        if _spelt(against) == _spelt(level):
            return level
    known = ", ".join(map(_spelt, levels.head(20)))
    raise FrusError(f"--against {against!r} is no group of the last --by. These are: {known}.")


def _spelt(value: object) -> str:
    """As a user would type it: a date without its time, a whole number without its point, and in any case."""
    return str(value).removesuffix(" 00:00:00").removesuffix(".0").casefold()
