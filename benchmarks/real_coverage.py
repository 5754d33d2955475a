"""How often the intervals hold the true share in real text, and how wide they are. All labels are model-labelled.

    python benchmarks/real_coverage.py fit     # the whole months that the fit learns from, leaving their volumes out
    python benchmarks/real_coverage.py test    # 60 whole months of the unseen volumes. Choose nothing on these
    python benchmarks/real_coverage.py berlin  # Berlin's quarters, and a half of their labels against the other half

It reads $FRUS_HOME, which needs the months' volumes, or the collection berlin, loaded and measured.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from frus_threats.measure.estimator import Estimator
from frus_threats.measure.estimator.fitting import fit
from frus_threats.measure.estimator.step import KEY, MONTHS_FILE, whole_months
from frus_threats.store import Store

HERE = Path(__file__).parent
CONSTRUCTS = ("threat", "danger", "issued")
FOLDS = 4
IN_MONTHS = """
    SELECT volume, document, position, volume || strftime(date, ' %Y-%m') AS month, value AS truth
    FROM months JOIN sentences USING (volume, document, fingerprint) JOIN documents USING (volume, document)
    WHERE in_frame
"""
IN_BERLIN = """
    SELECT volume, document, position, date_trunc('quarter', date) AS quarter
    FROM collections JOIN documents USING (volume, document) JOIN sentences USING (volume, document)
    WHERE collection = 'berlin' AND in_frame AND date IS NOT NULL
"""


def all_labels(files, construct: str) -> pd.DataFrame:
    wanted = "FROM error_labels WHERE construct = ? AND standard = 'everyone' ORDER BY ordinal"
    return files.sql(wanted, params=[construct]).to_arrow_table().to_pandas()


def refitted(construct: str, labels: pd.DataFrame) -> Estimator:
    return Estimator(construct, labels, fit(labels[labels["corrects"]]))


def month_rows(files, construct: str, months: pd.DataFrame, left_out: set[str]) -> pd.DataFrame:
    labels = all_labels(files, construct)
    estimator = refitted(construct, labels[~labels["volume"].isin(left_out)])
    files.register("months", months)
    truth = files.sql(f"SELECT month, avg(truth) AS truth FROM ({IN_MONTHS}) GROUP BY month").df()
    return estimator.select(files, IN_MONTHS).by(["month"]).table.merge(truth)


def summary(rows: pd.DataFrame) -> dict[str, float]:
    covered = rows["truth"].between(rows["low"] - 1e-9, rows["high"] + 1e-9)
    return {
        "months": len(rows),
        "covered": covered.sum(),
        "truth above": (~covered & (rows["truth"] > rows["high"])).sum(),
        "median width": 100 * (rows["high"] - rows["low"]).median(),
        "mean truth": 100 * rows["truth"].mean(),
        "bias": 100 * (rows["estimate"] - rows["truth"]).mean(),
        "RMSE": 100 * np.sqrt(((rows["estimate"] - rows["truth"]) ** 2).mean()),
        "RMSE of scores": 100 * np.sqrt(((rows["mean_probability"] - rows["truth"]) ** 2).mean()),
    }


def on_fit_months(store: Store, files, construct: str) -> pd.DataFrame:
    months = whole_months(store.settings.default_labels / MONTHS_FILE, construct)
    volumes = sorted(months["volume"].unique())
    folds = [set(volumes[fold::FOLDS]) for fold in range(FOLDS)]
    return pd.concat(month_rows(files, construct, months[months["volume"].isin(each)], each) for each in folds)


def on_test_months(files, construct: str) -> pd.DataFrame:
    unseen = set((HERE / "months-test-volumes.txt").read_text().split())
    return month_rows(files, construct, whole_months(HERE / "months-test.csv", construct), unseen)


def on_berlin(files, construct: str) -> dict[str, float]:
    """Widths from all labels. Then a fit without half of them predicts the share among the sentences of that half."""
    labels = all_labels(files, construct)
    rows = (
        Estimator.load(files, construct).select(files, IN_BERLIN).by(["quarter"]).table.query("method == 'corrected'")
    )
    alone = (rows["labels_only_high"] - rows["labels_only_low"]).sum()

    drawn = labels["corrects"] & labels["position"].notna()
    back = drawn & (np.random.default_rng(0).random(len(labels)) < 0.5)
    files.register("held_back", labels.loc[back, [*KEY, "position", "value"]])
    held_back = f"SELECT * FROM ({IN_BERLIN}) JOIN held_back USING (volume, document, position)"
    truth = files.sql(f"SELECT quarter, avg(value) AS truth FROM ({held_back}) GROUP BY quarter").df()
    checked = refitted(construct, labels[~back]).select(files, held_back).by(["quarter"]).table.merge(truth)
    checked = checked[checked["quarter"].isin(rows["quarter"])]
    return {
        "quarters": len(rows),
        "width": 100 * (rows["high"] - rows["low"]).mean(),
        "by labels alone": 100 * alone / len(rows),
        "ratio": (rows["high"] - rows["low"]).sum() / alone,
        "design-based ratio": (rows["design_high"] - rows["design_low"]).sum() / alone,
        "disagree": rows["disagrees"].sum(),
        "cover held-back": summary(checked)["covered"],
        "bias on held-back": summary(checked)["bias"],
    }


if __name__ == "__main__":
    store = Store()
    with store.connect() as files:
        measure = {
            "fit": lambda construct: summary(on_fit_months(store, files, construct)),
            "test": lambda construct: summary(on_test_months(files, construct)),
            "berlin": lambda construct: on_berlin(files, construct),
        }[sys.argv[1]]
        print(pd.DataFrame({each: measure(each) for each in sys.argv[2:] or CONSTRUCTS}).round(2))
