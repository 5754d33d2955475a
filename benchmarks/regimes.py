"""How well the hidden Markov model finds planted crises, in simulation.

    python benchmarks/regimes.py [SERIES]

Weeks are built from documents of uneven length, each with a share of its own, so the counts are not exactly of the
model's family. Three weeks in ten are empty.
"""

import sys
import time

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from frus_threats.measure.hmm import Model, count_weeks
from frus_threats.measure.regimes import states

# The usual share and the high one, weeks, documents a week beyond the first, and how long a high spell lasts.
SCENARIOS: dict[str, tuple[float, float, int, float, int]] = {
    "no regimes": (0.08, 0.08, 600, 3.0, 10),
    "no regimes, thin": (0.08, 0.08, 160, 0.7, 10),
    "a slight rise, which is no crisis": (0.08, 0.11, 600, 3.0, 10),
    "crises of ten weeks": (0.06, 0.22, 600, 3.0, 10),
    "crises of ten weeks, thin": (0.06, 0.22, 160, 0.7, 10),
    "crises of one week": (0.06, 0.22, 160, 0.7, 1),
}
SHARE_OF_HIGH_WEEKS = 0.08
# A crisis leaves more paper.
MORE_DOCUMENTS = 6


def plant(
    rng: np.random.Generator, usual: float, high: float, length: int, documents_a_week: float, spell: int
) -> tuple[pd.DataFrame, np.ndarray]:
    """The weeks as the model takes them, and which of them are high."""
    spells = length // spell
    is_high = (rng.permutation(spells) < max(1, SHARE_OF_HIGH_WEEKS * spells)).repeat(spell) & (high > usual)
    weeks = np.flatnonzero((rng.random(length) > 0.3) | is_high)
    week = weeks.repeat(1 + rng.poisson(documents_a_week + MORE_DOCUMENTS * is_high[weeks]))
    sizes = np.ceil(rng.lognormal(3.2, 0.9, len(week))).astype(int)
    levels = logit(np.where(is_high, high, usual)) + rng.normal(0, 0.15, length)
    counts = rng.binomial(sizes, expit(levels[week] + rng.normal(0, 0.7, len(week))))
    dates = np.datetime64("1950-01-02") + week * np.timedelta64(7, "D")
    return count_weeks(pd.DataFrame({"date": dates, "sentences": sizes, "expected": counts})), is_high[weeks]


def in_crisis(weeks: pd.DataFrame) -> np.ndarray:
    return states(Model.fit(weeks), weeks).query("most_likely")["state_name"].to_numpy() == "crisis"


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    rows = []
    for name, scenario in SCENARIOS.items():
        for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 30):
            weeks, is_high = plant(rng, *scenario)
            started = time.process_time()
            found = pd.Series(in_crisis(weeks))
            rows.append((name, found[is_high].mean(), found[~is_high].mean(), time.process_time() - started))
    columns = ["scenario", "high weeks called crisis", "other weeks called crisis", "CPU seconds"]
    print(pd.DataFrame(rows, columns=columns).groupby("scenario", sort=False).mean().round(4).to_string())
