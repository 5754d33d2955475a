"""Spreadsheets in and out: CSV, TSV and xlsx as people save them, and cells that stay text."""

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO

from frus_threats.errors import FrusError
from frus_threats.store import write_whole

MAX_BYTES = 200_000_000
HEADER_WITHIN_ROWS = 50
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# First a separator that no text holds, so that a sheet of one column keeps the commas in its sentences.
SEPARATORS = ("\x1f", "\t", ",", ";", "|")
# A signed number is no formula.
_FORMULA = re.compile(r"'*(?![+-]\d+([.,]\d+)?([eE][+-]?\d+)?\Z)(\s*[=+\-@]|[\t\r])")

_Line = tuple[int, list[str]]


class Row(NamedTuple):
    # As a spreadsheet numbers it.
    number: int
    # By header, in lower case and with underscores for spaces.
    cells: dict[str, str]


def read_sheet(path: Path, wanted: Collection[str]) -> list[Row]:
    """The rows that are not empty, below the first row that names any of the `wanted` columns."""
    content = _read_bytes(path)
    read = _workbook_lines if content.startswith(WORKBOOK_SIGNATURES) else _text_lines
    lines = read(path, content, wanted)
    header = _header(lines, wanted)
    if not header:
        names = " or ".join(map(repr, wanted))
        raise FrusError(f"{path} has no header row with a column named {names} in its first {HEADER_WITHIN_ROWS} rows.")
    if repeated := [name for name in wanted if header.count(name) > 1]:
        raise FrusError(f"{path} has two columns named {repeated[0]!r}. Rename one.")
    rows = []
    for number, cells in lines:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise FrusError(f"{path}, row {number} has more cells than the header. Is a separator in a text unquoted?")
        if any(cell.strip() for cell in cells) and _names(cells) != header:
            cells = [_unescaped(cell).strip() for cell in cells] + [""] * (len(header) - len(cells))
            rows.append(Row(number, {name: cell for name, cell in zip(header, cells, strict=False) if name}))
    return rows


def read_text(path: Path) -> str:
    return _decoded(path, _read_bytes(path))


def safe_cell(value: object) -> object:
    """Puts an apostrophe before a text that a spreadsheet would run as a formula. `read_sheet` takes it off."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def write_csv(stream: TextIO, header: Sequence[str], rows: Iterable[Iterable[object]], separator: str = ",") -> None:
    writer = csv.writer(stream, delimiter=separator)
    writer.writerow(map(safe_cell, header))
    writer.writerows(map(safe_cell, row) for row in rows)


def write_sheet(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Writes xlsx, TSV or else CSV, by the file's ending. An empty cell is None."""
    if path.suffix.lower() == ".xlsx":
        content = _workbook(header, rows)
    else:
        text = io.StringIO()
        write_csv(text, header, rows, "\t" if path.suffix.lower() == ".tsv" else ",")
        # Excel takes a file for UTF-8 only if it starts with the mark.
        content = text.getvalue().encode("utf-8-sig")
    try:
        write_whole(path, content)
    except OSError as error:
        raise FrusError(f"{path} cannot be written: {error.strerror}.") from error


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise FrusError(f"{path} cannot be read: {error.strerror}.") from error
    if len(content) > MAX_BYTES:
        raise FrusError(f"{path} is larger than {MAX_BYTES // 1_000_000} MB. Split it.")
    return content


def _names(cells: list[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells]


def _header(lines: Iterator[_Line], wanted: Collection[str]) -> list[str]:
    """Reads up to the header, and returns its names."""
    candidates = (_names(cells) for _, cells in islice(lines, HEADER_WITHIN_ROWS))
    return next((names for names in candidates if not set(names).isdisjoint(wanted)), [])


def _unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _decoded(path: Path, content: bytes) -> str:
    from charset_normalizer import from_bytes

    decoded = from_bytes(
        content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1, preemptive_behaviour=False
    ).best()
    if decoded is None:
        raise FrusError(f"{path} is neither text nor a workbook. Save it as CSV in UTF-8, or as xlsx.")
    return str(decoded)


def _text_lines(path: Path, content: bytes, wanted: Collection[str]) -> Iterator[_Line]:
    text = _decoded(path, content)

    def split(separator: str, strict: bool) -> Iterator[_Line]:
        number = 0
        lines = io.StringIO(text, newline="")
        try:
            for number, cells in enumerate(
                csv.reader(lines, delimiter=separator, strict=strict, skipinitialspace=True), 1
            ):
                yield number, cells
        except csv.Error as error:
            if strict:
                raise FrusError(
                    f"{path}, row {number + 1} has a stray quotation mark or a huge cell ({error})."
                ) from error

    return split(max(SEPARATORS, key=lambda separator: len(_header(split(separator, False), wanted))), True)


def _workbook_lines(path: Path, content: bytes, wanted: Collection[str]) -> Iterator[_Line]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        grids = {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in workbook.sheet_names
        }
    except CalamineError as error:
        raise FrusError(f"{path} cannot be read as a workbook: {error}.") from error

    def lines(name: str) -> Iterator[_Line]:
        return enumerate(([_as_text(cell) for cell in row] for row in grids[name]), 1)

    fitting = [name for name in grids if _header(lines(name), wanted)]
    if len(fitting) > 1:
        raise FrusError(f"{path} has several worksheets that could be meant: {', '.join(fitting)}. Save one by itself.")
    return lines(fitting[0]) if fitting else iter(())


def _as_text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _workbook(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        sheet.freeze_panes(1, 0)
        if "text" in header:
            sheet.set_column(header.index("text"), header.index("text"), 100, workbook.add_format({"text_wrap": True}))
        sheet.write_row(0, 0, header)
        for number, row in enumerate(rows, 1):
            if sheet.write_row(number, 0, row):
                raise FrusError(f"Row {number + 1:,} does not fit in a worksheet. Write CSV instead.")
    return content.getvalue()
