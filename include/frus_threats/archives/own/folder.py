"""A folder's files, each with its row of the metadata sheet."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from pathlib import Path

from frus_threats.archives.own.records import Draft, OwnDocument
from frus_threats.archives.own.sheet import sheet_rows
from frus_threats.archives.own.source import files_in
from frus_threats.archives.own.texts import READERS, SLOW_READERS, Text
from frus_threats.collections import OwnFiles
from frus_threats.errors import FrusError
from frus_threats.sheets.formats import SHEET_ENDINGS
from frus_threats.steps.code_hash import module_hash
from frus_threats.text_files import MAX_BYTES, read_bytes

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
# A bare number in a name is as likely a serial number as a year.
_DATE_IN_NAME = re.compile(
    r"(?<![a-z\d])(?:(?:1[5-9]|20)\d\d(?:[-. ]\d\d?[-. ]\d\d?|[01]\d[0-3]\d)|\d\d?[-.]\d\d?[-.]\d{4}"
    rf"|{_DAY}[- ]?{_MONTH},?[- ]?\d{{4}}|{_MONTH}[- ]?{_DAY},?[- ]\d{{4}})(?!\d)",
    re.IGNORECASE,
)


def folder_drafts(files: OwnFiles, last_good: list[OwnDocument]) -> list[Draft]:
    paths = files_in(files.path)
    sheet = files.metadata or _metadata_sheet(paths)
    paths = {name: path for name, path in paths.items() if path != sheet}
    described, drafts = _rows_by_file(
        sheet_rows(sheet, files, ["file"]) if sheet else [], list(paths), files.path.resolve().name
    )
    known = {each.read_from: Text(each.paragraphs, remark=each.remark) for each in last_good if each.read_from}
    # While a row cannot be read, a file without one may only have lost it.
    in_doubt = any(draft.cells is None for draft in drafts)
    size = 0
    for name, path in paths.items():
        draft = _file_draft(name, path, described.get(name, {}), known)
        if sheet and name not in described and not draft.fault:
            draft.unlisted = f"is in no row of {sheet.name}."
            draft.fault = draft.unlisted if in_doubt else ""
        if (size := size + sum(map(len, draft.paragraphs))) > MAX_BYTES:
            raise FrusError(f"{files.path} holds more than {MAX_BYTES // 1_000_000} MB of text. Split it.")
        drafts.append(draft)
    return drafts


def _metadata_sheet(paths: dict[str, Path]) -> Path | None:
    sheets = [name for name in paths if name.lower() in {f"metadata{ending}" for ending in SHEET_ENDINGS}]
    if len(sheets) > 1:
        raise FrusError(f"Both {' and '.join(sheets)} could be meant. Name one with `metadata:`.")
    return paths[sheets[0]] if sheets else None


def _rows_by_file(rows: list[Draft], names: list[str], folder: str) -> tuple[dict[str, dict[str, str]], list[Draft]]:
    """The cells of each file, and the rows that find none. A row may give more of the path, or less, or no ending."""
    spelt = defaultdict(set)
    for name in names:
        for form in (name, name.rpartition("/")[2]):
            spelt[_plain(form)].add(name)
            spelt[_plain(_without_ending(form))].add(name)
        # A spreadsheet takes the zeros off 007.
        if (stem := _without_ending(name)).isdecimal():
            spelt[str(int(stem))].add(name)
    described: dict[str, dict[str, str]] = {}
    for row in rows:
        if row.cells is not None:
            asked = row.cells.get("file", "")
            found = sorted(spelt[_plain(asked)] or _below(folder, _plain(asked), spelt))
            found = [name for name in found if asked in (name, _without_ending(name))] or found
            if len(found) != 1:
                row.fault = f"names {asked[:200]!r}, which is {' or '.join(found[:5]) or 'not in the folder'}."
            elif found[0] in described:
                row.fault = f"is a second row for {found[0]}."
            else:
                described[found[0]] = row.cells
            # Should the file be back later, or be known by this id, its last good version must not go.
            row.id = "" if found else row.cells.get("id") or _without_ending(asked)
    return described, [row for row in rows if row.fault]


def _file_draft(name: str, path: Path, row: dict[str, str], known: dict[str, Text]) -> Draft:
    draft, text = Draft(name, None), Text([])
    try:
        if path.is_dir():
            raise FrusError("is a link to a folder, or a folder that cannot be opened.")
        if not (read := READERS.get(path.suffix.lower())):
            raise FrusError(f"is none of {', '.join(READERS)}.")
        if not path.is_file():
            raise FrusError("is not a file.")
        content = read_bytes(path)
        if read in SLOW_READERS:
            reader = module_hash("frus_threats.archives.own.texts")
            draft.read_from = hashlib.sha256(reader.encode() + content).hexdigest()
        text = known.get(draft.read_from) or read(content)
    except FrusError as error:
        draft.fault = str(error).removeprefix(f"{path} ")
    in_name = _DATE_IN_NAME.search(path.stem.replace("_", " "))
    own = {"title": path.stem, "date": in_name[0] if in_name else "", **text.cells}
    cells = {**own, **row, "file": name, "text": ""}
    # A sheet that gives only the year takes nothing from a file that has a day of that year.
    if re.fullmatch(r"\d{4}", cells["date"]) and re.search(rf"^{cells['date']}|{cells['date']}$", own["date"]):
        cells["date"] = own["date"]
    draft.cells = {column: cell for column, cell in cells.items() if cell}
    draft.id, draft.paragraphs, draft.remark = cells.get("id") or _without_ending(name), text.paragraphs, text.remark
    return draft


def _without_ending(name: str) -> str:
    return name.rpartition(".")[0] if name.lower().endswith(tuple(READERS)) else name


def _below(folder: str, path: str, spelt: dict[str, set[str]]) -> set[str]:
    """The files of a path that starts above the folder, as R's list.files writes it."""
    return spelt[f"/{path}".partition(f"/{_plain(folder)}/")[2]]


def _plain(name: str) -> str:
    """Windows and macOS spell one name in other ways than a sheet does."""
    return unicodedata.normalize("NFC", name.replace("\\", "/").removeprefix("./")).casefold()
