"""Makes the shipped attribution model again: python -m frus_threats.attribution.rebuild

It needs torch, and a home in which the labelled volumes are loaded and have their voices.
"""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from frus_threats.attribution.candidates import cases
from frus_threats.attribution.reading import Reading, read_volume
from frus_threats.attribution.shipped import MODEL_FILE
from frus_threats.attribution.training import Example, Recipe, calibrate, train
from frus_threats.attribution.word_vectors import word_vectors
from frus_threats.errors import FrusError
from frus_threats.labels.attributions import default_attributions, placed
from frus_threats.labels.sealing import is_sealed
from frus_threats.store import Store
from frus_threats.store.datasets import CORPUS, VOICES


def rebuild(store: Store) -> None:
    """No random label trains it, so that all of them can correct its rates. None from a sealed document is read."""
    labels = default_attributions(store)
    labels = labels[[not is_sealed(*key) for key in zip(labels.volume, labels.document, strict=True)]]
    examples: dict[str, list[Example]] = {"enriched": [], "random_threat": []}
    words = Counter[str]()
    for volume, own in labels.groupby("volume"):
        corpus, voices = CORPUS.get(store, str(volume)), VOICES.get(store, str(volume))
        if not corpus or not voices:
            raise FrusError(f"{volume} has labels, but is not loaded in {store.home}. Start with: frus-threats run")
        with store.connect([corpus, voices]) as files:
            reading = read_volume(files)
        for document in reading.documents:
            if not is_sealed(str(volume), document.id):
                words.update(word for sentence in document.sentences for word in sentence.words)
        for sample, example in _examples(reading, placed(store, corpus, own)):
            examples[sample].append(example)
    model = train(examples["enriched"], *word_vectors(words), Recipe())
    calibrate(model, examples["random_threat"]).write(MODEL_FILE)
    print(
        f"Wrote {MODEL_FILE}, from", " and ".join(f"{len(each):,} {name}" for name, each in examples.items()), "labels."
    )


def _examples(reading: Reading, labels: pd.DataFrame) -> Iterator[tuple[str, Example]]:
    found = {(row["document"], row["position"]): row for row in labels.to_dict("records")}
    wanted = {str(document): set(rows.position) for document, rows in labels.groupby("document")}
    for case in cases(reading, wanted):
        row = found[case.document, case.position]
        yield row["sample"], Example(row["volume"], case, row["perceiver"], row["source"], row["domain"])


if __name__ == "__main__":
    rebuild(Store())
