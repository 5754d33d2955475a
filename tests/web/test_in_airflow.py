"""The workbench in Chromium, inside a real `frus-threats up` on the demo corpus."""

import csv
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import requests
from airflow_server import wait_for
from playwright.sync_api import expect
from web.browsing import PATIENCE, chromium, follow, log_in, press
from web.routes import paths

from frus_threats.publishing.database import open_read_only
from frus_threats.settings import DEMO_NOTICE

pytestmark = pytest.mark.xdist_group("server")


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@contextmanager
def logged_in(browser, server, name):
    """Logs in through Airflow's form, and yields the frame of the workbench."""
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.goto(f"{server.url}/plugin/frus-threats")
        log_in(page, name, server.passwords[name])
        frame = page.wait_for_selector("iframe").content_frame()
        frame.wait_for_selector("figure .chart")
        yield frame


@pytest.fixture(scope="module")
def page(browser, server):
    with logged_in(browser, server, "coder") as frame:
        yield frame.page


@pytest.fixture
def frame(page):
    return page.wait_for_selector("iframe").content_frame()


def published(server, sql, *parameters):
    with open_read_only(server.home / "frus.duckdb") as database:
        return database.execute(sql, parameters).fetchall()


def session_of(server, name):
    session = requests.Session()
    login = session.post(f"{server.url}/auth/token", json={"username": name, "password": server.passwords[name]})
    session.cookies["_token"] = login.json()["access_token"]
    return session


def test_every_route_refuses_an_anonymous_request(server):
    for method in ("GET", "POST"):
        for path in paths(method):
            assert requests.request(method, f"{server.url}/frus{path}").status_code == 401, path
    assert requests.get(f"{server.url}/frus/", cookies={"_token": "made.up.token"}).status_code in (401, 403)
    admin = session_of(server, "admin")
    for path in ("docs", "redoc", "openapi.json", "static/..%2Fapp.py"):
        assert admin.get(f"{server.url}/frus/{path}").status_code == 404


def test_a_viewer_reads_but_cannot_write(server):
    viewer = session_of(server, "viewer")
    assert {viewer.get(f"{server.url}/frus{path}").status_code for path in paths("GET")} == {200}
    assert {viewer.post(f"{server.url}/frus{path}").status_code for path in paths("POST")} == {403}


def test_a_chart_is_readable_in_a_narrow_window(frame):
    frame.page.set_viewport_size({"width": 820, "height": 900})
    follow(frame, "Overview")
    labels = frame.locator(".chart").first.locator("text")
    expect(labels.filter(has_text="Jan 1962")).to_have_count(1)
    boxes = labels.evaluate_all("all => all.filter(each => each.textContent).map(each => each.getBoundingClientRect())")
    assert min(box["height"] for box in boxes) >= 11
    assert max(box["right"] for box in boxes) <= frame.evaluate("innerWidth")
    frame.page.set_viewport_size({"width": 1280, "height": 720})


def test_from_a_peak_to_its_document(frame, server):
    follow(frame, "Overview")
    follow(frame, "Quarter")
    with frame.expect_navigation():
        frame.locator(".chart .mark-rect > [fill=transparent]").nth(2).click()
    chosen = [frame.input_value(f"[name={name}]") for name in ("collection", "from", "perceiver", "source")]
    [(flagged,)] = published(
        server,
        "SELECT flagged FROM dyad_series"
        " WHERE grain = 'quarter' AND collection = ? AND period = ? AND perceiver = ? AND source = ?",
        *chosen,
    )
    expect(frame.locator("h1")).to_contain_text(re.compile(f"^{flagged:,} sentences"))
    sentence = frame.locator(".hits .sentence").first
    text = sentence.inner_text()
    sentence.click()
    expect(frame.locator("mark:target")).to_have_text(text)
    expect(frame.locator(".footnotes")).to_contain_text("Source:")
    frame.get_by_text("Copy citation").click()
    expect(frame.get_by_text("Copied")).to_be_visible()
    citation = frame.evaluate("navigator.clipboard.readText()")
    assert citation.startswith(frame.inner_text("h1")) and citation.endswith(DEMO_NOTICE)


def test_a_search_its_download_and_its_sql_agree(frame, server):
    follow(frame, "Search")
    frame.fill("[name=q]", "discussions")
    frame.get_by_text("Stems").first.click()
    frame.select_option("[name=collection]", "marenport")
    with frame.expect_navigation():
        frame.press("[name=q]", "Enter")
    assert set(frame.locator(".hits mark").all_inner_texts()) == {"discuss"}
    rows = published(server, frame.text_content("#sql"))
    with frame.page.expect_download() as download:
        frame.get_by_text("Download CSV").click()
    with Path(download.value.path()).open(encoding="utf-8-sig", newline="") as file:
        downloaded = [row["text"] for row in csv.DictReader(file)]
    assert downloaded == [row[8] for row in rows]
    follow(frame, "Next")
    assert frame.locator(".hits .sentence").all_inner_texts() == downloaded[25:50]


def test_the_frame_follows_airflows_theme_and_its_links_can_open_a_tab(frame):
    for scheme, background in (("dark", "rgb(17, 21, 29)"), ("light", "rgb(245, 245, 242)")):
        frame.page.evaluate("scheme => document.documentElement.style.colorScheme = scheme", scheme)
        expect(frame.locator("body")).to_have_css("background-color", background)
    with frame.page.context.expect_page() as opened:
        frame.get_by_text("Open in a tab").click()
    with opened.value as tab:
        expect(tab).to_have_url(frame.url)


def test_a_form_on_another_port_is_refused_although_it_carries_the_login(frame, server):
    class OtherSite(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f'<form method=post action="{server.url}/frus/label/undo"><button>Go</button>'.encode())

    with HTTPServer(("127.0.0.1", 0), OtherSite) as other, frame.page.context.new_page() as page:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{other.server_port}")
        page.click("button")
        expect(page.get_by_role("alert")).to_contain_text("sent from another site")
        other.shutdown()


def test_a_paused_dag_is_named_and_no_run_is_queued(frame, server):
    server.api.call("PATCH", "/dags/pin_model", is_paused=True)
    follow(frame, "Models")
    frame.get_by_role("button", name="Pin", exact=True).click()
    expect(frame.locator("output").last).to_contain_text("pin_model is paused")
    assert server.api.runs("pin_model") == []
    server.api.call("PATCH", "/dags/pin_model", is_paused=False)


def test_airflows_frame_comes_back_to_its_page_after_a_login(frame, server):
    follow(frame, "Label")
    follow(frame, "Second opinion")
    address, sentence = frame.url, frame.inner_text("#sentence")
    frame.page.context.clear_cookies(name="_token")
    frame.page.keyboard.press("y")
    log_in(frame, "coder", server.passwords["coder"])
    expect(frame.locator("#unsaved")).to_contain_text("“Yes”")
    assert (frame.url, frame.inner_text("#sentence")) == (address, sentence)
    frame.get_by_text("Discard it").click()


@pytest.mark.slow
def test_labels_by_keyboard_and_a_new_construct_reach_the_database_by_the_refresh_button(frame, server):
    follow(frame, "Label")
    first = frame.inner_text("#sentence")
    press(frame, "c")
    expect(frame.locator(".context mark")).to_have_text(first)
    press(frame, "n")
    press(frame, "u")
    expect(frame.locator("#sentence")).to_have_text(first)
    press(frame, "y")
    press(frame, "s")
    expect(frame.locator("#progress")).to_have_text("You: 1 labelled, 1 yes, 1 skipped")

    follow(frame, "Constructs")
    frame.fill("[name=name]", "Reassurance")
    frame.fill("[name=words]", "assure, battalions")
    frame.fill("[name=codebook]", "A promise to stand by a friend.")
    frame.get_by_text("Create construct").click()
    follow(frame, "Label in the Uncertain queue")
    given = []
    while min(given.count("y"), given.count("n")) < 6:
        given.append("y" if "assure" in frame.inner_text("#sentence") else "n")
        press(frame, given[-1])

    server.api.settle()
    follow(frame, "Status")
    frame.get_by_text("Refresh models").click()
    expect(frame.locator("output")).to_contain_text("refresh_models is")
    reader = session_of(server, "viewer")

    def ended_while_pages_answered():
        for path in ("", "search?q=canal&order=score", "documents/demo1961v01/d1", "status"):
            assert reader.get(f"{server.url}/frus/{path}").status_code == 200
        [run] = [run for run in server.api.runs("refresh_models") if run["triggering_user_name"] == "coder"]
        return run["end_date"] and run["state"]

    assert wait_for(ended_while_pages_answered, "the refresh") == "success"
    expect(frame.get_by_text("Refresh models")).to_be_enabled()

    own = "SELECT text, value, sample FROM labels WHERE coder = 'coder' AND construct = ?"
    assert published(server, own, "threat") == [(first, 1, "random")]
    assert len(published(server, own, "reassurance")) == len(given)
    frame.goto(f"{server.url}/frus/constructs/reassurance")
    follow(frame, "See the series")
    with frame.expect_navigation():
        frame.locator(".chart .mark-rect > [fill=transparent]").nth(2).click()
    expect(frame.locator(".hits .sentence").first).to_contain_text("assure")
