"""The paper's conjecture: within one government, is there more talk of threats among senior officials?"""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection

from frus_threats.measure.documents import WRITTEN, naming, scored_constructs
from frus_threats.measure.estimator import Chosen
from frus_threats.measure.estimator.cells import Pooled
from frus_threats.measure.estimator.grouping import Grouping
from frus_threats.measure.estimator.loading import estimator_of
from frus_threats.measure.estimator.packing import packed, unpacked
from frus_threats.measure.estimator.selection import Selection
from frus_threats.measure.slopes import Regression, slope_weights
from frus_threats.parallel import map_in_processes
from frus_threats.steps import Output, Work
from frus_threats.steps.by_volume import gather
from frus_threats.steps.parts import Tables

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
    # Its rows among all documents' groups, and each one's rank and sentences.
    rows: np.ndarray
    senior: np.ndarray
    sentences: np.ndarray
    # A talk may hold both ranks, and then has a row for each.
    documents: int
    regression: Regression | None

    def row(self, expected: np.ndarray, sentences: np.ndarray, senior: np.ndarray) -> dict[str, Any]:
        other_share, senior_share = np.bincount(senior, expected) / np.bincount(senior, sentences)
        return {
            **{"role": self.role, "side": self.side, "adjusted": self.adjusted},
            **{"documents": self.documents, "senior_documents": self.senior.sum()},
            **{"senior_share": senior_share, "other_share": other_share},
        }


def measure_seniority(work: Work) -> Output:
    def read(files: DuckDBPyConnection) -> Tables:
        return {"units": packed(Chosen(files, RANKED), [estimator_of(work, each) for each in scored_constructs(files)])}

    gathered = gather(work, read)
    units = gathered.tables["units"]
    # No comparison spans two roles, so each can have a core. Speakers have most units, and come first.
    roles = sorted(pc.unique(units["role"]).to_pylist(), reverse=True)
    by_role = map_in_processes(
        lambda role: [*_effects(work, units.filter(pc.field("role") == role))], roles, work.store.settings.workers
    )
    return gathered.output({"seniority_effects": [*chain.from_iterable(by_role)]})


def _effects(work: Work, units: pa.Table) -> Iterator[dict[str, Any]]:
    groups, document, constructs = unpacked(units)
    in_documents = Grouping.of(groups.assign(cluster=document), ["cluster", *RANKS, *_held(True)])
    sentences = _by_group(next(iter(constructs.values())), in_documents.codes)
    comparisons = list(_comparisons(in_documents.names, sentences))
    for construct, pooled in constructs.items() if comparisons else ():
        found = [*_uncorrected(_by_group(pooled, in_documents.codes, pooled.cells["probability"]), comparisons)]
        if (estimator := estimator_of(work, construct)).can_correct:
            found += _corrected(Selection(estimator, pooled, columns=[*RANKS, *_held(True)]), comparisons)
        yield from (naming(work, construct) | row for row in found)


def _by_group(pooled: Pooled, group: np.ndarray, of_each_sentence: np.ndarray | float = 1) -> np.ndarray:
    return np.bincount(group[pooled.cells["unit"]], pooled.cells["sentences"] * of_each_sentence)


def _comparisons(groups: pd.DataFrame, sentences: np.ndarray) -> Iterator[Comparison]:
    """Each role and side, whole and within kind and year."""
    ranks, clusters = groups["senior"].to_numpy(int), groups["cluster"].to_numpy()
    for adjusted in (False, True):
        for (role, side), (rows, cells) in _in_cells(groups, adjusted).items():
            if MIN_DOCUMENTS <= (senior := ranks[rows]).sum() <= len(rows) - MIN_DOCUMENTS:
                regression = Regression.on(senior, sentences[rows], cells, clusters[rows])
                documents = len(pd.unique(clusters[rows]))
                yield Comparison(role, side, adjusted, rows, senior, sentences[rows], documents, regression)


def _held(adjusted: bool) -> list[str]:
    return ["kind_and_year"] if adjusted else []


def _in_cells(groups: pd.DataFrame, adjusted: bool) -> dict[tuple[str, str], tuple[np.ndarray, np.ndarray]]:
    """The rows of each role and side, and their cells. A cell with only one rank has nothing to compare."""
    cell = Grouping.of(groups, [*COMPARISON, *_held(adjusted)]).codes
    seniors = np.bincount(cell, groups["senior"].to_numpy(float))
    rows = np.flatnonzero(((seniors > 0) & (seniors < np.bincount(cell)))[cell])
    return {name: (rows[own], cell[rows[own]]) for name, own in groups.iloc[rows].groupby(COMPARISON).indices.items()}


def _uncorrected(expected: np.ndarray, comparisons: list[Comparison]) -> Iterator[dict[str, Any]]:
    for each in comparisons:
        if each.regression:
            effect, low, high = each.regression.slope(expected[each.rows] / each.sentences)
            described = each.row(expected[each.rows], each.sentences, each.senior)
            yield described | {"effect": effect, "low": low, "high": high, "method": "uncorrected"}


def _corrected(selection: Selection, comparisons: list[Comparison]) -> Iterator[dict[str, Any]]:
    # As `estimate --compare` does, without and with `--holding`.
    whole = selection.by(RANKS, documents_as_sample=True, errors_by=RANKS)
    within = selection.by([*RANKS, *_held(True)], True, RANKS, holding=[*COMPARISON, *_held(True)])
    methods = whole.table.groupby(COMPARISON)["method"].min()
    for adjusted, shares in ((False, whole), (True, within)):
        by_side, senior = _in_cells(shares.groups, adjusted), shares.groups["senior"].to_numpy(int)
        own = [each for each in comparisons if each.adjusted == adjusted]
        weights, found = np.zeros((len(own), len(senior))), []
        for row, each in zip(weights, own, strict=True):
            rows, cells = by_side[each.role, each.side]
            row[rows] = slope_weights(senior[rows], shares.sentences[rows], cells)
            described = each.row(shares.expected[rows], shares.sentences[rows], senior[rows])
            found.append(described | {"method": methods[each.role, each.side]})
        for described, effect in zip(found, shares.combine(weights).itertuples(), strict=True):
            yield described | {"effect": effect.estimate, "low": effect.low, "high": effect.high}
