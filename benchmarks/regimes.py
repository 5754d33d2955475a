"""How well the hidden Markov model recovers planted states, in simulation.

    python benchmarks/regimes.py [SERIES]

Weeks are built from documents of uneven length, each with a share of its own, so the counts are not exactly of the
model's family. Three weeks in ten are empty.
"""

import sys
import time

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from frus_threats.measure.hmm import best, fit_each_size

SCENARIOS: dict[str, tuple] = {
    "no regimes": ([0.08], 600, 3.0),
    "two states": ([0.05, 0.14], 600, 3.0),
    "three states": ([0.03, 0.09, 0.22], 600, 3.0),
    "no regimes, thin": ([0.08], 160, 0.7),
    "two states, thin": ([0.05, 0.20], 160, 0.7),
    "two states, thin, crises of one week": ([0.08, 0.20], 160, 0.7, True),
}


def plant(
    rng: np.random.Generator, shares: list[float], length: int, documents_a_week: float, brief: bool = False
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Weeks, their counts, and their true states, which last 20 weeks on average unless `brief`."""
    moves = (rng.random(length) < 0.05) * rng.integers(1, max(len(shares), 2), length)
    states = moves if brief else np.cumsum(moves) % len(shares)
    weeks = np.flatnonzero(rng.random(length) > 0.3)
    counts = []
    for week in weeks:
        sizes = np.ceil(rng.lognormal(3.2, 0.9, 1 + rng.poisson(documents_a_week))).astype(int)
        rates = expit(logit(shares[states[week]]) + rng.normal(0, 0.15) + rng.normal(0, 0.7, len(sizes)))
        counts.append((rng.binomial(sizes, rates).sum(), sizes.sum(), np.sum(sizes**2) / sizes.sum() ** 2))
    return weeks, np.array(counts), states[weeks]


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    rows = []
    for name, scenario in SCENARIOS.items():
        for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 30):
            weeks, counts, states = plant(rng, *scenario)
            started = time.process_time()
            model = best(fit_each_size(weeks, counts))
            found = model.smooth(weeks, counts).argmax(axis=1)
            right_size = model.n_components == len(scenario[0])
            rows.append((name, right_size, np.mean(found == states), time.process_time() - started))
    columns = ["scenario", "right number of states", "weeks right", "CPU seconds"]
    print(pd.DataFrame(rows, columns=columns).groupby("scenario", sort=False).mean().round(3).to_string())
