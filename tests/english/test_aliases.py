"""What an entity is called in a list, on given clusters."""

import pytest
from marked import read_marked

from spancoref.english.aliases import name_and_aliases
from spancoref.english.naming import representative
from spancoref.english.phrases import describe
from spancoref.text.words import covering_span, split_text


def called(marked):
    text, (cluster,) = read_marked(marked)
    passage = split_text(text)
    mentions = [describe(passage, covering_span(passage.offsets, *mention)) for mention in cluster]
    return name_and_aliases(passage, mentions, representative(passage, mentions))


def often(name, pronoun="he"):
    return f"We saw [{name}|1], and [{pronoun}|1] saw us. " * 12


@pytest.mark.parametrize(
    ("usual", "rest", "expected"),
    [
        ("Nino", "[Poor Nino|1] wept. Oh, [Poor Nino|1]!", ("Nino", [])),
        ("Nino", "[Thenceforth Nino|1] wept.", ("Nino", [])),
        ("Mr. Bell", "[Honest Bell|1] wept. [Honest Bell|1] is honest.", ("Mr. Bell", [])),
        ("Mr. Bell", "We told [Mr. Bell Miss Hay|1] knew.", ("Mr. Bell", [])),
        ("Mr. Bell", "We met [Mr. Bell of the Grange|1].", ("Mr. Bell", [])),
        ("Mr. Bell", "We met [that fellow Adam Bell|1].", ("Adam Bell", ["Mr. Bell"])),
        ("Mr. Bell", "[Adam Bell|1] signed.", ("Adam Bell", ["Mr. Bell"])),
        ("Nino", "We met [Nino Carli|1], by [Jove|1].", ("Nino Carli", ["Nino"])),
        ("Nino", "We met [Master Nino|1].", ("Nino", ["Master Nino"])),
        ("Little Tom", "We met [Tom|1].", ("Little Tom", ["Tom"])),
    ],
)
def test_a_character_has_its_proper_full_name(usual, rest, expected):
    assert called(often(usual) + rest) == expected


def test_a_part_of_a_place_is_not_its_name():
    assert called(often("Peru", "it") + "We left [Northern Peru|1].") == ("Peru", [])


def test_the_name_that_introduces_someone_may_be_a_word_too():
    assert called("[Mark Hay|1] left a mark. " + often("Hay")) == ("Mark Hay", ["Hay"])


def test_a_title_is_completed():
    assert called("[Mr.|1] and Mrs. Lund came. [He|1] ate.") == ("Mr. Lund", [])
