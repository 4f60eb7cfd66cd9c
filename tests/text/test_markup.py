import random
import textwrap

import pytest
from markdown_it import MarkdownIt

import spancoref
from spancoref.text.words import split_text

PRONOUNS = {"it", "its", "he", "him", "she", "her", "they", "them"}


def free_pronouns(text):
    passage = split_text(text)
    return [word for i, word in enumerate(passage.words) if word.lower() in PRONOUNS and i not in passage.verbatim]


def sentences(text):
    passage = split_text(text)
    return [passage.slice((start, end - 1)) for start, end in passage.sentence_ranges]


@pytest.mark.parametrize(
    "code",
    [
        "`docker run -it ubuntu`",
        "`` a ` it ``",
        "`echo it\nand it`",
        "docker run -it ubuntu",
        "\n\n    for it in jobs: run(it)\n\n",
        "\n\n\tmake it\n\n",
        "\n\n    # it is slow, so keep it\n    x = 1\n\n    return it\n\n",
        "\n```python\nit = 1\n\nIt is so.\n```\n",
        "\n~~~\nIt is so.\n~~~\n",
        "\n- ```\n  it\n  ```\n",
        "\n> ```\n> it\n\n",
        "\n$ cat it\n",
        "\n>>> next(it)\n",
        "\n\n[it]: /a/it\n\n",
        "https://example.org/it?q=her",
        "example.org/it",
        "docs/it/its.md",
        "/usr/it",
        "~/it",
        r"C:\Users\her\it.txt",
        "it.her@example.org",
        "it.md, it_count and it.next()",
        "[a page](it)",
        '<a href="it" title="see it">',
        "<!-- drop it -->",
        "<code>use it</code>",
        "(he/him)",
        "She/Her",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_code_and_addresses_hold_no_pronouns(code, line_end):
    text = f"They saw {code} They left.".replace("\n", line_end)
    assert free_pronouns(text) == ["They", "They"]
    mentions = spancoref.load("rules").predict(text)["mentions"]
    assert [mention["text"] for mention in mentions if mention["text"].lower() in PRONOUNS] == ["They", "They"]


@pytest.mark.parametrize(
    "text",
    [
        "A letter:\n\n    Ann is well, and she sends\n    her love.\n\nSo it ran.",
        "    Ann left (at noon). She was late.\n\n    Then it rained.",
        "A song:\n\n    The moon, it shines\n    upon her face\n\nIt ended.",
        "1. Open the lid.\n\n    It is heavy, so see `a --b=c` first.",
        "- a box\n    - it is red",
        "She left.\n\n~~~\n\nHe stayed.\n\n~~~\n\nIt rained.",
        "``Take it,'' she said. ``It is mine.''",
        "`Take it,' she said. `It is mine.'",
        "Ann`s sure it isn`t so.",
        "If a < b and it > c, he/she wins--it is so.",
        "A ` is alone, and it stays.\n\nSo is it, `",
    ],
)
def test_prose_stays_prose(text):
    passage = split_text(text)
    assert not [passage.words[word] for word in passage.verbatim if passage.words[word].lower() in PRONOUNS]
    assert free_pronouns(text)


BLOCKS = [
    "Ann saw it and `use it` there.",
    "# About it",
    "Under it\n========",
    "- one of them\n- `it` and her\n  - under it",
    "1. Take it.\n2. Drop it.",
    "> She said\n> that `it` works.",
    "> ```\n> run it\n> ```",
    "```sh\nrun it\n\n# stop it\n```",
    "````\n```\nit\n```\n````",
    "So:\n\n    x = f(it)\n    print(it)",
    "| Key | About it |\n|---|---|\n| `it` | He sets it |",
    "See [her page](https://a.org/it 'x') or <b class=\"it\">him</b>.",
    "***",
]


@pytest.mark.parametrize("seed", range(40))
def test_prose_and_blocks_are_those_of_a_markdown_parser(seed):
    text = "\n\n".join(random.Random(seed).choices(BLOCKS, k=6))
    blocks = [token for token in MarkdownIt("commonmark").enable("table").parse(text) if token.type == "inline"]
    prose = [" ".join(child.content for child in block.children if child.type == "text") for block in blocks]
    expected = [[word for word in block.replace(".", " ").split() if word.lower() in PRONOUNS] for block in prose]

    passage = split_text(text)
    found = [
        [
            w
            for i, w in enumerate(passage.words[start:end], start)
            if w.lower() in PRONOUNS and i not in passage.verbatim
        ]
        for start, end in passage.sentence_ranges
    ]
    assert list(filter(None, found)) == list(filter(None, expected))  # each block here is one sentence


@pytest.mark.parametrize(
    "expected",
    [
        ["# The pump", "It hums"],
        ["Bring:", "- a pump", "- a hose that is\n  long", "Both leak"],
        ["1. Open it.", "2. Shut it"],
        ["> Dana\n> Whitfield called.", "> She is away", "Thanks"],
        ["<li>A pump</li>", "<li>A hose</li>"],
        ["Run `a. B` now"],
        ["**It leaks.**", "Stop"],
    ],
)
def test_blocks_end_sentences(expected):
    assert sentences("\n".join(expected)) == expected


def test_cells_end_sentences():
    assert sentences("Part | Use\n--- | ---\nPump | `a|b` only") == [
        "Part",
        "| Use",
        "--- | ---",
        "Pump",
        "| `a|b` only",
    ]


@pytest.mark.parametrize("width", range(56, 80))
def test_wrapping_makes_no_list(width):
    text = "The miller - who had never left the valley - sold his mill to the parish in 1884. He left it. " * 5
    assert [" ".join(sentence.split()) for sentence in sentences(textwrap.fill(text, width))] == sentences(text)


def test_inline_code_may_be_a_mention_and_is_no_quotation():
    passage = split_text('Call `f("a")` now')
    assert passage.words[1] == passage.words[-2] == "`"
    assert passage.verbatim == set(range(2, len(passage) - 2))
    assert not any(passage.quotation_of)


def test_a_span_on_one_line_has_no_quote_marks():
    passage = split_text("> > Dana\r\n> > Whitfield's dog")
    assert passage.on_one_line((2, len(passage) - 1)) == "Dana Whitfield's dog"
