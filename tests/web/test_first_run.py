"""A new user's first `frus-threats up`: a real volume, their own collections file, and the shipped model."""

import re

import pytest
from airflow_server import Server, wait_for
from playwright.sync_api import expect
from real_volumes import volume_file
from web.browsing import chromium, log_in, new_page

from frus_threats.publishing.database import open_read_only

VOLUME = "frus1961-63v06"


@pytest.mark.slow
def test_from_an_empty_home_to_the_sentences_behind_a_series(volumes_folder, tmp_path):
    (source := tmp_path / "volumes").mkdir()
    (source / f"{VOLUME}.xml.xz").symlink_to(volume_file(VOLUME, volumes_folder))
    (collections := tmp_path / "mine.yaml").write_text(
        mine := f"missiles: [{{volume: {VOLUME}, from: 1962-10, to: 1962-12}}]\n"
    )
    home, settings = tmp_path / "home", {"FRUS_SOURCE": str(source), "FRUS_COLLECTIONS": str(collections)}
    with Server(home, **settings) as server, chromium() as browser:
        page, site = new_page(browser), f"{server.url}/frus"
        page.goto(f"{site}/status")
        log_in(page, "coder", server.passwords["coder"])
        expect(page.locator("#runs")).to_contain_text(re.compile(r"is running: \d+ of \d+ tasks done"))
        expect(page.get_by_text("Refresh models")).to_be_disabled()
        page.goto("about:blank")

        def measured():
            runs = [run for run in server.api.runs() if run["dag_id"] != "publish_database"]
            return len(runs) > 1 and all(run["end_date"] for run in runs) and runs

        wait_for(measured, "the first runs", 3600, pause=10)
        server.api.settle()
        assert {run["state"] for run in server.api.runs()} == {"success"}
        with open_read_only(home / "frus.duckdb") as database:
            [(flagged,)] = database.sql(
                "SELECT flagged FROM series WHERE collection = 'missiles' AND construct = 'threat' AND grain = 'year'"
            ).fetchall()
            kinds = database.sql("SELECT DISTINCT kind FROM models SEMI JOIN model_in_use USING (model_id)").fetchall()
            [(document, marked, counted)] = database.sql(
                "SELECT document, flagged, sentences FROM document_scores WHERE construct = 'threat' "
                "ORDER BY flagged DESC LIMIT 1"
            ).fetchall()
        assert flagged > 0 and ("cascade",) in kinds
        page.goto(f"{site}/search?collection=missiles&flagged=on")
        expect(page.locator("h1")).to_contain_text(re.compile(f"^{flagged} sentences"))
        page.goto(f"{site}/documents/{VOLUME}/{document}")
        expect(page.locator("aside")).to_contain_text(f"{marked} flagged of {counted} sentences")

        server.api.call("PATCH", "/dags/refresh_models", is_paused=True)
        collections.write_text(mine + "vienna: [oops\n")
        page.goto(f"{site}/status")
        expect(page.get_by_role("alert")).to_contain_text("Cannot use the collections file")
        expect(page.locator("#runs")).to_contain_text("refresh_models is paused")
        collections.write_text(mine + f"vienna: [{{volume: {VOLUME}, to: 1961}}]\n")
        assert server.api.finish("ingest_vienna", server.api.trigger("ingest_vienna")) == "success"
        page.goto(f"{site}/search?collection=vienna")
        expect(page.locator(".hits li").first).to_contain_text("196")
