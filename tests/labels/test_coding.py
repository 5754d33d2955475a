import subprocess
import sys

import pytest

from frus_threats.errors import FrusError
from frus_threats.labels.agreement import compare
from frus_threats.labels.coding import Progress, answer, progress, recent, undo
from frus_threats.labels.constructs import construct_names, get_construct, save_construct
from frus_threats.labels.defaults import default_labels
from frus_threats.labels.journal import SentenceKey, journal_path
from frus_threats.labels.revising import revise

CODER = """
import itertools, json, sys
from frus_threats.labels.coding import answer
from frus_threats.labels.journal import SentenceKey
from frus_threats.store import Store
for turn in itertools.count():
    answer(Store(), sys.argv[1], "threat", SentenceKey(*sys.argv[2:]), turn % 2, "reading")
    print(turn, flush=True)
"""


def test_corrections_keep_their_history_and_undo_walks_back(store, query, sentences):
    key, text = sentences[0]
    for value in (1, 0, 0, None):
        answer(store, "ann", "resolve", key, value, "reading")
    assert query("SELECT value FROM labels WHERE construct = 'resolve'") == []
    assert undo(store, "bob", "resolve") is None
    assert progress(store, "resolve", "ann") == Progress(labelled=0, positive=0, skipped=1, by_everyone=0)
    for expected in ([(0,)], [(1,)], []):
        assert undo(store, "ann", "resolve").text == text
        assert query("SELECT value FROM labels WHERE construct = 'resolve'") == expected
    assert [row["value"] for row in recent(store, "resolve", "ann")] == [0, 1, None, 0, 1]
    assert query("SELECT value FROM label_history WHERE undone_at IS NOT NULL") == [(1,), (0,), (None,), (1,), (0,)]


def test_two_coders_killed_midway_lose_no_acknowledged_answer(demo_store, monkeypatch):
    monkeypatch.setenv("FRUS_HOME", str(demo_store.home))
    key = default_labels(demo_store).iloc[0][["volume", "document", "fingerprint"]].tolist()
    coders = {
        name: subprocess.Popen([sys.executable, "-c", CODER, name, *key], stdout=subprocess.PIPE, text=True)
        for name in ("ann", "bob")
    }
    try:
        for process in coders.values():
            assert [process.stdout.readline() for _ in range(15)][-1] == "14\n"
    finally:
        for process in coders.values():
            process.kill()
    for name, process in coders.items():
        acknowledged = 15 + len(process.stdout.readlines())
        process.communicate()
        assert len(recent(demo_store, "threat", name, 10**6)) in (acknowledged, acknowledged + 1)


@pytest.mark.parametrize(
    "change",
    [
        {"coder": "default-model"},
        {"construct": "unknown"},
        {"value": 2},
        {"queue": "imported"},
        {"key": SentenceKey("../elsewhere", "d1", "0" * 16)},
    ],
)
def test_a_bad_answer_is_refused(store, sentences, change):
    good = {"coder": "ann", "construct": "resolve", "key": sentences[0][0], "value": 1, "queue": "reading"}
    with pytest.raises(FrusError):
        answer(store, **good | change)
    assert progress(store, "resolve", "ann").by_everyone == 0


def test_a_damaged_journal_is_named_and_left_alone(store, sentences):
    journal_path(store).write_bytes(b"not a database" * 100)
    with pytest.raises(FrusError, match=r"journal\.sqlite"):
        answer(store, "ann", "threat", sentences[0][0], 1, "reading")
    assert journal_path(store).read_bytes() == b"not a database" * 100


def test_constructs_are_saved_and_revised(store):
    save_construct(store, " Alliance Cohesion", "<b>Unity</b>", ["allies", " "], "ann")
    revise(store, "resolve", "bob", codebook="Revised.", words=[], keep_labels=True)
    assert construct_names(store) == ["threat", "danger", "issued", "alliance_cohesion", "resolve"]
    assert get_construct(store, "alliance_cohesion").words == ("allies",)
    assert get_construct(store, "resolve").codebook == "Revised."
    for name in ("<script>", "../up", "", "x" * 33, "Threat", "text", "RESOLVE"):
        with pytest.raises(FrusError):
            save_construct(store, name, "A codebook.", [], "ann")
    with pytest.raises(FrusError, match="'the'"):
        save_construct(store, "calm", "A codebook.", ["the"], "ann")


def test_alpha_matches_krippendorffs_worked_example(store, query, sentences):
    """Krippendorff 2011, Computing Krippendorff's Alpha-Reliability, example A: 1 - 19 * 4 / (14 * 6)."""
    for coder, values in {"meg": "0100000010", "owen": "1110010000"}.items():
        for (key, _), value in zip(sentences, values, strict=False):
            answer(store, coder, "resolve", key, int(value), "reading")
    assert query("SELECT coder, other_coder, sentences, disagreements, round(alpha, 3) FROM agreement") == [
        ("(people)", "(people)", 10, 4, 0.095),
        ("meg", "owen", 10, 4, 0.095),
    ]
    differing = {(sentences[index][1], int(index == 8)) for index in (0, 2, 5, 8)}
    assert set(query("SELECT text, value FROM disagreements")) == differing


def test_people_are_compared_with_the_defaults(store):
    defaults = default_labels(store).query("construct == 'threat' and value == 0").drop_duplicates("fingerprint")
    keys = list(map(SentenceKey._make, defaults[["volume", "document", "fingerprint"]].to_numpy()))
    assert compare(store, "threat")[0].empty
    answer(store, "ann", "threat", keys[0], 0, "second_opinion")
    assert compare(store, "threat")[0].alpha.isna().all()
    answer(store, "ann", "threat", keys[1], 1, "second_opinion")
    agreement, disagreements = compare(store, "threat")
    assert agreement[["coder", "other_coder", "sentences", "disagreements"]].to_numpy().tolist() == [
        ["(people)", "default-model", 2, 1],
        ["ann", "default-model", 2, 1],
    ]
    assert disagreements.fingerprint.tolist() == [keys[1].fingerprint]
