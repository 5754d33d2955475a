"""The paper's conjecture: within one government, is there more talk of threats among senior officials?"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from frus_threats.measure.documents import WRITTEN, scored_constructs
from frus_threats.measure.estimator import Chosen
from frus_threats.measure.estimator.loading import estimator_of
from frus_threats.measure.estimator.selection import Selection
from frus_threats.measure.slopes import slope
from frus_threats.steps import Work

# Of each rank. An interval clustered by document needs more than a handful of them.
MIN_DOCUMENTS = 10
COMPARISON, RANKS = ["role", "side"], ["role", "side", "senior"]
SENIOR = "seniority IN ('head_of_government', 'cabinet') AS senior"
RANKED = f"""
    WITH members AS MATERIALIZED (
        SELECT volume, document, kind, concat_ws(' ', kind, year(date)) AS kind_and_year
        FROM documents SEMI JOIN collections USING (volume, document)
    ), written AS MATERIALIZED (
        SELECT volume, document, role, country, {SENIOR}, kind_and_year
        FROM correspondents JOIN members USING (volume, document)
        WHERE {WRITTEN} AND country IS NOT NULL AND seniority IS NOT NULL
    )
    SELECT volume, document, position, 'speaker' AS role, side, {SENIOR}, kind_and_year
    FROM voices JOIN members USING (volume, document) WHERE side != 'unknown' AND seniority IS NOT NULL
    UNION ALL
    SELECT volume, document, position, role, country, senior, kind_and_year
    FROM voices JOIN written USING (volume, document)
"""


class Comparison(NamedTuple):
    role: str
    side: str
    adjusted: bool
    # Its rows of `Selection.outcomes`, each with its `cell`, and its document as a `cluster`.
    units: pd.DataFrame

    def row(self, expected: np.ndarray, sentences: np.ndarray, senior: np.ndarray) -> dict[str, Any]:
        other_share, senior_share = np.bincount(senior, expected) / np.bincount(senior, sentences)
        # A talk may hold both ranks.
        clusters = self.units["cluster"]
        return {
            **{"role": self.role, "side": self.side, "adjusted": self.adjusted},
            **{"documents": clusters.nunique(), "senior_documents": clusters[self.units["senior"]].nunique()},
            **{"senior_share": senior_share, "other_share": other_share},
        }


def tables(work: Work) -> dict[str, Any]:
    rows = []
    with work.connect() as files:
        chosen = Chosen(files, RANKED)
        comparisons = list(_comparisons(chosen))
        for names in scored_constructs(files, work.partition) if comparisons else ():
            selection = estimator_of(work, names["construct"]).select(chosen)
            found = [*_uncorrected(selection, comparisons), *_corrected(selection, comparisons)]
            rows += [names | row for row in found]
    return {"seniority_effects": rows}


def _comparisons(chosen: Chosen) -> Iterator[Comparison]:
    """Each role and side, whole and within kind and year."""
    units = chosen.groups.assign(cluster=chosen.document).drop_duplicates(ignore_index=True)
    for adjusted in (False, True):
        for (role, side), own in _in_cells(units, adjusted).groupby(COMPARISON):
            if min(own["senior"].sum(), (~own["senior"]).sum()) >= MIN_DOCUMENTS:
                yield Comparison(str(role), str(side), adjusted, own[["senior", "cell", "cluster"]])


def _held(adjusted: bool) -> list[str]:
    return ["kind_and_year"] if adjusted else []


def _in_cells(rows: pd.DataFrame, adjusted: bool) -> pd.DataFrame:
    """A cell with only one rank has nothing to compare."""
    cell = rows.groupby([*COMPARISON, *_held(adjusted)]).ngroup()
    return rows.assign(cell=cell)[rows["senior"].groupby(cell).transform("nunique") == 2]


def _uncorrected(selection: Selection, comparisons: list[Comparison]) -> Iterator[dict[str, Any]]:
    outcomes = selection.outcomes()[["predicted", "sentences"]].to_numpy(float)
    for each in comparisons:
        expected, sentences = outcomes[each.units.index].T
        senior, cells, clusters = each.units.to_numpy(int).T
        if found := slope(expected / sentences, senior, sentences, cells, clusters=clusters):
            interval = {"effect": found.value, "low": found.low, "high": found.high}
            yield each.row(expected, sentences, senior) | interval | {"method": "uncorrected"}


def _corrected(selection: Selection, comparisons: list[Comparison]) -> Iterator[dict[str, Any]]:
    if not selection.estimator.can_correct:
        return
    # As `estimate --compare` does, without and with `--holding`.
    whole = selection.by(RANKS, documents_as_sample=True, errors_by=RANKS)
    within = selection.by([*RANKS, *_held(True)], True, RANKS, holding=[*COMPARISON, *_held(True)])
    methods = whole.table.groupby(COMPARISON)["method"].min()
    for adjusted, shares in ((False, whole), (True, within)):
        by_side = _in_cells(shares.table, adjusted).groupby(COMPARISON)
        for each in (each for each in comparisons if each.adjusted == adjusted):
            compared, weights = by_side.get_group((each.role, each.side)), np.zeros(len(shares.table))
            weights[compared.index] = _regression_weights(compared)
            [effect] = shares.combine(weights).to_dict("records")
            yield each.row(*(compared[name].to_numpy() for name in ("expected", "sentences", "senior"))) | {
                "method": methods[each.role, each.side],
                **{"effect": effect["estimate"], "low": effect["low"], "high": effect["high"]},
            }


def _regression_weights(groups: pd.DataFrame) -> np.ndarray:
    """Those that turn the groups' shares into the slope on rank, with a fixed effect for each cell."""
    sentences, senior = groups[["sentences", "senior"]].to_numpy(float).T
    cell = pd.factorize(groups["cell"])[0]
    centred = senior - (np.bincount(cell, senior * sentences) / np.bincount(cell, sentences))[cell]
    return centred * sentences / (centred**2 * sentences).sum()
