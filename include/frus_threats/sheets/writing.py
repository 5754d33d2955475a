"""Writing CSV, TSV and xlsx in which no text turns into a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from frus_threats.errors import FrusError
from frus_threats.store import write_whole

# A signed number is no formula.
_FORMULA = re.compile(r"'*(?![+-]\d+([.,]\d+)?([eE][+-]?\d+)?\Z)(\s*[=+\-@]|[\t\r])")


def safe_cell(value: object) -> object:
    """Puts an apostrophe before a text that a spreadsheet would run as a formula. `read_sheet` takes it off."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def unescaped(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_csv(stream: TextIO, header: Sequence[str], rows: Iterable[Iterable[object]], separator: str = ",") -> None:
    writer = csv.writer(stream, delimiter=separator)
    writer.writerow(map(safe_cell, header))
    writer.writerows(map(safe_cell, row) for row in rows)


def csv_file(header: Sequence[str], rows: Iterable[Iterable[object]], separator: str = ",") -> bytes:
    text = io.StringIO()
    write_csv(text, header, rows, separator)
    # Excel takes a file for UTF-8 only if it starts with the mark.
    return text.getvalue().encode("utf-8-sig")


def write_sheet(path: Path, header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Writes xlsx, TSV or else CSV, by the file's ending. An empty cell is None."""
    if path.suffix.lower() == ".xlsx":
        content = _workbook(header, rows)
    else:
        content = csv_file(header, rows, "\t" if path.suffix.lower() == ".tsv" else ",")
    try:
        write_whole(path, content)
    except OSError as error:
        raise FrusError(f"{path} cannot be written: {error.strerror}.") from error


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
