"""What the pages do when things go wrong. They are served without Airflow, and the browser plays the faults."""

import socket
import threading

import pytest
import uvicorn
from playwright.sync_api import expect
from web.browsing import chromium, new_page, press
from web.standalone import mounted

from frus_threats.labels.coding import recent

pytestmark = pytest.mark.xdist_group("chromium")


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        yield new_page(browser, viewport={"width": 820, "height": 700})


@pytest.fixture
def page(tab, demo_store):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(mounted(demo_store), log_level="error", ws="none"))
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        tab.site = f"http://127.0.0.1:{listener.getsockname()[1]}"
        tab.context.add_cookies([{"name": "user", "value": "ada", "url": tab.site}])
        yield tab
        tab.unroute_all(behavior="ignoreErrors")
        server.should_exit = True
        thread.join()


def test_a_save_that_hangs_or_fails_says_so_and_the_keys_work_again(page, demo_store):
    page.clock.install()
    page.goto(f"{page.site}/frus/label")
    first, notice, held = page.inner_text("#sentence"), page.locator("#unsaved"), []
    page.route("**/frus/label", lambda route: held.append(route))
    with page.expect_request("**/frus/label"):
        page.keyboard.press("y")
    page.keyboard.press("n")
    page.clock.fast_forward(11_000)
    expect(notice).to_contain_text(f"“Yes” on “{first[:20]}")
    assert len(held) == 1

    page.route("**/frus/label", lambda route: route.abort("connectionrefused"))
    page.keyboard.press("s")
    expect(notice).to_contain_text("“Skip”")
    expect(notice).to_contain_text("the server does not answer")
    held[0].abort()
    page.unroute_all(behavior="ignoreErrors")
    press(page.main_frame, "n")
    expect(notice).to_be_hidden()
    assert [(row["text"], row["value"]) for row in recent(demo_store, "threat", "ada")] == [(first, 0)]

    page.goto(f"{page.site}/frus/constructs")
    page.fill("[name=name]", "threat")
    page.fill("[name=codebook]", "An hour of writing.")
    page.get_by_text("Create construct").click()
    expect(page.get_by_role("alert")).to_contain_text("built in")
    expect(page.locator("[name=codebook]")).to_have_value("An hour of writing.")


def test_status_shows_the_run_under_way_and_offers_no_second_one(page):
    def airflow(route):
        path = route.request.url.partition("/api/v2")[2]
        run = {"dag_id": "refresh_models", "dag_run_id": "first", "state": "running"}
        tasks = {"total_entries": 12 if "success" in path else 40, "task_instances": [{"task_id": "score"}]}
        route.fulfill(json=tasks | {"dag_runs": [run], "dags": [run], "scheduler": {"status": "healthy"}})

    page.route("**/api/v2/**", airflow)
    page.goto(f"{page.site}/frus/status")
    expect(page.locator("#runs")).to_have_text("refresh_models is running: 12 of 40 tasks done, now score.")
    expect(page.get_by_text("Refresh models")).to_be_disabled()


def test_in_a_narrow_window_the_citation_stays_in_sight(page):
    page.goto(f"{page.site}/frus/documents/demo1961v01/d1")
    page.evaluate("document.querySelector('.paper').style.height = '40000px'; scrollTo(0, 20000)")
    expect(page.get_by_text("Copy citation")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 820
