"""Does perceived threat tell strategic rivals from other pairs better than counting joint mentions does?

The test was fixed before any result was seen, and nothing is tuned to it.

- Unit: an unordered pair of states with Correlates of War codes, in a year in which a sentence names both.
- Outcome: the pair is a strategic rivalry in that year, by Thompson, Sakuwa and Suhas (2021).
- Our measure: `expected` of `dyad_years`, summed over both directions, and 0 where there is no row.
- The rival measure: the number of sentences that name both.
- The answer: the difference in the area under the ROC curve, with a 95% percentile interval from 2,000 resamples of
  whole pairs. It is yes only if the interval is above 0.
- Also shown, and deciding nothing: average precision; our `share`; joint mentions weighted by their threat scores; and
  the pairs without the United States.

Usage: FRUS_HOME=<a home with the 111 volumes, refreshed> python benchmarks/rivalries.py
"""

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

from frus_threats.settings import SHIPPED
from frus_threats.store import Store

RIVALRIES = SHIPPED.parent / "shared" / "outside" / "rivalries.csv"
RESAMPLES, SEED = 2000, 0
UNITED_STATES = 2
MEASURES = ["joint_mentions", "expected", "share", "scored_mentions"]
PAIR_YEARS = """
    WITH named AS (
        SELECT one.ccode AS low, other.ccode AS high, year(date) AS year,
            count(*) AS joint_mentions, sum(probability) AS scored_mentions
        FROM mentions AS one JOIN mentions AS other USING (volume, document, position)
        JOIN scores USING (volume, document, position) JOIN documents USING (volume, document)
        WHERE one.ccode < other.ccode AND construct = 'threat' AND date IS NOT NULL
        GROUP BY ALL
    ),
    feared AS (
        SELECT least(perceiver_ccode, source_ccode) AS low, greatest(perceiver_ccode, source_ccode) AS high, year,
            sum(expected) AS expected, sum(share) AS share
        FROM dyad_years GROUP BY ALL
    )
    SELECT named.*, coalesce(expected, 0) AS expected, coalesce(share, 0) AS share,
        EXISTS (
            FROM rivalries
            WHERE least(ccode1, ccode2) = low AND greatest(ccode1, ccode2) = high
                AND year BETWEEN start AND coalesce("end", 9999)
        ) AS rivals
    FROM named LEFT JOIN feared USING (low, high, year)
    ORDER BY low, high, year
"""


def report(name: str, rows: pd.DataFrame) -> None:
    pairs = rows.groupby(["low", "high"]).ngroup().to_numpy()
    count, rivals = pairs.max() + 1, rows.rivals.to_numpy()
    print(
        f"{name}: {len(rows):,} pair-years of {count:,} pairs; {rivals.sum()} of {len(set(pairs[rivals]))} are rivals"
    )
    times = np.random.default_rng(SEED).multinomial(count, np.full(count, 1 / count), RESAMPLES)
    areas = {measure: resampled_areas(rows[measure].to_numpy(), rivals, pairs, times) for measure in MEASURES}
    for measure in MEASURES:
        area = roc_auc_score(rivals, rows[measure])
        low, high = np.quantile(areas[measure] - areas["joint_mentions"], [0.025, 0.975])
        gain = area - roc_auc_score(rivals, rows.joint_mentions)
        print(
            f"  {measure:16} area {area:.3f}, against joint mentions {gain:+.3f} [{low:+.3f}, {high:+.3f}];"
            f" average precision {average_precision_score(rivals, rows[measure]):.3f}"
        )


def resampled_areas(values: np.ndarray, rivals: np.ndarray, pairs: np.ndarray, times: np.ndarray) -> np.ndarray:
    """As roc_auc_score with each pair's `times` as weights, but sorting only once."""
    ranks, areas = np.unique(values, return_inverse=True)[1], []
    for each in times:
        yes, no = (np.bincount(ranks, each[pairs] * side) for side in (rivals, ~rivals))
        areas.append(yes @ (no.cumsum() - no / 2) / yes.sum() / no.sum())
    return np.array(areas)


if __name__ == "__main__":
    with Store().connect() as files:
        files.register("rivalries", pd.read_csv(RIVALRIES))
        found = files.sql(PAIR_YEARS).df()
    report("All pairs", found)
    report("Without the United States", found[found.low != UNITED_STATES])
