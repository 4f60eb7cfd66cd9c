"""The demo, started from exactly the files that `spancoref publish` uploads, and the pages, in a real browser."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect, sync_playwright
from tiny import ROOT, SAMPLE, TEXTS

from spancoref.hub.publishing import stage_space

TEXT = "🎉🎉 The pilot waved.\nShe landed <b>safely."
# As on the Hub, the package isn't installed: only what lies beside app.py can be imported.
START = """
import runpy, sys
sys.meta_path = [finder for finder in sys.meta_path if "editable" not in repr(finder).lower()]
sys.modules.update(dict.fromkeys(["peft", "datasets", "evaluate", "accelerate"]))
runpy.run_path("app.py", run_name="__main__")
"""
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    stage_space(ROOT / "space", folder := tmp_path_factory.mktemp("staged") / "space")
    return folder


@pytest.fixture(scope="module")
def address(staged, exported, tmp_path_factory):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = {"GRADIO_SERVER_PORT": str(port), "SPANCOREF_MODEL": str(exported), "PYTHONDONTWRITEBYTECODE": "1"}
    log = tmp_path_factory.mktemp("log") / "app.log"
    with log.open("w") as stream:
        app = subprocess.Popen(
            [sys.executable, "-c", START], cwd=staged, env=os.environ | settings, stdout=stream, stderr=stream
        )
    try:
        for _ in range(360):
            assert app.poll() is None, log.read_text()
            try:
                urllib.request.urlopen(f"http://127.0.0.1:{port}/config", timeout=5).close()
                break
            except OSError:
                time.sleep(0.5)
        yield f"http://127.0.0.1:{port}"
    finally:
        app.kill()
        app.wait()


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser):
    page = browser.new_page()
    page.outside = []  # requests for anything but the page under test, which are refused
    local = ("http://127.0.0.1:", "file:", "data:", "blob:")
    page.route(
        lambda url: not url.startswith(local), lambda route: (page.outside.append(route.request.url), route.abort())
    )
    yield page
    page.close()


def resolve(page, text):
    page.locator("#text textarea").fill(text)
    page.get_by_role("button", name="Resolve").click()


def test_type_see_hover_copy_and_download(page, address):
    page.goto(address)
    marks = page.locator(".sc-main mark")
    expect(marks.first).to_have_text("The city council")  # a result shows before any click
    resolve(page, TEXT)
    expect(marks).to_have_text(["The pilot", "She"])
    expect(page.locator(".sc-rewrite ins")).to_have_text(["The pilot"])

    marks.last.hover()
    expect(page.locator("mark.sc-lit")).to_have_count(2)
    tip = page.evaluate("getComputedStyle(document.querySelector('.sc-tooltip'), '::before').content")
    assert "linked to “The pilot”" in tip and "% sure" in tip
    page.mouse.move(0, 0)
    expect(page.locator(".sc-lit")).to_have_count(0)

    select = "text => { getSelection().selectAllChildren(text); return getSelection().toString(); }"
    assert page.locator(".sc-main .sc-text").evaluate(select) == TEXT

    downloads = {}
    for kind in ("JSON", "CoNLL"):
        with page.expect_download() as download:
            page.get_by_role("link", name=f"Download {kind}").click()
        downloads[kind] = download.value.path().read_text()
    assert [(m["start"], m["end"]) for m in json.loads(downloads["JSON"])["mentions"]] == [(3, 12), (20, 23)]
    assert downloads["CoNLL"].startswith("#begin document") and "\t(0)\n" in downloads["CoNLL"]


def test_controls_examples_uploads_and_refusals(page, address):
    page.goto(address)
    marks, result = page.locator(".sc-main mark"), page.locator("#result")
    page.get_by_role("button", name="Fiction").click()
    expect(result).to_contain_text("Captain Marlowe")

    def upload(content):
        page.locator("input[type=file]").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": content})

    upload(b"\xef\xbb\xbfThe baker lost a key.\r\nShe wept.")
    expect(marks).to_have_text(["The baker", "She"])
    page.get_by_label("Show entities mentioned once").check()
    expect(marks).to_have_text(["The baker", "a key", "She"])
    page.get_by_label("Scheme").click()
    page.get_by_role("option", name="People and places").click()
    expect(marks).to_have_text(["The baker", "She"])
    page.get_by_label("number input for Link threshold").fill("1")
    expect(page.locator("mark.sc-alone")).to_have_count(2)

    upload(b"caf\xe9")
    expect(result).to_contain_text("a.txt:1: not UTF-8")
    resolve(page, " ")
    expect(result).to_contain_text("Type or paste a text")
    resolve(page, "fog " * 12_501)
    expect(result).to_contain_text("up to 50,000 characters")


def test_nothing_overflows_at_phone_width(page, address):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(address)
    expect(page.get_by_role("button", name="Entities")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_ten_clients_at_once_each_get_their_own_result(address):
    from gradio_client import Client

    def ask(text):
        return Client(address, verbose=False, analytics_enabled=False).predict(text, api_name="/predict")

    with ThreadPoolExecutor(10) as pool:
        for text, result in zip(TEXTS, pool.map(ask, TEXTS[:10]), strict=False):
            assert result["text"] == text and result["mentions"]
            assert all(text[m["start"] : m["end"]] == m["text"] for m in result["mentions"])


@pytest.mark.parametrize(
    "command", [["resolve", "--text", TEXT, "--output"], ["evaluate", SAMPLE / "dev.jsonl", "--report"]]
)
def test_written_pages_work_without_anything_else(command, page, cli, tmp_path):
    assert cli(*command, tmp_path / "page.html")[0] == 0
    page.goto((tmp_path / "page.html").as_uri())
    page.locator("mark:not(.sc-alone)").first.hover()
    assert page.locator("mark.sc-lit").count() >= 2 and page.outside == []
