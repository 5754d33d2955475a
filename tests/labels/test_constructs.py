"""Adding, revising, renaming and retiring a construct, with no label lost."""

import argparse
import shutil

import pytest
from web.standalone import client_for, offered

from frus_threats.cli.constructs import add_commands
from frus_threats.errors import FrusError
from frus_threats.labels.backups import backup_folder
from frus_threats.labels.coding import answer
from frus_threats.labels.constructs import construct_names, get_construct
from frus_threats.labels.importing import import_labels
from frus_threats.labels.journal import Answer, add_answers, journal_path, open_journal
from frus_threats.labels.merging import merge
from frus_threats.labels.renaming import rename, set_retired
from frus_threats.labels.restoring import restore
from frus_threats.labels.revising import revise
from frus_threats.labels.training import labelled_sentences


@pytest.fixture
def constructs(store, capsys, tmp_path):
    """Runs `frus-threats constructs ...`, and returns what it printed."""
    parser = argparse.ArgumentParser()
    add_commands(parser.add_subparsers())

    def run(*arguments, codebook=None, encoding="utf-8"):
        if codebook is not None:
            (tmp_path / "codebook.md").write_bytes(codebook.encode(encoding))
            arguments += ("--codebook", tmp_path / "codebook.md")
        capsys.readouterr()
        args = parser.parse_args(["constructs", *map(str, arguments)])
        args.handler(args, store)
        return capsys.readouterr().out

    return run


@pytest.fixture
def label(store, sentences):
    return lambda index, value: answer(store, "ann", "resolve", sentences[index][0], value, "reading")


def test_a_codebook_is_the_same_however_it_was_saved(store, constructs):
    text = "# Calm\n\nThe writer\u2019s tone is serene, as in a café."
    constructs("add", "Calm tone", "--words", "calm, at ease", codebook=text)
    assert constructs("show", "calm_tone") == f"{text}\n"
    assert get_construct(store, "calm_tone").words == ("calm", "at ease")
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        saved = text.replace("\n", "\r\n")
        assert constructs("revise", "calm_tone", codebook=saved, encoding=encoding).startswith("unchanged")
    for cause, arguments, codebook in [
        ("already a construct", ("add", "resolve"), "Text."),
        ("needs a codebook", ("add", "other"), " \n"),
        ("not plain text, but RTF", ("add", "other"), r"{\rtf1 Text.}"),
        ("names a column", ("add", "sentences"), "Text."),
        ("a column of one name", ("add", "threat share"), "Text."),
        ("built in", ("retire", "threat"), None),
        ("no construct 'other'", ("revise", "other"), "Text."),
        ("Say what to change", ("revise", "resolve"), None),
        ("already a construct", ("rename", "resolve", "calm_tone"), None),
    ]:
        with pytest.raises(FrusError, match=cause):
            constructs(*arguments, codebook=codebook)


def test_a_rewritten_codebook_keeps_its_labels_but_does_not_count_them(store, constructs, label, own, query):
    first = get_construct(store, "resolve")
    label(0, 1)
    label(1, 1)
    assert "count: 0. Kept, but superseded: 2" in constructs("revise", "resolve", codebook="Another meaning.")
    label(1, 0)
    assert query("SELECT value, superseded FROM labels WHERE coder = 'ann' ORDER BY ALL") == [(0, False), (1, True)]
    assert labelled_sentences(store, "resolve").value.tolist() == [0]
    assert constructs("show", "resolve", "--version", first.codebook_version).strip() == first.codebook
    constructs("revise", "resolve", codebook=first.codebook)
    assert own("value", "superseded", "codebook_version") == [(1, 0, first.codebook_version)] * 2


def test_the_labels_can_be_kept_at_once_or_afterwards(store, constructs, label, own):
    label(0, 1)
    constructs("revise", "resolve", codebook="A second meaning.")
    label(1, 0)
    for _ in range(2):
        constructs("revise", "resolve", "--keep-labels", codebook="A second meaning, in better words.")
        assert own("value", "superseded") == [(0, 0), (1, 1)]
    constructs("revise", "resolve", codebook="A second meaning, in the best words.")
    assert own("value", "superseded") == [(0, 1), (1, 1)]
    constructs("revise", "resolve", "--keep-labels")
    assert own("value", "superseded") == [(0, 0), (1, 1)]


def test_sheets_and_coders_that_have_the_old_name_or_codebook_lose_nothing(store, command, label, own, sheet, tmp_path):
    label(0, 1)
    command("sample", drawn := tmp_path / "drawn.csv", "--construct", "resolve", "--size", 1)
    drawn.write_text(drawn.read_text("utf-8").replace(",,cb-", ",0,cb-"), "utf-8")
    revise(store, "resolve", "ann", codebook="Another meaning.")
    command("export", exported := tmp_path / "exported.csv", "--own")
    rename(store, "resolve", "firmness", "ann")
    assert import_labels(store, exported, "ann").startswith("unchanged")
    assert "kept but do not count" in import_labels(store, drawn, "bob")
    import_labels(store, sheet(["text", "resolve"], [("This is in no volume.", 1)]), "cy")
    with open_journal(store, write=True) as journal:
        version = get_construct(store, "firmness").codebook_version
        add_answers(journal, [Answer("llm", "model", "resolve", None, None, "0" * 16, "A", 1, "random", None, version)])
    assert own("construct", "coder", "superseded") == [
        ("firmness", coder, superseded) for coder, superseded in [("ann", 1), ("bob", 1), ("cy", 0), ("llm", 0)]
    ]


@pytest.mark.parametrize("backups", [True, False])
def test_a_lost_journal_comes_back_with_its_names_and_revisions(store, constructs, label, work, own, query, backups):
    label(0, 1)
    revise(store, "resolve", "ann", codebook="Another meaning.")
    label(1, 0)
    work("random", [1], construct="threat")
    constructs("add", "calm", codebook="Calm.")
    constructs("rename", "resolve", "firmness")
    constructs("retire", "firmness")
    had = own("construct", "value", "superseded"), get_construct(store, "firmness", even_if_retired=True)
    assert had[0] == [("firmness", 0, 0), ("firmness", 1, 1), ("threat", 1, 0)]
    if not backups:
        assert query("SELECT construct FROM constructs WHERE retired") == [("firmness",)]
        shutil.rmtree(backup_folder(store))
    journal_path(store).unlink()
    restore(store, accept_loss=not backups)
    assert (own("construct", "value", "superseded"), get_construct(store, "firmness", even_if_retired=True)) == had


def test_a_retired_construct_keeps_its_labels_and_its_names(store, constructs, label, own):
    label(0, 1)
    constructs("rename", "resolve", "firmness")
    constructs("retire", "firmness")
    assert construct_names(store) == ["threat", "danger", "issued"]
    assert "retired" in constructs("list")
    with pytest.raises(FrusError, match="firmness is retired"):
        label(1, 1)
    for name, cause in {"firmness": "restore it", "resolve": "was the name of firmness"}.items():
        with pytest.raises(FrusError, match=cause):
            constructs("add", name, codebook="Something else.")
    constructs("restore", "firmness")
    constructs("rename", "firmness", "resolve")
    label(1, 0)
    assert own("construct", "value") == [("resolve", 0), ("resolve", 1)]


def test_a_revision_reaches_a_colleague_but_a_new_name_does_not(store, colleague, label, own, sentences):
    label(0, 1)
    merge(colleague, journal_path(store))
    answer(colleague, "bob", "resolve", sentences[1][0], 0, "reading")
    rename(colleague, "resolve", "firmness", "bob")
    revise(store, "resolve", "ann", codebook="Another meaning.")
    label(0, 0)
    set_retired(store, "resolve", "ann", True)
    assert "no longer count" in merge(colleague, journal_path(store))
    merge(store, journal_path(colleague))
    assert own("coder", "superseded") == own("coder", "superseded", home=colleague) == [("ann", 0), ("bob", 1)]
    assert (construct_names(store)[3:], construct_names(colleague)[3:]) == ([], ["firmness"])


def test_no_edit_undoes_a_colleagues_unseen(store, constructs):
    ann, bob = client_for(store, "ann"), client_for(store, "bob")
    opened = offered(ann.get("/constructs/resolve"))
    bob.post("/constructs/resolve", data=opened | {"codebook": "Bob's <b>rule</b>."})
    refused = ann.post("/constructs/resolve", data=opened | {"codebook": "Ann's hour of writing."})
    assert refused.status_code == 409 and "bob revised resolve" in refused.text
    assert "hour of writing.</textarea>" in refused.text and "<b>rule" not in refused.text
    with pytest.raises(FrusError, match=r"(?s)-Bob's.*\+Cy's.*--replace 2"):
        constructs("revise", "resolve", "--author", "cy", codebook="Cy's rule.")
    assert get_construct(store, "resolve").codebook.startswith("Bob's")
    assert ann.post("/constructs/resolve", data=offered(refused) | {"codebook": "Both."}).status_code == 200
    with pytest.raises(FrusError, match="ann revised"):
        constructs("revise", "resolve", "--author", "cy", "--replace", 2, codebook="Cy's rule.")
    constructs("revise", "resolve", "--author", "cy", "--replace", 3, codebook="All three.")
    assert all(name in constructs("show", "resolve", "--history") for name in ("ann", "bob", "cy"))


def test_the_page_renames_retires_and_restores(store, label, own):
    label(0, 1)
    client = client_for(store)
    assert "cannot name a construct" in client.post("/constructs/resolve/rename", data={"new_name": "1"}).text
    assert client.post("/constructs/resolve/rename", data={"new_name": "Firm"}).url.path == "/frus/constructs/firm"
    assert client.get("/constructs/resolve").url.path == "/frus/constructs/firm"
    assert "renamed it to firm" in client.post("/constructs/resolve/rename", data={"new_name": "other"}).text
    assert "Restore" in client.post("/constructs/firm/retire").text
    assert client.get("/label", params={"construct": "firm"}).status_code == 404
    assert "An edit.</textarea>" in client.post("/constructs/firm", data={"codebook": "An edit."}).text
    assert "retired" in client.get("/constructs").text
    assert "1 yes and 0 no" in client.post("/constructs/firm/restore").text
    assert own("construct", "value") == [("firm", 1)]
