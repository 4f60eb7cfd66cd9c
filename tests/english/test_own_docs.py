"""The project's own Markdown, rewritten, differs only in the pronouns of its prose."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from spancoref import rewrite_text

ROOT = Path(__file__).parents[2]
PRONOUNS = {"Zorb": "he|him|his", "Zorba": "she|her|hers", "Zorbit": "it|its", "Zorbs": "they|them|their|theirs"}
NAME_OR_PRONOUN = re.compile(
    rf"(?i)\b(?:the )?(?:zorb\w*|{'|'.join(PRONOUNS.values())})\b(?:['’]\w*| (?:is|has|are|have)\b)*"
)


def all_but_pronouns(text):
    """What a Markdown parser sees. Only in running text is a pronoun the same as a name."""
    blocks = MarkdownIt("commonmark").enable("table").parse(text)
    return [
        (token.type, token.attrs, NAME_OR_PRONOUN.sub("", token.content) if token.type == "text" else token.content)
        for block in blocks
        for token in block.children or [block]
        if token.type != "image"
    ]


@pytest.mark.parametrize(
    "path", [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))], ids=lambda path: path.name
)
def test_only_the_pronouns_of_prose_change(path):
    """No model could do worse: here whatever is spelled like a pronoun has a name, in code too."""
    text = f"We like {', '.join(PRONOUNS)}. It is so.\n\n{path.read_text(encoding='utf-8')}"
    clusters = [
        [match.span() for match in re.finditer(rf"(?i)(?<![\w.'’/-])(?:{name}|{pronouns})(?![\w/-])", text)]
        for name, pronouns in PRONOUNS.items()
    ]
    rewritten = rewrite_text(text, clusters)
    assert "Zorbit is so." in rewritten
    assert all_but_pronouns(rewritten) == all_but_pronouns(text)
