"""The hidden state of each week, from calm to crisis."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from frus_threats.measure.documents import dated_within, period_starts, scored_documents
from frus_threats.measure.hmm import CountHMM, best, fit_each_size
from frus_threats.steps import Work

MIN_WEEKS = 20
STATE_NAMES = {
    1: ("steady",),
    2: ("calm", "crisis"),
    3: ("calm", "tense", "crisis"),
    4: ("calm", "watchful", "tense", "crisis"),
}


class Weeks(NamedTuple):
    """The weeks that have sentences, as the model takes them."""

    mondays: np.ndarray
    numbers: np.ndarray
    counts: np.ndarray


def tables(work: Work) -> dict[str, Any]:
    regimes, compared = [], []
    with work.connect() as files:
        for names, documents in scored_documents(files, work.partition):
            weeks = count_weeks(dated_within(documents, "week"))
            if len(weeks.numbers) >= MIN_WEEKS:
                fits = fit_each_size(weeks.numbers, weeks.counts)
                regimes += [{**names, **row} for row in _states(best(fits), weeks)]
                compared += [{**names, **_describe(model, fits)} for model in fits]
    return {"regimes": regimes, "regime_fits": compared}


def count_weeks(documents: pd.DataFrame) -> Weeks:
    counts = documents[["flagged", "sentences"]].assign(pairs=documents["sentences"] ** 2)
    weeks = counts.groupby(period_starts(documents["date"], "week")).sum()
    weeks["pairs"] /= weeks["sentences"] ** 2
    mondays = weeks.index.to_numpy("datetime64[D]")
    return Weeks(mondays.astype(object), mondays.astype(int) // 7, weeks.to_numpy(float))


def _states(model: CountHMM, weeks: Weeks) -> list[dict[str, Any]]:
    smoothed, (_, filtered) = model.smooth(weeks.numbers, weeks.counts), model.filter(weeks.numbers, weeks.counts)
    likeliest, shares = smoothed.argmax(axis=1), model.shares
    return [
        {
            "period": monday,
            "state": state,
            "probability": smoothed[week, state],
            "filtered": filtered[week, state],
            "most_likely": bool(likeliest[week] == state),
            "state_name": name,
            "state_share": shares[state],
        }
        for week, monday in enumerate(weeks.mondays)
        for state, name in enumerate(STATE_NAMES[model.n_components])
    ]


def _describe(model: CountHMM, fits: dict[CountHMM, float]) -> dict[str, Any]:
    return {
        "states": model.n_components,
        "bic": fits[model],
        "chosen": model is best(fits),
        "week_correlation": model.correlations[0],
        "document_correlation": model.correlations[1],
    }
