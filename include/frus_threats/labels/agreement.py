"""How far coders agree, with each other and with the default labels."""

from itertools import combinations
from typing import Any

import krippendorff
import numpy as np
import pandas as pd

from frus_threats.labels.coders import DEFAULT_CODER, PEOPLE, SETTLED_BY
from frus_threats.labels.current import given_labels, verdicts
from frus_threats.labels.journal import open_journal
from frus_threats.store import Store
from frus_threats.tables import TABLES

# A sentence is coded alone, so its document does not matter, and may have been renumbered between two labels.
UNIT = ["volume", "fingerprint"]


def compare(store: Store, construct: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of `agreement` and `disagreements` for a construct, up to the last answer."""
    with open_journal(store) as journal:
        labels = given_labels(store, journal)
    return agreement_tables(labels[labels.construct == construct])


def agreement_tables(labels: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    # A settlement is made in sight of the others' labels, so counting it would flatter their agreement.
    labels = labels[~labels.coder.str.startswith(SETTLED_BY)].fillna({"volume": ""})
    labels = labels[labels.fingerprint.isin(labels.fingerprint[labels.coder != DEFAULT_CODER])]
    summaries, differences = [], []
    for construct, rows in labels.drop_duplicates([*UNIT, "construct", "coder"], keep="last").groupby("construct"):
        codes = rows.pivot(index=UNIT, columns="coder", values="value")
        seen = rows.drop_duplicates(UNIT, keep="last").set_index(UNIT)[["given_document", "text"]]
        summaries += [{"construct": construct, **summary} for summary in _summaries(rows, codes)]
        for coder, other in _pairs(codes):
            pair = codes[[coder, other]].dropna().astype(int).set_axis(["value", "other_value"], axis=1)
            differing = pair[pair.value != pair.other_value].join(seen).reset_index()
            differences += differing.assign(construct=construct, coder=coder, other_coder=other).to_dict("records")
    return (
        pd.DataFrame(summaries, columns=TABLES["agreement"].column_names),
        pd.DataFrame(
            [{**row, "document": row["given_document"]} for row in differences],
            columns=TABLES["disagreements"].column_names,
        ),
    )


def _pairs(codes: pd.DataFrame) -> list[tuple[str, str]]:
    return list(combinations(sorted(codes.columns, key=lambda coder: (coder == DEFAULT_CODER, coder)), 2))


def _summaries(rows: pd.DataFrame, codes: pd.DataFrame) -> list[dict[str, Any]]:
    people = rows[rows.coder_kind == "person"]
    compared = {(PEOPLE, PEOPLE): codes[people.coder.unique()]}
    if DEFAULT_CODER in codes:
        peoples_verdicts = verdicts(people, UNIT).set_index(UNIT).value
        compared[PEOPLE, DEFAULT_CODER] = codes[[DEFAULT_CODER]].join(peoples_verdicts)
    compared |= {pair: codes[list(pair)] for pair in _pairs(codes)}
    summaries = []
    for (coder, other), columns in compared.items():
        counts = np.column_stack([(columns == value).sum(axis=1) for value in (0, 1)]).astype(int)
        shared = counts[counts.sum(axis=1) >= 2]
        if len(shared):
            defined = shared.sum(axis=0).all()
            summaries.append(
                {
                    "coder": coder,
                    "other_coder": other,
                    "sentences": len(shared),
                    "disagreements": int(shared.all(axis=1).sum()),
                    "alpha": krippendorff.alpha(value_counts=shared, level_of_measurement="nominal")
                    if defined
                    else None,
                }
            )
    return summaries
