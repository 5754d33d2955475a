import html
import os
import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
from markupsafe import escape
from support import attach_labels
from web.standalone import client_for, offered

from frus_threats.labels.agreement import compare
from frus_threats.labels.coding import recent
from frus_threats.labels.journal import KEY, journal_path
from frus_threats.labels.training import labelled_sentences


def own_labels(store):
    attach_labels(store)
    with store.connect() as files:
        return files.sql("SELECT coder, fingerprint, value, sample FROM labels WHERE coder_kind = 'person'").fetchall()


def test_answer_skip_undo_and_correct(demo_store):
    client = client_for(demo_store)
    first = offered(client.get("/label"))
    assert offered(client.get("/label")) == first
    second = offered(client.post("/label", data=first | {"answer": "yes"}))
    third = offered(client.post("/label", data=second | {"answer": "skip"}))
    assert len({first["fingerprint"], second["fingerprint"], third["fingerprint"]}) == 3
    assert offered(client.post("/label/undo", data=third)) == second
    assert own_labels(demo_store) == [("ada", first["fingerprint"], 1, "random")]

    assert offered(client.get("/label", params=first)).items() > first.items()
    client.post("/label", data=first | {"answer": "no"})
    assert own_labels(demo_store) == [("ada", first["fingerprint"], 0, "random")]
    history = client.get("/label/history").text
    assert [history.count(f'class="badge {word}"') for word in ("yes", "no", "undone")] == [1, 1, 1]


def test_the_coder_is_the_user_whatever_the_form_says(demo_store):
    client = client_for(demo_store)
    client.post("/label", data=offered(client.get("/label")) | {"answer": "no", "coder": "bo"})
    assert [label[0] for label in own_labels(demo_store)] == ["ada"]


def test_a_bad_answer_is_refused_and_not_kept(demo_store):
    client = client_for(demo_store)
    good = offered(client.get("/label")) | {"answer": "yes"}
    for fault in ("answer", "fingerprint", "volume", "offered_by", "queue", "construct"):
        assert client.post("/label", data=good | {fault: "../x"}).status_code in (400, 404), fault
    assert own_labels(demo_store) == []


def test_a_second_opinion_is_blind_and_a_disagreement_is_listed(demo_store):
    ada, bo = client_for(demo_store), client_for(demo_store, "bo")
    sentence = offered(ada.get("/label"))
    ada.post("/label", data=sentence | {"answer": "yes"})
    page = bo.get("/label", params={"queue": "second_opinion", "context": "on"})
    assert offered(page)["fingerprint"] == sentence["fingerprint"]
    assert ">ada" not in page.text and "/documents/" not in page.text
    bo.post("/label", data=offered(page) | {"answer": "no"})
    listed = bo.get("/agreement").text.partition('id="disagreements"')[2]
    assert '">yes</span> ada' in listed and '">no</span> bo' in listed


def link(page, text):
    return html.unescape(re.search(rf'href="/frus([^"]*)"[^>]*>{text}', page.text)[1])


def test_a_correction_can_withdraw_says_what_undo_would_do_and_keeps_the_queue(demo_store):
    client = client_for(demo_store)
    chosen = {"construct": "danger", "queue": "second_opinion", "collection": "marenport"}
    page = client.get("/label", params=chosen)
    for _ in range(2):
        page = client.post("/label", data=offered(page) | {"answer": "yes"})
    newer, older = recent(demo_store, "danger", "ada")
    for section in ("Status", "Search", "Agreement", "Label"):
        page = client.get(link(page, section))
    assert offered(page).items() > chosen.items()

    history = client.get(link(page, "You: "))
    correcting = client.get(html.unescape(re.findall(r'href="/frus([^"]*)">Correct', history.text)[1]))
    assert "Skip withdraws it" in correcting.text
    assert f"another sentence: “{newer['text'][:20]}" in html.unescape(correcting.text)
    page = client.post("/label", data=offered(correcting) | {"answer": "skip"})
    assert offered(page).items() > chosen.items()
    assert [label[1] for label in own_labels(demo_store)] == [newer["fingerprint"]]

    assert client.post("/label/undo", data=offered(correcting)).status_code == 400
    undone = client.post("/label/undo", data=offered(page))
    assert "Undone: your Skip" in undone.text and offered(undone)["fingerprint"] == older["fingerprint"]
    assert "You: 2 labelled, 2 yes, 0 skipped" in undone.text


def test_a_disagreement_is_shown_in_its_passage_and_settled_without_touching_alpha(demo_store):
    clients = {name: client_for(demo_store, name) for name in ("ada", "bo", "cy")}
    sentence = offered(clients["ada"].get("/label"))
    for name, answer in (("ada", "yes"), ("bo", "no"), ("cy", "no")):
        clients[name].post("/label", data=sentence | {"answer": answer})
    client, before = clients["ada"], compare(demo_store, "threat")[0]
    text = recent(demo_store, "threat", "ada")[0]["text"]
    page = client.get(link(client.get("/agreement"), re.escape(str(escape(text)))))
    assert f"<mark>{escape(text)}</mark>" in page.text and 'id="verdict"><span class="badge no"' in page.text
    assert re.search(r"#s\d+$", link(page, "Read it"))

    listed = client.post("/agreement/sentence", data=offered(page) | {"answer": "yes"})
    assert '<td><span class="badge yes">yes</span></td>' in listed.text
    assert compare(demo_store, "threat")[0].equals(before)
    attach_labels(demo_store)
    trained_on = labelled_sentences(demo_store, "threat").set_index(KEY).value
    assert trained_on.to_dict()[tuple(sentence[name] for name in KEY)] == 1


def test_a_refused_construct_keeps_what_was_typed(demo_store):
    client = client_for(demo_store)
    draft = {"name": "threat", "words": "stand by, promise", "codebook": "An hour of writing."}
    refused = client.post("/constructs", data=draft)
    assert refused.status_code == 400 and "built in" in refused.text and draft["codebook"] in refused.text
    assert client.post("/constructs", data=draft | {"name": "Firm resolve"}).url.path == "/frus/constructs/firm_resolve"
    assert "Revised." in client.post("/constructs/firm_resolve", data=draft | {"codebook": "Revised."}).text
    assert "Revised." in client.get("/label", params={"construct": "firm_resolve", "queue": "uncertain"}).text


def test_an_answer_keeps_the_codebook_that_its_page_showed(demo_store):
    client, draft = client_for(demo_store), {"name": "resolve", "codebook": "First."}
    client.post("/constructs", data=draft)
    shown = offered(client.get("/label", params={"construct": "resolve"}))
    client.post("/constructs/resolve", data=draft | {"codebook": "Second."})
    client.post("/label", data=shown | {"answer": "yes"})
    assert recent(demo_store, "resolve", "ADA")[0]["codebook_version"] == shown["codebook_version"]
    assert "other codebook" in client.get("/label/history", params={"construct": "resolve"}).text


def test_a_lost_journal_stops_the_pages_with_the_remedy(demo_store):
    client = client_for(demo_store)
    form = offered(client.get("/label")) | {"answer": "yes"}
    client.post("/label", data=form)
    journal_path(demo_store).write_bytes(b"")
    for page in (client.get("/label"), client.get("/agreement"), client.post("/label", data=form)):
        assert page.status_code == 400 and "labels restore" in page.text


def test_two_coders_lose_no_acknowledged_label_when_the_server_is_killed(demo_store):
    acknowledged, enough = {"ada": [], "bo": []}, threading.Event()

    def code(coder, url):
        with httpx.Client(base_url=url, cookies={"user": coder}, timeout=120, trust_env=False) as client:
            try:
                while True:
                    sentence = offered(client.get("/label"))
                    assert client.post("/label", data=sentence | {"answer": "yes"}).status_code == 303
                    acknowledged[coder].append(sentence["fingerprint"])
                    if min(map(len, acknowledged.values())) >= 20:
                        enough.set()
            except httpx.TransportError:
                pass
            finally:
                enough.set()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/frus"
        server = subprocess.Popen(
            [sys.executable, "-m", "uvicorn", "--factory", "standalone:mounted", "--fd", str(listener.fileno())],
            cwd=Path(__file__).parent,
            env=os.environ | {"FRUS_HOME": str(demo_store.home)},
            pass_fds=[listener.fileno()],
        )
    with ThreadPoolExecutor() as pool:
        coders = [pool.submit(code, coder, url) for coder in acknowledged]
        enough.wait()
        server.kill()
        assert server.wait() == -signal.SIGKILL
        for coder in coders:
            coder.result()
    for coder, fingerprints in acknowledged.items():
        assert len(fingerprints) >= 20
        assert set(fingerprints) <= {row["fingerprint"] for row in recent(demo_store, "threat", coder, 10_000)}
