"""The labels of who speaks, beside the loaded text."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from frus_threats.settings import INCLUDE
from frus_threats.store import Store
from frus_threats.store.datasets import CORPUS
from frus_threats.voices.names import name_keys
from frus_threats.voices.papers import read_tables

FILES = [*sorted((INCLUDE / "labels" / "attribution").glob("*.csv")), Path(__file__).with_name("attribution_test.csv")]

# By document and position.
type Labels = dict[tuple[str, int], dict[str, str]]


def labelled_volumes(wanted: Callable[[str, str], bool]) -> Iterator[tuple[str, dict[str, pa.Table], Labels]]:
    """Each loaded volume that has labels in `wanted` documents: its id, its tables, and those that attach."""
    by_volume = defaultdict(dict)
    for file in FILES:
        for row in csv.DictReader(file.read_text(encoding="utf-8").splitlines()):
            if row["speaker"] and wanted(row["volume"], row["document"]):
                by_volume[row["volume"]][row["document"], row["fingerprint"]] = row
    store = Store()
    for volume, corpus in CORPUS.all(store).items():
        if rows := by_volume.get(volume):
            tables, labels = read_tables(store, corpus), {}
            found = tables["sentences"].filter(
                pc.field("in_frame") & pc.field("fingerprint").isin([key[1] for key in rows])
            )
            for one in found.to_pylist():
                if row := rows.pop((one["document"], one["fingerprint"]), None):
                    labels[one["document"], one["position"]] = row
            yield volume, tables, labels


def is_same_speaker(label: str, speaker: str, person: str | None) -> bool:
    """Whether they share a word: "Chou" is "Chou En-lai", and "Secretary" is "Secretary" but not "Dulles"."""
    if "author" in (label, speaker):
        return label == speaker
    return not name_keys(label).isdisjoint(name_keys(speaker) | name_keys(person or ""))
