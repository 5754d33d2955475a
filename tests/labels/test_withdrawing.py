"""Taking an import back whole."""

import pytest

from frus_threats.errors import FrusError
from frus_threats.labels.coding import answer
from frus_threats.labels.exporting import sample_sheet
from frus_threats.labels.journal import journal_path


@pytest.fixture
def labelled(sheet, sentences):
    """A sheet with these values for the first sentences."""
    return lambda *values: sheet(["text", "label"], [(sentences[at][1], value) for at, value in enumerate(values)])


def test_only_that_imports_labels_go_and_those_it_replaced_return(store, command, labelled, own, query, sentences):
    command("import", labelled(1, 1), "--coder", "ann")
    assert "`frus-threats labels withdraw 2`" in command("import", labelled(1, 0, 0, 0), "--coder", "ann")
    answer(store, "ann", "threat", sentences[3][0], 1, "reading")
    assert "Withdrew 3 labels of threat by ann" in command("withdraw", 2)
    assert own("text", "value") == sorted([(sentences[at][1], 1) for at in (0, 1, 3)], key=str)
    assert query("SELECT count(*), count(undone_at) FROM label_history") == [(6, 3)]
    assert command("withdraw", 2).startswith("unchanged")
    assert [line.split()[-2:] for line in command("imports").splitlines()[2:]] == [["2", "0"], ["3", "3"]]


def test_a_sheet_is_withdrawn_by_its_name_and_can_be_imported_again(command, labelled, own):
    command("import", path := labelled(1, 0), "--coder", "ann")
    path.unlink()
    command("withdraw", path)
    assert own("value") == []
    command("import", labelled(1, 0), "--coder", "ann")
    assert own("value") == [(0,), (1,)]
    assert "import 2" in command("withdraw", path.name)


def test_a_sheet_that_was_imported_twice_needs_a_number(command, labelled, own):
    for coder in ("bob", "ann"):
        command("import", path := labelled(1), "--coder", coder)
    with pytest.raises(FrusError, match=r"(?s)1: 1 labels of threat by bob.*2: 1 labels of threat by ann"):
        command("withdraw", path)
    command("withdraw", 1)
    assert own("coder") == [("ann",)]


def test_an_import_that_adds_nothing_is_not_recorded(command, labelled):
    assert "withdraw" not in command("import", labelled(1), "--coder", "ann", "--dry-run")
    assert "No import" in command("imports")
    for _ in range(2):
        command("import", labelled(1), "--coder", "ann")
    with pytest.raises(FrusError, match="no import '2'"):
        command("withdraw", 2)


def test_a_withdrawn_sample_covers_nothing(store, command, sheet, query):
    rows = sample_sheet(store, "resolve", 5)[0].assign(label=1)
    command("import", sheet(list(rows), rows.astype(object).where(rows.notna(), None).to_numpy()), "--coder", "ann")
    covered = "SELECT count(*) > 0 FROM label_coverage WHERE construct = 'resolve'"
    assert query(covered) == [(True,)]
    command("withdraw", 1)
    assert query(covered) == [(False,)]


def test_it_works_on_a_restored_journal_and_reaches_a_colleague(store, command, labelled, own, colleague):
    for coder in ("ann", "bob"):
        command("import", labelled(1), "--coder", coder)
    command("merge", journal_path(store), home=colleague)
    journal_path(store).unlink()
    command("restore")
    command("withdraw", 2)
    command("merge", journal_path(store), "--coder", "bob=bob", home=colleague)
    assert own("coder") == own("coder", home=colleague) == [("ann",)]
