"""Reading what is known of the chosen sentences for one construct."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from frus_threats.errors import NotMadeYet
from frus_threats.measure.estimator import terms
from frus_threats.measure.estimator.chosen import SENTENCE, Chosen
from frus_threats.store.query import literal

DOCUMENTS = """
    SELECT known.*, coalesce({chance}, 0) AS inclusion, coalesce(left_out / sentences, 0) AS left_out
    FROM ({covariates}) AS known
    LEFT JOIN (FROM label_coverage WHERE construct = {construct}) AS frame USING (volume, document)
"""


class Scored(NamedTuple):
    chosen: Chosen
    # For each unit: the error model's covariates, and its place in the sampling frame.
    units: pd.DataFrame
    # For each sentence: its score, and its row of the estimator's labels or -1.
    scores: np.ndarray
    label: np.ndarray


def read_scores(chosen: Chosen, construct: str, labels: pd.DataFrame, people_only: bool) -> Scored:
    name, scores = literal(construct), chosen.scores
    if scores is None:
        sentence, found = chosen.read(f"FROM scores WHERE construct = {name}", values=["probability"]).values
        scores = chosen.spread(sentence, found.astype(float), np.nan)
    near = np.flatnonzero(labels["volume"].isin(chosen.documents["volume"].unique())).astype(np.int32)
    nearby = labels[SENTENCE].iloc[near]
    sentence = chosen.numbers(chosen.places_of(nearby), nearby["position"].to_numpy(int))
    label = chosen.spread(sentence[sentence >= 0], near[sentence >= 0], -1)
    query = DOCUMENTS.format(
        chance="people_inclusion_probability" if people_only else "inclusion_probability",
        covariates=terms.DOCUMENT_COVARIATES.format(construct=name),
        construct=name,
    )
    documents = chosen.files.sql(query).to_arrow_table().to_pandas()
    row = np.full(len(chosen.documents) + 1, -1)
    row[chosen.places_of(documents)] = documents.index
    if len(unscored := chosen.documents["volume"][row[:-1] < 0]):
        raise NotMadeYet(f"{unscored.iloc[0]} has no scores of {construct} yet.")
    units = documents.iloc[row[chosen.document]].reset_index(drop=True)
    return Scored(chosen, units.join(chosen.voices), scores, label)
