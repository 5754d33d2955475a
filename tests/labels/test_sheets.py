import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from frus_threats.errors import FrusError
from frus_threats.sheets import Row, read_sheet, write_sheet

TEXT = "Señor Ruiz—“at once”, he said; no more."
CELLS = st.text("=+-@'\",;|\t\r\n aé“", max_size=8).map(lambda text: f"{text}.")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_text_files_as_people_save_them(tmp_path, encoding, separator):
    lines = ["Coded in May, by Ann|", "|", " Text |LABEL", f'"{TEXT}"| 1 ', "|", "Short"]
    (tmp_path / "sheet").write_bytes("\r\n".join(lines).replace("|", separator).encode(encoding))
    assert read_sheet(tmp_path / "sheet", ["text"]) == [
        Row(4, {"text": TEXT, "label": "1"}),
        Row(6, {"text": "Short", "label": ""}),
    ]


@pytest.mark.parametrize("separator", [",", "\t"])
def test_quotation_marks_as_r_escapes_them(tmp_path, separator):
    (tmp_path / "sheet").write_text('"text"|"year"\n"He said \\"no\\", twice."|1961\n'.replace("|", separator))
    assert read_sheet(tmp_path / "sheet", ["text"]) == [Row(2, {"text": 'He said "no", twice.', "year": "1961"})]


def test_one_column_keeps_its_commas(tmp_path):
    (tmp_path / "sheet").write_text(f"text\n{TEXT}\n")
    assert read_sheet(tmp_path / "sheet", ["text"]) == [Row(2, {"text": TEXT})]


@pytest.mark.parametrize(
    "texts",
    [
        ['"We shall fight," he said.', "Lunch was served."],
        ['"We shall fight on.', "Lunch was served.", 'We will not yield."'],
        ['"We shall fight on.', "Lunch was served."],
    ],
)
def test_quotation_marks_between_tabs_belong_to_the_text(tmp_path, texts):
    (tmp_path / "sheet").write_text("My title\nid\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts)))
    assert [row.cells["text"] for row in read_sheet(tmp_path / "sheet", ["text"])] == texts


@pytest.mark.parametrize("ending", ["csv", "tsv"])
@pytest.mark.parametrize(
    "text",
    [
        "Dear Sir,\nThey may attack, he said.\n\nYours, Roe",
        "They have 10,000 men\nat the border.",
        "First paragraph.\n\tSecond paragraph.",
        "They may attack. " * 10_000 + "Or not.",
    ],
    ids=["letter", "number", "indented", "long"],
)
def test_a_cell_may_have_any_length_and_many_lines(tmp_path, ending, text):
    for header, row in ((["text", "id"], [text, 1]), (["id", "text"], [1, text]), (["text"], [text])):
        write_sheet(tmp_path / f"sheet.{ending}", header, [row, row])
        assert [row.cells["text"] for row in read_sheet(tmp_path / f"sheet.{ending}", ["text"])] == [text, text]


def test_one_of_two_columns_of_a_name_never_hides_the_other(tmp_path):
    (tmp_path / "sheet").write_text("text,label,Label\nOne,1,\nTwo,1,1\nThree,1,0\n")
    assert [row.cells["label"] for row in read_sheet(tmp_path / "sheet", ["text"])] == ["1", "1", "1; 0"]


def test_a_workbook_is_read_from_the_sheet_that_fits(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Notes"])
    sheet = workbook.create_sheet()
    for row in ([], [None, "text", "label"], [None, TEXT, 1.0], [None, "Other", False]):
        sheet.append(row)
    workbook.save(tmp_path / "sheet.xlsx")
    assert [(row.number, row.cells["label"]) for row in read_sheet(tmp_path / "sheet.xlsx", ["text"])] == [
        (3, "1"),
        (4, "False"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no header"),
        (b"words,label\nOne,1\n", "no header"),
        (b"text,Text\n", "two columns"),
        (b"text,label\nOne, two,1\n", "row 2 has more cells"),
        (b'text,label\nOne,1\n"Two,1\nThree,0\n', "row 3 has a stray quotation mark"),
        (b'id,text\n1,"We fight on.\n2,Lunch, then.\n3,We will not yield."\n', "row 2 has an open quotation mark"),
        (b'text;label\n"We fight on.;1\nLunch.;\nWe will not yield.";0\n', "row 2 has an open quotation mark"),
        (b'id\ttext\n1\t"He said ""No""."\n2\t"We fight on.\n', "row 3 has a stray quotation mark"),
        (b"PK\x03\x04 cut short", "workbook"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "sheet").write_bytes(content)
    with pytest.raises(FrusError, match=cause):
        read_sheet(tmp_path / "sheet", ["text"])


@given(st.lists(CELLS, min_size=1, max_size=3), st.sampled_from(["csv", "tsv"]))
def test_what_is_written_is_read_back(tmp_path_factory, texts, ending):
    path = tmp_path_factory.getbasetemp() / f"round-trip.{ending}"
    write_sheet(path, ["text", "label"], [(text, -1) for text in texts])
    assert [row.cells for row in read_sheet(path, ["text"])] == [{"text": t.strip(), "label": "-1"} for t in texts]


def test_formulas_stay_text(tmp_path):
    texts = ["=1+1", "+A1", "-1+A1", "@A1", "-7.5", "{=A1}"]
    write_sheet(tmp_path / "sheet.csv", ["text"], zip(texts))
    assert (tmp_path / "sheet.csv").read_text().split()[1:6] == ["'=1+1", "'+A1", "'-1+A1", "'@A1", "-7.5"]
    write_sheet(tmp_path / "sheet.xlsx", ["text"], zip(texts))
    cells = load_workbook(tmp_path / "sheet.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in texts]
