"""One-step forecasts by the hidden Markov model, beside three simple rules."""

from typing import Any

import numpy as np
import pandas as pd

from frus_threats.measure.documents import documents_in_weeks
from frus_threats.measure.hmm import Model, count_weeks
from frus_threats.measure.regimes import MIN_WEEKS
from frus_threats.steps import Work

# The model is fitted anew each time that the weeks behind it have grown by half.
GROWTH = 1.5
RECENT_WEEKS = 13


def tables(work: Work) -> dict[str, Any]:
    with work.connect() as files:
        found = [
            forecast(weeks).assign(**names)
            for names, documents in documents_in_weeks(work, files)
            if len(weeks := count_weeks(documents)) > MIN_WEEKS
        ]
    return {"forecasts": pd.concat(found) if found else []}


def forecast(weeks: pd.DataFrame) -> pd.DataFrame:
    """Each week with sentences, after the first few, from the weeks before it."""

    def mean_of_last(count: int) -> pd.Series:
        sums = weeks[["expected", "sentences"]].rolling(count, min_periods=1).sum().shift()
        return (sums["expected"] / sums["sentences"]).clip(0, 1)

    rows = pd.DataFrame(
        {
            "period": weeks["period"],
            "sentences": weeks["sentences"].astype(np.int64),
            "observed": weeks["expected"] / weeks["sentences"],
            "last_period": mean_of_last(1),
            "recent_mean": mean_of_last(RECENT_WEEKS),
            "earlier_mean": mean_of_last(len(weeks)),
        }
    )
    stretches, known = [], MIN_WEEKS
    while known < len(weeks):
        until = int(known * GROWTH)
        model = Model.fit(weeks.iloc[:known])
        shares = model.filter(weeks.iloc[:until])[0][known:] @ model.levels
        stretches.append(rows.iloc[known:until].assign(forecast=shares, fitted_before=weeks["period"].iloc[known]))
        known = until
    return pd.concat(stretches)
