"""How often the intervals hold the true share in real text, and how wide they are. All labels are model-labelled.

    python benchmarks/real_coverage.py fit     # the whole months that the fit learns from, leaving their volumes out
    python benchmarks/real_coverage.py test    # 60 whole months of the unseen volumes. Choose nothing on these
    python benchmarks/real_coverage.py berlin  # Berlin's quarters, and a half of their labels against the other half

Constructs may follow. The first two test the shipped model on its shipped scores, in a $FRUS_HOME that has run on the
months' volumes, with `--quick` or not. The last tests the model in use on the collection berlin.
"""

import itertools
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from frus_threats.attribution.volume import attribute_volume
from frus_threats.labels.defaults import SCORES_FILE
from frus_threats.labels.sealing import UNSEEN_VOLUMES
from frus_threats.measure.estimator import Chosen, Estimator
from frus_threats.measure.estimator.fitting import fit
from frus_threats.measure.estimator.shipping import score_documents
from frus_threats.measure.estimator.step import KEY, MONTHS_FILE, shipped_rows, whole_months
from frus_threats.measure.estimator.weights import read_weights
from frus_threats.models.scorer import Scorer
from frus_threats.models.shipped import files as shipped
from frus_threats.store import Store

HERE = Path(__file__).parent
CONSTRUCTS = ("threat", "danger", "issued")
FOLDS = 4
PAIR = ["perceiver", "source"]
IN_MONTHS = """
    SELECT volume, document, position, fingerprint, volume || strftime(date, ' %Y-%m') AS month, value AS truth
    FROM months LEFT JOIN sentences USING (volume, document, fingerprint) LEFT JOIN documents USING (volume, document)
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


def shipped_labels(store: Store, construct: str) -> pd.DataFrame:
    rows = shipped_rows(store.settings.default_labels / SCORES_FILE, shipped.classifier_id(construct, "cascade"))
    return rows.assign(position=np.nan, corrects=True, coder_kind="model")


def refitted(construct: str, labels: pd.DataFrame) -> Estimator:
    return Estimator(construct, labels, fit(labels[labels["corrects"]]))


def leading_pairs(files, estimator: Estimator, pairs: pd.DataFrame) -> pd.DataFrame:
    """Each month's pair with the highest mean score, beside its true share."""
    chosen = Chosen(files, IN_MONTHS)
    likely = chosen.numbered("SELECT * RENAME (probability AS weight), false AS member FROM likely")
    rows = estimator.select(chosen, read_weights(chosen, likely, PAIR)).by(["month", *PAIR])
    leading = rows.table.sort_values("mean_probability").drop_duplicates("month", keep="last")
    found = f"""SELECT month, perceiver, source, count(*) AS threats FROM ({IN_MONTHS})
        LEFT JOIN pairs USING (volume, document, fingerprint) WHERE source IS NOT NULL GROUP BY ALL"""
    leading = leading.merge(files.register("pairs", pairs).sql(found).df(), "left")
    return leading.assign(truth=leading["threats"].fillna(0) / leading["sentences"])


def attributed(store: Store, files, volumes: list[str]) -> pa.Table:
    """The pairs of the sentences that `files` has scores for."""
    scores, parts, live = files.sql("FROM scores").to_arrow_table(), [], store.live()
    for volume in volumes:
        with store.connect([each for each in live if each.volume == volume]) as one:
            one.register("some", scores.filter(pa.compute.field("volume") == volume))
            one.execute('CREATE OR REPLACE VIEW scores AS FROM "some"')
            parts.append(attribute_volume(one, volume, store.settings.workers)["pair_probabilities"])
    return pa.concat_tables(parts)


def on_months(store: Store, scorer: Scorer, labels: dict[str, pd.DataFrame], name: str) -> dict[str, pd.DataFrame]:
    """No fit has a label from the volumes of the months that it is asked about."""
    file = store.settings.default_labels / MONTHS_FILE if name == "fit" else HERE / "months-test.csv"
    every, pairs = whole_months(file, "threat"), pd.read_csv(HERE / f"months-{name}-pairs.csv", dtype="str")
    volumes, found = sorted(every["volume"].unique()), defaultdict(list)
    folds = [volumes[fold::FOLDS] for fold in range(FOLDS)] if name == "fit" else [[*volumes, *UNSEEN_VOLUMES]]
    with store.connect() as files:
        score_documents(files, scorer, every)
        files.register("likely", attributed(store, files, volumes))
        for (construct, rows), left_out in itertools.product(labels.items(), folds):
            estimator, months = refitted(construct, rows[~rows["volume"].isin(left_out)]), whole_months(file, construct)
            files.register("months", months[months["volume"].isin(left_out)])
            truth = files.sql(f"SELECT month, avg(truth) AS truth FROM ({IN_MONTHS}) GROUP BY month").df()
            found[construct].append(estimator.select(Chosen(files, IN_MONTHS)).by(["month"]).table.merge(truth))
            if construct == "threat":
                found["leading pair"].append(leading_pairs(files, estimator, pairs))
    return {name: pd.concat(parts, ignore_index=True) for name, parts in found.items()}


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


def on_berlin(files, construct: str) -> dict[str, float]:
    """Widths from all labels. Then a fit without half of them predicts the share among the sentences of that half."""
    labels = all_labels(files, construct)
    rows = (
        Estimator.load(files, construct)
        .select(Chosen(files, IN_BERLIN))
        .by(["quarter"])
        .table.query("method == 'corrected'")
    )
    alone = (rows["labels_only_high"] - rows["labels_only_low"]).sum()

    drawn = labels["corrects"] & labels["position"].notna()
    back = drawn & (np.random.default_rng(0).random(len(labels)) < 0.5)
    files.register("held_back", labels.loc[back, [*KEY, "position", "value"]])
    held_back = f"SELECT * FROM ({IN_BERLIN}) LEFT JOIN held_back USING (volume, document, position) WHERE value >= 0"
    truth = files.sql(f"SELECT quarter, avg(value) AS truth FROM ({held_back}) GROUP BY quarter").df()
    checked = refitted(construct, labels[~back]).select(Chosen(files, held_back)).by(["quarter"]).table.merge(truth)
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
    name, constructs = sys.argv[1], sys.argv[2:] or CONSTRUCTS
    if name == "berlin":
        with store.connect() as files:
            table = {each: on_berlin(files, each) for each in constructs}
    else:
        labels = {each: shipped_labels(store, each) for each in constructs}
        found = on_months(store, Scorer(store, shipped.model_id()), labels, name)
        table = {each: summary(rows) for each, rows in found.items()}
    print(pd.DataFrame(table).round(2))
