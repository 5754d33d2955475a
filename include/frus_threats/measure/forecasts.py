"""One-step forecasts by the hidden Markov model, beside two simple rules."""

from typing import Any

import numpy as np

from frus_threats.measure.documents import dated_within, scored_documents
from frus_threats.measure.hmm import best, fit_each_size
from frus_threats.measure.regimes import MIN_WEEKS, Weeks, count_weeks
from frus_threats.steps import Work

# The model is fitted anew each time that the weeks behind it have grown by half.
GROWTH = 1.5


def tables(work: Work) -> dict[str, Any]:
    with work.connect() as files:
        rows = [
            {**names, **row}
            for names, documents in scored_documents(files, work.partition)
            for row in forecast(count_weeks(dated_within(documents, "week")))
        ]
    return {"forecasts": rows}


def forecast(weeks: Weeks) -> list[dict[str, Any]]:
    """Each week with sentences, after the first few, from the weeks before it."""
    flagged, sentences = weeks.counts[:, 0], weeks.counts[:, 1]
    shares, mean_so_far = flagged / sentences, np.cumsum(flagged) / np.cumsum(sentences)
    rows = []
    known = MIN_WEEKS
    while known < len(shares):
        until = min(int(known * GROWTH), len(shares))
        model = best(fit_each_size(weeks.numbers[:known], weeks.counts[:known]))
        expected = model.filter(weeks.numbers[:until], weeks.counts[:until])[0] @ model.shares
        rows += [
            {
                "period": weeks.mondays[week],
                "sentences": int(sentences[week]),
                "observed": shares[week],
                "forecast": expected[week],
                "last_period": shares[week - 1],
                "earlier_mean": mean_so_far[week - 1],
                "fitted_before": weeks.mondays[known],
            }
            for week in range(known, until)
        ]
        known = until
    return rows
