"""Reading the labels in a sheet, and naming the rows that are wrong."""

import re
from collections.abc import Iterator
from pathlib import Path

from frus_threats.corpus.fingerprints import fingerprint
from frus_threats.errors import FrusError
from frus_threats.labels.coding import check_coder
from frus_threats.labels.constructs import construct_names, plain_name
from frus_threats.labels.defaults import DEFAULT_CODER, default_labels
from frus_threats.labels.journal import KEY, Answer
from frus_threats.labels.matching import corpus_records, printed_twice
from frus_threats.sheets import read_sheet
from frus_threats.sources.base import is_safe_id
from frus_threats.store import Store

WORDS = {"yes": 1, "y": 1, "true": 1, "no": 0, "n": 0, "false": 0}
# What R, pandas and Excel write for an empty cell.
EMPTY = {"", "na", "n/a", "#n/a", "nan", "null"}
NUMBER = re.compile(r"(\d)([.,]0+)?([eE]\+?0+)?")
FINGERPRINT = re.compile(r"[0-9a-f]{16}")
# A spreadsheet takes one fingerprint in 800 for a number, and rounds it.
NUMERIC_FINGERPRINT = re.compile(r"\d+(e\d+)?")
FAULTS_SHOWN = 20


def read_answers(
    store: Store, path: Path, construct: str | None, coder: str, coder_kind: str
) -> tuple[dict[Answer, int], list[int]]:
    """Each distinct label of a sheet with its row, and the rows whose sentence cannot be told from a twin.

    Rows that repeat a default label are left out.
    """
    reader = _RowReader(store, construct, coder, coder_kind)
    rows = read_sheet(path, ["text", "sentence", "fingerprint"])
    if rows and rows[0].cells.keys().isdisjoint(["label", "value", "degree", *reader.constructs]):
        raise FrusError(f"{path} has no column named 'label'. Its columns are: {', '.join(rows[0].cells)}.")
    first: dict[tuple[str | None, ...], tuple[Answer, int]] = {}
    faults, clashes = {}, []
    for row in rows:
        try:
            for answer in reader.answers(row.cells):
                earlier, number = first.setdefault(identity(answer), (answer, row.number))
                if earlier.value != answer.value:
                    clashes.append((answer, row.number, number))
        except FrusError as error:
            faults[row.number] = str(error)
    # FRUS prints some sentences twice, and a sample of bare texts may hold both, labelled differently.
    twins = printed_twice(store, [answer.fingerprint for answer, _, _ in clashes if not answer.volume])
    undecided = set()
    for answer, number, earlier_number in clashes:
        if not answer.volume and answer.fingerprint in twins:
            first.pop(identity(answer), None)
            undecided |= {number, earlier_number}
        else:
            faults[number] = (
                f"{answer.construct} is {answer.value}, but {int(not answer.value)} in row {earlier_number}."
            )
    if faults:
        named = [f"row {number}: {faults[number]}" for number in sorted(faults)[:FAULTS_SHOWN]]
        more = [f"and {len(faults) - FAULTS_SHOWN:,} more rows"] if len(faults) > FAULTS_SHOWN else []
        raise FrusError("\n  ".join([f"Nothing was imported from {path}:", *named, *more]))
    return dict(first.values()), sorted(undecided)


def identity(answer: Answer) -> tuple[str | None, ...]:
    """What a coder has one current label for."""
    return answer.coder, answer.construct, answer.volume, answer.document, answer.fingerprint


class _RowReader:
    def __init__(self, store: Store, construct: str | None, coder: str, coder_kind: str) -> None:
        self.construct, self.coder, self.coder_kind = construct, coder, coder_kind
        self.constructs = construct_names(store)
        self.volumes = {volume.lower(): volume for volume in corpus_records(store)}
        defaults = default_labels(store)[["construct", *KEY, "value"]]
        self.defaults = set(map(tuple, defaults.to_numpy().tolist()))

    def answers(self, cells: dict[str, str]) -> Iterator[Answer]:
        text = cells.get("text") or cells.get("sentence") or None
        cells = {name: "" if cell.lower() in EMPTY else cell for name, cell in cells.items()}
        for construct, value in self._values(cells):
            if construct not in self.constructs:
                raise FrusError(f"there is no construct {construct!r}. There are: {', '.join(self.constructs)}.")
            key = (*self._document(cells), _fingerprint(cells.get("fingerprint", "").lower(), text))
            coder = cells.get("coder") or self.coder
            if coder.lower() == DEFAULT_CODER:
                if (construct, *key, value) not in self.defaults:
                    raise FrusError("this is not the default label. To make it yours, clear coder and coder_kind.")
                continue
            check_coder(coder)
            kind = cells.get("coder_kind", "").lower() or self.coder_kind
            if kind not in ("person", "model"):
                raise FrusError(f"coder_kind is person or model, not {kind[:80]!r}.")
            yield Answer(coder, kind, construct, *key, text, value, "imported", cells.get("draw", "").lower() or None)

    def _values(self, cells: dict[str, str]) -> Iterator[tuple[str, int]]:
        """From `label`, or else from columns that are named after constructs."""
        if column := next((name for name in ("label", "value") if name in cells), None):
            construct = plain_name(cells.get("construct") or self.construct or "threat")
            if cells[column] and self.construct not in (None, construct):
                raise FrusError(f"its construct is {construct!r}, but {self.construct!r} was asked for.")
            if cells[column]:
                yield construct, _yes_or_no(column, cells[column])
            return
        values = [(name, _yes_or_no(name, cells[name])) for name in self.constructs if cells.get(name)]
        if cells.get("degree"):
            degree = _digit(cells["degree"])
            if degree is None or degree > 2:
                raise FrusError(f"degree is {cells['degree'][:80]!r}, and must be 0, 1 or 2.")
            values += [("threat", int(degree > 0)), ("danger", int(degree == 2))]
        yield from ((name, value) for name, value in values if self.construct in (None, name))

    def _document(self, cells: dict[str, str]) -> tuple[str | None, str | None]:
        volume, document = cells.get("volume"), cells.get("document")
        if not volume or not document:
            return None, None
        if not is_safe_id(volume) or not is_safe_id(document):
            raise FrusError(f"{volume[:80]!r} and {document[:80]!r} are not ids such as frus1961-63v15 and d52.")
        return self.volumes.get(volume.lower(), volume), re.sub(r"^D?(?=\d)", "d", document)


def _digit(cell: str) -> int | None:
    return int(number[1]) if (number := NUMBER.fullmatch(cell)) else None


def _yes_or_no(column: str, cell: str) -> int:
    value = WORDS.get(cell.lower(), _digit(cell))
    if value is None or value > 1:
        raise FrusError(f"{column} is {cell[:80]!r}. Write 1 or 0, yes or no, TRUE or FALSE, or leave it empty.")
    return value


def _fingerprint(cell: str, text: str | None) -> str:
    """The cell wins where it can be trusted, since saving may have spoilt the text's dashes and accents."""
    has_words = text is not None and fingerprint(text) != fingerprint("")
    if FINGERPRINT.fullmatch(cell) and not (has_words and NUMERIC_FINGERPRINT.fullmatch(cell)):
        return cell
    if text is None or not has_words:
        raise FrusError("it has a label, but neither a sentence nor a fingerprint of 16 hex digits.")
    return fingerprint(text)
