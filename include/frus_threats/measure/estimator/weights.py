"""Reading how sentences are shared out among further groups, such as pairs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from frus_threats.measure.estimator.chosen import SENTENCE, Chosen, columns_of
from frus_threats.measure.estimator.grouping import Grouping


class Weights(NamedTuple):
    groups: pd.DataFrame
    # Sentences by groups: the weights as stated, and whether a label puts the sentence in the group.
    stated: sparse.csr_array
    members: sparse.csr_array
    # For each sentence: whether a label has said which groups it is in. Its weight is then 0 or 1.
    attributed: np.ndarray


def read_weights(chosen: Chosen, query: str, padded: np.ndarray) -> Weights:
    """Rows for the same sentence and group add up. The sentences in `padded` are in every group, if only at 0."""
    given = columns_of(chosen.files, query, [*SENTENCE, "weight"])
    keys = [name for name in given if name not in (*SENTENCE, "weight")]
    # Single precision adds up to the same double in any order.
    answers, answer, (sentence, weight) = chosen.read(query, keys, ["weight::FLOAT"])
    groups, of_answer = Grouping.of(answers, [name for name in keys if name != "member"])
    if keys in ([], ["member"]):
        groups = pd.DataFrame(index=[0])
    group, shape = of_answer.astype(np.int32)[answer], (chosen.size, len(groups))

    member = answers.reindex(columns=["member"])["member"].to_numpy(float, na_value=np.nan)
    labelled = np.flatnonzero(~np.isnan(member)[answer])
    members = sparse.csr_array((member[answer[labelled]], (sentence[labelled], group[labelled])), shape=shape)
    attributed = chosen.spread(sentence[labelled], np.array(True), False)
    if len(padded):
        is_chosen = np.diff(chosen.in_unit.indptr) > 0
        present = pd.unique(group[is_chosen[sentence]]) if len(groups.columns) else np.zeros(1, np.int32)
        sentence, group = np.r_[sentence, padded.repeat(len(present))], np.r_[group, np.tile(present, len(padded))]
        weight = np.pad(weight, (0, len(padded) * len(present)))
    return Weights(groups, sparse.csr_array((weight, (sentence, group)), shape, float), members, attributed)


def first_sentences(chosen: Chosen, columns: Sequence[str]) -> np.ndarray:
    """The first chosen sentence for each value of these columns."""
    by_unit = chosen.in_unit.tocsc()
    firsts = chosen.groups.assign(__sentence=by_unit.indices[by_unit.indptr[:-1]]).sort_values("__sentence")
    return (firsts.drop_duplicates(list(columns)) if columns else firsts[:1])["__sentence"].to_numpy()
