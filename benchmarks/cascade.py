"""The trade between speed and F1: the shipped model with other cuts, on the development labels.

usage: FRUS_HOME=build/model python benchmarks/cascade.py        (after `make model`, whose encoder outputs it reuses)

Those are the random labels of documents that are in no test set. Each row is calibrated on them anew.
"""

from functools import partial

from frus_threats.models.classifier import Classifier, SecondStage, cut_to_pass, untrained
from frus_threats.models.encoder.cache import LABELS, OutputCache
from frus_threats.models.encoder.runtime import load_tokenizer
from frus_threats.models.linear import features
from frus_threats.models.metrics import Prediction, evaluate
from frus_threats.models.shipped import files as shipped
from frus_threats.models.shipped.rebuild import load_examples
from frus_threats.store import Store

SHARES = {"threat": (0.15, 0.25, 0.35, 0.45), "danger": (0.05, 0.1, 0.15, 0.2), "issued": (0.03, 0.05, 0.1, 0.15)}


def main() -> None:
    store, tokenizer = Store(), load_tokenizer(shipped.FOLDER)
    encode = partial(OutputCache(store).of, shelf=LABELS)
    for examples in load_examples(store):
        whole = shipped.classifier(examples.construct, "cascade")
        labels = untrained(examples.held_out, whole.trained)
        matrix, tokens = features(labels.text.tolist()), labels.text.map(lambda text: len(tokenizer.encode(text)))
        print(f"{examples.construct}: {labels.value.sum():,} of {len(labels):,}")
        for share in SHARES[examples.construct]:
            cut = cut_to_pass(share, whole.linear.logits(matrix))
            second = SecondStage(whole.second.encoder_id, cut, whole.second.head)
            other = Classifier.calibrate(whole.linear, second, whole.trained, labels, encode)
            stated = other.probabilities(labels.text.to_numpy(object), matrix, encode)
            metrics = evaluate(labels.value, Prediction(stated >= other.threshold, stated))
            passed = whole.linear.logits(matrix) >= other.second.cut
            print(
                f"  {share:.0%} of sentences, {tokens[passed].sum() / tokens.sum():.0%} of tokens, "
                f"{labels.value[passed].sum() / labels.value.sum():.1%} of positives: "
                f"F1 {metrics['f1']:.3f}, average precision {metrics['average_precision']:.3f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
