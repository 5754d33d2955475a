"""Reading the table in a workbook or a text file, wherever its header stands."""

import io
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import islice
from operator import eq
from pathlib import Path
from typing import NamedTuple

from frus_threats.errors import FrusError
from frus_threats.sheets.delimited import SEPARATORS, Faults, Line, checked_lines, is_table_row, loose_lines
from frus_threats.sheets.writing import unescaped
from frus_threats.text_files import decoded, read_bytes

HEADER_WITHIN_ROWS = 50
TOO_LONG = "has more cells than the header. Is a separator in a text unquoted?"
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Row(NamedTuple):
    # As a spreadsheet numbers it.
    number: int
    # By header, in lower case and with underscores for spaces.
    cells: dict[str, str]


class Table(NamedTuple):
    # As the file spells it. Headers may repeat, or be empty.
    header: list[str]
    rows: list[Line]

    @property
    def names(self) -> list[str]:
        return _names(self.header)


def read_table(content: bytes, path: Path, wanted: Collection[str], faults: Faults = None) -> Table:
    """The rows that are not empty, below the first row that names any of the `wanted` columns."""
    is_workbook = content.startswith(WORKBOOK_SIGNATURES)
    lines = _workbook_lines(path, content, wanted) if is_workbook else _text_lines(path, content, wanted, faults)
    header = _header(lines, wanted)
    if not (names := _names(header)):
        asked = " or ".join(map(repr, wanted))
        raise FrusError(f"{path} has no header row with a column named {asked} in its first {HEADER_WITHIN_ROWS} rows.")
    if repeated := [name for name in wanted if names.count(name) > 1]:
        raise FrusError(f"{path} has two columns named {repeated[0]!r}. Rename one.")
    rows = []
    for number, cells in lines:
        if any(cell.strip() for cell in cells[len(header) :]):
            if faults is None:
                raise FrusError(f"{path}, row {number} {TOO_LONG}")
            faults[number] = TOO_LONG
            continue
        # A table copied from a chat or a web page may end in a Markdown fence.
        if "".join(cells).strip() not in ("", "```") and not _repeats_header(cells, names):
            padded = cells[: len(header)] + [""] * (len(header) - len(cells))
            rows.append((number, [unescaped(cell).strip() for cell in padded]))
    return Table([unescaped(cell).strip() for cell in header], rows)


def read_sheet(path: Path, wanted: Collection[str]) -> list[Row]:
    """`read_table`, with cells by name."""
    return named_rows(read_table(read_bytes(path), path, wanted))


def named_rows(table: Table) -> list[Row]:
    """Where columns of one name disagree, the cell has each value, as "1; 0"."""
    columns = defaultdict(list)
    for at, name in enumerate(table.names):
        columns[name].append(at)
    columns.pop("", None)

    def joined(cells: list[str], places: list[int]) -> str:
        return "; ".join(dict.fromkeys(cells[at] for at in places if cells[at]))

    return [Row(number, {name: joined(cells, at) for name, at in columns.items()}) for number, cells in table.rows]


def holds_table(content: bytes, path: Path, wanted: Collection[str]) -> bool:
    """Whether a file whose name does not say so is a table, and not prose that happens to use a wanted word."""
    if content.startswith(WORKBOOK_SIGNATURES):
        return True
    text = decoded(content, path)
    separator = _separator(text, wanted)
    filled = [cells for _, cells in islice(loose_lines(text, separator), HEADER_WITHIN_ROWS) if any(cells)]
    header = _header(enumerate(filled), wanted)
    if header and header is filled[0] and all(len(cells) == len(header) for cells in filled):
        return True
    first_lines = [line for line in islice(io.StringIO(text, newline=None), HEADER_WITHIN_ROWS) if line.strip()]
    if not header:
        # A table that lacks the column starts with a name. A list starts with a marker, as in "1." or "a)".
        named = len(first_lines) > 2 and re.match(r'[",;]*[^\W\d]{2}', first_lines[0])
        return bool(named) and any(all(is_table_row(line, each, 2) for line in first_lines) for each in SEPARATORS)
    rows = (line for line in first_lines if is_table_row(line, separator, len(header)))
    return bool(_header(loose_lines("".join(rows), separator), wanted))


def column_name(header: str) -> str:
    return re.sub(r"[\s-]+", "_", header.strip().lower())


def as_text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _names(cells: list[str]) -> list[str]:
    return list(map(column_name, cells))


def _repeats_header(cells: list[str], names: list[str]) -> bool:
    """Most rows differ in their first cell, and a later one may be a whole speech."""
    return len(cells) == len(names) and all(map(eq, map(column_name, cells), names, strict=True))


def _header(lines: Iterator[Line], wanted: Collection[str]) -> list[str]:
    """Reads up to the header, and returns its cells."""
    candidates = (cells for _, cells in islice(lines, HEADER_WITHIN_ROWS))
    return next((cells for cells in candidates if not set(_names(cells)).isdisjoint(wanted)), [])


def _separator(text: str, wanted: Collection[str]) -> str:
    return max(SEPARATORS, key=lambda separator: len(_header(loose_lines(text, separator), wanted)))


def _text_lines(path: Path, content: bytes, wanted: Collection[str], faults: Faults) -> Iterator[Line]:
    text = decoded(content, path)
    separator = _separator(text, wanted)
    width = len(_header(loose_lines(text, separator), wanted))
    return iter(checked_lines(path, text, separator, width, faults) if width else ())


def _workbook_lines(path: Path, content: bytes, wanted: Collection[str]) -> Iterator[Line]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        grids = {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in workbook.sheet_names
        }
    except CalamineError as error:
        raise FrusError(f"{path} cannot be read as a workbook: {error}.") from error

    def lines(name: str) -> Iterator[Line]:
        return enumerate(([as_text(cell) for cell in row] for row in grids[name]), 1)

    fitting = [name for name in grids if _header(lines(name), wanted)]
    if len(fitting) > 1:
        raise FrusError(f"{path} has several worksheets that could be meant: {', '.join(fitting)}. Save one by itself.")
    return lines(fitting[0]) if fitting else iter(())
