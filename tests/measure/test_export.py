import hashlib
import json
import shutil
import subprocess
from datetime import date

import pandas as pd
import pytest

from frus_threats import estimate, figure
from frus_threats.cli import main
from frus_threats.errors import FrusError
from frus_threats.labels.coding import answer
from frus_threats.labels.journal import SentenceKey
from frus_threats.publishing.database import open_read_only
from frus_threats.report import export as export_module
from frus_threats.report import export_formats
from frus_threats.report.export import LOGS, export
from frus_threats.settings import DEMO_NOTICE
from frus_threats.store import Store
from frus_threats.tables import TABLES

AWKWARD = ["=1+1", "@cmd", "-2 divisions", 'Two\nlines, "quoted"', "Kuźnica — 北京", "x" * 3000, None]


@pytest.fixture(scope="module")
def release(measured, tmp_path_factory):
    return export(measured, tmp_path_factory.mktemp("export") / "release é")


@pytest.fixture(scope="module")
def counts(measured):
    with open_read_only(measured.settings.database) as database:
        return {name: database.sql(f"FROM {name}").shape[0] for name in TABLES if name not in LOGS}


@pytest.fixture
def awkward_store():
    store = Store()
    documents = [
        {"volume": "v", "document": f"d{number}", "title": title, "chapters": ["=a", "b"]}
        | ({"date": date(1861, 4, 12), "ordinal": number} if title else {})
        for number, title in enumerate(AWKWARD)
    ]
    store.put("corpus/v", "key", {"documents": documents}, volume="v", info={"sha256": "0" * 64})
    return store


def test_pandas_reads_the_databases_counts_in_every_format(release, counts):
    readers = {"parquet/{}.parquet": pd.read_parquet, "csv/{}.csv": pd.read_csv, "stata/{}.dta": pd.read_stata}
    for pattern, read in readers.items():
        assert {name: len(read(release / pattern.format(name))) for name in counts} == counts
        assert set(read(release / pattern.format("series"))["notice"]) == {DEMO_NOTICE}
    assert counts["series"] and counts["scores"]


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R, with the package haven")
def test_r_reads_the_same_counts(release, counts):
    script = """for (name in commandArgs(TRUE)) cat(name,
        nrow(read.csv(paste0("csv/", name, ".csv"), encoding = "UTF-8")),
        nrow(haven::read_dta(paste0("stata/", name, ".dta"))), "\\n")"""
    printed = subprocess.check_output(["Rscript", "-e", " ".join(script.split()), *counts], cwd=release, text=True)
    assert [line.split() for line in printed.splitlines()] == [[name, str(n), str(n)] for name, n in counts.items()]


def test_the_manifest_names_what_the_release_was_made_from(release, counts, measured):
    manifest = json.loads((release / "manifest.json").read_bytes())
    files = {
        path.relative_to(release).as_posix(): path for path in release.rglob("*.*") if path.name != "manifest.json"
    }
    assert manifest["files"] == {name: hashlib.sha256(path.read_bytes()).hexdigest() for name, path in files.items()}
    sources = (measured.home / "invented").glob("*.xml")
    assert manifest["volumes"] == {file.stem: hashlib.sha256(file.read_bytes()).hexdigest() for file in sources}
    assert manifest["rows"] == counts and manifest["model_id"].startswith("linear-")
    assert [each["construct"] for each in manifest["labels"]] == ["danger", "issued", "threat"]
    assert {"data-dictionary.md", "codebooks/threat-danger-issued.md"} < set(files)
    assert DEMO_NOTICE in (release / "README.md").read_text(encoding="utf-8")


def test_text_and_dates_survive_in_parts_and_no_cell_is_a_formula(awkward_store, tmp_path, monkeypatch):
    monkeypatch.setattr(export_formats, "BATCH_ROWS", 3)
    monkeypatch.setattr(export_formats, "STATA_PART_BYTES", 200)
    with awkward_store.connect() as files:
        export_formats.write_table(files, TABLES["documents"], tmp_path, None, False)
    sheet = pd.read_csv(tmp_path / "csv" / "documents.csv")
    assert sheet.title.tolist()[:-1] == ["'=1+1", "'@cmd", "'-2 divisions", *AWKWARD[3:-1]]
    assert set(sheet.chapters) == {"'=a|b"}
    parts = sorted((tmp_path / "stata").iterdir())
    assert [part.name for part in parts] == ["documents-001.dta", "documents-002.dta", "documents-003.dta"]
    stata = pd.concat(map(pd.read_stata, parts))
    assert stata.title.tolist() == [*AWKWARD[:-1], ""]
    assert stata.date.iloc[0] == pd.Timestamp("1861-04-12") and stata[["date", "ordinal"]].iloc[-1].isna().all()


def test_a_large_table_goes_to_stata_only_on_request(awkward_store, tmp_path, monkeypatch):
    monkeypatch.setattr(export_formats, "MOST_STATA_ROWS", 3)
    usual, whole = export(awkward_store, tmp_path / "usual"), export(awkward_store, tmp_path / "all", all_stata=True)
    assert not (usual / "stata" / "documents.dta").exists() and len(pd.read_csv(usual / "csv" / "documents.csv")) == 7
    assert "--all-stata` writes them too: documents |" in (usual / "README.md").read_text(encoding="utf-8")
    assert len(pd.read_stata(whole / "stata" / "documents.dta")) == 7


def test_a_release_is_never_overwritten(awkward_store, tmp_path):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken" / "notes.txt").write_text("mine")
    for folder in (tmp_path / "taken", tmp_path / "taken" / "notes.txt"):
        with pytest.raises(FrusError, match="never overwritten"):
            export(awkward_store, folder)
    assert (tmp_path / "taken" / "notes.txt").read_text() == "mine"


def test_a_full_disk_leaves_nothing_behind(awkward_store, tmp_path, monkeypatch):
    def write_until_full(files, table, folder, *options):
        (folder / "begun").write_text("")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(export_module, "write_table", write_until_full)
    with pytest.raises(FrusError, match="No space left"):
        export(awkward_store, tmp_path / "out" / "release")
    assert not any((tmp_path / "out").iterdir())


def test_an_empty_home_has_nothing_to_export(tmp_path):
    with pytest.raises(FrusError, match="no volume is loaded"):
        export(Store(), tmp_path / "release")


def test_an_estimate_is_made_again_from_a_release_with_no_home(release, measured, tmp_path):
    question = {"collection": "marenport", "by": "side", "compare": True, "holding": "year"}
    again = estimate(**question, release=release, home=tmp_path / "elsewhere")
    pd.testing.assert_frame_equal(again, estimate(**question, home=measured.home))
    assert DEMO_NOTICE in again.attrs["notices"]


def test_a_figure_of_a_release_says_what_its_collection_lacked_then(measured_copy, tmp_path, monkeypatch, capsys):
    [file] = measured_copy.settings.collection_files
    file.write_text("marenport: [demo1961v01, demo1962v02, frus1961v11]")
    with measured_copy.connect() as files:
        key = SentenceKey(*files.sql("SELECT volume, document, fingerprint FROM sentences").fetchall()[0])
    answer(measured_copy, "ann", "threat", key, 1, "reading")
    monkeypatch.setenv("FRUS_HOME", str(measured_copy.home))
    assert main(["export", str(tmp_path / "release")]) == 0
    assert "are not in this release: 1." in capsys.readouterr().err

    then = figure("marenport").caption
    file.write_text("marenport: [demo1961v01]")
    assert "missing 1 of its 3 volumes" in then and figure("marenport", release=tmp_path / "release").caption == then

    table = tmp_path / "release" / "parquet" / "documents.parquet"
    pd.read_parquet(table).assign(kind="telegram").to_parquet(table)
    with pytest.raises(FrusError, match=r"documents\.parquet has changed since it was exported"):
        estimate(release=tmp_path / "release")
