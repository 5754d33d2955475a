"""Each sentence's chances of each answer to who fears whom, and of what, as weights for the estimator."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from frus_threats.measure.estimator import Chosen
from frus_threats.measure.estimator.stored import Stored
from frus_threats.measure.estimator.weights import RowsOf, Weights

PAIR = ["perceiver", "source"]


class Chances(NamedTuple):
    answers: pd.DataFrame
    of: RowsOf


def read_answers(
    chosen: Chosen,
    stored: Stored,
    roles: Sequence[str] = PAIR,
    domains: bool = False,
    people_only: bool = False,
    wanted: str | None = None,
) -> Weights:
    """Its groups are the actors in these `roles`, or the domains, or each of those with each domain.

    With one role, a sentence can have several items for one group, which add up.
    The pairs that fail the SQL condition `wanted` may be left out.
    """
    asked = [_actors(chosen, stored, [*roles], wanted)] if roles else []
    asked += [_domains(chosen, stored)] if domains else []
    stated = _together(*asked) if len(asked) > 1 else asked[0]
    labels = "FROM attribution_labels" + " WHERE coder_kind = 'person'" * people_only
    labelled, answer, (sentence,) = chosen.read(labels, [*stated.answers])
    # Answers that only labels have come last, so that the others keep their columns.
    groups = pd.concat([stated.answers, labelled]).drop_duplicates(ignore_index=True)
    column = _places(labelled, groups)[answer]
    members = sparse.csr_array((np.ones(len(sentence)), (sentence, column)), (chosen.size, len(groups)))

    def of(sentences: np.ndarray) -> sparse.csr_array:
        rows = stated.of(sentences)
        rows.resize(len(sentences), len(groups))
        return rows

    return Weights(groups, of, members.__getitem__, np.diff(members.indptr) > 0)


def only(answers: Weights, wanted: pd.DataFrame) -> Weights:
    """With these rows for its groups, in their order."""
    place = _places(answers.groups, wanted)
    return answers.regrouped(wanted, old := np.flatnonzero(place >= 0), place[old])


def _places(rows: pd.DataFrame, among: pd.DataFrame) -> np.ndarray:
    return pd.MultiIndex.from_frame(among).get_indexer(pd.MultiIndex.from_frame(rows))


def _actors(chosen: Chosen, stored: Stored, roles: list[str], wanted: str | None) -> Chances:
    if not wanted:
        return Chances(*stored.chances(chosen, "pair_probabilities", roles, "probability"))
    # DuckDB drops the others as it reads, and so takes less time and memory.
    query = f"FROM pair_probabilities AS sentence WHERE {wanted}"
    pairs, pair, (sentence, chance) = chosen.read(query, roles, ["probability"])
    return Chances(
        pairs, sparse.csr_array((chance.astype(float), (sentence, pair)), (chosen.size, len(pairs))).__getitem__
    )


def _domains(chosen: Chosen, stored: Stored) -> Chances:
    """Only the likeliest has its probability stored. The others share the rest, as often as each is the likeliest."""
    likeliest, of = stored.chances(chosen, "attributions", ["domain"], "domain_probability")
    usual = chosen.files.sql("SELECT domain, count(*) AS times FROM attributions GROUP BY ALL ORDER BY ALL").df()
    is_own = likeliest["domain"].to_numpy()[:, None] == usual["domain"].to_numpy()
    others = ~is_own * usual["times"].to_numpy()
    others = others / others.sum(axis=1, keepdims=True).clip(1)

    def shared(sentences: np.ndarray) -> sparse.csr_array:
        own = of(sentences)
        chance = own.data[:, None]
        chances = chance * is_own.take(own.indices, axis=0) + (1 - chance) * others.take(own.indices, axis=0)
        columns = np.tile(np.arange(len(usual), dtype=np.int32), own.nnz)
        rows = sparse.csr_array((chances.ravel(), columns, own.indptr * len(usual)), (len(sentences), len(usual)))
        rows.eliminate_zeros()
        return rows

    return Chances(usual[["domain"]], shared)


def _together(one: Chances, other: Chances) -> Chances:
    def of(sentences: np.ndarray) -> sparse.csr_array:
        rows, columns = one.of(sentences), other.of(sentences).toarray().T
        return sparse.hstack([sparse.diags_array(each) @ rows for each in columns], format="csr")

    return Chances(other.answers.merge(one.answers, "cross"), of)
