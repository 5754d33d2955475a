"""The nightly step that turns scores into measurements. Importing this loads nothing heavy."""

from collections import Counter
from collections.abc import Iterator
from importlib import import_module

from frus_threats.measure.parts import Inputs, Part
from frus_threats.store import Record, Store, code_version, digest

# Each part's module, with the other code that its numbers depend on.
CODE = {
    "documents": (),
    "mentions": (),
    "validation_sample": ("measure/cross_fit.py", "models/linear.py", "corpus/stems.py", "measure/rates.py"),
    "series": ("measure/rates.py",),
    "regimes": ("measure/hmm.py",),
    "forecasts": ("measure/hmm.py", "measure/regimes.py"),
    "seniority": ("measure/slopes.py", "measure/rates.py"),
    "exchanges": ("measure/slopes.py",),
    "memos": ("models/metrics.py",),
    "covariates": ("models/paper/*.py", "models/metrics.py"),
}


def refresh_measures(store: Store) -> str:
    if not any("scores" in record.tables for record in store.live()):
        return "skipped: no sentence is scored yet"
    done: Counter[str] = Counter()
    notes, wanted = [], set()
    # The second stage reads what the first wrote.
    for stage in (_from_scores_and_labels, _from_documents):
        for part in stage(Inputs(store)):
            wanted.add(part.name)
            if part.waits_for:
                notes.append(f"{part.subject} waits for the scores of {part.waits_for[0]}")
            elif _refresh(store, part):
                done[part.kind] += 1
    for name in store.records("measure").keys() - wanted:
        store.remove(name)
        done["removed"] += 1
    made = ", ".join(f"{kind} ({count})" for kind, count in done.items())
    return "; ".join([f"measured {made}" if done else "unchanged", *dict.fromkeys(notes)])


def _refresh(store: Store, part: Part) -> bool:
    code = code_version(f"measure/{part.kind}.py", "measure/documents.py", "tables/measure.py", *CODE[part.kind])
    key = digest([_content(record) for record in part.records], code)
    if store.is_current(part.name, key):
        return False
    return import_module(f"frus_threats.measure.{part.kind}").refresh(store, part.keyed(key, code))


def _content(record: Record) -> tuple[str, str]:
    return record.name, record.info.get("measured_from", record.key)


def _from_scores_and_labels(inputs: Inputs) -> Iterator[Part]:
    for volume in inputs.volumes_with("scores"):
        yield Part("documents", volume, inputs.of([volume], "scores", "sentences"))
        yield Part("mentions", volume, inputs.of([volume], "scores", "sentences", "mentions"))
    texts = inputs.of(inputs.volumes_with("sentences"), "sentences")
    for labels in inputs.named("labels"):
        for construct in labels.info["constructs"]:
            yield Part("validation_sample", construct, [labels, *texts])


def _from_documents(inputs: Inputs) -> Iterator[Part]:
    audits = inputs.under("measure/validation_sample/")
    for collection in inputs.under("collections/"):
        name, volumes = collection.name.removeprefix("collections/"), collection.info["volumes"]
        records = [collection, *inputs.of(volumes, "documents", "correspondents", "document_scores")]
        labels = [audit for audit in audits if not set(volumes).isdisjoint(audit.info["framed_volumes"])]
        unscored = inputs.unscored(volumes)
        for kind in ("series", "seniority"):
            yield Part(kind, name, records + labels, waits_for=unscored)
        for kind in ("regimes", "forecasts", "exchanges"):
            yield Part(kind, name, records, waits_for=unscored)
    pooled = [
        audit for code in ("threat", "danger", "issued") for audit in inputs.named(f"measure/validation_sample/{code}")
    ]
    with_memos = sorted({volume for audit in pooled for volume in audit.info["memo_volumes"]})
    records = pooled + inputs.of(with_memos, "sentences", "document_scores")
    yield Part("memos", "memos", records, waits_for=inputs.unscored(with_memos))
    for audit in audits:
        records = [audit, *inputs.of(audit.info["framed_volumes"], "documents", "correspondents")]
        yield Part("covariates", audit.name.removeprefix("measure/validation_sample/"), records)
