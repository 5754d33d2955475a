"""Whose labels an import may change."""

import pytest

from frus_threats.errors import FrusError
from frus_threats.labels.agreement import compare
from frus_threats.labels.coding import answer, progress, recent, undo
from frus_threats.labels.exporting import export_sheet
from frus_threats.labels.queues import next_sentence


@pytest.fixture
def edited_export(store, take, sentences):
    take(["text", "label"], [(text, 1) for _, text in sentences[:3]])
    rows = export_sheet(store, with_defaults=False).assign(value=[0, 0, 1])
    return rows.astype(object).where(rows.notna(), None)


@pytest.mark.parametrize("options", [["--coder", "bob"], []])
@pytest.mark.parametrize("dropped", [[], ["exported_as"]])
def test_an_edited_export_does_not_change_its_coders_labels(command, sheet, own, edited_export, options, dropped):
    rows = edited_export.drop(columns=dropped, errors="ignore")
    with pytest.raises(FrusError, match=r"would replace 2 of ann's labels \(rows 2, 3\)"):
        command("import", sheet(list(rows), rows.to_numpy()), *options)
    assert own("coder", "value") == [("ann", 1)] * 3


def test_nor_is_it_recorded_as_theirs_in_another_home(command, sheet, colleague, edited_export):
    with pytest.raises(FrusError, match="2 of ann's labels"):
        command("import", sheet(list(edited_export), edited_export.to_numpy()), "--coder", "bob", home=colleague)


def test_with_the_coder_cleared_both_sets_are_kept(command, sheet, own, edited_export):
    command("import", sheet(list(edited_export), edited_export.assign(coder="").to_numpy()), "--coder", "bob")
    assert own("coder", "value") == [("ann", 1)] * 3 + [("bob", 0), ("bob", 0), ("bob", 1)]


@pytest.mark.parametrize("option", ["--coder", "--replace"])
def test_ones_own_corrections_are_counted(command, sheet, own, edited_export, option):
    path = sheet(list(edited_export), edited_export.to_numpy())
    assert "Would replace 2 of ann's labels" in command("import", path, option, "ANN", "--dry-run")
    assert own("value") == [(1,)] * 3
    assert "Replaced 2 of ann's labels" in command("import", path, option, "ANN")
    assert own("coder", "value") == [("ann", 0), ("ann", 0), ("ann", 1)]


def test_two_people_who_give_no_name_do_not_overwrite_each_other(command, sheet, own, sentences, monkeypatch):
    monkeypatch.setenv("LOGNAME", "lab")
    command("import", sheet(["text", "label"], [(sentences[0][1], 1)]))
    with pytest.raises(FrusError, match="would replace 1 of lab's labels"):
        command("import", sheet(["text", "label"], [(sentences[0][1], 0), (sentences[1][1], 0)]))
    assert own("coder", "value") == [("lab", 1)]


def test_a_bare_text_does_not_slip_past_a_label_from_the_workbench(store, command, sheet, own, sentences):
    key, text = sentences[0]
    answer(store, "ann", "threat", key, 1, "reading")
    with pytest.raises(FrusError, match="would replace 1 of ann's labels"):
        command("import", sheet(["text", "label", "coder"], [(text, 0, "ann")]), "--coder", "bob")
    assert own("value") == [(1,)]


def test_a_models_label_does_not_replace_a_persons(take, own, sentences):
    take(["text", "label"], [(sentences[0][1], 1)])
    with pytest.raises(FrusError, match="with those of a model"):
        take(["text", "label"], [(sentences[0][1], 0)], coder_kind="model")
    assert own("coder_kind", "value") == [("person", 1)]


@pytest.mark.parametrize(("first", "second"), [("Ann", "ann"), ("Zoé Li", "ZOE\u0301  LI ")])
def test_spellings_of_a_name_are_one_coder(store, command, sheet, own, sentences, first, second):
    key, text = sentences[0]
    command("import", sheet(["text", "label", "coder"], [(text, 1, first), (sentences[1][1], 1, second)]))
    answer(store, second, "threat", key, 0, "reading")
    assert own("coder", "value") == [(first, 0), (first, 1)]
    assert progress(store, "threat", second).labelled == 2
    assert len(recent(store, "threat", second)) == 3
    assert set(compare(store, "threat")[0].other_coder) <= {"default-model"}
    assert next_sentence(store, "random", "threat", first) == next_sentence(store, "random", "threat", second)
    assert undo(store, second, "threat").text == text


@pytest.mark.parametrize("column", ["annotator", "Coder ID", "rater", "Labelled by"])
def test_two_annotators_are_two_coders(command, sheet, own, column):
    text = "The fleet may shell the town."
    command("import", sheet([column, "text", "label"], [(1, text, "Yes"), (2.0, text, "No")]))
    assert own("coder", "value") == [("1", 1), ("2", 0)]


def test_a_single_annotator_goes_by_the_name_that_was_asked_for(take, own, sentences):
    take(["annotator", "text", "label"], [("A. N.", sentences[0][1], 1)])
    assert own("coder") == [("ann",)]
