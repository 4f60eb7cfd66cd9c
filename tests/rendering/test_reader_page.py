"""The reader, in a real browser. The results are scripted, so that what is expected doesn't hang on a model."""

# ruff: noqa: F811  (fixtures are imported)

import io
import re
import textwrap

import pytest
from browsing import PHONE, browser, copied, new_page, page, scrolls_sideways, serious_findings  # noqa: F401
from PIL import Image
from playwright.sync_api import expect

import spancoref
from spancoref.rendering.page import Reading, render_page

FILLER = "and the rain went on over the roofs of the town until the evening, as it had done all through that week."
PARAGRAPHS = 150


def annotate(text, entities, typed=True):
    """`entities` has a pattern for each name. A mention is linked to the one before it, and `her` is doubtful."""
    clusters, links = [], []
    for number, (name, pattern) in enumerate(entities.items()):
        mentions = [
            {"start": m.start(), "end": m.end(), "text": m[0], "confidence": 0.41 if m[0] == "her" else 0.97}
            for m in re.finditer(rf"\b(?:{pattern})\b", text)
        ]
        aliases = ["Miss Lée"] * (name == "Ann")
        kind = ("person" if name.istitle() else "object") if typed else None
        listed = {"representative": mentions[0], "mentions": mentions}
        clusters.append({"id": number, "name": name, "aliases": aliases, "type": kind, **listed})
        pairs = zip(mentions, mentions[1:], strict=False)
        links += [{"mention": b, "antecedent": a, "probability": b["confidence"]} for a, b in pairs]
    quotations = [
        {"start": m.start(), "end": m.end(), "speaker": 1 if typed else None, "probability": 0.9 * typed}
        for m in re.finditer("“.*?”", text)
    ]
    mentions = [mention for cluster in clusters for mention in cluster["mentions"]]
    return {"mentions": mentions, "clusters": clusters, "antecedents": links, "quotations": quotations}


def novel(typed=True):
    """Ann is in every paragraph and Bob in every third; Cy only in the last ten, and each box in one."""
    paragraphs = [
        f"Ann shut box{n} with her key, {FILLER} Then she sat."
        + " “Wait,” said Bob, and he left." * (n % 3 == 0)
        + " Cy slept, and I read." * (n >= PARAGRAPHS - 10)
        for n in range(PARAGRAPHS)
    ]
    text = "\n\n".join(textwrap.fill(paragraph, 70) for paragraph in paragraphs)
    entities = {"Ann": "Ann|she|her", "Bob": "Bob|he", "Cy": "Cy|I"} | {f"box{n}": f"box{n}" for n in range(PARAGRAPHS)}
    return Reading("novel.txt", text, annotate(text, entities, typed), [])


@pytest.fixture
def visit(page, tmp_path):
    def open_page(*readings):
        (tmp_path / "page.html").write_text("".join(render_page(readings)), encoding="utf-8")
        page.goto((tmp_path / "page.html").as_uri())

    return open_page


def row(page, name):
    return page.locator(".sc-entity", has=page.get_by_text(name, exact=True))


def place(page):
    return page.locator(".sc-reader .sc-place")


def test_a_name_in_the_list_leads_through_its_passages(page, visit):
    visit(novel())
    current = page.locator(".sc-current")
    row(page, "Cy").locator(".sc-name").click()
    expect(place(page)).to_have_text("1 of 20")
    expect(current).to_have_text("Cy")
    for still_seen in (current, row(page, "Ann"), place(page)):
        expect(still_seen).to_be_in_viewport()
    page.get_by_role("button", name="Next").click()
    expect(current).to_have_text("I")
    for key, expected in [("n", 3), ("ArrowRight", 4), ("p", 3), ("ArrowLeft", 2), ("p", 1), ("p", 20), ("n", 1)]:
        page.keyboard.press(key)
        expect(place(page)).to_have_text(f"{expected} of 20")
        expect(current).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator(".sc-pinned")).to_have_count(0)
    assert page.outside == []


def test_a_mention_pins_its_entity_and_a_strip_jumps(page, visit):
    visit(novel())
    page.locator("mark", has_text="Bob").nth(1).click()
    expect(place(page)).to_have_text("3 of 100")
    assert page.evaluate("scrollY") == 0
    for strip, total, part in [(".sc-reader .sc-bar svg", 100, 0.75), (".sc-entity svg", 450, 0.4)]:
        strip = page.locator(strip).first
        strip.click(position={"x": strip.bounding_box()["width"] * part, "y": 4})
        reached, of = map(int, place(page).inner_text().split(" of "))
        assert of == total and reached / total == pytest.approx(part, abs=0.03)
        expect(page.locator(".sc-current")).to_be_in_viewport()


def test_a_strip_shows_how_often_an_entity_that_is_everywhere_occurs(page, visit):
    text = "Ann and the old dog. " * 400 + "Ann, Ann, Ann or Ann " * 400
    visit(Reading("", text, annotate(text, {"Ann": "Ann"})))
    row(page, "Ann").locator(".sc-name").click()
    filled = """strip => [[0.251, 0.9], [0.251, 0.5], [0.751, 0.25]].map(
        ([x, y]) => strip.firstChild.isPointInFill(new DOMPoint(x * strip.viewBox.baseVal.width, y)))"""
    for strip in (".sc-entity svg", ".sc-bar svg"):
        assert page.locator(strip).evaluate(filled) == [True, False, True]


@pytest.mark.parametrize("width", [1280, 900, PHONE["width"]])
def test_the_hint_leaves_the_title_its_room(width, page, visit):
    page.set_viewport_size({"width": width, "height": 800})
    visit(novel())
    title = page.locator(".sc-reader .sc-title")
    assert title.evaluate("title => title.scrollWidth <= title.clientWidth")


def test_every_entity_can_be_reached_however_rare(page, visit):
    visit(novel())
    shown, search = page.locator(".sc-entity:visible .sc-name"), page.get_by_role("searchbox")
    expect(row(page, "Ann")).to_have_text("Ann 450 person · Miss Lée")
    expect(shown).to_have_count(100)
    page.get_by_role("button", name="Show more").click()
    expect(shown).to_have_count(153)
    for query, names in [("miss lee", ["Ann"]), ("person", ["Ann", "Bob", "Cy"]), ("zz", []), ("BOX149", ["box149"])]:
        search.fill(query)
        expect(shown).to_have_text(names)
    search.press("Enter")
    expect(page.locator(".sc-current")).to_have_text("box149")
    expect(page.locator(".sc-current")).to_be_in_viewport()
    page.locator("mark", has_text="box148").click()
    expect(row(page, "box148")).to_be_in_viewport()


def test_doubt_confidence_and_speakers_show(page, visit):
    visit(novel())
    sure, doubtful = (page.locator("mark", has_text=word).first for word in ("she", "her"))
    expect(sure).to_have_css("border-bottom-style", "solid")
    expect(doubtful).to_have_css("border-bottom-style", "dashed")
    doubtful.hover()
    expect(page.get_by_role("tooltip")).to_have_attribute("data-tip", "Ann\n41% sure · linked to “Ann”")
    expect(page.locator("mark.sc-lit")).to_have_count(450)
    doubtful.click()
    expect(page.locator(".sc-reader .sc-detail")).to_have_text("“her” · 41% sure · linked to “Ann”")
    speaker = page.locator(".sc-speaker").first
    assert speaker.evaluate("label => getComputedStyle(label, '::before').content") == '"Bob"'
    speaker.click()
    expect(place(page)).to_have_text("1 of 100")


@pytest.mark.parametrize("typed", [True, False])
def test_a_long_text_has_a_picture_of_who_appears_with_whom(typed, page, visit):
    visit(novel(typed))
    expect(page.locator(".sc-network text")).to_have_text(["Ann", "Bob", "Cy"])
    tips = page.locator(".sc-network path").evaluate_all("lines => lines.map(line => line.dataset.tip)")
    shared = {"Bob and Cy": 3, "Ann and Cy": 10, "Ann and Bob": 50}
    assert tips == [f"{pair}\n{count} paragraphs together" for pair, count in shared.items()]
    expect(page.locator(".sc-speaker")).to_have_count(50 * typed)
    assert "None" not in page.locator(".sc-side").inner_text()
    page.locator(".sc-network circle").last.click()
    expect(place(page)).to_have_text("1 of 20")


def test_the_text_and_the_list_are_one_tab_stop_each(page, visit):
    visit(novel())
    stops = []
    for _ in range(8):
        page.keyboard.press("Tab")
        stops.append(page.evaluate("document.activeElement.className.split(' ')[0] || document.activeElement.tagName"))
    assert stops == ["SUMMARY", "BUTTON", "BUTTON", "sc-text", "sc-search", "sc-entity", "sc-more", "SUMMARY"]

    page.locator(".sc-reader .sc-text").focus()
    steps = [("Home", "Ann"), ("ArrowRight", "box0"), ("ArrowRight", "her"), ("Enter", "her"), ("ArrowRight", "she")]
    for key, word in [*steps, ("ArrowRight", "Ann"), ("Escape", "Ann"), ("ArrowLeft", "he"), ("End", "I")]:
        page.keyboard.press(key)
        expect(page.locator(".sc-current")).to_have_text(word)
    row(page, "Ann").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(place(page)).to_have_text("1 of 100")


def test_on_a_phone_the_list_is_a_drawer(page, visit):
    page.set_viewport_size(PHONE)
    visit(novel())
    expect(row(page, "Cy")).to_be_hidden()
    page.get_by_role("button", name="Entities").click()
    assert not scrolls_sideways(page) and serious_findings(page) == []
    row(page, "Cy").locator(".sc-name").click()
    expect(row(page, "Cy")).to_be_hidden()
    expect(page.locator(".sc-current")).to_be_in_viewport()
    previous, following = (page.get_by_role("button", name=name).bounding_box() for name in ("Previous", "Next"))
    assert 0 <= previous["y"] < 50 and previous["x"] < following["x"] and not scrolls_sideways(page)


@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", "\n", " "])
def test_a_book_is_laid_out_only_near_the_screen_and_copies_as_it_was(gap, page, visit):
    text = novel().text.replace("\n\n", "\0").replace("\n", " ").replace("\0", gap) * 4
    visit(Reading("book", text, annotate(text, {"Ann": "Ann", "Bob": "Bob"})))
    drawn = "marks => marks.filter(mark => mark.checkVisibility({contentVisibilityAuto: true})).length"
    expect(page.locator("mark").first).to_be_in_viewport()
    assert 0 < page.locator("mark").evaluate_all(drawn) < page.locator("mark").count() / 4
    assert max(page.locator("[dir=auto]").evaluate_all("all => all.map(one => one.textContent.length)")) <= 8_000
    assert copied(page.locator(".sc-text")) == text


def test_two_texts_of_one_name_get_a_title_contents_and_different_headings(page, visit):
    book, text = novel(), "Bob ran, and he fell into " + "x" * 200
    page.set_viewport_size(PHONE)
    visit(book, Reading(book.name, text, annotate(text, {"Bob": "Bob|he"})))
    headings = ["novel.txt (1 of 2)", "novel.txt (2 of 2)"]
    expect(page.get_by_role("heading")).to_have_text(["Coreference in 2 texts", *headings])
    page.get_by_role("navigation").get_by_role("link", name=headings[1]).click()
    expect(page.get_by_role("heading", name=headings[1])).to_be_in_viewport()
    page.locator("#text-2 mark").last.click()
    expect(place(page)).to_have_text(["", "2 of 2"])
    assert not scrolls_sideways(page)


def luminance(pixel):
    linear = [part / 3294 if part <= 10 else ((part / 255 + 0.055) / 1.055) ** 2.4 for part in pixel[:3]]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_strips_stand_out_and_axe_finds_nothing_serious(theme, page, visit):
    page.emulate_media(color_scheme=theme)
    visit(novel())
    for name in ("Bob", "Cy", "box0"):
        strip = Image.open(io.BytesIO(row(page, name).locator("svg").screenshot()))
        shades = [luminance(strip.getpixel((x, strip.height - 3))) + 0.05 for x in range(1, strip.width - 1)]
        assert max(shades) / min(shades) >= 2.5
    page.locator("mark").first.click()
    assert serious_findings(page) == []


def test_cells_of_a_notebook_each_work_and_scroll_by_themselves(page):
    book = novel()
    page.set_content(spancoref.show(book.text, book.result)._repr_html_() * 2)
    row(page, "Cy").first.locator(".sc-name").click()
    page.keyboard.press("n")
    expect(place(page)).to_have_text(["2 of 20", ""])
    expect(page.locator(".sc-current")).to_be_in_viewport()
    assert page.evaluate("scrollY") == 0


def test_the_page_of_resolve_works_without_anything_else(page, cli, tmp_path):
    files = [tmp_path / folder / "x.txt" for folder in "ab"]
    for file in files:
        file.parent.mkdir()
        file.write_text("Ann hid her key.")
    assert cli("resolve", *files, "--model", "rules", "--output", tmp_path / "page.html")[0] == 0
    page.goto((tmp_path / "page.html").as_uri())
    assert len(set(page.locator("h2").all_inner_texts())) == page.locator("nav a").count() == 2
    page.locator("mark", has_text="Ann").first.click()
    expect(place(page).first).to_have_text("1 of 2")
    assert page.outside == []
