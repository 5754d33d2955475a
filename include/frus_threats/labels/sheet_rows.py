"""Reading the labels in a sheet, and naming the rows that are wrong."""

import getpass
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from frus_threats.collections import is_own
from frus_threats.errors import FrusError
from frus_threats.labels.coders import DEFAULT_CODER, check_coder, fold_name
from frus_threats.labels.constructs import CODEBOOK_VERSION, constructs
from frus_threats.labels.defaults import default_labels
from frus_threats.labels.journal import KEY, Answer
from frus_threats.labels.matching import corpus_records, printed_twice
from frus_threats.labels.sheet_cells import blanked, coder_name, row_fingerprint
from frus_threats.labels.sheet_columns import Columns
from frus_threats.labels.sheet_documents import OwnDocuments
from frus_threats.labels.sheet_order import displaced_texts
from frus_threats.sheets import read_sheet
from frus_threats.sources.base import is_safe_id
from frus_threats.store import Store

FAULTS_SHOWN = 20
ROWS_SHOWN = 10


class SheetLabel(NamedTuple):
    row: int
    answer: Answer
    # The row is from an export, and its value has been changed since, but not its coder.
    edited: bool
    # From a column beside `label`.
    beside: bool

    def changed(self, **cells: Any) -> SheetLabel:
        return self._replace(answer=self.answer._replace(**cells))


def read_labels(
    store: Store, path: Path, construct: str | None, coder: str | None, coder_kind: str
) -> tuple[list[SheetLabel], list[str]]:
    """Each distinct label of a sheet, and notes on what was not read. Rows that repeat a default label are left out."""
    rows = read_sheet(path, ["text", "sentence", "fingerprint"])
    known = constructs(store, with_retired=True)
    versions = {each.name: each.codebook_version for each in known}
    columns = Columns(
        path, rows, {name: each.name for each in known for name in each.names}, construct, coder is not None
    )
    reader = _RowReader(store, columns, versions, coder, coder_kind)
    labels: list[SheetLabel] = []
    faults = {}
    for row in rows:
        try:
            labels += reader.labels(row.number, row.cells)
        except FrusError as error:
            faults[row.number] = str(error)
    own = OwnDocuments(store, (label.answer for label in labels))
    labels = [label.changed(document=own.document_of(label.answer)) for label in labels]
    faults |= {row: fault for row, answer, *_ in labels if (fault := _id_fault(answer.volume, answer.document))}
    fingerprints = {row.cells.get("fingerprint", "").lower() for row in rows}
    faults |= displaced_texts(store, [(label.row, label.answer) for label in labels], fingerprints)
    labels, clashes = distinct(labels)
    # FRUS prints some sentences twice, and a sample of bare texts may hold both, labelled differently.
    twins = printed_twice(store, [later.answer.fingerprint for later, _ in clashes if not later.answer.volume])
    undecided = [pair for pair in clashes if not pair[0].answer.volume and pair[0].answer.fingerprint in twins]
    refuse(path, contradictions(set(clashes) - set(undecided)) | faults)
    notes = columns.notes
    if left_out := {identity(later.answer) for later, _ in undecided}:
        notes.append(
            f"Rows {listed(label.row for pair in undecided for label in pair)} were left out: they give both labels to "
            "a sentence that FRUS prints more than once. Add the columns volume and document to tell them apart."
        )
    return [label for label in labels if identity(label.answer) not in left_out], notes


def identity(answer: Answer) -> tuple[str | None, ...]:
    """What a coder has one current label for."""
    return fold_name(answer.coder), answer.construct, answer.volume, answer.document, answer.fingerprint


def distinct(labels: list[SheetLabel]) -> tuple[list[SheetLabel], list[tuple[SheetLabel, SheetLabel]]]:
    """The first label of each identity, and each later one that differs, with that first."""
    first: dict[tuple[str | None, ...], SheetLabel] = {}
    pairs = [(label, first.setdefault(identity(label.answer), label)) for label in labels]
    clashes = [(later, earlier) for later, earlier in pairs if later.answer.value != earlier.answer.value]
    return list(first.values()), clashes


def contradictions(clashes: Iterable[tuple[SheetLabel, SheetLabel]]) -> dict[int, str]:
    return {
        later.row: f"{later.answer.construct} is {later.answer.value}, but {first.answer.value} in row {first.row}. "
        "If two people gave them, name each in a column coder."
        for later, first in clashes
    }


def refuse(path: Path, faults: dict[int, str]) -> None:
    if faults:
        named = [f"row {number}: {faults[number]}" for number in sorted(faults)[:FAULTS_SHOWN]]
        more = [f"and {len(faults) - FAULTS_SHOWN:,} more rows"] if len(faults) > FAULTS_SHOWN else []
        raise FrusError("\n  ".join([f"Nothing was imported from {path}:", *named, *more]))


def listed(rows: Iterable[int]) -> str:
    numbers = sorted(set(rows))
    return ", ".join(map(str, numbers[:ROWS_SHOWN])) + (", …" if len(numbers) > ROWS_SHOWN else "")


def _id_fault(volume: str | None, document: str | None) -> str | None:
    if volume and document and not (is_safe_id(volume) and is_safe_id(document)):
        return f"{volume[:80]!r} and {document[:80]!r} are not ids such as frus1961-63v15 and d52."
    return None


class _RowReader:
    def __init__(
        self, store: Store, columns: Columns, versions: dict[str, str], coder: str | None, coder_kind: str
    ) -> None:
        self.columns, self.versions, self.coder, self.coder_kind = columns, versions, coder, coder_kind
        self.volumes = {volume.lower(): volume for volume in corpus_records(store)}
        defaults = default_labels(store)[["construct", *KEY, "value"]]
        self.defaults = set(map(tuple, defaults.to_numpy().tolist()))

    def labels(self, number: int, cells: dict[str, str]) -> Iterator[SheetLabel]:
        text = cells.get("text") or cells.get("sentence") or None
        cells = blanked(cells)
        for construct, value in self.columns.labels(cells).items():
            if construct not in self.versions:
                raise FrusError(
                    f"there is no construct {construct!r}. There are: {', '.join(self.versions)}. "
                    "To bring one from another home, use `labels pack` there and `labels merge` here."
                )
            key = (*self._document(cells), row_fingerprint(cells.get("fingerprint", "").lower(), text))
            coder = coder_name(cells.get(self.columns.coder or "", "")) or self.coder or getpass.getuser()
            if fold_name(coder) == DEFAULT_CODER:
                if (construct, *key, value) not in self.defaults:
                    raise FrusError("this is not the default label. To make it yours, clear coder and coder_kind.")
                continue
            check_coder(coder)
            kind = cells.get("coder_kind", "").lower() or self.coder_kind
            if kind not in ("person", "model"):
                raise FrusError(f"coder_kind is person or model, not {kind[:80]!r}.")
            main = construct == self.columns.main_construct(cells)
            version = self._version(cells) if main and "codebook_version" in cells else self.versions[construct]
            draw = cells.get("draw", "").lower() or None
            exported = fold_name(cells.get("exported_as", ""))
            # A label of another construct was not in the export at all.
            edited = exported.endswith(f" by {fold_name(coder)}") and not (main and exported.startswith(f"{value} "))
            answer = Answer(coder, kind, construct, *key, text, value, "imported", draw, version)
            yield SheetLabel(number, answer, edited, beside=bool(self.columns.label) and not main)

    def _version(self, cells: dict[str, str]) -> str | None:
        version = cells["codebook_version"].lower()
        return version if CODEBOOK_VERSION.fullmatch(version) else None

    def _document(self, cells: dict[str, str]) -> tuple[str | None, str | None]:
        volume, document = cells.get("volume"), cells.get("document")
        if not volume or not document:
            return None, None
        document = document if is_own(volume) else re.sub(r"^D?(?=\d)", "d", document)
        return self.volumes.get(volume.lower(), volume), document
