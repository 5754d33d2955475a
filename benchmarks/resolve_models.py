"""Which second stage suits a construct unlike threat, on development labels.

usage: python benchmarks/resolve_models.py [static] [shipped] [minilm] [minilm-tuned] [deberta-tuned]

It reads the text from a home with the built-in collections, and changes nothing there. Each model learns from the
answers of resolve.py, less those of the development documents: the unsealed ones whose group is below 11.

development.csv stands for their 12,948 in-frame sentences. It has all that the loop asked for and the 500 others
that a linear model scored highest, and random samples of the rest with their weights.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnxruntime
import torch
from huggingface_hub import hf_hub_download
from resolve import SENTENCES, compare, labels, no_encoder, predict, tf_idf
from safetensors.numpy import load_file
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from frus_threats.models.classifier import HEAD_PENALTY, Classifier, SecondStage, cut_to_pass, share_to_pass
from frus_threats.models.encoder.network import padded
from frus_threats.models.encoder.runtime import Encoder, parse_tokenizer
from frus_threats.models.encoder.training import Training, train
from frus_threats.models.encoder.vocabulary import Vocabulary
from frus_threats.models.examples import Examples, document_groups
from frus_threats.models.linear import features
from frus_threats.models.tuning import OWN_RECIPE
from frus_threats.settings import INCLUDE
from frus_threats.store import Store

STATIC = partial(hf_hub_download, "minishlab/potion-base-8M", revision="bf8b056651a2c21b8d2565580b8569da283cab23")
ONNX = partial(hf_hub_download, "Xenova/all-MiniLM-L6-v2", revision="751bff37182d3f1213fa05d7196b954e230abad9")
MINILM = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
RECIPES = {
    "minilm-tuned": replace(OWN_RECIPE, pretrained=MINILM, layers=6, frozen_share=0.17),
    "deberta-tuned": OWN_RECIPE,
}


def embeddings(name: str, texts: list[str]) -> np.ndarray:
    if name == "shipped":
        return Encoder(INCLUDE / "model", 1).encode(texts).astype(float)
    tokenizer = parse_tokenizer(Path({"static": STATIC, "minilm": ONNX}[name]("tokenizer.json")).read_text("utf-8"))
    if name == "static":
        table = load_file(STATIC("model.safetensors"))["embeddings"]
        rows = [table[tokenizer.encode(text, add_special_tokens=False).ids or [0]].mean(0) for text in texts]
    else:
        session, rows = onnxruntime.InferenceSession(ONNX("onnx/model_quantized.onnx")), []
        for ids in (np.array([tokenizer.encode(text).ids]) for text in texts):
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            rows.append(session.run(None, inputs)[0][0].mean(0))
    return 10 * normalize(np.array(rows, float))


def logits(name: str, examples: Examples, texts: list[str], threads: int) -> np.ndarray:
    training = examples.training
    if not (recipe := RECIPES.get(name)):
        head = LogisticRegression(alpha=HEAD_PENALTY, solver="newton-cholesky")
        head.fit(embeddings(name, training.text.tolist()), training.value)
        return head.decision_function(embeddings(name, texts))
    pretrained, targets = recipe.fetch(), training[["value"]].to_numpy(float)
    tokens = Vocabulary.whole(pretrained).tokens
    with TemporaryDirectory() as folder:
        training_on = partial(Training, pretrained, tokens(training.text.tolist()), targets, recipe, threads)
        network = train(training_on, Path(folder, "saved"))
    with torch.no_grad():
        return np.array([float(network.cpu()(*padded([each]))) for each in tokens(texts)])


def main(names: list[str]) -> None:
    store = Store()
    with store.connect() as files:
        sentences = files.sql(SENTENCES).df()
    development, answers = (labels(name).merge(sentences) for name in ("development", "answers"))
    apart = (document_groups(answers) >= 11) & ~answers.fingerprint.isin(development.fingerprint)
    examples = Examples.of("resolve", answers[apart])
    held_out, texts = examples.held_out, [*examples.held_out.text, *development.text]
    first = Classifier.fit(examples, no_encoder, None, np.zeros(0, np.uint64))
    linear = first.linear.logits(features(held_out.text.tolist()))
    models = {"tf-idf": tf_idf(examples, development.text), "linear": predict(first, development.text)}
    for name in names:
        found = dict(zip(texts, logits(name, examples, texts, store.settings.workers), strict=True))

        def encode(_: str, wanted: Sequence[str], found: dict[str, float] = found) -> np.ndarray:
            return np.array([[found[text]] for text in wanted])

        second = SecondStage(name, cut_to_pass(share_to_pass(held_out.value), linear), np.array([1.0, 0.0]))
        cascade = Classifier.calibrate(first.linear, second, first.trained, held_out, encode)
        models[name] = predict(cascade, development.text, encode)
    compare(development, models)


if __name__ == "__main__":
    main(sys.argv[1:] or ["static", "shipped", "minilm", *RECIPES])
