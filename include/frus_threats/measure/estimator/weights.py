"""Reading how sentences are shared out among further groups, such as pairs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from frus_threats.measure.estimator.chosen import SENTENCE, Chosen, columns_of


class Weights(NamedTuple):
    groups: pd.DataFrame
    # Sentences by groups: the weights as stated, and whether a label puts the sentence in the group.
    stated: sparse.csr_array
    members: sparse.csr_array
    # For each sentence: whether a label has said which groups it is in. Its weight is then 0 or 1.
    attributed: np.ndarray


def read_weights(chosen: Chosen, query: str, attributed: str | None, padded: np.ndarray) -> Weights:
    """Rows for the same sentence and group add up. The sentences in `padded` are in every group, if only at 0."""
    given = columns_of(chosen.files, query, [*SENTENCE, "weight"])
    keys = [name for name in given if name not in (*SENTENCE, "weight", "member")]
    # Single precision adds up to the same double in any order. The sign, which 0 has too, spares a third column.
    signed = "if(member, -weight::FLOAT, weight::FLOAT)" if "member" in given else "weight::FLOAT"
    groups, group, (sentence, weight) = chosen.read(query, keys, [signed])
    is_member, weight, shape = np.flatnonzero(np.signbit(weight)), np.abs(weight), (chosen.size, len(groups))
    members = sparse.csr_array((np.ones(len(is_member)), (sentence[is_member], group[is_member])), shape=shape)
    has_label = chosen.spread(chosen.read(attributed).values[0] if attributed else sentence[:0], np.array(True), False)
    if len(padded):
        is_chosen = np.diff(chosen.in_unit.indptr) > 0
        present = pd.unique(group[is_chosen[sentence]]) if len(groups.columns) else np.zeros(1, np.int32)
        sentence, group = np.r_[sentence, padded.repeat(len(present))], np.r_[group, np.tile(present, len(padded))]
        weight = np.pad(weight, (0, len(padded) * len(present)))
    return Weights(groups, sparse.csr_array((weight, (sentence, group)), shape, float), members, has_label)


def first_sentences(chosen: Chosen, columns: Sequence[str]) -> np.ndarray:
    """The first chosen sentence for each value of these columns."""
    by_unit = chosen.in_unit.tocsc()
    firsts = chosen.groups.assign(__sentence=by_unit.indices[by_unit.indptr[:-1]]).sort_values("__sentence")
    return (firsts.drop_duplicates(list(columns)) if columns else firsts[:1])["__sentence"].to_numpy()
