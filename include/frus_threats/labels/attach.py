"""All labels with their sentences, frames and agreement, as the record `labels` holds them."""

from typing import Any

import pandas as pd

from frus_threats.collections import is_own
from frus_threats.labels.agreement import agreement_tables
from frus_threats.labels.coders import DEFAULT_CODER
from frus_threats.labels.constructs import all_constructs
from frus_threats.labels.current import given_labels
from frus_threats.labels.defaults import default_labels, labelled_volumes
from frus_threats.labels.frames import MIN_INCLUSION, Frame, default_frames, drawn_frames, inclusion_probability
from frus_threats.labels.journal import open_journal, select
from frus_threats.labels.matching import GIVEN_KEY, MATCHED_FILE, corpus_records
from frus_threats.labels.memos import placed_memos
from frus_threats.labels.training import training_files
from frus_threats.steps import Outcome, Output, Work
from frus_threats.store import Record, Store
from frus_threats.store.datasets import CORPUS, LABEL_PLACES, LabelsInfo

PLACE = [*GIVEN_KEY, "document", "position", "frame_since"]
# For each volume and document, how many sentences entered the frame with each version.
FrameSizes = dict[tuple[str, str], dict[int, int]]


def attach(work: Work) -> Output[LabelsInfo]:
    store, matches = work.store, work.of(LABEL_PLACES)
    corpus = corpus_records(store, [str(record.volume) for record in matches])
    missing = [volume for volume in labelled_volumes(store) if volume not in corpus]
    with open_journal(store) as journal:
        known, kept = all_constructs(journal), given_labels(store, journal, with_superseded=True)
        frames = [*default_frames(default_labels(store)), *drawn_frames(journal)]
        peoples_frames = drawn_frames(journal, people_only=True)
        history = select(journal, "SELECT *, document AS given_document FROM history ORDER BY id")
        draws = select(
            journal, "SELECT draw, frame, stratum, sentences, seed, drawn_at FROM draws JOIN frames USING (frame)"
        )

    labels = kept[~kept.superseded]
    in_frames = {volume for frame in frames for volume in frame.documents}
    sampled = {str(record.volume): record for record in work.of(CORPUS) if record.volume in in_frames}
    work.depends_only_on(work.watched, [record.key for record in (*matches, *sampled.values())])
    documents = {volume: store.read(corpus[volume], "documents", ["document", "date"]).to_pandas() for volume in corpus}
    found = [pd.read_parquet(store.path(record, MATCHED_FILE)) for record in matches]
    sentences = pd.concat(found, ignore_index=True) if found else pd.DataFrame(columns=PLACE)
    attached = labels.merge(sentences[PLACE], on=GIVEN_KEY)

    agreement, disagreements = agreement_tables(labels)
    tables = {
        "given_labels": kept,
        "label_history": history,
        "random_draws": draws,
        "label_coverage": _coverage(frames, peoples_frames, documents, _frame_sizes(store, sampled)),
        "memo_labels": placed_memos(store),
        "agreement": agreement,
        "disagreements": disagreements,
        "constructs": [
            {"construct": each.name, "codebook": each.codebook, "words": each.words, "built_in": each.built_in}
            | {
                "codebook_version": each.codebook_version,
                "superseded": sorted(each.superseded),
                "retired": each.retired,
            }
            for each in known
        ],
    }
    info = LabelsInfo(
        labels=len(labels),
        attached=len(attached),
        unattached=len(labels) - len(attached),
        by_people=int((labels.coder_kind == "person").sum()),
        missing_volumes=missing,
        constructs=[construct.name for construct in known if not construct.retired],
    )
    files = training_files(attached, sentences, frames, peoples_frames)
    summary = _summary(info)
    if work.of(CORPUS) and all(is_own(str(record.volume)) for record in work.of(CORPUS)):
        # The default labels are all of FRUS, so in this home none of them is meant to attach.
        summary = f"{len(attached):,} of your {(labels.coder != DEFAULT_CODER).sum():,} labels attach"
    return Output(tables, files, info, Outcome("done", summary))


def _frame_sizes(store: Store, corpus: dict[str, Record]) -> FrameSizes:
    sizes: FrameSizes = {}
    for volume, record in corpus.items():
        sentences = store.read(record, "sentences", ["document", "frame_since"]).drop_null()
        for row in sentences.group_by(sentences.column_names).aggregate([([], "count_all")]).to_pylist():
            sizes.setdefault((volume, row["document"]), {})[row["frame_since"]] = row["count_all"]
    return sizes


def _coverage(
    frames: list[Frame], peoples_frames: list[Frame], loaded: dict[str, pd.DataFrame], sizes: FrameSizes
) -> list[dict[str, Any]]:
    rows = []
    for construct in sorted({frame.construct for frame in frames}):
        own = [frame for frame in frames if frame.construct == construct]
        peoples = [frame for frame in peoples_frames if frame.construct == construct]
        covered = {
            (volume, document)
            for frame in own
            for volume, documents in frame.documents.items()
            for document in documents or (loaded[volume].document.tolist() if volume in loaded else ())
        }
        of_volume = {volume: [frame for frame in own if volume in frame.documents] for volume in dict(covered)}
        for volume, document in sorted(covered):
            size, near = sizes.get((volume, document), {1: 0}), of_volume[volume]
            chances = {since: inclusion_probability(near, volume, document, since) for since in size}
            if best := chances[min(size)]:
                rows.append(
                    {
                        "construct": construct,
                        "volume": volume,
                        "document": document,
                        "frames": [frame.name for frame in near if frame.covers(volume, document, min(size))],
                        "inclusion_probability": best,
                        "left_out": sum(size[since] for since in size if chances[since] < min(best, MIN_INCLUSION)),
                        "people_inclusion_probability": inclusion_probability(peoples, volume, document, min(size)),
                    }
                )
    return rows


def _summary(info: LabelsInfo) -> str:
    share = info["attached"] / max(info["labels"], 1)
    summary = f"{info['attached']:,} of {info['labels']:,} labels attach ({share:.1%}), {info['unattached']:,} do not"
    if info["missing_volumes"]:
        summary += f"; labelled volumes that are not loaded: {len(info['missing_volumes'])}"
    return summary
