"""Text cut into rows and cells, where a quotation mark may enclose a cell or belong to its words."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from frus_threats.errors import FrusError
from frus_threats.text_files import MAX_BYTES

# A separator that no text holds, so that a sheet of one column keeps the commas in its sentences.
ONE_COLUMN = "\x1f"
SEPARATORS = (ONE_COLUMN, "\t", ",", ";", "|")

# A row's number, as a spreadsheet counts, and its cells.
Line = tuple[int, list[str]]

# Where a reader notes the rows that it cannot cut into cells, by number. With None, such a row is an error.
Faults = dict[int, str] | None

# One cell may hold a whole book. The file's size is the only limit.
csv.field_size_limit(MAX_BYTES)


def loose_lines(text: str, separator: str) -> Iterator[Line]:
    """Takes any quoting, which is enough to find a header."""
    with suppress(csv.Error):
        yield from enumerate(csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True), 1)


def checked_lines(path: Path, text: str, separator: str, width: int, faults: Faults = None) -> list[Line]:
    """The rows of a table of `width` columns. No quotation mark takes in the rows below it."""
    lines = io.StringIO(text, newline="").readlines()
    try:
        return list(_quoted(path, lines, separator, width))
    except FrusError:
        # R's write.table encloses all text, and puts a backslash before a mark within it.
        if text.startswith('"') and '\\"' in text:
            with suppress(FrusError):
                return list(_quoted(path, [line.replace('\\"', '""') for line in lines], separator, width))
        # Tab-separated text is often written with no quoting at all. Then each line is a whole row.
        rows = [line.rstrip("\r\n").split(separator) for line in lines]
        below_titles = next((at for at, cells in enumerate(rows) if len(cells) == width), 0)
        whole = all(len(cells) == width or not "".join(cells).strip() for cells in rows[below_titles:])
        if separator in (ONE_COLUMN, "\t") and whole and not re.search(r'[^\s"]""|""[^\s"]', text):
            return list(enumerate(rows, 1))
        if faults is None:
            raise
        return list(_quoted(path, lines, separator, width, faults))


def is_table_row(line: str, separator: str, width: int, filled: int = 2) -> bool:
    """In prose a tab only indents, and a comma or a semicolon stands before a space or within a number."""
    cells = re.split("\t" if separator == "\t" else re.escape(separator) + r"(?! |(?<=\d,)\d{3}[ .])", line)
    return len(cells) >= width and sum(bool(re.search(r"\w", cell)) for cell in cells) >= filled


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    first, *others = (line for line in lines if line.strip(f" \r\n{separator}"))
    return is_table_row(first, separator, width) and all(
        is_table_row(line, separator, width, 2 if line.startswith(separator) else 1) for line in others
    )


def _quoted(path: Path, lines: list[str], separator: str, width: int, faults: Faults = None) -> Iterator[Line]:
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    for number in count(1):
        start = reader.line_num
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cause = f"has a stray quotation mark ({error}). Remove it, or save the sheet as xlsx."
            # If the row may go on below this line, nothing tells where the next one starts.
            if faults is None or reader.line_num > start + 1 or lines[start].count('"') % 2:
                raise FrusError(f"{path}, row {number} {cause}") from error
            faults[number] = cause
            continue
        if reader.line_num > start + 1 and _are_rows(lines[start : reader.line_num], separator, width):
            raise FrusError(
                f"{path}, row {number} has an open quotation mark, which takes in the rows down to line "
                f"{reader.line_num}. Remove it, or if those lines are one cell, save the sheet as xlsx."
            )
        yield number, cells
