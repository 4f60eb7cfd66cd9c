import pytest
from hypothesis import given
from hypothesis import strategies as st

from spancoref.text.quotations import find_quotations
from spancoref.text.words import split_text


def quoted(text):
    passage = split_text(text)
    return [passage.slice(span) for span in find_quotations(passage)]


@pytest.mark.parametrize("marks", ['""', "“”", "''", "‘’", "«»"])
def test_any_marks(marks):
    first, second = (marks[0] + words + marks[1] for words in ("I can't,", "it's the boys' room."))
    assert quoted(f"{first} said Ann's aunt, {second} They left.") == [first, second]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('He began: "One day.\n\n"Then another."\n\n"No," I said.', ['"One day.\n\n"Then another."', '"No,"']),
        ("\"She said 'go' to me.\" He went.", ["\"She said 'go' to me.\""]),
        ('"It is never closed.\n\nThe end came.', ['"It is never closed.']),
        ('"_Mon ami_--" He stopped.', ['"_Mon ami_--"']),
        ("Give 'em the girls' coats.\n\nIt is 6\" long.", []),
        ('Run `echo "hi"` now.', []),
    ],
)
def test_hard_cases(text, expected):
    assert quoted(text) == expected


@given(st.lists(st.sampled_from(['"', "'", "“", "”", " ", "\n\n", "Ann", "go", ".", "'s"])).map("".join))
def test_quotations_never_overlap(text):
    edges = [edge for start, end in find_quotations(split_text(text)) for edge in (start, end + 0.5)]
    assert edges == sorted(edges)
