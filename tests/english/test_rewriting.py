"""The rewriter on given clusters. `[words|1]` marks a mention of entity 1."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spancoref import rewrite_text
from spancoref.english.phrases import describe
from spancoref.english.rewriting import Rewriter, apply_edits
from spancoref.linking.resolution import ResolvedMention, confident_clusters
from spancoref.text.mention import Kind
from spancoref.text.words import split_text


def rewrite(marked, **options):
    text, starts, clusters = "", [], {}
    for match in re.finditer(r"\[|\|(\d)\]|.", marked, re.DOTALL):
        if match[0] == "[":
            starts.append(len(text))
        elif match[1]:
            clusters.setdefault(match[1], []).append((starts.pop(), len(text)))
        else:
            text += match[0]
    return text, rewrite_text(text, list(clusters.values()), **options)


CASES = """
[The nurse|1] packed [her|1] herbs. We thanked [her|1]. => The nurse packed the nurse's herbs. We thanked the nurse.
[The miners|1] lost [their|1] lamps. => The miners lost the miners' lamps.
[The farmer|1] sold [[his|1] tractor|2]. [It|2] was rusty. => The farmer sold the farmer's tractor. The farmer's tractor was rusty.
We hired [a plumber|1]. [He|1] came early. => We hired a plumber. The plumber came early.
[The kettle|1] boiled, so I lifted [it|1]. => The kettle boiled, so I lifted the kettle.
[NASA|1] grew, so I joined [it|1]. => NASA grew, so I joined NASA.
[Rose|1] left, so a rose fell on [her|1]. => Rose left, so a rose fell on Rose.
I use [eBay|1]. [It|1] works. => I use eBay. eBay works.
Before [she|1] spoke, [the judge|1] sighed. => Before the judge spoke, the judge sighed.
[The cooks|1] left. [They|1]'re tired. => The cooks left. The cooks are tired.
[The Harbour Trust (founded long ago), a small charity,|1] met. [It|1] voted. => The Harbour Trust (founded long ago), a small charity, met. The Harbour Trust voted.
[Ann|1] left. [She|1]’s been ill, [she|1]’s pale and [she|1]’ll rest [her|1] eyes. => Ann left. Ann has been ill, Ann is pale and Ann will rest Ann’s eyes.
[Bo|1] said [he|1]'d eaten and [he|1]'d go. => Bo said Bo had eaten and Bo would go.
[James|1] lost [his|1] hat. It was [his|1]. => James lost James's hat. It was James's.
[The children|1] say the toys are [theirs|1]. => The children say the toys are the children's.
[Ann 's|1] cat bit [her|1] badly. => Ann 's cat bit Ann badly.
[Ann|1] came. We gave [her|1] a pen and let [her|1] go. => Ann came. We gave Ann a pen and let Ann go.
[Ann|1] came. We gave [[her|1] keys|2] away. => Ann came. We gave Ann's keys away.
[A student|1] rang. [They|1] are late, [they|1] don't care and [they|1]'ve left. => A student rang. The student is late, the student doesn't care and the student has left.
[Two students|1] knocked, but [they|1] were late. => Two students knocked, but the two students were late.
[The man who sold [his|1] boat|1] wept. [He|1] left. => The man who sold the man's boat wept. The man left.
[Tom, Ida and Sam|1] ate. [They|1] left. => Tom, Ida and Sam ate. Tom, Ida and Sam left.
[Ada Lovelace|1] wrote. [Lovelace|1] was read. [She|1] smiled. => Ada Lovelace wrote. Lovelace was read. Ada Lovelace smiled.
[Farmers|1] struck, as farmers do. We fed [them|1]. => Farmers struck, as farmers do. We fed farmers.
[Acme Inc.|1] failed, so we bought [it|1]. => Acme Inc. failed, so we bought Acme Inc.
"""
UNCHANGED = """
[He|1] left. [His|1] coat stayed.
[Ann|1] hurt [herself|1].
"[I|1] see [you|2]," [Ann|1] told [Bo|2].
[She|1] is [a doctor|1].
[Everyone|1] lost [their|1] hat.
[A student|1] rang. [They|1] walk slowly.
[Ann|1] came. We gave [her|1] flowers.
[The soup|1] is hot, isn't [it|1]?
"[My sister|1] left," said Bo. [She|1] was late.
[老师|1]来了。[她|1]笑了。
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_replacements(case):
    marked, expected = case.split(" => ")
    assert rewrite(marked)[1] == expected


@pytest.mark.parametrize("marked", UNCHANGED.strip().splitlines())
def test_what_stays(marked):
    text, rewritten = rewrite(marked)
    assert rewritten == text


def test_white_space_stays_but_is_not_copied():
    assert (
        rewrite("[The old\r\n baker|1]  left.\n\t[She|1]\xa0ran. ")[1]
        == "The old\r\n baker  left.\n\tThe old baker\xa0ran. "
    )


def test_all_pronouns_on_request():
    marked = "[Ann|1] wrote: [I|1] am proud of [myself|1] and [my|1] dog."
    assert rewrite(marked, all_pronouns=True)[1] == "Ann wrote: Ann is proud of Ann and Ann's dog."


def test_a_weak_link_cuts_off_every_pronoun_behind_it():
    ann = ResolvedMention((0, 0), 0, Kind.NAME, 1, 0)
    she = ResolvedMention((3, 3), 3, Kind.FEMININE, 1, 0, ann.span, 0.6)
    her = ResolvedMention((5, 5), 5, Kind.FEMININE, 1, 0, she.span, 0.99)
    assert confident_clusters([ann, she, her], 0.5) == [[ann, she, her]]
    assert confident_clusters([ann, she, her], 0.7) == [[ann], [she, her]]


@given(st.data())
def test_any_clusters_give_ordered_edits_that_start_at_pronouns(data):
    vocabulary = "he She her their it They they're it's I the A Ann dogs and , . \" ( of who are not 's - /".split()
    passage = split_text(" ".join(data.draw(st.lists(st.sampled_from(vocabulary), min_size=1, max_size=14))))
    last = len(passage) - 1
    span = st.tuples(st.integers(0, last), st.sampled_from([0, 0, 0, 1, 3])).map(lambda s: (s[0], min(last, sum(s))))
    spans = data.draw(st.lists(span, unique=True, max_size=12))
    clusters = [[describe(passage, span) for span in sorted(spans[half::2])] for half in (0, 1)]
    edits = Rewriter(passage, clusters, data.draw(st.booleans())).edits()
    edges = [edit[key] for edit in edits for key in ("start", "end")]
    assert edges == sorted(edges)
    assert all(re.match(r"(?i)(he|she|her|their|it|they|i)\b", edit["original"]) for edit in edits)
    assert apply_edits(passage.text, [{**edit, "replacement": edit["original"]} for edit in edits]) == passage.text
