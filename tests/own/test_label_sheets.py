"""Label sheets of own documents, whose ids a spreadsheet may take for numbers or dates."""

import pytest

from frus_threats.errors import FrusError
from frus_threats.labels.exporting import export_sheet, sample_sheet
from frus_threats.labels.importing import import_labels

AS_EXCEL_SAVES = {"007": "7", "1961-06-04": "6/4/1961", "1.10": "1.1", "1.1": "1.1"}


def test_labels_keep_their_documents_and_their_draw(define, load, tmp_path):
    rows = [f"{id},1961,The fleet number {n} is not ready.\n" for n, id in enumerate(AS_EXCEL_SAVES)]
    (tmp_path / "a.csv").write_text("".join(["id,date,text\n", *rows]))
    load(store := define("talks: {documents: a.csv}"), "talks")

    def take(sheet):
        sheet.assign(document=sheet.document.replace(AS_EXCEL_SAVES)).to_csv(tmp_path / "in.csv", index=False)
        return import_labels(store, tmp_path / "in.csv", "ann")

    drawn, _ = sample_sheet(store, "threat", len(rows))
    assert "All come from a recorded draw" in take(drawn.assign(label=1))
    exported = export_sheet(store, with_defaults=False)
    assert set(exported.document) == set(AS_EXCEL_SAVES)
    assert take(exported).startswith("unchanged")
    with pytest.raises(FrusError, match="row 2: 'own-talks' and 'a/b' are not ids"):
        take(exported.assign(document="a/b", fingerprint="a" * 16, text=None))
