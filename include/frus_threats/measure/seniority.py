"""The paper's conjecture: is there more talk of threats among senior officials?"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import pandas as pd

from frus_threats.measure.documents import WRITTEN, scored_documents
from frus_threats.measure.estimator import Estimator
from frus_threats.measure.estimator.design_based import MIN_EFFECTIVE_LABELS
from frus_threats.measure.slopes import slope
from frus_threats.steps import Work

RANKED = f"""
    SELECT volume, document, role, seniority IN ('head_of_government', 'cabinet') AS senior
    FROM correspondents JOIN documents USING (volume, document) WHERE seniority IS NOT NULL AND {WRITTEN}
"""
SENTENCES = "SELECT volume, document, position FROM collections JOIN sentences USING (volume, document) WHERE in_frame"
# On each side. An interval clustered by document needs more than a handful of them.
MIN_DOCUMENTS = 10


def tables(work: Work) -> dict[str, Any]:
    rows = []
    with work.connect() as files:
        ranked = files.sql(RANKED).df()
        for names, documents in scored_documents(files, work.partition):
            outcomes = Estimator.load(files, names["construct"]).select(files, SENTENCES).outcomes()
            for role in ("sender", "recipient"):
                known = documents.merge(ranked[ranked["role"] == role])
                rows += [{**names, "role": role, **row} for row in seniority_effects(known, outcomes)]
    return {"seniority_effects": rows}


def seniority_effects(documents: pd.DataFrame, outcomes: pd.DataFrame) -> Iterator[dict[str, Any]]:
    uncorrected = documents.assign(total=documents["expected"])
    # A classifier that errs more on seniors cannot bias these.
    framed = documents.merge(outcomes.query("inclusion_probability > 0")).rename(columns={"outcome": "total"})
    # The widest frame that has enough labels, so that a thinly sampled part does not cost the rest its correction.
    chances = framed["inclusion_probability"]
    frames = [framed[chances >= least] for least in sorted(chances.unique())]
    for method, choices in (("uncorrected", [uncorrected]), ("corrected", frames)):
        for adjusted in (False, True):
            yield from islice(filter(None, (_effect(method, adjusted, each) for each in choices)), 1)


def _effect(method: str, adjusted: bool, documents: pd.DataFrame) -> dict[str, Any] | None:
    cell = documents.groupby(["kind", documents["date"].dt.year], dropna=False).ngroup() * adjusted
    compared = documents[documents["senior"].groupby(cell).transform("nunique") == 2]
    senior, other = sides = [compared[compared["senior"] == side] for side in (True, False)]
    if min(map(len, sides)) < MIN_DOCUMENTS or (method == "corrected" and not _enough_labels(sides)):
        return None
    total, sentences, is_senior = compared[["total", "sentences", "senior"]].to_numpy(float).T
    effect = slope(total / sentences, is_senior, sentences, cell[compared.index].to_numpy())
    if effect is None:
        return None
    return {
        "method": method,
        "adjusted": adjusted,
        "documents": len(compared),
        "senior_documents": len(senior),
        "senior_share": senior["total"].sum() / senior["sentences"].sum(),
        "other_share": other["total"].sum() / other["sentences"].sum(),
        "effect": effect.value,
        "low": effect.low,
        "high": effect.high,
    }


def _enough_labels(sides: list[pd.DataFrame]) -> bool:
    worth = (side["sentences"].sum() ** 2 / (side["sentences"] / side["inclusion_probability"]).sum() for side in sides)
    return min(worth) >= MIN_EFFECTIVE_LABELS
