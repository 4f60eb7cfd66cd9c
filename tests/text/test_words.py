import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spancoref.text.passage import Passage
from spancoref.text.words import split_text


def sentences(text):
    passage = split_text(text)
    return [" ".join(passage.words[start:end]) for start, end in passage.sentence_ranges]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Dr. Reyes met J. K. Bell in the U.S. on Monday. She left.",
            ["Dr. Reyes met J. K. Bell in the U.S. on Monday .", "She left ."],
        ),
        ("He left the U.S. She stayed.", ["He left the U.S.", "She stayed ."]),
        (
            'The ferry (built 1961--1963) sank.It was "old".',
            ["The ferry ( built 1961 -- 1963 ) sank .", 'It was " old " .'],
        ),
        (
            "“Why?” she asked. “I don’t know.” So did I. Ann’s gone.",
            ['" Why ? " she asked .', '" I do n\'t know . "', "So did I .", "Ann 's gone ."],
        ),
        ("A title\r\n \r\nOne line\r\nand its rest", ["A title", "One line and its rest"]),
        (
            "It cost $3.50, see https://a.org/x. O'Neil's dogs' bowls",
            ["It cost $ 3.50 , see https://a.org/x .", "O'Neil 's dogs ' bowls"],
        ),
        ("Rene\u0301e left", ["Renée left"]),
        ("老师来了。她笑了。", ["老 师 来 了 。", "她 笑 了 。"]),
        ("my dog ran. she is fast", ["my dog ran .", "she is fast"]),
    ],
)
def test_words_and_sentences(text, expected):
    assert sentences(text) == expected


def test_hard_wrapping_changes_nothing():
    text = "The old miller, who had never left the valley, sold his mill to Mr. Brown in the spring. " * 4
    assert sentences(textwrap.fill(text, 70)) == sentences(text)


@given(st.text(st.characters() | st.sampled_from(" \n.'s’\"-@")))
def test_words_hold_every_visible_character_once(text):
    passage = split_text(text)
    edges = [edge for word in passage.offsets for edge in word]
    assert edges == sorted(edges) and all(start < end for start, end in passage.offsets)
    visible = "".join(character for character in text if not character.isspace() and character not in "\u200b\ufeff")
    assert "".join(text[start:end] for start, end in passage.offsets) == visible


@pytest.mark.parametrize(
    "words", ["\" Do n't , \" said Ann 's son ( age 9 ) .", "`` Do n't , '' said Ann ’s son -LRB- age 9 -RRB- ."]
)
def test_split_words_reach_the_encoder_as_running_text(words):
    passage = Passage.from_sentences([words.split()])
    text = "".join(" " * space + word for word, space in zip(passage.words, passage.spaces, strict=True))
    assert text == " \"Don't,\" said Ann's son (age 9)."


@pytest.mark.parametrize("marks", ['""', "“”", "''", "‘’"])
def test_quotations_are_numbered(marks):
    passage = split_text("{0}The boys' hats,{1} said Ann, {0}are here.{1} Go.".format(*marks))
    numbers = dict(zip(passage.words, passage.quotation_of, strict=True))
    assert [numbers[word] for word in ("The", "hats", "said", "here", "Go")] == [1, 1, 0, 2, 0]


def test_a_terminals_colour_codes_are_in_no_word():
    assert sentences("\x1b[1;32mMary Stone\x1b[0m left. She slept.") == ["Mary Stone left .", "She slept ."]
