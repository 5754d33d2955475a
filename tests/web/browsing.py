"""Chromium, and what a user does in it."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE = 120_000
expect.set_options(timeout=PATIENCE)


@contextmanager
def chromium():
    if not (found := shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=QUIET)


def new_page(browser, **options):
    page = browser.new_page(**options)
    page.set_default_timeout(PATIENCE)
    return page


def log_in(page, name, password):
    page.fill("input[name=username]", name)
    page.fill("input[name=password]", password)
    page.press("input[name=password]", "Enter")


def follow(frame, name):
    with frame.expect_navigation():
        frame.get_by_role("link", name=name, exact=True).first.click()


def press(frame, key):
    with frame.expect_navigation():
        frame.page.keyboard.press(key)
