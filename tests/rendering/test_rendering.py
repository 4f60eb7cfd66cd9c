import re
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

import spancoref
from spancoref.data import Document
from spancoref.rendering import show_rewritten
from spancoref.rendering.layout import render_marked
from spancoref.rendering.report import render_report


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
    html = spancoref.show(text, result_of(text, clusters)).html
    page = Page(html[html.index('<div class="sc-text') : html.index('<div class="sc-side')])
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


@pytest.mark.parametrize(
    ("paragraph", "flows"),
    [
        ("It was late in the autumn when the carrier brought the first of\nthe letters.", True),
        ("It was late in the autumn when the carrier brought the first of\r\nthe letters.", True),
        ("It was late in the autumn when the carrier brought it to Mr.\nHale.\n\nShe\nran.", True),
        ("It was late in the autumn when the carrier brought the letter.\nIt was wet.", False),
        ("The wind is up,\nthe boats are in", False),
        ("Ann: did you get the parcel that I sent you on Monday or not\nBob: yes", False),
        ("- a parcel that the carrier brought on the first Monday of May\n- a letter", False),
        ("for parcel in carrier.parcels(since=monday, until=friday):\n    open(parcel)", False),
    ],
)
def test_only_lines_that_were_broken_at_a_fixed_width_flow(paragraph, flows):
    assert ("sc-wrapped" in render_marked(paragraph, [], "Text")) == flows


def test_replaced_and_left_pronouns_are_marked_where_they_stand_in_the_rewritten_text():
    edits = [
        {"start": 0, "end": 3, "original": "She", "replacement": "Annabel"},
        {"start": 15, "end": 18, "original": "him", "replacement": "Al"},
    ]
    left = [{"start": start, "end": start + 2, "text": "it", "reason": "no name"} for start in (9, 23)]
    html = show_rewritten("She gave it to him for it.", {"edits": edits, "left": left}).html
    assert re.findall(r'data-tip="(.*?)">(.*?)<', html) == [
        ("was “She”", "Annabel"),
        ("left as it is: no name", "it"),
        ("was “him”", "Al"),
        ("left as it is: no name", "it"),
    ]
    assert "Annabel gave it to Al for it.Left, no name: “it” ×2" in Page(html).text
