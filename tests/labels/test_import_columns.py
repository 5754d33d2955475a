"""Columns beside `label`, columns that were sorted alone, and the codebook's version."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from frus_threats.errors import FrusError
from frus_threats.labels.coding import answer
from frus_threats.labels.constructs import get_construct
from frus_threats.labels.exporting import sample_sheet
from frus_threats.labels.journal import open_journal
from frus_threats.labels.revising import revise


@pytest.fixture
def drawn(store):
    rows, _ = sample_sheet(store, "threat", 4, volumes=["demo1961v01"], seed=3)
    return rows.assign(label=[1, 0, 0, 0])


def test_degree_and_issued_beside_label_are_read(take, own, drawn):
    rows = drawn.assign(degree=[2, 0, 0, 0], issued=[0, 0, 0, "yes"])
    take(list(rows), rows.to_numpy())
    assert own("construct", "value", "sample") == [
        (construct, value, "random") for construct in ("danger", "issued", "threat") for value in (0, 0, 0, 1)
    ]


def test_a_column_that_is_filled_only_for_threats_is_no_random_sample(take, own, drawn):
    rows = drawn.assign(degree=[2, None, None, None]).astype(object)
    assert "danger only train" in take(list(rows), rows.where(rows.notna(), None).to_numpy())
    assert set(own("construct", "sample")) == {("danger", "imported"), ("threat", "random")}
    take(list(rows), rows.assign(degree=[2, 0, 0, 0]).to_numpy())
    assert set(own("construct", "sample")) == {("danger", "random"), ("threat", "random")}


def test_a_row_added_to_another_constructs_sheet_is_not_taken_for_threat(take, own, sentences):
    header, rows = ["text", "label", "construct"], [(sentences[0][1], 1, "Resolve"), (sentences[1][1], 1, None)]
    with pytest.raises(FrusError, match="row 3: its construct is empty, and other rows are of resolve"):
        take(header, rows)
    take(header, rows, construct="resolve")
    assert own("construct") == [("resolve",)] * 2


def test_no_sheet_is_drawn_or_written_under_another_formats_name(store, command, tmp_path):
    with pytest.raises(FrusError, match="cannot be a sheet's name"):
        command("sample", tmp_path / "sheet.dta")
    with open_journal(store) as journal:
        assert not journal.execute("SELECT * FROM draws").fetchall()


def test_a_degree_that_contradicts_the_label_is_named(take, sentences):
    with pytest.raises(FrusError, match="row 2: label is 0 and degree is 2"):
        take(["text", "label", "degree"], [(sentences[0][1], 0, 2)])


@pytest.mark.parametrize("scores", [{"issued": "0.0312"}, {"issued": "0.0000", "model_id": "linear-1"}])
def test_a_models_scores_beside_label_are_not_labels(take, own, sentences, scores):
    outcome = take(["text", "label", *scores], [(sentences[0][1], 1, *scores.values())])
    assert "issued was not read" in outcome
    assert own("construct") == [("threat",)]


@pytest.mark.parametrize("column", ["text", "fingerprint"])
def test_a_column_that_was_sorted_alone_is_refused(take, own, drawn, column):
    rows = drawn.assign(**{column: drawn[column].tolist()[::-1]})
    with pytest.raises(FrusError, match="row 2: its text is not the sentence of its fingerprint"):
        take(list(rows), rows.to_numpy())
    assert own("value") == []


@pytest.mark.parametrize("text", [None, "Quite unrelated words stand here."])
def test_so_is_one_such_row_by_itself(take, drawn, text):
    rows = drawn.head(1).assign(text=text or drawn.text.iloc[1])
    with pytest.raises(FrusError, match="sorted alone"):
        take(list(rows), rows.to_numpy())


def test_an_answer_keeps_the_version_of_the_codebook_that_it_was_given_under(store, take, query, sentences):
    first = get_construct(store, "resolve").codebook_version
    rows, _ = sample_sheet(store, "resolve", 1)
    answer(store, "ann", "resolve", sentences[0][0], 1, "reading")
    second = revise(store, "resolve", "ann", codebook="Revised.", words=[], keep_labels=True)[1].codebook_version
    answer(store, "bob", "resolve", sentences[0][0], 1, "reading")
    take(list(rows), rows.assign(label=0).to_numpy())
    assert first != second
    assert query("SELECT codebook_version FROM label_history ORDER BY given_at") == [(first,), (second,), (first,)]
    assert query("SELECT codebook_version FROM labels WHERE coder = 'bob'") == [(second,)]
    assert query("SELECT codebook_version FROM constructs WHERE NOT built_in") == [(second,)]


@given(st.text("0123.,eE+-yn ", max_size=6))
def test_a_cell_is_refused_or_read_as_the_number_that_it_is(cell):
    from frus_threats.labels.sheet_cells import WORDS, yes_or_no

    try:
        value = yes_or_no("label", cell)
    except FrusError:
        return
    assert value == (WORDS[cell] if cell in WORDS else float(cell.replace(",", ".")))
