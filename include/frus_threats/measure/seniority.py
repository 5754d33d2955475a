"""The paper's conjecture: within one government, is there more talk of threats among senior officials?"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from frus_threats.measure.documents import WRITTEN, scored_constructs
from frus_threats.measure.estimator import Estimator
from frus_threats.measure.estimator.selection import Selection
from frus_threats.measure.slopes import slope
from frus_threats.steps import Work

# Of each rank. An interval clustered by document needs more than a handful of them.
MIN_DOCUMENTS = 10
COMPARISON = ["role", "side"]
RANKED = f"""
    WITH ranked AS (
        SELECT volume, document, position, 'speaker' AS role, nullif(side, 'unknown') AS side, seniority FROM voices
        UNION ALL
        SELECT volume, document, position, role, country, correspondents.seniority
        FROM correspondents JOIN documents USING (volume, document) JOIN voices USING (volume, document)
        WHERE {WRITTEN}
    )
    SELECT volume, document, position, role, side, seniority IN ('head_of_government', 'cabinet') AS senior,
        concat_ws(' ', kind, year(date)) AS kind_and_year
    FROM ranked JOIN collections USING (volume, document) JOIN documents USING (volume, document)
    WHERE side IS NOT NULL AND seniority IS NOT NULL
"""
COMPARED = f"""
    FROM ranked_sentences SEMI JOIN (
        SELECT role, side FROM (SELECT DISTINCT volume, document, role, side, senior FROM ranked_sentences)
        GROUP BY ALL HAVING least(count(*) FILTER (senior), count(*) FILTER (NOT senior)) >= {MIN_DOCUMENTS}
    ) USING (role, side)
"""


def tables(work: Work) -> dict[str, Any]:
    rows = []
    with work.connect() as files:
        files.execute(f"CREATE TEMP TABLE ranked_sentences AS {RANKED}")
        if files.sql(f"{COMPARED} LIMIT 1").fetchall():
            for names in scored_constructs(files, work.partition):
                selection = Estimator.load(files, names["construct"]).select(files, COMPARED)
                rows += [names | row for row in (*_uncorrected(selection), *_corrected(selection))]
    return {"seniority_effects": rows}


def _comparisons(units: pd.DataFrame) -> Iterator[tuple[dict[str, Any], pd.DataFrame]]:
    """Each role and side, whole and within kind and year. A cell with only one rank has nothing to compare."""
    for (role, side), own in units.groupby(COMPARISON):
        for adjusted in (False, True):
            cell = own["kind_and_year"] if adjusted else pd.Series("", own.index)
            compared = own.assign(cell=cell)[own["senior"].groupby(cell).transform("nunique") == 2]
            senior = compared["senior"].astype(bool)
            if min(compared["documents"][senior].sum(), compared["documents"][~senior].sum()) >= MIN_DOCUMENTS:
                totals = compared.groupby("senior")[["expected", "sentences"]].sum()
                other_share, senior_share = totals["expected"] / totals["sentences"]
                row = {"role": role, "side": side, "adjusted": adjusted}
                yield row | {"senior_share": senior_share, "other_share": other_share}, compared


def _document_counts(units: pd.DataFrame) -> dict[str, int]:
    """A talk may hold both ranks."""
    is_senior = units.groupby(["volume", "document"])["senior"].any()
    return {"documents": len(is_senior), "senior_documents": int(is_senior.sum())}


def _uncorrected(selection: Selection) -> Iterator[dict[str, Any]]:
    units = selection.outcomes().rename(columns={"predicted": "expected"}).assign(documents=1)
    for row, compared in _comparisons(units):
        expected, sentences, senior = compared[["expected", "sentences", "senior"]].to_numpy(float).T
        documents = compared.groupby(["volume", "document"]).ngroup().to_numpy()
        if found := slope(expected / sentences, senior, sentences, compared["cell"].to_numpy(), clusters=documents):
            interval = {"effect": found.value, "low": found.low, "high": found.high}
            yield row | _document_counts(compared) | interval | {"method": "uncorrected"}


def _corrected(selection: Selection) -> Iterator[dict[str, Any]]:
    if not selection.estimator.can_correct:
        return
    ranks = [*COMPARISON, "senior"]
    shares = selection.by([*ranks, "kind_and_year"], documents_as_sample=True, errors_by=ranks)
    methods = selection.by(ranks).table.groupby(COMPARISON)["method"].min()
    units = selection.outcomes()
    for row, compared in _comparisons(shares.table):
        weights = np.zeros(len(shares.table))
        weights[compared.index] = _regression_weights(compared)
        [effect] = shares.combine(weights).to_dict("records")
        yield row | {
            **_document_counts(units.merge(compared[[*ranks, "kind_and_year"]])),
            "method": methods[row["role"], row["side"]],
            **{"effect": effect["estimate"], "low": effect["low"], "high": effect["high"]},
        }


def _regression_weights(groups: pd.DataFrame) -> pd.Series:
    """Those that turn the groups' shares into the slope on rank, with a fixed effect for each cell."""
    sentences, senior = groups["sentences"], groups["senior"].astype(float)
    totals = pd.DataFrame({"senior": senior * sentences, "all": sentences}).groupby(groups["cell"]).transform("sum")
    centred = senior - totals["senior"] / totals["all"]
    return centred * sentences / (centred**2 * sentences).sum()
