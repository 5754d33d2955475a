"""A user's own construct, from the codebook to a series: how accurate the local model is, and how long it takes.

usage: python benchmarks/resolve.py [--report-only]

It adds the construct `resolve` to FRUS_HOME, so give it a copy of a home in which `run` has loaded the built-in
collections from the volumes of `make volumes`. It needs the extra `train`. A stand-in endpoint gives the answers of
resolve_labels/answers.csv, and refuses any other sentence. The random draw is recorded beforehand, so that it is the
one that was labelled, and `labels auto` takes it up.

All labels are model-labelled, by include/labels/resolve.md, blind to any score.

answers.csv      what the loop asked for
test.csv         a simple random sample of the sealed documents' 31,298 in-frame sentences. Nothing is tuned on it
second_pass.csv  300 of the least sure again, in another order, without sight of the first answers
development.csv  see resolve_models.py
"""

import resource
import subprocess
import sys
import time
from functools import partial
from os import environ
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import cohen_kappa_score

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from llm.stand_in import StandIn, refusal

from frus_threats.corpus.fingerprints import fingerprints
from frus_threats.llm.choosing import random_sentences
from frus_threats.llm.endpoint import Endpoint
from frus_threats.llm.plan import Request, make_plan
from frus_threats.models import registry
from frus_threats.models.calibration import best_threshold, calibrated, fit_calibration
from frus_threats.models.classifier import Classifier, Encode, untrained
from frus_threats.models.examples import Examples, document_ids
from frus_threats.models.linear import features
from frus_threats.models.metrics import Bootstrap, Prediction
from frus_threats.settings import INCLUDE
from frus_threats.store import Store
from frus_threats.store.datasets import IN_USE

KEY = ["volume", "document", "fingerprint"]
SENTENCES = "SELECT volume, document, fingerprint, min(text) AS text FROM sentences GROUP BY ALL"
SCORES = """
    SELECT volume, document, fingerprint, max(probability) AS probability, bool_or(predicted) AS predicted
    FROM scores WHERE construct = 'resolve' GROUP BY ALL
"""
SHUFFLED = """
    SELECT volume, document, fingerprint, text FROM candidates
    ORDER BY md5(concat_ws('/', ?, volume, document, position)) LIMIT ?
"""
SERIES = """
    SELECT collection, count(*) AS years, count(low) AS with_interval, median(estimate), median(high - low) AS width
    FROM series WHERE construct = 'resolve' AND grain = 'year' GROUP BY ALL ORDER BY ALL
"""


def labels(name: str) -> pd.DataFrame:
    return pd.read_csv(Path(__file__).with_name("resolve_labels") / f"{name}.csv", dtype=dict.fromkeys(KEY, "str"))


def record_the_draw(store: Store, url: str) -> None:
    """Seed 1, shuffled as it was when the answers were made."""
    plan = make_plan(store, Endpoint(url, "stand-in"), Request("resolve", 6000, seed=1))

    def shuffled(_: Store, __: pd.DataFrame, salt: str, size: int, *___: object) -> pd.DataFrame:
        with plan.scope.connect(store) as files:
            return files.execute(SHUFFLED, [salt, size]).df().drop_duplicates(KEY, ignore_index=True)

    with patch("frus_threats.labels.draws.shuffled", shuffled):
        random_sentences(store, plan, 2000, set())


def run_commands(*options: str) -> None:
    answers = {row.fingerprint: bool(row.value) for row in labels("answers").itertuples()}
    program, started = Path(sys.executable).with_name("frus-threats"), time.monotonic()
    with StandIn(lambda text: answers.get(fingerprints([text])[0], refusal)) as endpoint:
        variables = {**environ, "FRUS_LLM_URL": endpoint.url, "FRUS_LLM_MODEL": "stand-in", "FRUS_LLM_KEY": ""}
        run = partial(subprocess.run, env=variables, check=True)
        run([program, "constructs", "add", "resolve", "--codebook", INCLUDE / "labels" / "resolve.md"])
        record_the_draw(Store(), endpoint.url)
        run([program, "labels", "auto", "--construct", "resolve", "--limit", "6000", "--yes", *options])
    usage, asked = resource.getrusage(resource.RUSAGE_CHILDREN), fingerprints(endpoint.sentences)
    print(f"\n{len(asked):,} requests, {sum(each not in answers for each in asked):,} of them refused")
    print(f"{(usage.ru_utime + usage.ru_stime) / 60:.1f} CPU-minutes in {(time.monotonic() - started) / 60:.1f}")
    print(f"{usage.ru_maxrss / 2**20:.1f} GB in the largest process")


def tf_idf(examples: Examples, texts: pd.Series) -> Prediction:
    """Words and pairs of words, calibrated and cut as the product's models are, with development's best penalty."""
    terms = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    model = LogisticRegression(alpha=0.03).fit(terms.fit_transform(examples.training.text), examples.training.value)
    held_out, logits = (model.decision_function(terms.transform(x))[:, None] for x in (examples.held_out.text, texts))
    calibration = fit_calibration(held_out, examples.held_out.value)
    probabilities = calibrated(logits, calibration)
    return Prediction(probabilities >= best_threshold(calibrated(held_out, calibration)), probabilities)


def no_encoder(*_: object) -> np.ndarray:
    raise AssertionError("A linear model asks no encoder.")


def predict(classifier: Classifier, texts: pd.Series, encode: Encode = no_encoder) -> Prediction:
    probabilities = classifier.probabilities(texts.to_numpy(object), features(texts.tolist()), encode)
    return Prediction(probabilities >= classifier.threshold, probabilities)


def compare(test: pd.DataFrame, models: dict[str, Prediction]) -> None:
    bootstrap = Bootstrap(test.value, document_ids(test), test.get("weight"))
    print(f"{test.value.sum()} of {len(test):,} labels are positive")
    for name, prediction in models.items():
        found = bootstrap.intervals(prediction) | {"gain": bootstrap.differences(prediction, models["tf-idf"])["f1"]}
        del found["accuracy"]
        print(name, *("  {}: {:.3f} ({:.3f} to {:.3f})".format(key, *each) for key, each in found.items()), sep="\n")


def report(store: Store) -> None:
    with store.connect() as files:
        test = labels("test").merge(files.sql(SENTENCES).df()).merge(files.sql(SCORES).df())
        print(files.sql(SERIES))
    examples, model = Examples.load(store, "resolve"), registry.model_at(store, IN_USE)
    assert model is not None
    classifier = registry.load_classifier(store, model.info["classifiers"]["resolve"])
    linear = Classifier.fit(examples, no_encoder, None, classifier.trained)
    test = untrained(test, classifier.trained)
    stored = Prediction(test.predicted.to_numpy(bool), test.probability.to_numpy())
    compare(test, {"tf-idf": tf_idf(examples, test.text), "linear": predict(linear, test.text), "in use": stored})
    both = labels("second_pass").merge(labels("answers"), on=KEY)
    agreed, kappa = (both.value_x == both.value_y).sum(), cohen_kappa_score(both.value_x, both.value_y)
    print(f"Two passes agree on {agreed} of {len(both)} sentences: kappa {kappa:.2f}")


if __name__ == "__main__":
    if "--report-only" not in sys.argv:
        run_commands()
    report(Store())
