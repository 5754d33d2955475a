"""Accuracy of `attributions` on the random threats of the sealed documents and of the unseen volumes, apart.

A threat that has no row counts as wrong. Intervals are from resamples of whole documents.

Usage: FRUS_HOME=<a home with the 111 volumes, refreshed> python benchmarks/attributions.py
"""

from pathlib import Path

import numpy as np
import pandas as pd

from frus_threats.attribution.model import shipped_model
from frus_threats.labels.attributions import default_attributions
from frus_threats.labels.journal import KEY
from frus_threats.labels.sealing import UNSEEN_VOLUMES, is_sealed
from frus_threats.store import Store

TEST_LABELS = Path(__file__).with_name("attribution_test.csv")
FIELDS = ["perceiver", "source", "both", "domain"]
COMPARED = """
    SELECT volume, document, labels.perceiver AS true_perceiver, labels.source AS true_source, pair_probability,
        found.source IS NOT NULL AS has_row, labels.perceiver = found.perceiver AS perceiver,
        labels.source = found.source AS source, labels.domain = found.domain AS domain
    FROM labels
    JOIN (SELECT volume, document, fingerprint, min(position) AS position FROM sentences GROUP BY ALL)
        USING (volume, document, fingerprint)
    LEFT JOIN attributions AS found USING (volume, document, position)
    ORDER BY volume, document, position
"""


def compared(store: Store) -> pd.DataFrame:
    labels = pd.concat([default_attributions(store), pd.read_csv(TEST_LABELS, dtype="str", keep_default_na=False)])
    labels = labels[labels["sample"] == "random_threat"].drop_duplicates(KEY)
    with store.connect() as files:
        files.register("labels", labels[list(map(is_sealed, labels.volume, labels.document, strict=True))])
        rows = files.sql(COMPARED).df()
    right = rows[["perceiver", "source", "domain"]].fillna(False).astype(bool)
    return rows.assign(**right, both=right.perceiver & right.source)


def report(name: str, rows: pd.DataFrame) -> None:
    documents = rows.groupby(["volume", "document"]).ngroup().to_numpy()
    count = documents.max() + 1
    weights = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), 2000)[:, documents]
    low, high = np.quantile(weights @ rows[FIELDS].to_numpy(float) / weights.sum(1)[:, None], [0.025, 0.975], axis=0)
    print(f"{name}: {len(rows):,} threats, {rows.has_row.mean():.1%} with a row")
    for at, field in enumerate(FIELDS):
        print(f"  {field:10} {rows[field].mean():.3f} [{low[at]:.3f}, {high[at]:.3f}]")


if __name__ == "__main__":
    found = compared(Store())
    unseen = found.volume.isin(UNSEEN_VOLUMES)
    report("Sealed documents", found[~unseen])
    report("Unseen volumes", found[unseen])
    report("Either, where the source has no weight of its own", found[~found.true_source.isin(shipped_model().actors)])
    report("Either, where the perceiver is not the United States", found[found.true_perceiver != "United States"])
    bands = found.groupby(pd.cut(found.pair_probability, [0, 0.4, 0.6, 0.8, 0.9, 1]))
    print(bands.agg(threats=("both", "size"), stated=("pair_probability", "mean"), right=("both", "mean")).round(3))
