"""The tables that come from a user's own files, beside the text."""

from typing import Any

from frus_threats.archives.own.events import read_events
from frus_threats.archives.own.records import OwnVolume, first_faults
from frus_threats.collections import load_timelines
from frus_threats.errors import FrusError
from frus_threats.steps import Outcome, Output, Work
from frus_threats.store.datasets import CORPUS, FaultsInfo

IN_DOCUMENTS = ("title", "url")


def columns_and_faults(work: Work, volumes: list[str]) -> Output[FaultsInfo]:
    columns: list[dict[str, Any]] = []
    faults: list[dict[str, Any]] = []
    lines = []
    for volume in volumes:
        own = OwnVolume.last_good(work.store, corpus := CORPUS.get(work.store, volume))
        assert corpus
        # So that IND and India are one group.
        senders = work.store.read(corpus, "correspondents", ["document", "country"]).to_pylist()
        standard = {(row["document"], "country"): row["country"] for row in senders}
        columns += [
            {"volume": volume, "document": document.id, "name": name, "value": standard.get((document.id, name), value)}
            for document in own.documents
            for name, value in document.columns.items()
            if name not in IN_DOCUMENTS
        ]
        faults += [{"volume": volume, **fault._asdict()} for fault in own.faults]
        lines += [f"{volume}: {line}" for line in first_faults(own.faults)]
    return _output({"document_columns": columns, "document_faults": faults}, lines)


def events(work: Work) -> Output[FaultsInfo]:
    """A sheet that cannot be read, or that has a bad row, loses none of the events that it gave before."""
    before = work.store.read(work.last, "events").to_pylist() if work.last and work.last.tables else []
    rows, lines = [], []
    for timeline, files in load_timelines(work.store.settings).items():
        try:
            found, faults = read_events(timeline, files)
            wrong = first_faults(faults)
        except FrusError as error:
            found, wrong = [], [str(error)]
        names = {row["name"] for row in found}
        kept = [row for row in before if wrong and row["timeline"] == timeline and row["name"] not in names]
        rows += found + kept
        wrong += [f"Until that is mended, {len(kept):,} of the earlier events stay as they were."] * bool(kept)
        lines += [f"{timeline}: {line}" for line in wrong]
    return _output({"events": rows}, lines)


def _output(tables: dict[str, list], lines: list[str]) -> Output[FaultsInfo]:
    filled = {name: rows for name, rows in tables.items() if rows}
    return Output(filled, info=FaultsInfo(faults=lines), outcome=Outcome("done", " ".join(lines)))
