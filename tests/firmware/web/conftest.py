"""A browser for the page's tests, and a companion of its own for each test."""

import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.firmware.web.served import CHROMIUM_FLAGS, LAPTOP, served
from tests.needs import need_program

IN_FIREFOX = os.environ.get("PAGE_BROWSER") == "firefox"
PATIENCE_MS = 30_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        if IN_FIREFOX:  # the system's own, driven by WebDriver BiDi
            program = need_program("firefox-esr", "firefox")
            yield playwright.firefox.launch(
                channel="moz-firefox",
                executable_path=program,
                firefox_user_prefs={"ui.prefersReducedMotion": 1, "media.volume_scale": "0"},
            )
        else:
            program = need_program("chromium", "chromium-browser", "google-chrome")
            yield playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)


@pytest.fixture
def visit(browser):
    """Opens the page, and fails the test if it throws, breaks its CSP or asks another host."""
    faults, contexts = [], []

    def visit(url, device=LAPTOP, script=""):
        contexts.append(browser.new_context(**device, reduced_motion="reduce"))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.add_init_script(script)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Security" in line.text and faults.append(line.text))
        site = tuple(kind + url.partition("#")[0] for kind in ("", "blob:"))
        page.on("request", lambda asked: asked.url.startswith(site) or faults.append(asked.url))
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def table(tmp_path):
    with served(tmp_path) as table:
        yield table
