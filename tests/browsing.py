"""Fixtures for the tests that drive a real browser."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

PHONE = {"width": 375, "height": 700}
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def new_page(browser):
    """Opens pages that can reach nothing outside, and fails the test if a script of theirs does."""
    pages, errors = [], []

    def open_page():
        pages.append(page := browser.new_page(viewport={"width": 1280, "height": 800}))
        page.outside = []  # requests for anything but the page under test, which are refused
        local = ("http://127.0.0.1:", "file:", "data:", "blob:")
        page.route(
            lambda url: not url.startswith(local), lambda route: (page.outside.append(route.request.url), route.abort())
        )
        page.on("pageerror", lambda error: errors.append(error))
        return page

    yield open_page
    for page in pages:
        page.close()
    assert errors == []


@pytest.fixture
def page(new_page):
    return new_page()


def serious_findings(page):
    violations = Axe().run(page).response["violations"]
    return [
        (violation["id"], node["html"][:200], node["failureSummary"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:3]
    ]


def scrolls_sideways(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")


def copied(text_box):
    """What a copy of everything in `text_box` puts on the clipboard."""
    return text_box.evaluate("""box => {
        getSelection().selectAllChildren(box);
        const event = new ClipboardEvent("copy", {bubbles: true, cancelable: true, clipboardData: new DataTransfer()});
        box.dispatchEvent(event);
        getSelection().removeAllRanges();
        return event.clipboardData.getData("text/plain");
    }""")
