"""The demo, started from exactly the files that `spancoref publish` uploads, in a real browser."""

# ruff: noqa: F811  (fixtures are imported)

import csv
import io
import json
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from browsing import PHONE, browser, copied, new_page, page, scrolls_sideways, serious_findings  # noqa: F401
from helpers import serving
from PIL import Image
from playwright.sync_api import expect
from tiny import ROOT, TEXTS

from spancoref import BUNDLED_MODELS
from spancoref.hub.publishing import stage_space

TEXT = "🎉🎉 Ann Bello waved.\nShe landed <b>safely."
# As on the Hub, the package isn't installed: only what lies beside app.py can be imported.
START = """
import runpy, sys
sys.meta_path = [finder for finder in sys.meta_path if "editable" not in repr(finder).lower()]
sys.modules.update(dict.fromkeys(["peft", "datasets", "evaluate", "accelerate"]))
runpy.run_path("app.py", run_name="__main__")
"""


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    stage_space(ROOT / "space", folder := tmp_path_factory.mktemp("staged") / "space")
    return folder


def serve(folder, model, log):
    settings = {"SPANCOREF_MODEL": model, "PYTHONDONTWRITEBYTECODE": "1"}
    return serving([sys.executable, "-c", START], folder, settings, log)


@pytest.fixture(scope="module")
def address(staged, tmp_path_factory):
    with serve(staged, "", tmp_path_factory.mktemp("log") / "app.log") as address:
        yield address


def visit(page, address):
    page.goto(address)
    expect(page.locator(".sc-main mark").first).to_have_text("The city council")  # a result shows before any click


def resolve(page, text):
    page.locator("#text textarea").fill(text)
    page.get_by_role("button", name="Resolve").click()


def upload(page, content, name="a.txt"):
    page.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def choose(page, label, option):
    page.get_by_label(label, exact=True).click()
    page.get_by_role("option", name=option).click()


def rewrite_threshold(name):
    return json.loads((ROOT / "spancoref/pretrained" / name / "config.json").read_text())["rewrite_threshold"]


def test_type_see_follow_copy_and_download(page, address):
    visit(page, address)
    marks, place = page.locator(".sc-main mark"), page.locator(".sc-reader .sc-place")
    marks.first.click()  # what is pinned must not outlive its result
    resolve(page, TEXT)
    expect(marks).to_have_text(["Ann Bello", "She"])
    expect(page.locator(".sc-rewrite ins")).to_have_text(["Ann Bello"])
    expect(page.locator(".sc-pinned")).to_have_count(0)
    marks.last.click()
    expect(place).to_have_text("2 of 2")
    expect(page.locator(".sc-reader .sc-detail")).to_contain_text("% sure · linked to “Ann Bello”")
    assert copied(page.locator(".sc-main .sc-text")) == TEXT

    downloads = {}
    for kind in ("JSON", "CoNLL", "entities.csv", "mentions.csv", "quotations.csv", "network.csv"):
        with page.expect_download() as download:
            page.get_by_role("link", name=f"Download {kind}").click()
        downloads[kind] = download.value.path().read_text(encoding="utf-8-sig")
    assert [(m["start"], m["end"]) for m in json.loads(downloads["JSON"])["mentions"]] == [(3, 12), (20, 23)]
    assert downloads["CoNLL"].startswith("#begin document") and "\t(0)\n" in downloads["CoNLL"]
    assert [row["text"] for row in csv.DictReader(io.StringIO(downloads["mentions.csv"]))] == ["Ann Bello", "She"]
    assert downloads["network.csv"].startswith("Source,Target")

    template = "Ann Bello typed ${1 + 1}, {{value}} and @children, and she left."
    resolve(page, template)
    expect(page.locator(".sc-main .sc-text")).to_have_text(template)


def test_examples_controls_and_limits(page, address):
    visit(page, address)
    marks, result = page.locator(".sc-main mark"), page.locator("#result")
    for example, words in [("Chat", "Marco: I sent"), ("Markdown", "for it in tidewatch")]:
        page.get_by_role("button", name=example).click()
        expect(page.locator(".sc-rewrite" if example == "Markdown" else ".sc-main")).to_contain_text(words)

    upload(page, b"\xef\xbb\xbfThe baker lost a key.\r\nShe wept.")
    expect(marks).to_have_text(["The baker", "She"])
    page.get_by_label("Show entities mentioned once").check()
    expect(marks).to_have_text(["The baker", "a key", "She"])
    choose(page, "Scheme", "People and places")
    expect(marks).to_have_text(["The baker", "She"])
    page.get_by_label("number input for Link threshold").fill("1")
    expect(page.locator("mark.sc-alone")).to_have_count(2)

    resolve(page, " ")
    expect(result).to_contain_text("Type or paste a text")
    resolve(page, "fog " * 12_501)
    expect(result).to_contain_text("up to 50,000 characters")


def test_the_result_is_that_of_the_box_whatever_follows_an_upload(page, address):
    visit(page, address)
    hasty = [page.get_by_role("button", name="Resolve").click, lambda: choose(page, "Scheme", "People and places")]
    for text, act in zip(["The nurse said that she was tired.", "The judge hid his pen."], hasty, strict=True):
        upload(page, text.encode())
        act()
        expect(page.locator(".sc-main .sc-text")).to_have_text(text)
        expect(page.locator("#result .pending")).to_have_count(0)  # and no slower request comes after it
        expect(page.locator(".sc-main .sc-text")).to_have_text(text)
        expect(page.locator("#text textarea")).to_have_value(text)


def test_two_visitors_upload_the_same_file_at_once(new_page, address):
    pages = [new_page(), new_page()]
    for visitor in pages:
        visit(visitor, address)
    for visitor in pages:
        upload(visitor, b"The baker lost a key. She wept.")
    for visitor in pages:
        expect(visitor.locator(".sc-main mark")).to_have_text(["The baker", "She"])


def test_rewriting_has_its_own_slider_and_says_why_a_pronoun_was_left(page, address):
    visit(page, address)
    slider = page.get_by_label("number input for Rewriting threshold")
    assert float(slider.input_value()) == rewrite_threshold("default")
    resolve(page, TEXT)
    expect(page.locator(".sc-rewrite ins")).to_have_text(["Ann Bello"])
    slider.fill("1")
    expect(page.locator(".sc-rewrite .sc-note")).to_have_text("Left, too doubtful: “She”")
    expect(page.locator(".sc-rewrite ins")).to_have_count(0)
    expect(page.locator(".sc-main mark")).to_have_text(["Ann Bello", "She"])


def test_a_bad_upload_gets_one_plain_sentence_and_the_box_keeps_its_text(page, address):
    Image.new("RGB", (4, 4)).save(png := io.BytesIO(), "PNG")
    with zipfile.ZipFile(docx := io.BytesIO(), "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("word/document.xml", "<document/>")
    visit(page, address)
    before, message = page.locator("#text textarea").input_value(), page.locator("#message .notice")
    for name, content, cause in [
        ("empty.txt", b"", "empty"),
        ("long.txt", "Caf\u00e9s shut. ".encode() * 100_000, "50,000 characters"),
        ("a.png", png.getvalue(), "image"),
        ("a.docx", docx.getvalue(), "Word"),
        ("a.rtf", rb"{\rtf1\ansi She left.}", "RTF"),
        ("latin.txt", b"caf\xe9", "UTF-8"),
    ]:
        upload(page, content, name)
        expect(message).to_contain_text(name)
        sentence = message.inner_text()
        assert cause in sentence and "; " in sentence and ". " not in sentence and "`" not in sentence
        expect(page.locator("#text textarea")).to_have_value(before)
    page.get_by_role("button", name="Resolve").click()
    expect(message).to_have_count(0)


def test_on_a_phone_the_result_or_the_message_comes_into_view(page, address):
    page.set_viewport_size(PHONE)
    visit(page, address)
    boxes = [button.bounding_box() for button in page.locator("#examples button").all()]
    edge = page.get_by_role("button", name="Resolve").bounding_box()
    assert max(box["x"] + box["width"] for box in boxes) <= edge["x"] + edge["width"] + 1
    assert max(box["height"] for box in boxes) < 1.2 * min(box["height"] for box in boxes)  # no label is wrapped
    resolve(page, TEXT)
    expect(page.locator(".sc-main mark")).to_have_text(["Ann Bello", "She"])
    expect(page.locator(".sc-main mark").first).to_be_in_viewport()
    expect(page.locator(".downloads")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Entities").click()
    expect(page.locator(".sc-entity")).to_be_in_viewport()
    page.keyboard.press("Escape")
    assert not scrolls_sideways(page)
    resolve(page, " ")
    expect(page.locator(".notice")).to_be_in_viewport()
    page.evaluate("scrollTo(0, 0)")
    upload(page, b"")
    expect(page.locator("#message .notice")).to_be_in_viewport()


def test_axe_finds_nothing_serious_in_either_theme(page, address):
    visit(page, address)
    page.add_style_tag(content="* { transition: none !important; }")
    light = serious_findings(page)
    page.evaluate("document.body.classList.add('dark')")
    assert light + serious_findings(page) == []


def test_any_bundled_model_can_be_chosen(page, address):
    def scores():
        with page.expect_download() as download:
            page.get_by_role("link", name="Download JSON").click()
        return [mention["score"] for mention in json.loads(download.value.path().read_text())["mentions"]]

    visit(page, address)
    link = page.get_by_role("link", name="Download JSON")
    before, default_scores = link.get_attribute("href"), scores()
    page.get_by_label("Model", exact=True).click()
    expect(page.get_by_role("option")).to_have_count(len(BUNDLED_MODELS))
    page.get_by_role("option", name="fast").click()
    expect(link).not_to_have_attribute("href", before)
    assert scores() != default_scores
    assert float(page.get_by_label("number input for Rewriting threshold").input_value()) == rewrite_threshold("fast")


def test_a_space_with_its_own_model_shows_that_alone(page, staged, exported, tmp_path):
    with serve(staged, str(exported), tmp_path / "app.log") as address:
        visit(page, address)
        expect(page.get_by_label("Model", exact=True)).to_have_value(exported.name)
        expect(page.get_by_label("Model", exact=True)).to_be_disabled()
        page.goto("about:blank")


def test_ten_clients_at_once_each_get_their_own_result(address):
    from gradio_client import Client

    def ask(text):
        return Client(address, verbose=False, analytics_enabled=False).predict(text, api_name="/predict")

    with ThreadPoolExecutor(10) as pool:
        for text, result in zip(TEXTS, pool.map(ask, TEXTS[:10]), strict=False):
            assert result["text"] == text and result["mentions"]
            assert all(text[m["start"] : m["end"]] == m["text"] for m in result["mentions"])
