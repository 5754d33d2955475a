"""The user's check of the model, in a sheet and on the page."""

import html
import json
import re

import pandas as pd
import pytest
from support import attach_labels
from web.standalone import client_for, offered

from frus_threats.labels.training import labelled_sentences


def test_a_checked_sheet_gives_the_agreement_and_is_a_random_sample_of_peoples(store, auto, command, answers, tmp_path):
    file, check = tmp_path / "check.csv", ("labels", "check", "--construct", "allies")
    assert "Start with `labels auto`" in command(*check, file, status=1)
    auto(50, "--random", 40, "--seed", 1)
    assert "Nobody has checked" in command(*check)

    command(*check, file, "--size", 30)
    sheet = pd.read_csv(file)
    assert sheet.label.isna().all() and set(sheet.text) <= set(answers().query("queue == 'random'").text)
    its, mine = sheet.text.str.contains("the British|the French"), sheet.text.str.contains("the British|our allies")
    sheet.assign(label=mine.astype(int)).to_csv(file, index=False)
    command("labels", "import", file, "--coder", "ann")
    counts = [30, (mine & its).sum(), (mine & ~its).sum(), (its & ~mine).sum()]
    assert re.search(r"ann +stand-in +" + " +".join(map(str, counts)), printed := command(*check))
    assert f"{counts[1] / its.sum():.2f} [" in printed and f"{counts[1] / mine.sum():.2f} [" in printed

    attach_labels(store)
    everyone, people = (labelled_sentences(store, "allies", people_only=each) for each in (False, True))
    chances = [each.inclusion_probability.dropna() for each in (everyone, people)]
    assert [*map(len, chances)] == [40, 30] and chances[1].mean() == pytest.approx(chances[0].mean() * 30 / 40)
    command(*check, file, "--overwrite")
    assert len(pd.read_csv(file)) == 10


def test_the_button_comes_with_the_notice_and_the_page_takes_a_check(store, auto, endpoint, answers, monkeypatch):
    client = client_for(store)
    assert "data-dag" not in client.get("/auto", params={"construct": "allies"}).text
    page = client.get("/auto", params={"construct": "allies", "limit": 6}).text
    assert f"will go to the model stand-in at {endpoint.url}" in page and endpoint.key not in page
    conf = json.loads(html.unescape(re.search(r"data-dag=\"auto_label\" data-conf='(.*?)'", page)[1]))
    assert conf == {"construct": "allies", "limit": 6, "collection": None, "send_to": endpoint.url}
    assert endpoint.requests == []

    auto(6, "--random", 6)
    page = client.get("/auto/check", params={"construct": "allies"})
    for answer in ("yes", "skip", "no"):
        page = client.post("/auto/check", data=offered(page) | {"answer": answer})
    own = answers().query("coder == 'ada'")
    assert (own.fingerprint.nunique(), set(own["draw"])) == (3, {answers()["draw"][0]})
    monkeypatch.delenv("FRUS_LLM_URL")
    page = client.get("/auto", params={"construct": "allies", "limit": 9}).text
    assert "<td>ada</td><td>stand-in</td>" in page and "there is no default" in page and "data-dag" not in page
