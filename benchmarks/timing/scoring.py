"""Times the shipped model against DeBERTa-v3-base on every sentence in fp32 PyTorch.

usage: python benchmarks/timing/scoring.py HOME [--sentences 6000] [--baseline-sentences 192]

It draws the sentences from the home's volumes. Times are CPU seconds on one thread, from text to probabilities,
with no kept outputs. PyTorch reads fewer, in batches of all lengths, and its time is scaled up by tokens.
The baseline has random weights: they take the same arithmetic, and need no download.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from figures import report

from frus_threats.models.encoder.recipe import Recipe
from frus_threats.models.encoder.runtime import load_tokenizer
from frus_threats.models.linear import features
from frus_threats.models.scorer import Scorer
from frus_threats.models.shipped import files as shipped
from frus_threats.settings import Settings
from frus_threats.store import Store

BATCH = 32
# How DeBERTa-v3-base differs from the shipped model's own base, whose tokenizer it shares.
BASE = {"hidden_size": 768, "intermediate_size": 3072, "num_attention_heads": 12, "attention_head_size": 64}


def baseline_seconds(texts: list[str], count: int) -> float:
    """The encoder as Transformers runs it, in batches of like length, for all texts."""
    import torch
    from transformers import AutoConfig, AutoModel

    from frus_threats.models.encoder.network import padded

    torch.set_num_threads(1)
    pretrained = Recipe().fetch()
    config = AutoConfig.from_pretrained(pretrained)
    config.update(BASE)
    body, tokenizer = AutoModel.from_config(config, dtype=torch.float32).eval(), load_tokenizer(pretrained)
    tokens = sorted((tokenizer.encode(text).ids for text in texts), key=len)
    batches = [tokens[start : start + BATCH] for start in range(0, len(tokens), BATCH)]
    timed = np.linspace(0, len(batches), 2 * (count // BATCH) + 1)[1::2].astype(int)
    started = time.process_time()
    with torch.inference_mode():
        for number in timed:
            body(*padded(batches[number]))
    return (time.process_time() - started) * sum(map(len, tokens)) / sum(sum(map(len, batches[n])) for n in timed)


def main(home: Path, sentences: int, baseline_sentences: int) -> None:
    store = Store(replace(Settings.load(home), workers=1))
    with store.connect() as files:
        query = "SELECT text FROM sentences ORDER BY hash(volume, document, position) LIMIT ?"
        texts = files.execute(query, [sentences]).df().text.tolist()
    scorer, matrix = Scorer(store, shipped.model_id()), features(texts)
    classifiers = [shipped.classifier(construct, "cascade") for construct in scorer.constructs]
    passed = np.any([each.linear.logits(matrix) >= each.second.cut for each in classifiers], axis=0)
    started = time.process_time()
    scorer.probabilities(texts)
    ours = time.process_time() - started
    theirs = baseline_seconds(texts, baseline_sentences)
    label = "DeBERTa-v3-base on every sentence, in fp32 PyTorch"
    report(label, sentences=len(texts), ours=ours, baseline=theirs, times_as_fast=theirs / ours)
    report("The shipped model", sentences_a_second=len(texts) / ours, percent_read_by_the_encoder=100 * passed.mean())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path)
    parser.add_argument("--sentences", type=int, default=6000)
    parser.add_argument("--baseline-sentences", type=int, default=192)
    main(**vars(parser.parse_args()))
