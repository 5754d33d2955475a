"""A whole run: the notice, the limit, the rounds, and going on after a stop."""

import os
import signal
import subprocess

import pytest
from llm.stand_in import error, says
from support import COMMAND, attach_labels

from frus_threats.errors import FrusError
from frus_threats.labels.constructs import get_construct
from frus_threats.labels.journal import journal_path
from frus_threats.labels.revising import revise
from frus_threats.labels.sealing import is_sealed
from frus_threats.labels.training import coverage, labelled_sentences
from frus_threats.llm.endpoint import Endpoint
from frus_threats.llm.loop import label, label_if_confirmed
from frus_threats.llm.plan import Request, make_plan


def test_nothing_is_sent_until_the_user_has_been_told_and_agrees(store, auto, endpoint, monkeypatch):
    journal, said = journal_path(store).read_bytes(), []
    printed = auto(90, "--dry-run", "--collection", "marenport")
    assert f"Up to 90 sentences of marenport will go to the model stand-in at {endpoint.url}." in printed
    assert "30 are drawn at random" in printed and "tokens in all" in printed

    keyboard, terminal = os.openpty()
    os.write(keyboard, b"\n")
    with os.fdopen(terminal) as typed, os.fdopen(keyboard):
        monkeypatch.setattr("sys.stdin", typed)
        assert "Nothing was sent" in auto(90, status=1)

    assert label_if_confirmed(store, Request("allies", 90), None, said.append).status == "skipped"
    assert said[0].startswith("Up to 90 sentences")
    with pytest.raises(FrusError, match="send_to names another"):
        label_if_confirmed(store, Request("allies", 90), f"{endpoint.url}/other", said.append)
    assert "from 1 to 100,000" in auto(0, status=1)
    monkeypatch.delenv("FRUS_LLM_URL")
    assert "there is no default" in auto(90, status=1)
    assert (endpoint.requests, journal_path(store).read_bytes()) == ([], journal)


def test_a_random_draw_then_the_least_sure_up_to_the_limit_and_never_twice(store, auto, endpoint, answers):
    auto(110, "--random", 60, "--seed", 1)
    given = answers()
    assert given.queue.tolist() == ["random"] * 60 + ["uncertain"] * 50
    assert given.value.tolist() == [endpoint.judge(text) for text in given.text]
    provenance = given[["coder", "coder_kind", "codebook_version"]].drop_duplicates().to_numpy().tolist()
    assert provenance == [["stand-in", "model", get_construct(store, "allies").codebook_version]]
    assert not any(map(is_sealed, given.volume[60:], given.document[60:], strict=True))
    assert given.value[60:].mean() > given.value[:60].mean()
    attach_labels(store)
    assert labelled_sentences(store, "allies").inclusion_probability.count() == 60

    assert "To label more, raise the limit" in auto(110)
    assert "Up to 30 sentences" in auto(140, "--random", 90, "--seed", 2)
    assert len(answers()) == 140
    assert sorted(endpoint.sentences) == sorted(set(answers().text))
    assert len(endpoint.sentences) < 140


def test_while_all_answers_are_alike_it_goes_on_at_random(auto, endpoint, answers):
    endpoint.judge = lambda _: False
    auto(12)
    assert answers().queue.tolist() == ["random"] * 12


def test_random_labels_go_to_the_volume_that_has_none(store, auto, answers):
    *labelled, new = sorted(file.stem for file in (store.home / "invented").glob("*.xml"))
    auto(15, "--seed", 1, *(f"--volume={volume}" for volume in labelled))
    auto(25, "--seed", 1, "--random", 25)
    assert set(answers().volume[15:]) == {new}
    attach_labels(store)
    assert set(coverage(store, "allies").volume) == {*labelled, new}


def test_after_a_kill_only_the_request_under_way_is_sent_again(auto, endpoint, answers):
    options = ["--construct", "threat", "--limit", "20", "--parallel", "1", "--seed", "1", "--no-refresh"]
    endpoint.faults = {8: lambda _: run.kill()}
    with subprocess.Popen([*COMMAND, "labels", "auto", *options], stdin=subprocess.DEVNULL) as run:
        assert run.wait(300) == -signal.SIGKILL
    assert len(answers()) == 7
    auto(20, "--parallel", 1, construct="threat")
    assert endpoint.sentences[7] == endpoint.sentences[8] and len(endpoint.sentences) == 21
    assert (len(answers()), answers()["draw"].nunique()) == (20, 1)


def test_two_runs_never_pay_for_one_plan(store, auto, endpoint):
    plan = make_plan(store, Endpoint.from_environment(), Request("threat", 3))
    with store.lock("language_model"):
        assert "already" in auto(3, construct="threat", status=1)
    auto(3, construct="threat")
    with pytest.raises(FrusError, match="changed since the notice"):
        label(store, plan)
    assert len(endpoint.sentences) <= 3


def test_sentences_that_always_fail_do_not_bar_the_way(auto, endpoint, answers):
    options = ("--parallel", 1, "--seed", 1)
    endpoint.faults = dict.fromkeys(range(1, 23, 2), error(400, "Too long."))
    assert "the 11 that got no reply" in auto(22, *options, construct="threat")
    endpoint.faults = dict.fromkeys(range(23, 34), error(400, "Too long."))
    auto(25, *options, construct="threat")
    assert len(answers()) == 14


def test_a_new_meaning_stops_the_run_and_is_asked_afresh(store, auto, endpoint, answers):
    def revise_meanwhile(handler):
        revise(store, "allies", "bob", codebook="Yes if it names an ally.")
        says('{"label": true}')(handler)

    endpoint.faults = {2: revise_meanwhile}
    assert "revised meanwhile" in auto(6, "--seed", 1, status=1)
    assert (len(endpoint.sentences), len(answers())) == (2, 0)
    auto(2, "--random", 2)
    assert set(endpoint.sentences[2:]) == set(endpoint.sentences[:2])
    assert set(answers().codebook_version) == {get_construct(store, "allies").codebook_version}
