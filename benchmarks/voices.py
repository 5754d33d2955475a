"""Accuracy and speed of `voices`, on the sealed documents and on the unseen volumes, apart.

    FRUS_HOME=<a home with the 111 volumes loaded> python benchmarks/voices.py [--development]

`--development` scores the other labels instead, to which the rules and weights were fitted. Intervals are from
resamples of whole documents.
"""

import argparse
import time

import numpy as np
import pandas as pd
from voice_labels import is_same_speaker, labelled_volumes

from frus_threats.labels.sealing import UNSEEN_VOLUMES, is_sealed
from frus_threats.store import Store
from frus_threats.store.datasets import CORPUS
from frus_threats.voices.papers import read_tables
from frus_threats.voices.volume import voices_of

BERLIN = {"frus1955-57v26", "frus1958-60v08", "frus1958-60v09", "frus1961-63v15", "frus1964-68v15"}
FIELDS = ["side", "speaker", "side by sender", "always the author"]


def compare(development: bool) -> pd.DataFrame:
    rows = []
    for volume, tables, labels in labelled_volumes(lambda *document: is_sealed(*document) != development):
        voices = voices_of(tables, only={document for document, _ in labels})
        senders = {
            one["document"]: one["country"] for one in tables["correspondents"].to_pylist() if one["role"] == "sender"
        }
        found = voices.to_pandas().set_index(["document", "position"]).loc[list(labels)]
        part = "development" if development else "unseen volumes" if volume in UNSEEN_VOLUMES else "sealed documents"
        for ((document, _), label), ours in zip(labels.items(), found.fillna("").itertuples(), strict=True):
            rows.append(
                {
                    "part": part,
                    "document": f"{volume}/{document}",
                    "is_threat": bool(label["perceiver"]),
                    "side": ours.side == label["side"],
                    "speaker": is_same_speaker(label["speaker"], ours.speaker, ours.person),
                    "side by sender": (senders.get(document) or "United States") == label["side"],
                    "always the author": label["speaker"] == "author",
                }
            )
    return pd.DataFrame(rows)


def time_berlin() -> None:
    store = Store()
    volumes = [read_tables(store, corpus) for volume, corpus in CORPUS.all(store).items() if volume in BERLIN]
    start = time.process_time()
    sentences, seconds = sum(len(voices_of(tables)) for tables in volumes), time.process_time() - start
    print(f"Berlin: {sentences:,} sentences in {seconds:.1f} CPU seconds, {sentences / seconds:,.0f} a second")


def report(name: str, rows: pd.DataFrame) -> None:
    by_document = rows.groupby("document")
    right, sizes = by_document[FIELDS].sum().to_numpy(), by_document.size().to_numpy()
    times = np.random.default_rng(0).multinomial(len(sizes), np.full(len(sizes), 1 / len(sizes)), 2000)
    low, high = np.quantile(times @ right / (times @ sizes)[:, None], [0.025, 0.975], axis=0)
    shares = zip(FIELDS, right.sum(axis=0) / len(rows), low, high, strict=True)
    print(f"{name}, {len(rows):,} labels:", "; ".join("{} {:.3f} [{:.3f}, {:.3f}]".format(*each) for each in shares))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--development", action="store_true")
    time_berlin()
    for part, rows in compare(parser.parse_args().development).groupby("part"):
        report(str(part), rows)
        for is_threat, some in rows.groupby("is_threat"):
            report("  threats" if is_threat else "  other sentences", some)
