"""How often `estimate --compare` finds a difference, in simulated archives whose model errs by group.

    python benchmarks/comparisons.py [ARCHIVES]

The archives are those of coverage.py. The error model has terms for `kind` and `side`, and none for the other groups.
"""

import sys

import numpy as np
import pandas as pd
from coverage import archive, invent

from frus_threats.measure.estimator import Chosen
from frus_threats.questions.comparing import differences

DESIGNS = {"about 1,000 labels": (0.15, 0.15, 0.02, 0), "about 270 labels": (0.04, 0.04, 0, 0)}
# What is compared, what is held fixed, and whether the truth differs once it is.
COMPARISONS = [
    ("kind", [], False),
    ("side", [], False),
    ("senior", [], False),
    ("senior", ["month", "kind"], False),
    ("in_crises", ["month"], False),
    ("in_crises", [], True),
]


def found(seed: int, chances: tuple[float, ...]) -> list[dict[str, object]]:
    sentences = invent(seed, model=2.5, errors="by group", chances=chances)
    # A group that writes mostly in tense months, and is like the rest within each.
    tense = sentences.groupby("month")["value"].transform("mean").rank(pct=True)
    luck = np.random.default_rng([seed, 1]).random(len(sentences))[sentences.groupby("document").ngroup()]
    made = archive(sentences.assign(in_crises=luck < 0.1 + 0.8 * tense))
    query = "SELECT volume, document, position, probability, month, kind, side, senior, in_crises FROM sentences"
    selection, rows = made.estimator.select(Chosen(made.files, query)), []
    for group, held, differs in COMPARISONS:
        groups = selection.by([group]).table
        difference = differences(selection, groups[[group]], held).iloc[1]
        rows.append(
            {
                "compared": group,
                "holding": " ".join(held),
                "true difference": differs,
                "found": not difference["difference_low"] <= 0 <= difference["difference_high"],
                "scores differ by": abs(groups["mean_probability"].diff().iloc[1]),
                "width": difference["difference_high"] - difference["difference_low"],
            }
        )
    return rows


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 200
    rows = pd.DataFrame(
        {"design": name, **row}
        for place, (name, chances) in enumerate(DESIGNS.items())
        for seed in range(count)
        for row in found(20_000 + place * count + seed, chances)
    )
    table = rows.groupby(["design", "compared", "holding", "true difference"], sort=False).mean()
    print((100 * table).round(1).to_string())
