"""Who may write, from where, and that text stays text. test_in_airflow.py does the same with real logins."""

import csv
import html
import io
import subprocess
import sys

import pytest
from support import ingest
from web.routes import paths
from web.standalone import client_for, offered

from frus_threats.labels.journal import journal_path
from frus_threats.settings import DEMO_NOTICE

MARKUP = '"><img src=x onerror=alert(1)><script>alert(2)</script>'


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://localhost:9999"},
        {"Origin": "null"},
        {"Origin": "http://localhost:9999", "Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_a_form_from_another_origin_is_refused(demo_store, headers):
    client = client_for(demo_store)
    assert {client.post(path, headers=headers).status_code for path in paths("POST")} == {403}
    assert client.post("/label/undo", headers={"Origin": "http://localhost"}).status_code == 200


def test_a_reader_sees_every_page_and_writes_nothing(demo_store):
    client = client_for(demo_store, "viewer")
    assert {client.post(path).status_code for path in paths("POST")} == {403}
    for path in paths("GET"):
        page = client.get(path)
        assert page.status_code == 200, path
        if page.headers["content-type"].startswith("text/html"):
            assert 'method="post"' not in page.text and "data-dag" not in page.text
            assert "default-src 'none'" in page.headers["content-security-policy"]
            assert DEMO_NOTICE in page.text
    assert not journal_path(demo_store).exists()


def test_an_oversize_form_is_refused(demo_store):
    assert client_for(demo_store).post("/constructs", data={"codebook": "a" * 2_000_000}).status_code == 413


def test_markup_is_shown_as_text_and_a_formula_opens_as_text(demo_store):
    source = demo_store.home / "invented" / "demo1961v01.xml"
    planted = f"=SUM(1) zebra {html.escape(MARKUP)} ends here."
    before, div, after = source.read_text(encoding="utf-8").partition('type="document"')
    after = after.replace("</head>", f"{html.escape(MARKUP)}</head>", 1).replace("<p>", f"<p>{planted}</p><p>", 1)
    source.write_text(before + div + after, encoding="utf-8")
    assert ingest(demo_store, "marenport") == ["demo1961v01"]

    client = client_for(demo_store)
    codebook = f"{MARKUP}\n\n![a](//localhost/a) [b](javascript:alert(3)) </textarea>"
    pages = [
        client.get("/documents/demo1961v01/d1"),
        client.get("/documents/demo1961v01/d1/1"),
        client.get("/figure", params={"source": MARKUP, "events": MARKUP, "pair": MARKUP}),
        client.get("/search", params={"q": "zebra"}),
        client.get("/search", params={"q": MARKUP, "sender": MARKUP, "kind": MARKUP}),
        client.get("/search", params={"from": MARKUP}),
        client.get("/", params={"construct": MARKUP}),
        client.post("/constructs", data={"name": MARKUP, "words": MARKUP, "codebook": codebook}),
        client.post("/constructs", data={"name": "stripes", "words": "zebra", "codebook": codebook}),
        labelling := client.get("/label", params={"construct": "stripes", "queue": "uncertain", "context": "on"}),
    ]
    client.post("/label", data=offered(labelling) | {"answer": "yes"})
    pages.append(client.get("/label/history", params={"construct": "stripes"}))
    for page in pages:
        assert "&lt;script&gt;alert(2)" in page.text, page.url
        assert not any(tag in page.text for tag in ("<img", "<script>", 'href="javascript')), page.url

    download = client.get("/search.csv", params={"q": "zebra"}).content.decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(download))
    assert (row["text"], row["notice"]) == ("'" + html.unescape(planted), DEMO_NOTICE)


def test_what_every_airflow_process_imports_is_light():
    code = "import sys, frus_threats.web.plugin; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "frus_threats.web.plugin" in loaded
    assert not {"pandas", "numpy", "duckdb", "pyarrow", "fastapi", "jinja2"} & set(loaded)
