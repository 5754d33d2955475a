"""Each sentence's chances of each answer to who fears whom, and of what, as weights for the estimator."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from frus_threats.measure.estimator import Chosen
from frus_threats.measure.estimator.grouping import Grouping
from frus_threats.measure.estimator.stored import Stored
from frus_threats.measure.estimator.weights import RowsOf, Weights

PAIR = ["perceiver", "source"]


class Chances(NamedTuple):
    answers: pd.DataFrame
    of: RowsOf


def read_answers(
    chosen: Chosen,
    stored: Stored,
    pairs: bool = True,
    domains: bool = False,
    people_only: bool = False,
    wanted: str = "",
) -> Weights:
    """Its groups are the pairs, or the domains, or each pair with each domain.

    The pairs that fail the SQL condition `wanted` may be left out.
    """
    asked = [_pairs(chosen, stored, wanted)] if pairs else []
    asked += [_domains(chosen, stored)] if domains else []
    stated = _together(*asked) if len(asked) > 1 else asked[0]
    labels = "FROM attribution_labels" + " WHERE coder_kind = 'person'" * people_only
    labelled, answer, (sentence,) = chosen.read(labels, keys := [*stated.answers])
    groups, codes = Grouping.of(pd.concat([stated.answers, labelled], ignore_index=True), keys)
    of_stated, of_labels = np.split(codes, [len(stated.answers)])
    members = sparse.csr_array((np.ones(len(sentence)), (sentence, of_labels[answer])), (chosen.size, len(groups)))

    def of(sentences: np.ndarray) -> sparse.csr_array:
        rows = stated.of(sentences)
        return sparse.csr_array((rows.data, of_stated[rows.indices], rows.indptr), (len(sentences), len(groups)))

    return Weights(groups, of, members.__getitem__, np.diff(members.indptr) > 0)


def only(answers: Weights, wanted: pd.DataFrame) -> Weights:
    """With these rows for its groups, in their order."""
    place = pd.MultiIndex.from_frame(wanted).get_indexer(pd.MultiIndex.from_frame(answers.groups))
    return answers.regrouped(wanted, old := np.flatnonzero(place >= 0), place[old])


def _pairs(chosen: Chosen, stored: Stored, wanted: str) -> Chances:
    if not wanted:
        return Chances(*stored.chances(chosen, "pair_probabilities", PAIR, "probability"))
    # DuckDB drops the others as it reads, and so takes less time and memory.
    query = f"FROM pair_probabilities AS sentence WHERE {wanted}"
    pairs, pair, (sentence, chance) = chosen.read(query, PAIR, ["probability"])
    return Chances(pairs, sparse.csr_array((chance, (sentence, pair)), (chosen.size, len(pairs)), float).__getitem__)


def _domains(chosen: Chosen, stored: Stored) -> Chances:
    """Only the likeliest has its probability stored. The others share the rest, as often as each is the likeliest."""
    likeliest, of = stored.chances(chosen, "attributions", ["domain"], "domain_probability")
    usual = chosen.files.sql("SELECT domain, count(*) AS times FROM attributions GROUP BY ALL ORDER BY ALL").df()
    is_own = likeliest["domain"].to_numpy()[:, None] == usual["domain"].to_numpy()
    others = ~is_own * usual["times"].to_numpy()
    others = others / others.sum(axis=1, keepdims=True).clip(1)

    def shared(sentences: np.ndarray) -> sparse.csr_array:
        own = of(sentences).toarray()
        return sparse.csr_array(own @ is_own + ((own > 0) - own) @ others)

    return Chances(usual[["domain"]], shared)


def _together(one: Chances, other: Chances) -> Chances:
    def of(sentences: np.ndarray) -> sparse.csr_array:
        rows, columns = one.of(sentences), other.of(sentences).toarray().T
        return sparse.hstack([sparse.diags_array(each) @ rows for each in columns], format="csr")

    return Chances(other.answers.merge(one.answers, "cross"), of)
