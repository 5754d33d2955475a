"""The model in use on volumes that gave it no label, most of them about other regions.

usage: python benchmarks/other_volumes.py

other_volumes.csv is a simple random sample of the in-frame sentences of the 78 development volumes that are in no
built-in collection. It is model-labelled, in one pass, blind to any score. Nothing is trained or tuned on it.
"""

import lzma
from pathlib import Path

import pandas as pd
from archives import volume_files

from frus_threats.corpus.tabulate import tabulate
from frus_threats.corpus.tei import read_tei
from frus_threats.models.calibration import calibration_error
from frus_threats.models.examples import document_ids
from frus_threats.models.metrics import Bootstrap, Prediction
from frus_threats.models.scorer import Scorer

KEY = ["volume", "document", "fingerprint"]


def sentences_of(volume: str) -> pd.DataFrame:
    content = lzma.decompress(volume_files([volume])[0].read_bytes())
    return tabulate(read_tei(volume, content))["sentences"].select([*KEY, "text"]).to_pandas().drop_duplicates(KEY)


def main() -> None:
    labels = pd.read_csv(Path(__file__).with_suffix(".csv"), dtype=dict.fromkeys(KEY, str))
    labels = pd.concat(rows.merge(sentences_of(volume)) for volume, rows in labels.groupby("volume"))
    labels["danger"] = labels.degree == 2
    scorer = Scorer()
    probabilities = scorer.probabilities(labels.text.tolist())
    predictions = scorer.predictions(probabilities)
    print(f"{scorer.model_id} on {len(labels):,} labels")
    for construct in ("threat", "danger", "issued"):
        truth, stated = labels[construct].astype(int), probabilities[construct]
        metrics = Bootstrap(truth, document_ids(labels)).intervals(Prediction(predictions[construct], stated))
        print(f"{construct}: {truth.sum()} positive, calibration error {calibration_error(stated, truth):.3f}")
        for name in ("f1", "precision", "recall", "average_precision"):
            print("  {}: {:.3f} ({:.3f} to {:.3f})".format(name, *metrics[name]))


if __name__ == "__main__":
    main()
