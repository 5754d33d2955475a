"""The labels as models and estimates use them: one for each sentence, as of the last `attach_labels`."""

import pandas as pd
import pyarrow.parquet as pq

from frus_threats.labels.current import given_labels, verdicts
from frus_threats.labels.frames import Frame, drawn_frames, with_design
from frus_threats.labels.journal import open_journal
from frus_threats.labels.matching import GIVEN_KEY, place_all
from frus_threats.store import Store
from frus_threats.store.datasets import LABELS

SENTENCE = ["volume", "document", "position"]
SENTENCE_COLUMNS = [*SENTENCE, "fingerprint", "text", "stems", "date", "in_frame"]
LABEL_COLUMNS = ["value", "sample", "stratum", "inclusion_probability", "coder_kind"]
COVERAGE_COLUMNS = ["volume", "document", "frames", "inclusion_probability", "left_out"]


def labelled_sentences(store: Store, construct: str, *, people_only: bool = False) -> pd.DataFrame:
    """One row for each sentence with an attached label, resolved across coders.

    `inclusion_probability` is the chance of being drawn from any frame. With `people_only`, labels, frames and
    probabilities are those of people's work alone.
    """
    record = LABELS.get(store)
    if record is None or not record.info["attached"]:
        return pd.DataFrame(columns=[*SENTENCE_COLUMNS, *LABEL_COLUMNS])
    labels = pq.read_table(store.path(record, "people.parquet" if people_only else "everyone.parquet")).to_pandas()
    sentences = pq.read_table(store.path(record, "labelled.parquet")).to_pandas()
    return sentences.merge(labels[labels.construct == construct], on=SENTENCE)[[*SENTENCE_COLUMNS, *LABEL_COLUMNS]]


def sentences_labelled_now(store: Store, construct: str) -> pd.DataFrame:
    """What `labelled_sentences` will give for a user's construct after the next `attach_labels`."""
    with open_journal(store) as journal:
        labels, frames = given_labels(store, journal), drawn_frames(journal)
    labels = labels[labels.construct == construct].drop(columns="text")
    places = place_all(store, labels, ["text", "frame_since"])
    if places.empty:
        return pd.DataFrame(columns=[*SENTENCE_COLUMNS, *LABEL_COLUMNS])
    resolved = _resolved(with_design(labels.merge(places, on=GIVEN_KEY), frames))
    return places[[*SENTENCE, "fingerprint", "text"]].drop_duplicates(SENTENCE).merge(resolved, on=SENTENCE)


def coverage(store: Store, construct: str) -> pd.DataFrame:
    """The documents whose in-frame sentences could have been drawn: from which frames, and with what probability."""
    record = LABELS.get(store)
    if record is None:
        return pd.DataFrame(columns=COVERAGE_COLUMNS)
    rows = store.read(record, "label_coverage").to_pandas()
    return rows.loc[rows.construct == construct, COVERAGE_COLUMNS].reset_index(drop=True)


def training_files(
    attached: pd.DataFrame, sentences: pd.DataFrame, frames: list[Frame], peoples_frames: list[Frame]
) -> dict[str, bytes]:
    """What `labelled_sentences` reads. It has its own copy of the text, so that it always matches the record's key."""
    if attached.empty:
        return {}
    people = attached[attached.coder_kind == "person"]
    files = {
        "labelled.parquet": sentences[SENTENCE_COLUMNS].drop_duplicates(SENTENCE).sort_values(SENTENCE),
        "everyone.parquet": _resolved(with_design(attached, frames)),
        "people.parquet": _resolved(with_design(people, peoples_frames)),
    }
    return {name: rows.to_parquet(index=False, compression="zstd") for name, rows in files.items()}


def _resolved(labels: pd.DataFrame) -> pd.DataFrame:
    """A sentence that was drawn at random stays in the sample, whoever has the last word on its value."""
    unit = ["construct", *SENTENCE]
    design = labels.sort_values("inclusion_probability", kind="stable", na_position="last").drop_duplicates(unit)
    values = verdicts(labels, unit)[[*unit, "value", "coder_kind"]]
    return values.merge(design[[*unit, "sample", "stratum", "inclusion_probability"]], on=unit)
