"""The narrator's word on who speaks outweighs the turns. `[Ann|1]` marks a mention."""

import pytest
from marked import read_marked
from scripted import found_at

from spancoref.linking.decisions import DEFAULT_WEIGHTS, Judge
from spancoref.linking.linker import Linker
from spancoref.linking.results import build_result
from spancoref.text.words import covering_span, split_text

# Under these, whoever spoke the turn before would always speak again.
WEIGHTS = {
    **DEFAULT_WEIGHTS,
    "speaker": {"tagged": 2.0, "turn -1 unbroken, speaks": 9.0},
}


def speakers_after_bob(marked):
    text, clusters = read_marked(f'"Come in," said [Bob|1].\n\n{marked}')
    passage = split_text(text)
    spans = sorted(covering_span(passage.offsets, *mention) for cluster in clusters for mention in cluster)
    result = build_result(passage, Linker(Judge(WEIGHTS)).link(passage, found_at(passage, spans, {})))
    return [result["clusters"][quotation["speaker"]]["name"] for quotation in result["quotations"][1:]]


@pytest.mark.parametrize(
    ("marked", "speakers"),
    [
        ('"No," said [Ann|2].', ["Ann"]),
        ("‘No’, sniffed [Ann|2].", ["Ann"]),
        ('"Why not?" put in [the cook|2].', ["the cook"]),
        ('"No," added [Ann|2], with a sigh, "never."', ["Ann", "Ann"]),
        ('"No," said [[Ann|2]\'s cook|3].', ["Ann's cook"]),
    ],
)
def test_a_tag_names_the_speaker(marked, speakers):
    assert speakers_after_bob(marked) == speakers


@pytest.mark.parametrize(
    "marked",
    [
        'The film, "Rain," starred [Ann|2].',
        '"Rain" starred [Ann|2].',
        '"No!" Startled, [Ann|2] left.',
        '"No," seemed to [Ann|2] a poor answer.',
    ],
)
def test_other_words_after_a_quotation_are_no_tag(marked):
    assert speakers_after_bob(marked) == ["Bob"]
