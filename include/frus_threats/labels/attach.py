"""The step that attaches all labels to the loaded text, and records them."""

from typing import Any

import pandas as pd

from frus_threats.labels.agreement import agreement_tables
from frus_threats.labels.constructs import constructs
from frus_threats.labels.current import given_labels
from frus_threats.labels.defaults import default_labels, default_memos, defaults_version, labelled_volumes
from frus_threats.labels.frames import MIN_INCLUSION, Frame, default_frames, drawn_frames, inclusion_probability
from frus_threats.labels.journal import open_journal, select, version
from frus_threats.labels.matching import GIVEN_KEY, corpus_records, find_homes, place
from frus_threats.labels.training import training_files
from frus_threats.store import Record, Store, code_version, digest

STEP_FILES = ("agreement", "attach", "constructs", "defaults", "frames", "current", "matching", "training")
PLACE = [*GIVEN_KEY, "document", "position", "frame_since"]
# For each volume and document, how many sentences entered the frame with each version.
FrameSizes = dict[tuple[str, str], dict[int, int]]


def attach_labels(store: Store) -> str:
    """Writes the record `labels`, and for each labelled volume `label_places/<volume>`.

    Only the places require a version of the text. So when a volume changes, its labels stay and its positions go.
    """
    find_homes(store)
    with open_journal(store) as journal:
        journal_version = version(journal)
    volumes = labelled_volumes(store)
    corpus = corpus_records(store, volumes)
    key = digest(
        defaults_version(store),
        journal_version,
        {volume: record.key for volume, record in corpus.items()},
        constructs(store)[0].codebook,
        code_version(*(f"labels/{name}.py" for name in STEP_FILES), "tables/labels.py"),
    )
    record = store.record("labels")
    if record and record.key == key and all(store.is_current(f"label_places/{volume}", key) for volume in corpus):
        return f"unchanged: {_summary(record.info)}"
    return _summary(_attach(store, key, corpus, [volume for volume in volumes if volume not in corpus]).info)


def _attach(store: Store, key: str, corpus: dict[str, Record], missing: list[str]) -> Record:
    with open_journal(store) as journal:
        labels = given_labels(store, journal)
        frames = [*default_frames(default_labels(store)), *drawn_frames(journal)]
        peoples_frames = drawn_frames(journal, people_only=True)
        history = select(journal, "SELECT *, document AS given_document FROM history ORDER BY id")
        draws = select(
            journal, "SELECT draw, frame, stratum, sentences, seed, drawn_at FROM draws JOIN frames USING (frame)"
        )

    documents = {volume: store.read(corpus[volume], "documents", ["document", "date"]).to_pandas() for volume in corpus}
    found = []
    for volume, record in corpus.items():
        places = place(store, record, labels[labels.volume == volume], ["text", "stems", "in_frame", "frame_since"])
        store.put(
            f"label_places/{volume}", key, {"label_places": places}, volume=volume, requires={record.name: record.key}
        )
        found.append(places.merge(documents[volume], on="document"))
    sentences = pd.concat(found, ignore_index=True) if found else pd.DataFrame(columns=PLACE)
    attached = labels.merge(sentences[PLACE], on=GIVEN_KEY)

    agreement, disagreements = agreement_tables(labels)
    known = constructs(store)
    tables = {
        "given_labels": labels,
        "label_history": history,
        "random_draws": draws,
        "label_coverage": _coverage(frames, documents, _frame_sizes(store, frames)),
        "memo_labels": default_memos(store),
        "agreement": agreement,
        "disagreements": disagreements,
        "constructs": [
            {"construct": each.name, "codebook": each.codebook, "words": each.words, "built_in": each.built_in}
            for each in known
        ],
    }
    info = {
        "labels": len(labels),
        "attached": len(attached),
        "unattached": len(labels) - len(attached),
        "by_people": int((labels.coder_kind == "person").sum()),
        "missing_volumes": missing,
        "constructs": [construct.name for construct in known],
    }
    return store.put(
        "labels", key, tables, files=training_files(attached, sentences, frames, peoples_frames), info=info
    )


def _frame_sizes(store: Store, frames: list[Frame]) -> FrameSizes:
    sizes: FrameSizes = {}
    for volume, record in corpus_records(store, {volume for frame in frames for volume in frame.documents}).items():
        sentences = store.read(record, "sentences", ["document", "frame_since"]).drop_null()
        for row in sentences.group_by(sentences.column_names).aggregate([([], "count_all")]).to_pylist():
            sizes.setdefault((volume, row["document"]), {})[row["frame_since"]] = row["count_all"]
    return sizes


def _coverage(frames: list[Frame], loaded: dict[str, pd.DataFrame], sizes: FrameSizes) -> list[dict[str, Any]]:
    rows = []
    for construct in sorted({frame.construct for frame in frames}):
        own = [frame for frame in frames if frame.construct == construct]
        covered = {
            (volume, document)
            for frame in own
            for volume, documents in frame.documents.items()
            for document in documents or (loaded[volume].document.tolist() if volume in loaded else ())
        }
        for volume, document in sorted(covered):
            size = sizes.get((volume, document), {1: 0})
            chances = {since: inclusion_probability(own, volume, document, since) for since in size}
            if best := chances[min(size)]:
                rows.append(
                    {
                        "construct": construct,
                        "volume": volume,
                        "document": document,
                        "frames": [frame.name for frame in own if frame.covers(volume, document, min(size))],
                        "inclusion_probability": best,
                        "left_out": sum(size[since] for since in size if chances[since] < min(best, MIN_INCLUSION)),
                    }
                )
    return rows


def _summary(info: dict[str, Any]) -> str:
    share = info["attached"] / max(info["labels"], 1)
    summary = f"{info['attached']:,} of {info['labels']:,} labels attach ({share:.1%}), {info['unattached']:,} do not"
    if info["missing_volumes"]:
        summary += f"; labelled volumes that are not loaded: {', '.join(info['missing_volumes'])}"
    return summary
