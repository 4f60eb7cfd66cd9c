"""What grammar rules out stays apart, however sure the head is. `[words|1]` marks a mention."""

import pytest
from marked import read_marked
from scripted import found_at

from spancoref.linking.decisions import Judge
from spancoref.linking.linker import Linker
from spancoref.text.words import covering_span, split_text


def joins_the_first(marked):
    """Whether the second mention joins the first, when the head links every later one to that."""
    text, (mentions,) = read_marked(marked)
    passage = split_text(text)
    spans = sorted(covering_span(passage.offsets, *mention) for mention in mentions)
    found = found_at(passage, spans, {index: {0: 0.99} for index in range(1, len(spans))})
    first, second, *_ = Linker(Judge(None)).link(passage, found)
    return first.entity == second.entity


@pytest.mark.parametrize(
    "marked",
    [
        "[Ida Moss|1] came. [She|1] had never liked [Ida|1].",
        "We met [[his|1] cousin|1].",
        "[The bike|1] is not [hers|1].",
        "We hear that [the farm|1] will be [his|1] in May.",
    ],
)
def test_two_entities(marked):
    assert not joins_the_first(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "[Ida Moss|1] came. [She|1] was called [Ida|1].",
        "[Ida Moss|1] came. [She|1] found [Ida|1]'s Bakery shut.",
        "[Ida Moss|1] came. [She|1] smiled when [Ida|1] was announced.",
        "We met [[his|1] Majesty|1].",
        "[Ivo Moss|1] is [his|1] own cook.",
    ],
)
def test_one_entity(marked):
    assert joins_the_first(marked)
