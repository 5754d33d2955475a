"""Which columns of a sheet hold labels, and which names the coder."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from frus_threats.errors import FrusError
from frus_threats.labels.coders import fold_name
from frus_threats.labels.construct_rules import plain_name
from frus_threats.labels.sheet_cells import blanked, degree_labels, yes_or_no
from frus_threats.sheets import Row

CODER_COLUMN = re.compile(r"(annotator|rater|labell?er|coder)(_?(id|name))?|(coded|labell?ed|annotated)_by")
FRACTION = re.compile(r"0?[.,]0*[1-9]\d*|\d([.,]\d+)?[eE]-\d+")


class Columns:
    def __init__(
        self, path: Path, rows: list[Row], constructs: Mapping[str, str], construct: str | None, coder_named: bool
    ) -> None:
        """`constructs` gives the present name for every name that a construct has had."""
        self.construct, self._names = construct, constructs
        self.notes: list[str] = []
        header = list(rows[0].cells) if rows else ["label"]
        self._rows = [blanked(row.cells) for row in rows]
        # Among these, a row that was added by hand must not pass for one of threat.
        in_column = {plain_name(cells.get("construct", "")) for cells in self._rows}
        self._others = (in_column & constructs.keys()) - {"threat"}
        main = [name for name in ("label", "value") if name in header]
        # An export has a column `attached`, which is not the construct of that name.
        exported = {"attached"} if "given_at" in header else set()
        named = [name for name in (*constructs, "degree") if name in header and name not in exported]
        if not main and not named:
            raise FrusError(f"{path} has no column named 'label'. Its columns are: {', '.join(header)}.")
        self.label = next(filter(self._filled, main), main[0]) if main else None
        if self.label == "label" and "value" in header and self._filled("value"):
            self.notes.append("The column value was not read, since the column label is filled.")
        self.named = [name for name in named if self._filled(name) and self._holds_labels(name, header)]
        self.coder = self._coder_column(path, header, coder_named)

    def main_construct(self, cells: dict[str, str]) -> str:
        if not (name := cells.get("construct") or self.construct) and self._others:
            raise FrusError(f"its construct is empty, and other rows are of {min(self._others)}. Fill it in.")
        name = plain_name(name or "threat")
        return self._names.get(name, name)

    def labels(self, cells: dict[str, str]) -> dict[str, int]:
        """A row's label for each construct. Its cells must agree."""
        found: dict[str, tuple[str, int]] = {}
        for column, construct, value in self._values(cells):
            other, said = found.setdefault(construct, (column, value))
            if said != value:
                raise FrusError(
                    f"{other} is {cells[other]} and {column} is {cells[column]}: they differ on {construct}."
                )
        return {construct: value for construct, (_, value) in found.items()}

    def _values(self, cells: dict[str, str]) -> Iterator[tuple[str, str, int]]:
        if self.label and cells[self.label]:
            construct = self.main_construct(cells)
            if self.construct not in (None, construct):
                raise FrusError(f"its construct is {construct!r}, but {self.construct!r} was asked for.")
            yield self.label, construct, yes_or_no(self.label, cells[self.label])
        for name in filter(cells.get, self.named):
            values = (
                degree_labels(cells[name]) if name == "degree" else {self._names[name]: yes_or_no(name, cells[name])}
            )
            yield from ((name, *pair) for pair in values.items() if self.label or self.construct in (None, pair[0]))

    def _filled(self, name: str) -> list[str]:
        return [cells[name] for cells in self._rows if cells[name]]

    def _holds_labels(self, name: str, header: list[str]) -> bool:
        cells = self._filled(name)
        # `score` writes a column for each construct, and model_id.
        scored = "model_id" in header or sum(FRACTION.fullmatch(cell) is not None for cell in cells) > len(cells) / 2
        if self.label and name != "degree" and scored:
            self.notes.append(f"The column {name} was not read: it holds a model's probabilities.")
            return False
        gives = ("threat", "danger") if name == "degree" else (self._names[name],)
        if not self.label and self.construct not in (None, *gives):
            self.notes.append(f"The column {name} was not read, since {self.construct} was asked for.")
            return False
        return True

    def _coder_column(self, path: Path, header: list[str], coder_named: bool) -> str | None:
        columns = [name for name in header if CODER_COLUMN.fullmatch(name) and self._filled(name)]
        if "coder" in columns:
            return "coder"
        several = [name for name in columns if len(set(map(fold_name, self._filled(name)))) > 1]
        if len(several) > 1:
            raise FrusError(f"{path} may name its coders in {' or in '.join(several)}. Rename the right one to coder.")
        # With one name in it, the column tells nobody apart, and --coder says how to spell that name.
        return next(iter(several or ([] if coder_named else columns)), None)
