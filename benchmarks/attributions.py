"""Accuracy of `attributions` on the random threats of the sealed documents and of the unseen volumes, apart.

A threat that has no row counts as wrong. Intervals are from resamples of whole documents.

It scores only the labelled sentences, with the model in use. Given volumes, it times the steps on those instead.

Usage: FRUS_HOME=<a home with the 111 volumes and their voices> python benchmarks/attributions.py [VOLUME ...]
"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from frus_threats.attribution.stages import first_stage
from frus_threats.attribution.volume import attribute_volume
from frus_threats.labels.attributions import default_attributions, placed
from frus_threats.labels.journal import KEY
from frus_threats.labels.sealing import UNSEEN_VOLUMES, sealed_rows
from frus_threats.models.scorer import Scorer
from frus_threats.store import Store
from frus_threats.store.datasets import CORPUS, VOICES
from frus_threats.voices.papers import read_tables
from frus_threats.voices.volume import voices_of

TEST_LABELS = Path(__file__).with_name("attribution_test.csv")
FIELDS = ["perceiver", "source", "both", "domain"]
PLACE = ["volume", "document", "position"]


def attributed(store: Store, volume: str, sentences: pd.DataFrame, scores: np.ndarray) -> pd.DataFrame:
    with store.connect([CORPUS.get(store, volume), VOICES.get(store, volume)]) as files:
        files.register("given", sentences[PLACE].assign(construct="threat", probability=scores))
        files.execute("CREATE OR REPLACE VIEW scores AS FROM given")
        return attribute_volume(files, volume, encoder_threads=1)["attributions"].to_pandas()


def compared(store: Store, scorer: Scorer) -> Iterator[pd.DataFrame]:
    labels = pd.concat([default_attributions(store), pd.read_csv(TEST_LABELS, dtype="str", keep_default_na=False)])
    labels = labels[labels["sample"] == "random_threat"].drop_duplicates(KEY)
    for volume, own in labels[sealed_rows(labels)].groupby("volume"):
        corpus = CORPUS.get(store, volume)
        own = placed(store, corpus, own).merge(store.read(corpus, "sentences", [*PLACE, "text"]).to_pandas())
        if len(own):
            found = attributed(store, volume, own, scorer.probabilities(own.text.tolist())["threat"])
            rows = own.merge(found, "left", PLACE, suffixes=("_label", ""))
            right = {field: rows[field] == rows[f"{field}_label"] for field in ("perceiver", "source", "domain")}
            yield rows.assign(**right, both=right["perceiver"] & right["source"], has_row=rows.source.notna())


def report(name: str, rows: pd.DataFrame) -> None:
    documents = rows.groupby(["volume", "document"]).ngroup().to_numpy()
    count = documents.max() + 1
    weights = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), 2000)[:, documents]
    low, high = np.quantile(weights @ rows[FIELDS].to_numpy(float) / weights.sum(1)[:, None], [0.025, 0.975], axis=0)
    print(f"{name}: {len(rows):,} threats, {rows.has_row.mean():.1%} with a row")
    for at, field in enumerate(FIELDS):
        print(f"  {field:10} {rows[field].mean():.3f} [{low[at]:.3f}, {high[at]:.3f}]")


def accuracy(store: Store, scorer: Scorer) -> None:
    found = pd.concat(compared(store, scorer))
    unseen = found.volume.isin(UNSEEN_VOLUMES)
    report("Sealed documents", found[~unseen])
    report("Unseen volumes", found[unseen])
    report(
        "Either, where the source is too rare for a weight in the first stage",
        found[~found.source_label.isin(first_stage().actors)],
    )
    report("Either, where the perceiver is not the United States", found[found.perceiver_label != "United States"])
    bands = found.groupby(pd.cut(found.pair_probability, [0, 0.4, 0.6, 0.8, 0.9, 1]))
    print(bands.agg(threats=("both", "size"), stated=("pair_probability", "mean"), right=("both", "mean")).round(3))


def timing(store: Store, scorer: Scorer, volume: str) -> None:
    corpus = CORPUS.get(store, volume)
    sentences, clock = store.read(corpus, "sentences", [*PLACE, "text"]).to_pandas(), [time.process_time()]
    scores = scorer.probabilities(sentences.text.tolist())["threat"]
    clock.append(time.process_time())
    voices_of(read_tables(store, corpus))
    clock.append(time.process_time())
    rows = len(attributed(store, volume, sentences, scores))
    scoring, voices, attributing = np.diff([*clock, time.process_time()])
    print(
        f"{volume}: {len(sentences):,} sentences, {rows:,} attributed. CPU seconds: scoring {scoring:.1f}, voices"
        f" {voices:.1f}, attributions {attributing:.1f}, or {(voices + attributing) / scoring:.2f} times the scoring"
    )


if __name__ == "__main__":
    home = Store()
    model = Scorer(home)
    print(f"Scores by {model.model_id}")
    for named in sys.argv[1:]:
        timing(home, model, named)
    if not sys.argv[1:]:
        accuracy(home, model)
