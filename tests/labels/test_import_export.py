import pytest
from support import edit_volume, ingest

from frus_threats.corpus.fingerprints import fingerprint
from frus_threats.errors import FrusError
from frus_threats.labels.coding import answer, progress
from frus_threats.labels.exporting import export_sheet, sample_sheet
from frus_threats.labels.importing import import_labels
from frus_threats.labels.sealing import is_sealed
from frus_threats.settings import DEMO_NOTICE
from frus_threats.sheets import read_sheet, write_sheet
from frus_threats.store.datasets import CHOSEN

OWN = "SELECT text, value, position IS NOT NULL FROM labels WHERE coder = 'ann' ORDER BY ALL"
DESIGN = "SELECT sample, inclusion_probability, count(*) FROM labels WHERE coder = 'ann' GROUP BY ALL ORDER BY ALL"


@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_a_sample_comes_back_as_random_labels(command, query, tmp_path, ending):
    path = tmp_path / f"sample.{ending}"
    command("sample", path, "--size", 10, "--construct", "resolve", "--volume", "demo1961v01", "--seed", 1)
    rows = [row.cells for row in read_sheet(path, ["text"])]
    assert (len(rows), rows[0]["notice"]) == (10, DEMO_NOTICE)
    for row, label in zip(rows, ["yes", "No", "", True, "0.00E+00", 1.0], strict=False):
        row["label"] = label
    rows[0]["fingerprint"] = "1.23457E+15"
    rows[1]["text"] += " (my note)"
    write_sheet(path, list(rows[0]), [row.values() for row in reversed(rows)])
    with pytest.raises(FrusError, match="exists"):
        command("sample", path)
    command("import", path, "--coder", "ann")
    ((frame,),) = query("SELECT count(*) FROM sentences WHERE in_frame AND volume = 'demo1961v01'")
    assert query(DESIGN) == [("random", 5 / frame, 5)]
    assert query("SELECT sum(value), count(position) FROM labels WHERE coder = 'ann'") == [(3, 5)]
    assert "unchanged" in command("import", path, "--coder", "ann")
    assert query("SELECT count(*) FROM label_history") == [(5,)]


def test_uncovered_volumes_are_drawn_first_and_a_seed_repeats(store, take):
    sheet, _ = sample_sheet(store, "resolve", 5, volumes=["demo1961v01"])
    take(list(sheet), sheet.assign(label=0).to_numpy())
    first, second = (sample_sheet(store, "resolve", 30, collection="marenport", seed=7)[0] for _ in range(2))
    assert set(first.volume) == {"demo1962v02"}
    assert first.text.tolist() == second.text.tolist()


def test_only_a_recorded_draw_makes_labels_random(take, query, sentences):
    header = ["volume", "document", "fingerprint", "label", "sample", "inclusion_probability", "draw"]
    take(header, [(*sentences[0][0], 1, "random", 0.5, "draw-000000000000")], construct="resolve")
    assert query(DESIGN) == [("imported", None, 1)]


def test_plain_text_attaches_now_or_when_its_sentence_is_loaded(store, take, query, sentences):
    (key, text), (_, other), later = *sentences[:2], "An invented sentence arrives much later."
    rows = [(f"(a) {text.upper()}", "TRUE"), (other, None), (later, "no")]
    assert "matches 1 of the rows (4)" in take(["Text", "Label"], rows)
    assert query(OWN) == [(rows[0][0], 1, True), (later, 0, False)]
    edit_volume(store, key.volume, lambda xml: xml.replace(other, later))
    ingest(store, "letters")
    assert query(OWN) == [(rows[0][0], 1, True), (later, 0, True)]
    assert take(["text", "label"], rows).startswith("unchanged")


def test_columns_may_be_named_after_constructs(take, query, sentences):
    take(["text", "degree", "issued", "resolve"], [(sentences[0][1], 1, "yes", None)])
    labels = query("SELECT construct, value FROM labels WHERE coder = 'ann' ORDER BY ALL")
    assert labels == [("danger", 0), ("issued", 1), ("threat", 1)]


def test_bad_rows_are_all_named_and_nothing_is_imported(store, take, sentences):
    one, two = sentences[0][1], sentences[1][1]
    with pytest.raises(FrusError) as error:
        take(["text", "label", "construct"], [(one, 1), (two, "maybe"), ("", 1), (one, 0), (two, 1, "calm")])
    for cause in ("row 3: label is 'maybe'", "row 4: it has a label", "row 5: threat is 0, but 1 in row 2", "row 6"):
        assert cause in str(error.value)
    assert progress(store, "threat", "ann").by_everyone == 0


def test_both_labels_for_a_sentence_that_is_printed_twice_do_not_stop_a_plain_sheet(store, take, query, sentences):
    edit_volume(store, "demo1961v01", lambda xml: xml.replace("<p>", "<p>This is printed twice. ", 2))
    ingest(store, "marenport")
    outcome = take(
        ["text", "label"], [("This is printed twice.", 1), (sentences[0][1], 1), ("This is printed twice.", 0)]
    )
    assert "Rows 2, 4 were left out" in outcome
    assert query(OWN) == [(sentences[0][1], 1, True)]


def test_an_old_sheet_does_not_undo_a_correction_but_an_edited_one_corrects(store, take, query, sentences):
    key, text = sentences[0]
    take(["text", "label"], [(text, 1)])
    take(["text", "label"], [(text, 0)])
    assert query(OWN) == [(text, 0, True)]
    answer(store, "ann", "threat", key, 1, "reading")
    assert take(["text", "label"], [(text, 0)]).startswith("unchanged")
    assert query(OWN) == [(text, 1, True)]


def test_an_older_sheet_or_an_export_does_not_undo_a_correction(store, take, query, sentences):
    key, text = sentences[0]
    answer(store, "ann", "threat", key, 1, "reading")
    take(["text", "label"], [(text, 0)])
    assert "Rows 2 were left out: they give a label that their coder has corrected" in take(
        ["text", "label"], [(text, 1)]
    )
    assert query(OWN) == [(text, 0, True)]


@pytest.mark.parametrize("ending", ["tsv", "xlsx"])
def test_an_export_comes_back_whole(store, colleague, command, take, work, tmp_path, ending):
    work("random", [1, 0], construct="threat", coder="=bob")
    take(["text", "label"], [("=SUM(A1) is no sentence.", 1)], coder_kind="model")
    columns = ["volume", "document", "fingerprint", "construct", "value", "coder", "coder_kind", "attached", "text"]
    before = export_sheet(store)[columns]
    assert before.iloc[-1].fingerprint == fingerprint("=SUM(A1) is no sentence.")
    path = tmp_path / f"all.{ending}"
    command("export", path, "--construct", "threat")
    assert import_labels(store, path, "carl").startswith("unchanged")
    import_labels(colleague, path, "carl")
    assert export_sheet(colleague)[columns].equals(before)


def test_an_edited_default_label_is_not_passed_off_as_the_models(store, take):
    row = export_sheet(store).head(1)
    with pytest.raises(FrusError, match="row 2: this is not the default label"):
        take(list(row), row.assign(value=1 - row.value).to_numpy())


def test_an_import_says_when_no_model_will_learn_from_it(store, command, sheet, sentences):
    sealed = [(key.volume, key.document, text, 1) for key, text in sentences if is_sealed(key.volume, key.document)]
    store.put(CHOSEN.name(), "linear-0", info={"pinned": True})
    said = command("import", sheet(["volume", "document", "text", "label"], sealed[:2]), "--coder", "ann")
    assert "2 of those are of sealed documents" in said and "A model is pinned" in said
