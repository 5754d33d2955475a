"""Logins under a real API server: one that runs out, and those of another auth manager."""

import time
from importlib.util import find_spec

import pytest
from airflow_server import pages_server
from playwright.sync_api import expect
from web.browsing import chromium, log_in, new_page, press

from frus_threats.labels.coding import recent

pytestmark = pytest.mark.slow

LOGIN_SECONDS = 30
FAB = "airflow.providers.fab"


def test_a_login_that_runs_out_loses_neither_the_page_nor_the_answer(demo_store):
    short = {"AIRFLOW__API_AUTH__JWT_EXPIRATION_TIME": str(LOGIN_SECONDS), "AIRFLOW__API_AUTH__JWT_LEEWAY": "0"}
    with pages_server(demo_store, **short) as server, chromium() as browser:
        page, address = new_page(browser), f"{server.url}/frus/label?construct=danger&collection=letters"
        page.goto(address)
        log_in(page, "admin", server.passwords["admin"])
        sentence = page.inner_text("#sentence")
        assert page.url == address

        time.sleep(LOGIN_SECONDS + 1)
        page.keyboard.press("y")
        log_in(page, "admin", server.passwords["admin"])
        expect(page.locator("#unsaved")).to_contain_text("was not saved, because your login had ended")
        assert (page.url, recent(demo_store, "danger", "admin")) == (address, [])
        page.get_by_text("Save it now").click()
        expect(page.locator("#progress")).to_contain_text("1 labelled, 1 yes")
    assert [row["text"] for row in recent(demo_store, "danger", "admin")] == [sentence]


@pytest.mark.skipif(not find_spec(FAB), reason="needs its own environment: run `make test-fab`")
def test_fab_roles_decide_who_reads_and_who_labels(demo_store):
    roles = {"ada": "User", "guest": "Viewer", "stranger": "Public"}
    users = [
        f"users create -u {name} -p {name}-secret -r {role} -f {name} -l Doe -e {name}@example.org"
        for name, role in roles.items()
    ]
    manager = {"AIRFLOW__CORE__AUTH_MANAGER": f"{FAB}.auth_manager.fab_auth_manager.FabAuthManager"}
    with pages_server(demo_store, *users, **manager) as server, chromium() as browser:
        pages = {name: new_page(browser) for name in roles}
        for name, page in pages.items():
            page.goto(f"{server.url}/frus/label?construct=danger")
            log_in(page, name, f"{name}-secret")
        expect(pages["stranger"].locator("h1")).to_contain_text("may not see")
        expect(pages["guest"].locator("h1").first).to_have_text("You may read, but not label")
        assert pages["guest"].request.post(f"{server.url}/frus/label/undo").status == 403
        sentence = pages["ada"].inner_text("#sentence")
        press(pages["ada"].main_frame, "y")
    assert [row["text"] for row in recent(demo_store, "danger", "ada")] == [sentence]
