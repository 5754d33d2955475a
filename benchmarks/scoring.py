"""Times the shipped cascade against its own encoder on every sentence in fp32 PyTorch, and compares their F1.

usage: python benchmarks/scoring.py [--sentences 100000] [--baseline-sentences N]

It needs a $FRUS_HOME with a cascade. Times are CPU seconds on one thread, from text to probabilities, with no
kept outputs. --baseline-sentences times PyTorch on only the first N of the shuffled sentences, and scales up.
F1 is on the sealed labels. Each side is calibrated, and has its threshold set, on the held-out labels.
"""

import argparse
import resource
import time
from dataclasses import replace

import numpy as np
import torch
from safetensors.torch import load_file
from transformers import AutoModel

from frus_threats.models import registry
from frus_threats.models.calibration import best_threshold, calibrated, fit_calibration
from frus_threats.models.encoder.build import WEIGHTS_FILE
from frus_threats.models.encoder.network import padded
from frus_threats.models.encoder.recipe import Recipe
from frus_threats.models.encoder.runtime import load_tokenizer
from frus_threats.models.examples import Examples, document_ids
from frus_threats.models.linear import features
from frus_threats.models.metrics import Bootstrap, Prediction
from frus_threats.models.scorer import Scorer
from frus_threats.settings import Settings
from frus_threats.store import Record, Store

BATCH = 32


class Baseline:
    """The fine-tuned encoder as Transformers runs it, in batches of like length."""

    def __init__(self, store: Store, encoder: Record) -> None:
        pretrained = Recipe(encoder.info["recipe"]["pretrained"]).fetch()
        weights = load_file(store.path(encoder, WEIGHTS_FILE))
        self.tokenizer = load_tokenizer(pretrained)
        self.head = weights.pop("head.weight"), weights.pop("head.bias")
        self.body = AutoModel.from_pretrained(pretrained, dtype=torch.float32).eval()
        tuned = {name.removeprefix("body."): tensor for name, tensor in weights.items()}
        assert not self.body.load_state_dict(tuned, strict=False).unexpected_keys

    @torch.inference_mode()
    def logits(self, texts: list[str]) -> np.ndarray:
        tokens = [self.tokenizer.encode(text).ids for text in texts]
        order, found = np.argsort([len(sentence) for sentence in tokens]), []
        for start in range(0, len(order), BATCH):
            ids, mask = padded([tokens[index] for index in order[start : start + BATCH]])
            pooled = (self.body(ids, mask).last_hidden_state * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
            found.append(torch.nn.functional.linear(pooled, *self.head))
        return torch.cat(found).numpy()[np.argsort(order)]


def unlabelled(store: Store, count: int) -> list[str]:
    with store.connect() as files:
        query = "SELECT DISTINCT text FROM sentences ANTI JOIN labels USING (fingerprint) ORDER BY hash(text) LIMIT ?"
        return files.execute(query, [count]).df().text.tolist()


def main(sentences: int, baseline_sentences: int | None) -> None:
    torch.set_num_threads(1)
    store = Store(replace(Settings.load(), workers=1))
    model = registry.model_at(store, registry.CHOSEN)
    assert model and "threat" in model.info["encoders"], "No cascade has passed the gate."
    scorer = Scorer(store, model.key)
    encoder = store.record(f"encoders/{model.info['encoders']['threat']}")
    assert encoder

    texts = unlabelled(store, sentences)
    classifiers = [registry.load_classifier(store, each) for each in model.info["classifiers"].values()]
    matrix = features(texts)
    passed = np.any([each.linear.logits(matrix) >= each.second.cut for each in classifiers if each.second], axis=0)
    started = time.process_time()
    scorer.probabilities(texts)
    cascade = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{model.key}: {len(texts):,} sentences in {cascade:.0f} s, {passed.mean():.0%} encoded, peak {peak:.1f} GB")

    baseline, timed = Baseline(store, encoder), texts[:baseline_sentences]
    started = time.process_time()
    baseline.logits(timed)
    seconds = time.process_time() - started
    scaled = seconds * len(texts) / len(timed)
    print(f"fp32 PyTorch: {len(timed):,} sentences in {seconds:.0f} s, so {len(texts):,} in {scaled:.0f} s")
    print(f"The cascade is {scaled / cascade:.1f} times as fast", flush=True)

    examples, column = Examples.load(store, "threat"), encoder.info["constructs"].index("threat")
    held_out, sealed = (
        baseline.logits(part.text.tolist())[:, [column]] for part in (examples.held_out, examples.sealed)
    )
    calibration = fit_calibration(held_out, examples.held_out.value)
    threshold, probabilities = best_threshold(calibrated(held_out, calibration)), calibrated(sealed, calibration)
    theirs = Prediction(probabilities >= threshold, probabilities)
    found = scorer.probabilities(examples.sealed.text.tolist())
    ours = Prediction(scorer.predictions(found)["threat"], found["threat"])
    bootstrap = Bootstrap(examples.sealed.value, document_ids(examples.sealed))
    rows = {"cascade": bootstrap.intervals(ours), "fp32": bootstrap.intervals(theirs)}
    for name, metrics in (rows | {"difference": bootstrap.differences(ours, theirs)}).items():
        print("F1, {}: {:.3f} ({:.3f} to {:.3f})".format(name, *metrics["f1"]))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=100_000)
    parser.add_argument("--baseline-sentences", type=int)
    main(**vars(parser.parse_args()))
