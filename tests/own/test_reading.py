"""From files to documents, with no home."""

import datetime
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from own.invented_files import docx, pdf, words

from frus_threats.archives.own import folder
from frus_threats.archives.own.gathering import gather
from frus_threats.archives.own.ids import made_ids
from frus_threats.archives.own.records import OwnDocument
from frus_threats.collections import OwnFiles
from frus_threats.errors import FrusError
from frus_threats.sheets import write_sheet

TEXT = ["They may seize the canal by force, and the fleet is not ready.", "The talks resume on Monday."]
SHEET = "id,date,text\na,1961-06-04,First words here.\nb,1961-06-05,Second words here.\nc,1961-06-06,Third words.\n"


def read(path, content=None, before=(), **options):
    if content is not None:
        path.write_text(content)
    return gather(OwnFiles("documents", path, **options), list(before))


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx", "jsonl", "parquet"])
def test_each_format_of_sheet_gives_the_same_document(tmp_path, ending):
    row = {"ID": 7, "Date": datetime.date(1961, 6, 4), "Speech": "\n\n".join(TEXT), "Home state": "Ohio", "x": None}
    path = tmp_path / f"a.{ending}"
    if ending == "parquet":
        pq.write_table(pa.Table.from_pylist([row]), path)
    elif ending == "jsonl":
        path.write_text(json.dumps(row, default=str))
    else:
        write_sheet(path, list(row), [row.values()])
    document = OwnDocument("7", "1961-06-04", TEXT, {"id": "7", "home_state": "Ohio"})
    assert read(path, columns=(("text", "Speech"),)) == ([document], [])


def test_each_format_of_file_gives_the_same_text_and_the_rest_are_named(tmp_path):
    wrapped = ["They may seize the canal by force, and the fleet is not", "ready.", "", TEXT[1]]
    edited = words("They may seize the canal by force, ") + f"<w:ins>{words('and the fleet is not ready.')}</w:ins>"
    files = {
        "1961-06-04 a.txt": "\r\n".join(wrapped).encode("utf-16"),
        "b.md": f"---\ndate: 4 June 1961\n---\n{TEXT[0].replace('canal', '[*canal*](x)')}\n\n- {TEXT[1]}".encode(),
        "old/c é.DOCX": docx(f"<w:p>{edited}</w:p><w:p>{words(TEXT[1])}</w:p>"),
        "d_19610604.pdf": pdf(["They may seize the canal by force, and the fleet is not rea-", "dy."], None, TEXT[1:]),
        "scan.pdf": pdf(None),
        "cut.docx": b"PK",
        "e.rtf": b"{}",
        "~$c.docx": b"",
        "metadata.csv": "file,date,party\nc é,1961-06-04,Whig\ngone.txt,1961,\n".encode(),
    }
    (tmp_path / "old").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    documents, faults = read(tmp_path)
    assert [(each.date, " ".join(each.paragraphs)) for each in documents] == [("1961-06-04", " ".join(TEXT))] * 4
    assert [each.columns["file"] for each in documents if each.columns.get("party")] == ["old/c é.DOCX"]
    left_out = {fault.place: fault.fault for fault in faults if fault.outcome == "left_out"}
    assert sorted(left_out) == ["cut.docx", "e.rtf", "metadata.csv, row 3", "scan.pdf"]
    assert "OCR" in left_out["scan.pdf"]
    assert "d_19610604.pdf has scanned pages, whose text is missing: 2." in map(str, faults)


def test_a_pdf_is_read_once_and_stays_when_a_scan_replaces_it(tmp_path, monkeypatch):
    (tmp_path / "1961-06-04.pdf").write_bytes(pdf(TEXT))
    before = read(tmp_path).documents
    with monkeypatch.context() as patched:
        patched.setattr("pypdfium2.PdfDocument", None)
        assert read(tmp_path, before=before) == (before, [])
    (tmp_path / "1961-06-04.pdf").write_bytes(pdf(None))
    documents, [fault] = read(tmp_path, before=before)
    assert (documents, fault.outcome) == (before, "last_good_version")
    monkeypatch.setattr(folder, "MAX_BYTES", 10)
    (tmp_path / "long.txt").write_text(TEXT[0])
    with pytest.raises(FrusError, match="Split it"):
        read(tmp_path)


@pytest.mark.parametrize("with_ids", [True, False])
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("1961-06-05", "1961-06-31", "has the date '1961-06-31'"),
        ("Second words here.", "", "has no text"),
        ("Second words", "Second, words", "more cells than the header"),
        ("Second words here.", '"Second" words', "stray quotation mark"),
        ("Second words here.", "x" * 32_767, "Excel"),
    ],
    ids=["date", "text", "cells", "quote", "cut"],
)
def test_a_bad_row_is_named_and_keeps_its_last_good_version(tmp_path, with_ids, old, new, cause):
    sheet = SHEET if with_ids else SHEET.replace("id,", "party,")
    before = read(tmp_path / "a.csv", sheet).documents
    spoilt = sheet.replace(old, new).replace("Third", "Changed")
    documents, [fault] = read(tmp_path / "a.csv", spoilt, before)
    assert fault.place == "a.csv, row 3" and cause in fault.fault
    assert documents == [*before[:2], before[2]._replace(paragraphs=["Changed words."])]
    assert len(read(tmp_path / "a.csv").documents) == 2


def test_of_a_repeated_id_the_one_that_was_loaded_stays(tmp_path):
    before = read(tmp_path / "a.csv", SHEET).documents
    documents, [fault] = read(tmp_path / "a.csv", SHEET.replace("\na,", "\nc,1950,Another.\na,"), before)
    assert documents == before
    assert str(fault) == "a.csv, row 2 has the same id, 'c', as a.csv, row 5. It is left out."


def test_json_lines_with_a_bad_line_web_text_and_only_a_year(tmp_path):
    lines = '{"year": 1961, "text": "<p>Arms &amp; men.</p><p>Half \\ud83d.</p>"},\r{"year": 19\n{"text": "A &lt; b."}'
    documents, faults = read(tmp_path / "a.jsonl", lines)
    assert [each[1:3] for each in documents] == [("1961", ["Arms & men.", "Half ?."]), ("", ["A < b."])]
    assert [(each.place, each.outcome) for each in faults] == [
        ("a.jsonl, row 2", "left_out"),
        ("a.jsonl, row 3", "loaded"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("date,speech\n1961,Words.", r"columns: \{text: its_name\}"),
        ("when,text\n1961,Words.", "no column 'date'. Its columns are when, text"),
        ("date,text\n", "no document that loads"),
        (None, "No such file"),
    ],
)
def test_a_sheet_that_cannot_be_used_says_why(tmp_path, content, cause):
    with pytest.raises(FrusError, match=cause):
        read(tmp_path / "a.csv", content)


ROWS = st.builds(
    lambda day, text, party: OwnDocument("", day, ["The same long opening. " * 3 + text], {"party": party}),
    *map(st.sampled_from, (["1961", "1962"], "abc", "xy")),
)


@given(st.lists(ROWS, max_size=6), st.lists(ROWS, max_size=6), st.randoms())
def test_made_ids_outlast_any_order_and_added_rows(rows, added, random):
    before = dict(zip(map(repr, rows), ids := made_ids(rows, []), strict=True))
    assert made_ids(rows[::-1], []) == ids[::-1]
    now = random.sample([*rows, *added], len(rows) + len(added))
    earlier = [row._replace(id=before[repr(row)]) for row in rows]
    after = dict(zip(map(repr, now), made_ids(now, earlier), strict=True))
    assert before.items() <= after.items()
    assert len(set(after.values())) == len(after)


def test_tags_for_emphasis_leave_the_paragraphs_apart(tmp_path):
    [document] = read(tmp_path / "a.csv", 'date,text\n1961,"<b>Berlin</b>\n\nWe stay."\n').documents
    assert document.paragraphs == ["Berlin", "We stay."]


def test_a_year_in_the_metadata_keeps_a_files_day_of_that_year(tmp_path):
    for name in ("a 1961-06-04", "b 1961-06-04"):
        (tmp_path / f"{name}.txt").write_text(TEXT[0])
    (tmp_path / "metadata.csv").write_text("file,year\na 1961-06-04,1961\nb 1961-06-04,1962\n")
    assert [document.date for document in read(tmp_path).documents] == ["1961-06-04", "1962"]


def test_rich_text_under_the_name_of_plain_text_is_named(tmp_path):
    (tmp_path / "a.txt").write_text(TEXT[0])
    (tmp_path / "b.txt").write_text(rf"{{\rtf1\ansi {TEXT[0]}}}")
    assert str(read(tmp_path).faults[-1]).startswith("b.txt is not plain text, but RTF.")
