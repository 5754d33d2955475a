"""The shipped model on the test sets. Each run is a look at them: choose nothing by it.

usage: python benchmarks/accuracy.py        (it loads the volumes that it needs into $FRUS_HOME)

test_labels.csv is a simple random sample of the in-frame sentences of each stratum: of the sealed documents of the
four built-in strata, and of each of the 18 unseen volumes. It is model-labelled, blind to any score, in two passes and
a third where they differed. The default random labels of sealed documents are added to it here.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from frus_threats.collections import Collection, Entry
from frus_threats.ingest.loading import ingest_batch
from frus_threats.ingest.planning import plan_ingest
from frus_threats.labels.defaults import BUILT_IN, is_wide
from frus_threats.labels.matching import GIVEN_KEY, place_all
from frus_threats.labels.sealing import UNSEEN_VOLUMES, sealed_rows
from frus_threats.models.calibration import calibration_error
from frus_threats.models.classifier import untrained
from frus_threats.models.examples import document_ids
from frus_threats.models.linear import features
from frus_threats.models.metrics import Bootstrap, Prediction
from frus_threats.models.scorer import Scorer
from frus_threats.models.shipped import files as shipped
from frus_threats.store import Store

TEXT = dict.fromkeys(["volume", "document", "fingerprint", "pass_1", "pass_2", "pass_3"], "str")
ERAS = {"1861-1944": 1861, "1945-60": 1945, "1961-68": 1961, "1969-80": 1969}


def load_labels(store: Store) -> pd.DataFrame:
    defaults = pd.concat(
        pd.read_csv(store.settings.default_labels / name, dtype=TEXT) for name in ("labels.csv", "wide.csv")
    )
    defaults = defaults[(defaults["sample"] == "random") & ~defaults.volume.isin(UNSEEN_VOLUMES)]
    defaults = defaults[sealed_rows(defaults)]
    defaults = defaults.assign(test_set=np.where(is_wide(defaults), "sealed, wide.csv", "sealed"), default=True)
    tests = pd.read_csv(Path(__file__).with_name("test_labels.csv"), dtype=TEXT).assign(default=False)
    labels = pd.concat([defaults, tests]).rename(columns={"document": "given_document"})
    for batch in plan_ingest(store, Collection("tested", tuple(map(Entry, labels.volume.unique())))):
        ingest_batch(store, batch)
    attached = labels.merge(place_all(store, labels, ["text"]), on=GIVEN_KEY)
    tested = untrained(attached, shipped.classifier("threat", "cascade").trained)
    print(f"Of {len(labels):,} labels, {len(attached):,} attach, and {len(tested):,} repeat no training sentence")
    return tested.assign(danger=tested.degree == 2).reset_index(drop=True)


def subsets(labels: pd.DataFrame) -> dict[str, pd.DataFrame]:
    found = dict(iter(labels.groupby("test_set")))
    found["sealed, labels.csv"] = found["sealed"][found["sealed"].default]
    found["all"] = labels
    eras = pd.cut(labels.volume.str[4:8].astype(int), [*ERAS.values(), 2000], right=False, labels=list(ERAS))
    found |= {f"all, {era}": rows for era, rows in labels.groupby(eras)}
    found |= {f"unseen, {era}": rows for era, rows in found["unseen"].groupby(eras)}
    return found | {f"sealed, {stratum}": rows for stratum, rows in found["sealed"].groupby("stratum")}


def show(name: str, rows: pd.DataFrame, truth: pd.Series, prediction: Prediction) -> None:
    own = Prediction(*(part[rows.index] for part in prediction))
    metrics = Bootstrap(truth, document_ids(rows)).intervals(own)
    others = ", ".join(f"{each} {metrics[each].value:.3f}" for each in ("precision", "recall", "average_precision"))
    print(
        "  {}: {:,} of {:,}. F1 {:.3f} [{:.3f}, {:.3f}], ".format(name, truth.sum(), len(rows), *metrics["f1"])
        + others,
        f"calibration error {calibration_error(own.score, truth):.3f}",
        sep=", ",
    )


def main() -> None:
    store = Store()
    labels, scorer = load_labels(store), Scorer(store, shipped.model_id())
    texts, parts = labels.text.tolist(), subsets(labels)
    probabilities, matrix = scorer.probabilities(texts, shelf="tests"), features(texts)
    for construct in BUILT_IN:
        print(f"{scorer.model_id}, {construct}")
        prediction = Prediction(scorer.predictions(probabilities)[construct], probabilities[construct])
        for name, rows in parts.items():
            show(name, rows, rows[construct], prediction)
        linear = shipped.classifier(construct, "linear")
        stated = linear.probabilities(np.array(texts, object), matrix, encode=None)
        for name in ("sealed", "unseen"):
            rows = parts[name]
            show(f"{name}, linear stage", rows, rows[construct], Prediction(stated >= linear.threshold, stated))
            for column in ("pass_1", "pass_2"):
                codes = {"threat": "^[12]", "danger": "^2", "issued": "i$"}[construct]
                show(f"{name}, against {column}", rows, rows[column].str.contains(codes), prediction)


if __name__ == "__main__":
    main()
