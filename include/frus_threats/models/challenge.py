"""Fitting challengers, putting them through the gate, and recording the model that results."""

import json
from collections.abc import Sequence
from functools import partial
from typing import Any

from frus_threats.models import registry
from frus_threats.models.challengers import Challenger, attempt, code_version
from frus_threats.models.classifier import Classifier, Encode
from frus_threats.models.encoder.cache import LABELS, OutputCache
from frus_threats.models.entries import Entry, past_entries, put_model, standing_entries
from frus_threats.models.examples import can_test
from frus_threats.models.features_check import features_digest
from frus_threats.models.following import refreshed_codebooks
from frus_threats.models.gate import judge
from frus_threats.models.shipped import files as shipped
from frus_threats.steps import Outcome, Wait
from frus_threats.store import Record, Store
from frus_threats.store.datasets import CHOSEN, CLASSIFIERS, MODELS, ClassifierInfo


def challenge(store: Store, challengers: Sequence[Challenger]) -> Outcome:
    """Challenges the chosen model, construct by construct."""
    incumbent, standing = registry.model_at(store, CHOSEN), standing_entries(store)
    encode = partial(OutputCache(store).of, shelf=LABELS)
    fitted: dict[str, Classifier] = {}
    entries: dict[str, Entry] = {}
    for challenger in challengers:
        rival = standing.get(construct := challenger.examples.construct)
        if rival and _is_settled(store, challenger, rival):
            continue
        classifier = fitted[challenger.classifier_id] = challenger.fit(encode)
        row = _describe(challenger, classifier) | _verdict(store, challenger, classifier, rival, encode)
        row["compared_with"] = incumbent.key if incumbent and rival else None
        row["codebook_version"] = refreshed_codebooks(store).get(construct)
        entries[construct] = Entry(challenger.classifier_id, challenger.encoder_id, row)
    if not entries:
        return Outcome("unchanged", "no label or recipe has changed since the gate last decided")

    with store.lock("models"):
        if registry.is_pinned(store) or registry.model_at(store, CHOSEN) != incumbent:
            raise Wait("another model was chosen while the challenger was trained")
        for classifier_id, classifier in fitted.items():
            files = {registry.CLASSIFIER_FILE: classifier.to_bytes()}
            info = ClassifierInfo(features=features_digest())
            store.put(CLASSIFIERS.name(classifier_id), classifier_id, files=files, info=info)
        return Outcome("done", _decide(store, incumbent, standing, entries))


def _is_settled(store: Store, challenger: Challenger, rival: Entry) -> bool:
    """Whether it is in use, has lost to its rival before, or would undo a rollback although no label is new."""
    pair = [attempt(each.classifier_id) for each in (challenger, rival)]
    if pair[0] == pair[1]:
        return True
    past = [each for each in past_entries(store) if each.row["construct"] == challenger.examples.construct]
    if any(pair == [*map(attempt, each)] for model in MODELS.all(store).values() for each in model.info["refused"]):
        last = [each for each in past if attempt(each.classifier_id) == pair[0]][-1]
        if not _has_a_better_test(challenger, last):
            return True
    return _undoes_a_rollback(challenger, rival, past)


def _undoes_a_rollback(challenger: Challenger, rival: Entry, past: list[Entry]) -> bool:
    """Labels that the gate has seen since the withdrawn classifier passed are not new, even if it refused them."""
    newest = max(at for at, each in enumerate(past) if not each.refused)
    seen = {each.row["labels_hash"] for each in past[newest:]}
    return (
        past[newest].classifier_id != rival.classifier_id
        and not seen.isdisjoint([challenger.examples.key, challenger.examples.own_key])
        and challenger.encoder_id in {each.encoder_id for each in past}
    )


def _has_a_better_test(challenger: Challenger, last: Entry) -> bool:
    """Volumes that were loaded since may have the default labels to test a refit, where too few did."""
    if challenger.origin in (None, challenger.classifier_id):
        return False
    held_out, was_tested = challenger.examples.held_out, last.row["average_precision"] is not None
    return len(held_out) >= 2 * last.row["test_labels"] if was_tested else can_test(held_out)


def _verdict(
    store: Store, challenger: Challenger, classifier: Classifier, rival: Entry | None, encode: Encode
) -> dict[str, Any]:
    if challenger.classifier_id == challenger.origin and (
        # Its rival is a linear stage, an earlier shipped model, or a refit on labels that have since been withdrawn.
        rival is None
        or (rival.origin and (rival.encoder_id is None or rival.origin in (challenger.origin, rival.classifier_id)))
    ):
        return shipped.verdict(challenger.examples.construct, "cascade" if challenger.encoder else "linear")
    defender = registry.load_classifier(store, rival.classifier_id) if rival else None
    # A user's construct has few held-out positives, and by the lower bound even a far better encoder would often lose.
    own = challenger.examples.construct not in shipped.manifest()["constructs"]
    lenient = own and rival is not None and challenger.encoder_id not in (None, rival.encoder_id)
    verdict = judge(classifier, defender, challenger.examples.held_out, encode, lenient)
    if rival and verdict["decision"] == "unvalidated" and rival.row["decision"] == "accepted":
        return verdict | {"decision": "refused"}
    return verdict


def _decide(store: Store, incumbent: Record | None, standing: dict[str, Entry], entries: dict[str, Entry]) -> str:
    passed = {construct: entry for construct, entry in entries.items() if not entry.refused}
    failed = {construct: entry for construct, entry in entries.items() if entry.refused}
    if failed:
        pairs = [(entry.classifier_id, standing[construct].classifier_id) for construct, entry in failed.items()]
        put_model(store, incumbent, standing | failed, pairs)
    if passed:
        registry.choose(store, put_model(store, incumbent, standing | passed, []))
    chosen = CHOSEN.get(store)
    assert chosen is not None
    decisions = ", ".join(f"{construct} {entry.row['decision']}" for construct, entry in entries.items())
    return f"{'chose' if passed else 'kept'} {chosen.key}: {decisions}"


def _describe(challenger: Challenger, classifier: Classifier) -> dict[str, Any]:
    encoder = challenger.encoder
    settings: dict[str, Any] = {"features": features_digest(), "shipped": challenger.origin}
    if encoder and classifier.second:
        settings |= {"cut": classifier.second.cut, "encoder_id": encoder.key, "encoder": encoder.info["recipe"]}
    return {
        "construct": challenger.examples.construct,
        "decided_at": registry.now(),
        "kind": "cascade" if encoder else "linear",
        "encoder": encoder.info["recipe"]["pretrained"] if encoder else None,
        "threshold": classifier.threshold,
        "training_labels": challenger.training_labels,
        "labels_hash": challenger.labels_hash,
        "settings": json.dumps(settings),
        "code_version": code_version(),
    }
