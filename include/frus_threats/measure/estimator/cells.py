"""Pooling the chosen sentences into cells, so that the error model is worked out for few rows.

A cell is the sentences of a unit whose scores are within one of each other in log odds. A labelled sentence is a cell
by itself.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from frus_threats.errors import FrusError
from frus_threats.measure.estimator import terms
from frus_threats.measure.estimator.chosen import SENTENCE, Chosen, columns_of
from frus_threats.store.query import literal

LOWEST_BAND, BANDS = -10, 17
DOCUMENTS = """
    SELECT known.*, coalesce(frame.{chance}, 0) AS inclusion, coalesce(frame.left_out / frame.sentences, 0) AS left_out
    FROM ({covariates}) AS known LEFT JOIN (
        SELECT * FROM label_coverage JOIN document_scores USING (construct, volume, document)
        WHERE construct = {construct}
    ) AS frame USING (volume, document)
    SEMI JOIN __documents USING (volume, document)
"""


class Scored(NamedTuple):
    """The chosen sentences, with what is known of them for one construct."""

    chosen: Chosen
    # For each unit: the error model's covariates, and its place in the sampling frame.
    units: pd.DataFrame
    # For each sentence: its score, and its row of the estimator's labels or -1.
    scores: np.ndarray
    label: np.ndarray


class Weights(NamedTuple):
    """Sentences shared out among further groups, such as pairs. The arrays have an item for each sentence in each."""

    groups: pd.DataFrame
    sentence: np.ndarray
    group: np.ndarray
    stated: np.ndarray
    # 0 or 1 where a label has `attributed` the sentence, and otherwise as `stated`.
    weight: np.ndarray
    attributed: np.ndarray


class Cells(NamedTuple):
    # A part is a unit's sentences in one of the weights' groups, or with no weights the whole unit. This has each
    # part's unit, and its row of those groups.
    unit: np.ndarray
    group: np.ndarray
    groups: pd.DataFrame
    # For each cell: its `part`, its `label` or -1, its mean `probability`, and its sums.
    cells: pd.DataFrame


def read_scores(chosen: Chosen, construct: str, labels: pd.DataFrame, people_only: bool) -> Scored:
    name, scores = literal(construct), chosen.scores
    if scores is None:
        sentence, found = chosen.read(f"FROM scores WHERE construct = {name}", values=["probability"]).values
        scores = chosen.spread(sentence, found, np.nan)
    chosen.files.register("__labels", labels[SENTENCE].astype({"position": int}).reset_index(names="label"))
    label = chosen.spread(*chosen.read("FROM __labels", values=["label::INTEGER"]).values, -1)
    query = DOCUMENTS.format(
        chance="people_inclusion_probability" if people_only else "inclusion_probability",
        covariates=terms.DOCUMENT_COVARIATES.format(construct=name),
        construct=name,
    )
    documents = chosen.documents.merge(chosen.files.sql(query).to_arrow_table().to_pandas(), "left")
    if len(unscored := documents.loc[documents["context"].isna(), "volume"]):
        raise FrusError(f"There are no scores of {construct} for {unscored.iloc[0]} yet. `frus-threats run` makes them.")
    return Scored(chosen, documents.iloc[chosen.document].reset_index(drop=True).join(chosen.voices), scores, label)


def read_weights(chosen: Chosen, query: str, padded: np.ndarray) -> Weights:
    """Rows for the same sentence and group add up. The sentences in `padded` are in every group, if only at 0."""
    given = columns_of(chosen.files, query, [*SENTENCE, "weight"])
    keys = [name for name in given if name not in (*SENTENCE, "weight", "member")]
    # Single precision adds up to the same double in any order.
    values = ["weight::FLOAT", "coalesce(member::TINYINT, -1)" if "member" in given else "-1::TINYINT"]
    groups, group, (sentence, weight, member) = chosen.read(query, keys, values)
    shape = chosen.size, len(groups)
    has_label = chosen.spread(sentence[member >= 0], np.array(True), False)
    members = sparse.csr_array((member[member > 0], (sentence[member > 0], group[member > 0])), shape=shape)

    is_chosen = np.diff(chosen.in_unit.indptr) > 0
    present = np.unique(group[is_chosen[sentence]]) if keys and len(padded) else np.arange(len(groups))
    places = np.r_[sentence, padded.repeat(len(present))], np.r_[group, np.tile(present, len(padded))]
    added = sparse.csr_array((np.r_[weight, np.zeros(len(padded) * len(present))], places), shape=shape).tocoo()
    stated, attributed = added.data.clip(max=1), has_label[added.row]
    weight = stated.copy()
    if attributed.any():
        weight[attributed] = members[added.row[attributed], added.col[attributed]] > 0
    return Weights(groups, added.row, added.col, stated, weight, attributed)


def first_sentences(chosen: Chosen, columns: Sequence[str]) -> np.ndarray:
    """The first chosen sentence for each value of these columns."""
    by_unit = chosen.in_unit.tocsc()
    firsts = chosen.groups.assign(__sentence=by_unit.indices[by_unit.indptr[:-1]]).sort_values("__sentence")
    return (firsts.drop_duplicates(list(columns)) if columns else firsts[:1])["__sentence"].to_numpy()


def pool(scored: Scored, weights: Weights | None) -> Cells:
    held = (scored.chosen.in_unit[weights.sentence] if weights else scored.chosen.in_unit).tocoo()
    sentence = weights.sentence[held.row] if weights else held.row
    groups = weights.groups if weights else pd.DataFrame(index=range(1))
    part = held.col.astype(np.int64) * len(groups) + (weights.group[held.row] if weights else 0)
    scores = scored.scores.astype(float)
    bands = np.floor(np.log(np.fmax(scores, 1e-4) / np.fmax(1 - scores, 1e-3))).astype(np.int32) - LOWEST_BAND
    kinds = BANDS + int(scored.label.max(initial=0)) + 1
    cell, names = pd.factorize(part * kinds + np.where(scored.label < 0, bands, BANDS + scored.label)[sentence], True)

    def added(values: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(cell, values, len(names)).astype(float)

    sums = dict.fromkeys(["sentences", "stated", "weight", "weight_squared"], added())
    sums["attributed"], scores = np.zeros(len(names)), scores[sentence]
    if weights:
        stated, weight = weights.stated[held.row], weights.weight[held.row]
        sums |= {"stated": added(stated), "weight": added(weight), "weight_squared": added(weight**2)}
        sums["attributed"][cell[weights.attributed[held.row]]] = 1
        scores *= stated
    part, kind = np.divmod(names, kinds)
    opens = np.diff(part, prepend=-1) > 0
    cells = {"part": opens.cumsum() - 1, "label": (kind - BANDS).clip(-1)}
    cells["probability"] = added(scores) / sums["stated"].clip(1e-30)
    return Cells(*np.divmod(part[opens], len(groups)), groups, pd.DataFrame(cells | sums, copy=False))
