"""One-step forecasts by the hidden Markov model, beside three simple rules."""

import numpy as np
import pandas as pd

from frus_threats.measure.hmm import Model, count_weeks
from frus_threats.measure.regimes import MIN_WEEKS
from frus_threats.measure.weeks import documents_in_weeks, gather_weeks
from frus_threats.parallel import map_in_processes
from frus_threats.steps import Output, Work

# The model is fitted anew each time that the weeks behind it have grown by half.
GROWTH = 1.5
RECENT_WEEKS = 13


def measure_forecasts(work: Work) -> Output:
    gathered = gather_weeks(work)
    counted = [(names, count_weeks(documents)) for names, documents in documents_in_weeks(work, gathered)]
    workers = work.store.settings.workers
    found = [forecast(weeks, workers).assign(**names) for names, weeks in counted if len(weeks) > MIN_WEEKS]
    return gathered.output({"forecasts": pd.concat(found) if found else []})


def forecast(weeks: pd.DataFrame, workers: int = 1) -> pd.DataFrame:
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

    def stretch(known: int) -> pd.DataFrame:
        model, until = Model.fit(weeks.iloc[:known]), int(known * GROWTH)
        shares = model.infer(weeks.iloc[:until]).ahead[known:] @ model.levels
        return rows.iloc[known:until].assign(forecast=shares, fitted_before=weeks["period"].iloc[known])

    starts = [MIN_WEEKS]
    while (until := int(starts[-1] * GROWTH)) < len(weeks):
        starts.append(until)
    # The longest come first, so that the cores finish together.
    return pd.concat([*map_in_processes(stretch, starts[::-1], workers)][::-1])
