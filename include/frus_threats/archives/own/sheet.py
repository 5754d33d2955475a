"""A sheet's rows, under our names for its columns."""

from collections.abc import Sequence
from pathlib import Path

from frus_threats.archives.own.dates import date_from_parts
from frus_threats.archives.own.records import Draft
from frus_threats.archives.own.texts import plain_paragraphs
from frus_threats.collections import OwnFiles
from frus_threats.errors import FrusError
from frus_threats.sheets.formats import read_rows
from frus_threats.sheets.reading import column_name

# What stands in for a column that the sheet lacks.
STAND_INS = {"id": ("doc_id",), "file": ("filename", "file_name", "id", "doc_id"), "name": ("event", "title")}
FULL_EXCEL_CELL = 32_767
# How R and Excel write a missing value. In other columns than these, NA may be a code, as for Namibia.
MISSING = ("NA", "#N/A")
NEVER_CODES = ("text", "date", "id", "title", "author", "url", "name")


def sheet_rows(path: Path, files: OwnFiles, needed: Sequence[str]) -> list[Draft]:
    """Each row's filled cells. The first of the `needed` columns is the one by which the header is found."""
    chosen = {ours: column_name(theirs) for ours, theirs in files.columns}
    marks = [chosen[needed[0]]] if needed[0] in chosen else [needed[0], *STAND_INS.get(needed[0], ())]
    faults: dict[int, str] = {}
    try:
        rows = read_rows(path, marks, faults)
    except FrusError as error:
        raise FrusError(f"{error} {_advice(needed[0])}" if "no header row" in str(error) else str(error)) from error
    names = list(dict.fromkeys(name for row in rows for name in row.cells))
    if rows:
        chosen = _with_stand_ins(chosen, names, needed, path)
    drafts = {number: Draft(f"{path.name}, row {number}", None, fault=fault) for number, fault in faults.items()}
    # Another column of that name would only repeat the text.
    dropped = {chosen.get("text")} - {"text"}
    for number, cells in rows:
        named = cells | {ours: cells.get(theirs, "") for ours, theirs in chosen.items()}
        if "date" not in names and "date" not in chosen:
            named["date"] = date_from_parts(*(cells.get(part, "") for part in ("year", "month", "day")))
        named |= {name: "" for name in NEVER_CODES if named.get(name) in MISSING}
        filled = {name: cell for name, cell in named.items() if cell and name and name not in dropped}
        drafts[number] = Draft(f"{path.name}, row {number}", filled)
    return [drafts[number] for number in sorted(drafts)]


def sheet_drafts(files: OwnFiles) -> list[Draft]:
    if files.metadata:
        raise FrusError(f"`metadata:` is for a folder, and {files.path} is none.")
    drafts = sheet_rows(files.path, files, ["text", "date"])
    for draft in drafts:
        if draft.cells is not None:
            text = draft.cells.pop("text", "")
            draft.paragraphs, draft.id = plain_paragraphs(text), draft.cells.get("id", "")
            # The cut may fall after a space, which is stripped.
            if FULL_EXCEL_CELL - len(text) in (0, 1):
                draft.fault = "has a text that was cut at Excel's limit for a cell. Put long texts in a folder."
    return drafts


def _with_stand_ins(chosen: dict[str, str], names: list[str], needed: Sequence[str], path: Path) -> dict[str, str]:
    found = f"Its columns are {', '.join(names)[:500]}."
    if absent := [theirs for theirs in chosen.values() if theirs not in names]:
        raise FrusError(f"{path} has no column {absent[0]!r}, which the collections file names. {found}")
    for ours in (*needed, "id"):
        present = [
            chosen.get(name, name) for name in (ours, *STAND_INS.get(ours, ())) if chosen.get(name, name) in names
        ]
        if present:
            chosen = chosen | {ours: present[0]}
        elif ours in needed and not (ours == "date" and "year" in names):
            raise FrusError(f"{path} has no column {ours!r}. {found} {_advice(ours)}")
    return chosen


def _advice(ours: str) -> str:
    return f"If it has another name, add `columns: {{{ours}: its_name}}` in the collections file."
