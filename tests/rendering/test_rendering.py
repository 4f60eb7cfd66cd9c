from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

import spancoref
from coref_metric.coref_scores import count_document
from spancoref.data import Document
from spancoref.rendering.marks import render_text
from spancoref.rendering.report import render_report
from spancoref.scoring.error_analysis import bootstrap_intervals, find_errors


class Page(HTMLParser):
    """Collects the text, the tags, and the text inside each mention's marks."""

    def __init__(self, html):
        super().__init__()
        self.text, self.tags, self.open, self.marked = "", [], [], {}
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        if tag == "mark":
            self.open.append(tuple(int(dict(attributes)[f"data-{key}"]) for key in ("start", "end", "cluster")))

    def handle_endtag(self, tag):
        if tag == "mark":
            self.open.pop()

    def handle_data(self, data):
        self.text += data
        for mention in self.open:
            self.marked[mention] = self.marked.get(mention, "") + data


def result_of(text, clusters):
    listed = [[{"start": s, "end": e, "text": text[s:e], "score": 1} for s, e in cluster] for cluster in clusters]
    return {
        "mentions": [mention for cluster in listed for mention in cluster],
        "clusters": [{"id": n, "representative": c[0], "mentions": c} for n, c in enumerate(listed)],
        "antecedents": [{"mention": c[1], "antecedent": c[0], "probability": 0.5} for c in listed if len(c) > 1],
    }


@given(st.data())
def test_nested_and_crossing_mentions_mark_exactly_their_text_which_appears_once(data):
    text = data.draw(st.text("ab <>&\"'\r\n🎉", min_size=2, max_size=20))
    span = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted).map(tuple)
    spans = data.draw(st.lists(span, unique=True, max_size=8))
    clusters = [cluster for cluster in (spans[::2], spans[1::2]) if cluster]
    page = Page(render_text(text, result_of(text, clusters)))
    assert (page.text, page.open) == (text, [])
    assert page.marked == {(s, e, n): text[s:e] for n, cluster in enumerate(clusters) for s, e in cluster}


def test_users_text_stays_text_in_a_notebook_and_in_a_report():
    text = '"><img src=x> </script><b>'
    view = spancoref.show(text, result_of(text, [[(0, 13), (14, 26)]]))
    document = Document("<img>", [text.split()], [[(0, 1), (2, 2)]])
    for html in (view._repr_html_(), view.page("<img>"), "".join(render_report("<img>", [document], [document]))):
        assert "mark" in Page(html).tags and "img" not in Page(html).tags and Page(html).tags.count("script") == 1
    with pytest.raises(ValueError, match="not of this text"):
        spancoref.show("another text", result_of(text, [[(0, 13)]]))


SENTENCES = [["Ann", "met", "the", "cook"], ["She", "fed", "him"], ["Rain", "fell"], ["Ann", "ran"]]
GOLD = Document("poor", SENTENCES, [[(0, 0), (4, 4), (9, 9)], [(2, 3), (6, 6)]])
PREDICTED = Document("poor", SENTENCES, [[(0, 0), (4, 4), (6, 6)], [(7, 7)], [(9, 9)]])


def test_errors_are_sorted_by_kind_type_and_distance():
    assert {(e.kind, e.span, e.mention_type, e.distance) for e in find_errors(GOLD, PREDICTED)} == {
        ("missed mention", (2, 3), "other phrase", "first mention"),
        ("extra mention", (7, 7), "name", "first mention"),
        ("split entity", (9, 9), "name", "2–3 sentences"),
        ("merged entity", (6, 6), "pronoun", "same sentence"),
    }
    assert find_errors(GOLD, GOLD) == []


def test_bootstrap_intervals_match_the_binomial():
    hit, miss = count_document([[(0, 0)]], [[(0, 0)]]), count_document([[(0, 0)]], [])
    # 50 of 100: the normal approximation gives 50 ± 1.96 × 5.
    assert bootstrap_intervals([hit, miss] * 50)["mention_recall"] == pytest.approx((40.2, 59.8), abs=1.5)


def test_the_report_lists_the_worst_document_first():
    good = Document("good", SENTENCES, GOLD.clusters)
    text = Page("".join(render_report("Report", [good, GOLD], [good, PREDICTED]))).text
    assert text.index(" poor ") < text.index("missed mention: 1") < text.index("100.0 good no errors")
