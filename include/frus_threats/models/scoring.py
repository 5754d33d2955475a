"""A volume's rows of `scores`."""

import pyarrow as pa

from frus_threats.models.sentence_scorer import SentenceScorer
from frus_threats.store import Record, Store

SENTENCE = ["volume", "document", "position", "fingerprint"]


def score_volume(store: Store, model_id: str, corpus: Record) -> pa.Table:
    scorer, sentences = SentenceScorer(store, model_id), store.read(corpus, "sentences", [*SENTENCE, "text"])
    probabilities = scorer.probabilities(sentences["text"].to_pylist(), shelf=corpus.volume)
    predictions = scorer.predictions(probabilities)
    return pa.concat_tables(
        pa.table(
            {
                **{name: sentences[name] for name in SENTENCE},
                "construct": pa.repeat(construct, len(sentences)),
                "model_id": pa.repeat(model_id, len(sentences)),
                "probability": probabilities[construct],
                "predicted": predictions[construct],
            }
        )
        for construct in scorer.constructs
    )
