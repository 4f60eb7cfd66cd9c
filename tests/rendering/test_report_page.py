"""The report, in a real browser."""

# ruff: noqa: F811  (fixtures are imported)

import pytest
from browsing import PHONE, browser, new_page, page, scrolls_sideways, serious_findings  # noqa: F401
from playwright.sync_api import expect

from spancoref.data import Document
from spancoref.rendering.report import render_report

SENTENCES = [["Ann", "met", "the", "cook"], ["She", "fed", "him"], ["Rain", "fell"], ["Ann", "ran"]]
GOLD = Document("poor", SENTENCES, [[(0, 0), (4, 4), (9, 9)], [(2, 3), (6, 6)]])
PREDICTED = Document("poor", SENTENCES, [[(7, 7)], [(9, 9)], [(0, 0), (4, 4), (6, 6)]])
FAIR = Document("fair", SENTENCES, GOLD.clusters), Document("fair", SENTENCES, [*GOLD.clusters, [(8, 8)]])


@pytest.fixture
def visit(page, tmp_path):
    def open_page(*pairs, **options):
        html = "".join(render_report("Report", *zip(*pairs, strict=True), **options))
        (tmp_path / "report.html").write_text(html, encoding="utf-8")
        page.goto((tmp_path / "report.html").as_uri())

    return open_page


def test_each_error_is_marked_with_next_and_previous(page, visit):
    visit(FAIR, (GOLD, PREDICTED))
    worst, current = page.locator("details").first, page.locator(".sc-current")
    errors = [("the cook", "Missed"), ("him", "Merged"), ("Rain", "Extra"), ("Ann", "Split")]
    for number, (words, kind) in enumerate(errors, 1):
        worst.get_by_role("button", name="Next").click()
        expect(worst.locator(".sc-place")).to_have_text(f"{number} of 4")
        expect(worst.locator(".sc-detail")).to_contain_text(f"“{words}” · {kind}")
        expect(current).to_be_in_viewport()
    worst.get_by_role("button", name="Previous").click()
    expect(current).to_have_text("Rain")
    worst.locator("[data-column=Predicted] mark", has_text="him").click()
    expect(worst.locator(".sc-detail")).to_contain_text("predicted as “Ann”, but is another entity, “the cook”")


def test_a_wrong_link_inside_a_merged_entity_is_marked_too(page, visit):
    chain = [(0, 0), (2, 3), (4, 4)]
    gold = Document("a", SENTENCES, [[(0, 0), (4, 4)], [(2, 3)]])
    visit((gold, Document("a", SENTENCES, [chain], links=[(chain[1], chain[0]), (chain[2], chain[1])])))
    expect(page.locator(".sc-flag")).to_have_text(["the cook", "She"])
    expect(page.locator("summary")).to_contain_text("merged entity: 1, wrong link: 1")


def test_a_bar_leads_to_its_cases_and_a_case_to_its_place(page, visit):
    visit(FAIR, (GOLD, PREDICTED))
    cases = page.locator("#cases li b")
    page.get_by_role("button", name="pronoun 1").press("Enter")
    expect(cases).to_have_text(["him"])
    page.get_by_role("button", name="extra mention 2").click()
    expect(cases).to_have_text(["Rain", "fell"])
    cases.last.click()
    expect(page.locator("details").last.locator(".sc-current")).to_have_text("fell")
    expect(page.locator(".sc-current")).to_be_in_viewport()


def test_an_entity_has_one_colour_on_both_sides(page, visit):
    visit((GOLD, PREDICTED))

    def colour(side, words):
        mark = page.locator(f"[data-column={side}] mark", has_text=words).first
        return mark.evaluate("mark => getComputedStyle(mark).borderBottomColor")

    assert colour("Gold", "She") == colour("Predicted", "She") == colour("Predicted", "him") != colour("Gold", "him")


def test_the_page_names_the_model_data_and_options(page, cli, tmp_path):
    (data := tmp_path / "key.jsonl").write_text(
        '{"sentences": [["Ann", "hid", "her", "key"]], "clusters": [[[0,0]]]}\n'
    )
    assert cli("evaluate", data, "--model", "rules", "--gold-mentions", "--report", tmp_path / "r.html")[0] == 0
    page.goto((tmp_path / "r.html").as_uri())
    for fact in ("rules", "key.jsonl", "Scheme", "gold"):
        expect(page.locator(".settings")).to_contain_text(fact, ignore_case=True)
    expect(page.locator("body")).to_contain_text("no interval")
    assert page.outside == []


@pytest.mark.parametrize("keep_singletons", [True, False])
def test_a_perfect_document_without_links_ranks_best(keep_singletons, page, visit):
    lone = Document("lone", SENTENCES, [[(0, 0)], [(2, 3)]])
    nearly = Document("fair", SENTENCES, [[(0, 0), (4, 4)], [(2, 3), (6, 6)], [(9, 9)]])
    visit((lone, lone), (FAIR[0], nearly), (GOLD, PREDICTED), keep_singletons=keep_singletons)
    expect(page.locator("summary .id")).to_have_text(["poor", "fair", "lone"])
    expect(page.locator("summary").last).to_have_text("100.0 lone no errors")


def test_a_gold_span_in_two_clusters_makes_no_false_error(page, visit):
    twice = Document("twice", SENTENCES, [[(0, 0), (4, 4)], [(2, 3), (4, 4), (6, 6)]])
    visit((twice, Document("twice", SENTENCES, [[(0, 0), (4, 4)], [(2, 3), (6, 6)]])))
    expect(page.locator("summary")).to_have_text("100.0 twice no errors")
    expect(page.locator(".sc-flag")).to_have_count(0)


def test_mentions_that_match_by_head_are_no_errors_and_share_a_colour(page, visit):
    visit(
        (Document("a", SENTENCES, [[(0, 0)], [(2, 3)]]), Document("a", SENTENCES, [[(3, 3)], [(0, 0)]])), match="head"
    )
    expect(page.locator("summary")).to_have_text("100.0 a no errors")
    page.locator("mark", has_text="the cook").hover()
    expect(page.locator(".sc-lit")).to_have_text(["the cook", "cook"])


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_it_fits_a_phone_and_axe_finds_nothing_serious(theme, page, visit):
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size(PHONE)
    visit(*[FAIR] * 4, (GOLD, PREDICTED), settings={"Data": "a/long/path" * 9})
    page.get_by_role("button", name="extra mention").click()
    assert not scrolls_sideways(page) and serious_findings(page) == []
