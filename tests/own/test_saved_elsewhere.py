"""Sheets and folders as R, pandas, Excel and editors leave them."""

import pytest

from frus_threats.archives.own.gathering import gather
from frus_threats.collections import OwnFiles


def gathered(folder, files, sheet=""):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, newline="")
    found = gather(OwnFiles("documents", folder / sheet), [])
    return {each.paragraphs[0]: each for each in found.documents}, list(map(str, found.faults))


def test_na_is_no_id_author_address_or_text(tmp_path):
    sheet = "id,date,author,url,text\nNA,1961,NA,NA,One.\nNA,1962,#N/A,NA,Two._x000D_\nc,1963,Bo,NA,NA\n"
    documents, faults = gathered(tmp_path, {"a.csv": sheet}, "a.csv")
    assert {text: each.columns for text, each in documents.items()} == {"One.": {}, "Two.": {}}
    assert faults == ["a.csv, row 4 has no text. It is left out."]


def test_a_date_in_parts_goes_as_far_as_its_parts_do(tmp_path):
    dates = {"1961,,4": "1961", "1961,NA,NA": "1961", "1961.0,6.0,4.0": "1961-06-04", "1961,6,-9": "1961-06"}
    sheet = "year,month,day,text\n" + "".join(f'{parts},"{parts}"\n' for parts in dates)
    documents, _ = gathered(tmp_path, {"a.csv": sheet}, "a.csv")
    assert {text: each.date for text, each in documents.items()} == dates


@pytest.mark.parametrize("opening", ["--- \ndate: 1961-07-14 \n--- \n", "\r---\rdate: 1961-07-14\r...\r"])
def test_front_matter_outranks_the_name_however_its_lines_end(tmp_path, opening):
    documents, _ = gathered(tmp_path, {"1961-06-04.md": f"{opening}Words."})
    assert documents["Words."].date == "1961-07-14"


def test_a_folder_finds_its_rows_and_dates_and_names_what_it_passes_over(tmp_path):
    folder, dates = tmp_path / "briefs", {"sub/a": "1961", "b": "1962", "007": "1963", "Sept. 4th, 1964": "1964-09-04"}
    rows = 'briefs/sub/a.txt,1961\nC:\\Ann\\briefs\\b.txt,1962\n7,1963\n"Sept. 4th, 1964",NA\nother/b.txt,1965\n'
    folder.mkdir()
    (folder / "linked").symlink_to(tmp_path)
    files = {f"{name}.txt": name for name in dates} | {"metadata.csv": f"file,date\n{rows}"}
    documents, faults = gathered(folder, files)
    assert {text: each.date for text, each in documents.items()} == dates
    assert len(faults) == 2 and "'other/b.txt', which is not in" in faults[0] and "linked is a link" in faults[1]
