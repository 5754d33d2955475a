import html
import re
import shutil

from support import attach_labels, edit_volume, ingest
from web.routes import paths
from web.standalone import client_for, offered

from frus_threats.report.figures import fears
from frus_threats.settings import Settings
from frus_threats.steps import run_step
from frus_threats.store import Store
from frus_threats.store.snapshot import Snapshot
from frus_threats.voices.steps import find_voices
from frus_threats.web.read_ahead import look


def test_a_home_with_nothing_in_it_has_every_page(tmp_path):
    client = client_for(Store(Settings.load(tmp_path / "empty")))
    for path in paths("GET"):
        assert client.get(path).status_code == (404 if path.startswith(("/documents", "/cite")) else 200), path
    assert "No collection is loaded" in client.get("/label").text


def test_a_document_is_whole_with_its_footnotes_apart_and_its_address(demo_store):
    shutil.rmtree(demo_store.home / "invented")
    page = client_for(Store(Settings.load(demo_store.home))).get("/documents/demo1961v01/d1").text
    body, _, notes = html.unescape(page).partition('class="footnotes"')
    this = "volume = 'demo1961v01' AND document = 'd1'"
    with demo_store.connect() as files:
        sentences = files.sql(f"SELECT position, text FROM sentences WHERE {this}").fetchall()
        footnotes = files.sql(f"SELECT text FROM paragraphs WHERE {this} AND role = 'footnote'").fetchall()
    assert sentences and all(f'id="s{position}">{text}<' in body for position, text in sentences)
    assert footnotes and all(text in notes and text not in body for (text,) in footnotes)
    assert 'href="https://history.state.gov/historicaldocuments/demo1961v01/d1"' in notes


def test_a_footnote_is_marked_in_its_place_and_a_month_is_cited_as_one(demo_store):
    note = '<note n="7">The Navy doubts it. [Footnote in the source text.]</note>'
    head = f"""<div type="document" xml:id="d0"><head>Paper</head><dateline>May 1961</dateline>
        <p>The quay{note} is shut. Boats wait.</p></div><div type="document" """
    edit_volume(demo_store, "demo1961v01", lambda xml: xml.replace('<div type="document" ', head, 1))
    ingest(demo_store, "marenport")
    page = client_for(demo_store).get("/documents/demo1961v01/d0").text
    assert '<span id="s1">The quay<sup><a href="#n4">7</a></sup> is shut.</span> <span id="s2">Boats' in page
    assert '<b>7</b> <span id="s3">The Navy doubts it.</span> [Footnote in the source text.]</p>' in page
    assert "Paper, May 1961. " in page and "1 May" not in page


def test_a_volume_set_aside_and_a_label_that_lost_its_sentence_are_shown(demo_store):
    client = client_for(demo_store)
    page = client.get("/label", params={"collection": "letters"})
    client.post("/label", data=offered(page) | {"answer": "yes"})
    sentence = page.text.partition('<p id="sentence">')[2].partition("</p>")[0]
    assert "demo1961v01" not in client.get("/").text

    letters = demo_store.home / "invented" / "demo1961-62v04.xml"
    letters.write_text(letters.read_text("utf-8").replace(html.unescape(sentence), "It was reworded."), "utf-8")
    (demo_store.home / "invented" / "demo1961v01.xml").write_text("<TEI")
    for name in ("letters", "marenport"):
        ingest(demo_store, name)
    attach_labels(demo_store)

    reason = demo_store.record("states/demo1961v01").info["reason"]
    assert all(reason in html.unescape(client.get(path).text) for path in ("/", "/status"))
    assert sentence in client.get("/agreement").text.partition('id="unattached"')[2]


def test_who_speaks_is_shown_and_can_be_searched(demo_store):
    talk = """<div type="document" xml:id="d0"><head>Memorandum of Conversation</head><dateline>May 2, 1961</dateline>
        <p>Chairman Voronin said the quay was shut. Boats would wait. Secretary Whitlock said the quay was open.</p>
        </div><div type="document" """
    edit_volume(demo_store, "demo1961v01", lambda xml: xml.replace('<div type="document" ', talk, 1))
    ingest(demo_store, "marenport")
    run_step(demo_store, find_voices)
    client = client_for(demo_store)
    marks = re.findall(r'data-name="(.*?)"></span><span id="s(\d)"', client.get("/documents/demo1961v01/d0").text)
    assert marks == [("Voronin, Pavel I. (Soviet Union)", "1"), ("Whitlock, Edith (United States)", "3")]
    for filters in ({"speaker": "voronin"}, {"side": "Soviet Union"}):
        found = client.get("/search", params={"q": "quay"} | filters).text
        assert "was shut" in found and "was open" not in found
    assert client.get("/search", params={"domain": "naval"}).status_code == 400


def test_a_document_counts_as_search_and_series_do(demo_store):
    short = """<div type="document" xml:id="d0"><head>Paper</head><p>The quay is shut. Grave danger. Boats now wait.</p>
        </div><div type="document" """
    edit_volume(demo_store, "demo1961v01", lambda xml: xml.replace('<div type="document" ', short, 1))
    ingest(demo_store, "marenport")
    row = {"volume": "demo1961v01", "document": "d0", "construct": "threat", "model_id": "m", "probability": 0.9}
    scores = [row | {"position": position, "predicted": position < 3} for position in (1, 2, 3)]
    demo_store.put("scores/demo1961v01", "1", {"scores": scores}, volume="demo1961v01")
    client = client_for(demo_store)
    page = client.get("/documents/demo1961v01/d0").text
    assert "1 flagged</mark> of 2 sentences" in page and page.count('<mark id="s') == 1
    assert "<h1>1 sentence " in client.get("/search", params={"flagged": "on"}).text
    assert client.get("/search", params={"min_score": "0.5"}).text.count("score flagged") == 1


def test_a_bad_collections_file_is_a_notice_on_pages_that_work(demo_store):
    file = demo_store.settings.collection_files[-1]
    file.write_text(file.read_text() + "\nbroken: [frus1961*, {oops\n")
    client = client_for(demo_store)
    assert {client.get(path).status_code for path in paths("GET")} == {200}
    for path, loaded in (("/", "marenport"), ("/status", "demo1961v01")):
        assert "Cannot use the collections file" in (page := client.get(path).text) and loaded in page


def test_status_says_how_far_a_first_run_has_come(demo_store):
    volumes = len(demo_store.names("corpus"))
    demo_store.put("chosen", "m", info={"pinned": False})
    demo_store.put("scores/m/demo1961v01", "1", requires={"in_use": "m"})
    page = client_for(demo_store).get("/status").text
    assert f'<dt>Volumes scored</dt><dd><progress value="1" max="{volumes}">' in page


def test_a_browser_is_sent_to_the_login_and_back(demo_store):
    client = client_for(demo_store, user=None)
    sent = client.get("/search?q=quay&order=score", headers={"Accept": "text/html"}, follow_redirects=False)
    assert sent.headers["location"] == "/api/v2/auth/login?next=%2Ffrus%2Fsearch%3Fq%3Dquay%26order%3Dscore"
    assert client.get("/search?q=quay").status_code == 401


def test_a_home_at_rest_is_read_ahead_so_that_no_search_waits_for_its_files(measured_copy, monkeypatch):
    store, read, opened = measured_copy, Store.read, []
    monkeypatch.setattr(Store, "read", lambda *given: opened.append(given[2]) or read(*given))
    changed = look(store, None)
    assert not opened
    assert look(store, changed) is changed and {"scores", "voices", "attributions"} <= set(opened)
    opened.clear()
    found = client_for(store).get("/search", params={"q": "the", "order": "score", "speaker": "author"})
    assert "score flagged" in found.text and not {"scores", "voices", "attributions"} & set(opened)


def test_who_fears_whom_is_read_ahead_too(measured_copy, monkeypatch):
    rows, asked = Snapshot.rows, []
    monkeypatch.setattr(Snapshot, "rows", lambda *given: asked.append(given[1]) or rows(*given))
    look(measured_copy, None, at_once=True)
    assert fears.PAIRS in asked
    asked.clear()
    page = client_for(measured_copy).get("/figure", params={"view": "fears", "grain": "week"})
    assert "Who fears whom in" in page.text and fears.PAIRS not in asked


def test_reading_ahead_neither_indexes_nor_stops_at_a_damaged_file(demo_store):
    look(demo_store, None, at_once=True)
    assert not demo_store.names("search")
    corpus = demo_store.commit(demo_store.record("corpus/demo1961v01"))
    demo_store.path(corpus, "documents.parquet").write_text("damaged")
    assert look(demo_store, None, at_once=True)
