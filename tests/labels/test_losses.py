"""A journal that has less than it had, its backups, and the ways on."""

import shutil
from contextlib import suppress
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from support import attach_labels

from frus_threats.errors import FrusError
from frus_threats.labels.coding import answer, progress, undo
from frus_threats.labels.constructs import get_construct
from frus_threats.labels.journal import journal_path

LOSSES = {
    "emptied": lambda path, older: path.write_bytes(b""),
    "deleted": lambda path, older: path.unlink(),
    "folder deleted": lambda path, older: shutil.rmtree(path.parent),
    "halved": lambda path, older: path.write_bytes(path.read_bytes()[: 8 * 4096]),
    "last bytes cut": lambda path, older: path.write_bytes(path.read_bytes()[:-10]),
    "older copy": lambda path, older: path.write_bytes(older),
}
COLUMNS = ("coder", "fingerprint", "value", "sample", "inclusion_probability", "text")


@pytest.fixture
def lose(store, work):
    """Ann has three labels and one undone. The older copy has her draw and her first label."""
    work("random", [1])
    older = journal_path(store).read_bytes()
    work("random", [0, 1, 1])
    undo(store, "ann", "resolve")
    return lambda how: LOSSES[how](journal_path(store), older)


def drop_backups(store):
    shutil.rmtree(store.home / "label-backups", ignore_errors=True)


def content(path):
    return path.read_bytes() if path.exists() else None


@pytest.mark.parametrize("how", LOSSES)
def test_a_loss_stops_everything_and_is_restored_whole(store, lose, command, own, sentences, how):
    before = own(*COLUMNS)
    lose(how)
    left = content(journal_path(store))
    for use in (
        lambda: attach_labels(store),
        lambda: command("export"),
        lambda: answer(store, "ann", "threat", sentences[0][0], 1, "reading"),
    ):
        with pytest.raises(FrusError, match=r"journal\.sqlite.*labels restore"):
            use()
    assert content(journal_path(store)) == left
    assert command("restore").startswith("Restored")
    assert own(*COLUMNS) == before
    assert command("restore").startswith("unchanged")


def test_another_homes_longer_journal_is_a_loss_too(store, colleague, sentences):
    answer(store, "ann", "threat", sentences[0][0], 1, "reading")
    for key, _ in sentences[:3]:
        answer(colleague, "bob", "threat", key, 1, "reading")
    shutil.copy(journal_path(colleague), journal_path(store))
    with pytest.raises(FrusError, match="other answers"):
        progress(store, "threat", "ann")


@pytest.mark.parametrize("how", ["emptied", "deleted", "older copy"])
def test_without_backups_the_last_refresh_shows_the_loss_and_gives_the_labels_back(store, lose, command, own, how):
    before = own(*COLUMNS)
    attach_labels(store)
    drop_backups(store)
    record = store.record("labels")
    lose(how)
    with pytest.raises(FrusError, match="labels restore"):
        attach_labels(store)
    assert store.record("labels") == record
    if how == "older copy":
        command("restore")
        assert own(*COLUMNS) == before
        return
    with pytest.raises(FrusError, match="0 of 1 draws"):
        command("restore")
    command("restore", "--accept-loss")
    assert own(*COLUMNS) == [(*row[:3], "imported", None, row[5]) for row in before]
    assert get_construct(store, "resolve").words == ("ferries",)


def test_an_empty_file_is_a_loss_even_with_no_other_copy(store, command, own):
    drop_backups(store)
    journal_path(store).write_bytes(b"")
    with pytest.raises(FrusError, match="emptied"):
        own("value")
    with pytest.raises(FrusError, match="no backup"):
        command("restore")
    command("accept-loss")
    assert own("value") == []


def test_a_damaged_record_does_not_stop_a_whole_journal(store, lose, own):
    attach_labels(store)
    drop_backups(store)
    history = store.path(store.record("labels"), "label_history.parquet")
    assert len(pq.read_table(history)) == 4
    history.write_bytes(b"damaged")
    assert len(own("value")) == 3


@pytest.mark.parametrize(("how", "left"), [("emptied", 0), ("halved", 0), ("deleted", 0), ("older copy", 1)])
def test_a_loss_can_be_accepted_and_taken_back(store, lose, command, own, how, left):
    before = own(*COLUMNS)
    assert command("accept-loss").startswith("unchanged")
    lose(how)
    command("accept-loss")
    assert len(own("value")) == left
    attach_labels(store)
    (kept,) = store.home.glob("label-backups/given-up-*")
    command("merge", kept)
    assert own(*COLUMNS) == before


def test_a_few_days_are_kept_and_an_older_one_can_be_restored(store, command, own, sentences, monkeypatch):
    from frus_threats.labels import backups

    (users := backups.backup_folder(store) / "journal-mine.sqlite").write_bytes(b"")
    for day, (key, _) in enumerate(sentences[:9], 1):
        monkeypatch.setattr(backups, "_today", lambda day=day: f"2031-01-0{day}")
        answer(store, "ann", "threat", key, 1, "reading")
        answer(store, "bob", "threat", key, 1, "reading")
    kept = backups.dated_backups(store)
    assert [path.stem[-2:] for path in kept] == ["09", "08", "07", "06", "05", "04", "03"]
    assert users.exists()
    assert f"{kept[-1]}  (answers: 6," in command("backups")
    with pytest.raises(FrusError, match="6 of 18 answers"):
        command("restore", kept[-1])
    command("restore", kept[-1].name, "--accept-loss")
    assert len(own("value")) == 6


def test_a_damaged_backup_is_replaced_by_a_new_one(store, lose, command, own):
    (backup,) = store.home.glob("label-backups/*")
    backup.write_bytes(b"damaged" * 1000)
    before = own(*COLUMNS)
    lose("deleted")
    command("restore")
    assert own(*COLUMNS) == before


@pytest.mark.parametrize("renames", range(3))
def test_a_restore_that_is_cut_off_can_be_given_again(store, lose, command, own, monkeypatch, renames):
    before = own(*COLUMNS)
    lose("older copy")
    left, replace = iter(range(renames)), Path.replace
    with monkeypatch.context() as patch, suppress(StopIteration):
        patch.setattr(Path, "replace", lambda *paths: (next(left), replace(*paths))[1])
        command("restore")
    command("restore")
    assert own(*COLUMNS) == before
