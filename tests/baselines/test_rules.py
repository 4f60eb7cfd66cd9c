"""The rule baseline, sieve by sieve."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import spancoref
from spancoref.baselines.profiles import EntityType, profile
from spancoref.text.mention import Kind
from spancoref.text.words import split_text

RULES = spancoref.load("rules")


def clusters(text, **options):
    result = RULES.predict(text, singletons=False, **options)
    return [[mention["text"] for mention in cluster["mentions"]] for cluster in result["clusters"]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The baker shut the shop. She went home.", [["The baker", "She"]]),
        ("John met Mary. She thanked him.", [["John", "him"], ["Mary", "She"]]),
        ("The miners found a lamp. They lit it.", [["The miners", "They"], ["a lamp", "it"]]),
        ("We saw an old mill. The mill was empty.", [["an old mill", "The mill"]]),
        ("Ada Lovelace wrote. Then Ada slept.", [["Ada Lovelace", "Ada"]]),
        ("We joined the United Nations. The UN grew.", [["the United Nations", "The UN"]]),
        ("Mr. Bell came. Mrs. Bell left. Mr. Bell sat.", [["Mr. Bell", "Mr. Bell"]]),
        ('Ann said, "I lost my key."', [["Ann", "I", "my"]]),
        ('"I see you." "I hear you."', [["I", "you"], ["you", "I"]]),
        ("A storm came. It seems odd.", []),
    ],
)
def test_links(text, expected):
    assert clusters(text) == expected


def test_speakers_schemes_and_threshold():
    assert clusters("I lost my key. I found it.", speakers=["A", "B"]) == [["I", "my"], ["my key", "it"]]
    assert clusters("The baker lost her key. It fell.", scheme="litbank") == [["The baker", "her"]]
    assert clusters("Ann came. She sat. Ann left.", threshold=0.8) == [["Ann", "Ann"]]


@pytest.mark.parametrize(
    ("phrase", "head", "gender", "plural", "type"),
    [
        ("the old mayor of York", "mayor", None, False, EntityType.PERSON),
        ("her sisters", "sisters", Kind.FEMININE, True, EntityType.PERSON),
        ("Mrs. Jones", "jones", Kind.FEMININE, False, EntityType.PERSON),
        ("two cities", "cities", None, True, EntityType.PLACE),
        ("a spoon", "spoon", None, False, EntityType.THING),
    ],
)
def test_profiles(phrase, head, gender, plural, type):
    passage = split_text(phrase)
    found = profile(passage, (0, len(passage) - 1))
    assert (found.head_word, found.gender, found.plural, found.category) == (head, gender, plural, type)


@given(st.lists(st.text(max_size=4) | st.sampled_from([" she ", " I ", '"', " the ", "Ann", "'s", " said ", ". "])))
def test_mentions_are_slices_and_links_point_back_inside_their_cluster(parts):
    text = "".join(parts)
    result = RULES.predict(text)
    assert all(text[mention["start"] : mention["end"]] == mention["text"] for mention in result["mentions"])
    for link in result["antecedents"]:
        assert result["mentions"].index(link["antecedent"]) < result["mentions"].index(link["mention"])
        assert any(link["mention"] in c["mentions"] and link["antecedent"] in c["mentions"] for c in result["clusters"])


def test_the_command_line_needs_no_torch():
    code = "import sys; sys.modules['torch'] = None; from spancoref.cli import main; main()"
    options = ["resolve", "--model", "rules", "--text", "Ann left. She slept.", "--format", "rewrite"]
    done = subprocess.run([sys.executable, "-c", code, *options], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("Ann left. Ann slept.\n", "")
