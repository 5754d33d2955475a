"""The regime of each week, from calm to crisis."""

from typing import Any

import numpy as np
import pandas as pd

from frus_threats.measure.documents import dated_within, scored_documents
from frus_threats.measure.hmm import REGIMES, Model, count_weeks
from frus_threats.steps import Work

MIN_WEEKS = 20


def tables(work: Work) -> dict[str, Any]:
    regimes, compared = [], []
    with work.connect() as files:
        for names, documents in scored_documents(files, work.partition):
            weeks = weeks_of(documents)
            if len(weeks) >= MIN_WEEKS:
                model = Model.fit(weeks)
                regimes.append(states(model, weeks).assign(**names))
                compared += [names | _describe(each, weeks) for each in (Model.constant(weeks), model)]
    return {"regimes": pd.concat(regimes) if regimes else [], "regime_fits": compared}


def weeks_of(documents: pd.DataFrame) -> pd.DataFrame:
    return count_weeks(dated_within(documents, "week").dropna(subset="date"))


def _describe(model: Model, weeks: pd.DataFrame) -> dict[str, Any]:
    return {
        "states": len(set(model.regimes)),
        "bic": model.bic(weeks),
        "chosen": len(model.levels) > 1,
        "week_correlation": model.week_correlation,
        "document_correlation": model.document_correlation,
        "normal_share": model.normal,
    }


def states(model: Model, weeks: pd.DataFrame) -> pd.DataFrame:
    """A row for each week and regime."""
    regimes = np.unique(model.regimes)
    member = model.regimes[:, None] == regimes
    levels = model.smooth(weeks)
    smoothed, filtered = levels @ member, model.filter(weeks)[1] @ member
    # The weights give a share to a regime that no week is in.
    time = levels.sum(axis=0) + model.weights
    columns = {
        "period": weeks["period"].to_numpy()[:, None],
        "state": regimes,
        "probability": smoothed.clip(max=1),
        "filtered": filtered.clip(max=1),
        "most_likely": regimes[smoothed.argmax(axis=1), None] == regimes,
        "state_name": np.array(REGIMES)[regimes],
        "state_share": (time * model.levels) @ member / (time @ member),
    }
    return pd.DataFrame({name: np.broadcast_to(values, smoothed.shape).ravel() for name, values in columns.items()})
