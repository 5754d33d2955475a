"""Taking one's work to a colleague's home."""

import pytest

from frus_threats.errors import FrusError
from frus_threats.labels.coding import answer, recent, undo
from frus_threats.labels.constructs import construct_names, get_construct, save_construct
from frus_threats.labels.exporting import EXPORT_COLUMNS
from frus_threats.labels.journal import journal_path, open_journal
from frus_threats.labels.queues import next_sentence
from frus_threats.labels.revising import revise


@pytest.fixture
def send(store, colleague, command, tmp_path):
    """Packs one home's work, and merges it into the other."""

    def run(*options, back=False):
        source, target = (colleague, store) if back else (store, colleague)
        command("pack", tmp_path / "work é #1.sqlite", "--overwrite", home=source)
        return command("merge", tmp_path / "work é #1.sqlite", *options, home=target)

    return run


def test_all_arrives_once_and_random_labels_stay_random(store, colleague, send, work, take, own, sentences):
    work("random", [1, None, 0, 1])
    undo(store, "ann", "resolve")
    take(["text", "label"], [(sentences[0][1], 1), ("This is in no volume.", 0)])
    revise(store, "resolve", "ann", codebook="Revised.", words=["tolls"], keep_labels=True)
    assert "Added 4 answers on resolve by ann" in send()
    assert own(*EXPORT_COLUMNS, home=colleague) == own(*EXPORT_COLUMNS)
    assert own("sample", home=colleague).count(("random",)) == 2
    assert recent(colleague, "resolve", "ann") == recent(store, "resolve", "ann")
    assert get_construct(colleague, "resolve") == get_construct(store, "resolve")
    with open_journal(colleague) as journal:
        assert journal.execute("SELECT count(*) FROM constructs").fetchone()[0] == 2
    assert send().startswith("unchanged")
    assert send(back=True).startswith("unchanged")


def test_later_work_and_a_revised_codebook_follow(store, colleague, send, work, own):
    work("random", [1])
    send()
    work("random", [0])
    revise(colleague, "resolve", "bob", codebook="Revised by Bob.", words=[], keep_labels=True)
    send()
    assert get_construct(colleague, "resolve").codebook == "Revised by Bob."
    assert own(*EXPORT_COLUMNS, home=colleague) == own(*EXPORT_COLUMNS)
    assert "resolve now has the codebook that bob saved" in send(back=True)


def test_namesakes_are_named_and_kept_apart(store, colleague, send, own, sentences):
    answer(store, "admin", "threat", sentences[0][0], 1, "reading")
    answer(colleague, "Admin", "threat", sentences[0][0], 0, "reading")
    before = journal_path(colleague).read_bytes()
    with pytest.raises(FrusError, match="Both homes have a coder admin"):
        send()
    assert journal_path(colleague).read_bytes() == before
    send("--coder", "admin=ann")
    answer(store, "admin", "threat", sentences[1][0], 1, "reading")
    send()
    assert own("coder", "value", home=colleague) == [("Admin", 0), ("ann", 1), ("ann", 1)]
    send("--coder", "admin=bob", back=True)
    assert own("coder", "value") == [("admin", 1), ("admin", 1), ("bob", 0)]


def test_of_one_persons_two_answers_the_later_counts_in_both_homes(store, colleague, send, own, sentences):
    answer(store, "ann", "threat", sentences[1][0], 1, "reading")
    send()
    answer(store, "ann", "threat", sentences[0][0], 1, "reading")
    answer(colleague, "ann", "threat", sentences[0][0], 0, "reading")
    for back, counts in ((False, "0 labels here would be replaced, and 1"), (True, "1 labels here would be replaced")):
        with pytest.raises(FrusError, match=counts):
            send(back=back)
        send("--coder", "ann=ann", back=back)
    assert own("value") == own("value", home=colleague) == [(0,), (1,)]
    assert len(recent(store, "threat", "ann")) == len(recent(colleague, "threat", "ann")) == 3


def test_an_undo_in_another_home_takes_no_label_away_unasked(store, colleague, send, own, sentences):
    answer(store, "admin", "threat", sentences[0][0], 1, "reading")
    with pytest.raises(FrusError, match="Both homes have a coder admin"):
        send()
    send("--coder", "admin=admin")
    undo(colleague, "admin", "threat")
    with pytest.raises(FrusError, match="1 labels here would be replaced"):
        send(back=True)
    send("--coder", "admin=bob", back=True)
    assert own("coder", "value") == [("admin", 1)]


@pytest.mark.parametrize("name", ["resolve", "anns_resolve"])
def test_two_codebooks_of_one_name_are_named_and_both_kept(store, colleague, send, work, own, name):
    work("random", [1])
    save_construct(colleague, "resolve", "Something else.", [], "bob")
    with pytest.raises(FrusError, match="resolve has another codebook"):
        send()
    send("--construct", f"resolve={name}")
    work("random", [0])
    send()
    version = get_construct(store, "resolve").codebook_version
    assert own("construct", "sample", "codebook_version", home=colleague) == [(name, "random", version)] * 2
    assert get_construct(colleague, "resolve").codebook == "Something else."
    assert set(construct_names(colleague)[3:]) == {"resolve", name}
    assert send().startswith("unchanged")


def test_a_namesakes_random_queue_does_not_follow_a_merged_draw(colleague, send, work):
    (offer,) = work("random", [1], coder="admin")
    send("--coder", "admin=ann")
    assert next_sentence(colleague, "random", "resolve", "admin", "marenport").draw != offer.draw


def test_wrong_files_and_names_are_refused(store, colleague, command, send, sheet, tmp_path):
    (cut := tmp_path / "cut.sqlite").write_bytes(journal_path(store).read_bytes()[:8192])
    for cause, arguments in {
        "labels import": ("merge", sheet(["text"], [])),
        "labels merge": ("import", journal_path(store)),
        "cannot be read as a journal": ("merge", cut),
        "no file": ("merge", tmp_path / "absent"),
        "no coder 'eve'": ("merge", journal_path(store), "--coder", "eve=ann"),
        "built in": ("merge", journal_path(store), "--construct", "resolve=threat"),
        "nothing to pack": ("pack", tmp_path / "empty.sqlite"),
        "exists": ("pack", cut),
    }.items():
        with pytest.raises(FrusError, match=cause):
            command(*arguments, home=colleague)
