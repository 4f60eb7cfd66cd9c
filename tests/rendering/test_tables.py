import csv
import io
import re
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import spancoref
from spancoref.rendering import network
from spancoref.rendering.tables import COLUMNS


def annotate(marked, types=None):
    """A text and its result, from `[words]0` for a mention of entity 0 and `{"speech"}0` for what it says."""
    text, opened, mentions, quotations = "", [], {}, []
    for piece in re.split(r"([\[{]|[\]}]\d*)", marked):
        if piece in ("[", "{"):
            opened.append(len(text))
        elif piece[:1] in ("]", "}"):
            span, number = {"start": opened.pop(), "end": len(text)}, int(piece[1:]) if piece[1:] else None
            if piece[0] == "}":
                quotations.append({**span, "speaker": number, "probability": 0.75})
            else:
                words = text[span["start"] :]
                head = [len(text) - len(words.split()[-1]), len(text)]
                mentions.setdefault(number, []).append({**span, "text": words, "head": head, "confidence": 0.5})
        else:
            text += piece
    clusters = [
        {"id": n, "name": own[0]["text"], "aliases": [], "type": (types or {}).get(n), "mentions": own}
        for n, own in sorted(mentions.items())
    ]
    return text, {"clusters": clusters, "quotations": quotations}


def edges(marked, types=None):
    rows = spancoref.tables(*annotate(marked, types))["network"]
    return {(row["Source"], row["Kind"], row["Target"]): row["Weight"] for row in rows}


def parsed(content):
    return list(csv.reader(io.StringIO(content.removeprefix("\ufeff"), newline="")))


STORY = (
    "[Tom Reed]0 met [Ada Finch]1 in [Leeds]2.\n\n"
    '{"[I]1 can\'t stay,"}1 [she]1 told [him]0.\n\n'
    '{"Why not?"}0\n\n'
    '{"[You]3 tell him,"}1 [Miss Finch]1 begged [Eli]3, and [she]1 left.'
)
TYPES = {0: "person", 1: "person", 2: "place", 3: "person"}


def test_the_tables_of_a_story():
    text, result = annotate(STORY, TYPES)
    result["clusters"][1]["aliases"] = ["Miss Finch", "Ada"]
    tables = spancoref.tables(text, result)
    assert {name: list(rows[0]) for name, rows in tables.items()} == COLUMNS
    assert [list(row.values()) for row in tables["entities"]] == [
        [1, "Ada Finch", "Miss Finch | Ada", "person", "she 2 | I 1", 5, 13, 2, 6],
        [0, "Tom Reed", "", "person", "him 1", 2, 0, 1, 2],
        [3, "You", "", "person", "you 1", 2, text.index("You"), 0, 0],
        [2, "Leeds", "", "place", "", 1, 26, 0, 0],
    ]
    assert list(tables["mentions"][1].values()) == [13, 22, 1, "Ada Finch", "Finch", 1, "Ada Finch", 0.5]
    assert [(q["text"], q["paragraph"], q["speaker"], q["addressee"]) for q in tables["quotations"]] == [
        ('"I can\'t stay,"', 2, 1, 0),
        ('"Why not?"', 3, 0, 1),
        ('"You tell him,"', 4, 1, 3),
    ]
    assert [list(row.values()) for row in tables["network"]] == [
        ["Ada Finch", "Tom Reed", "Undirected", "appears with", 2],
        ["Ada Finch", "You", "Undirected", "appears with", 1],
        ["Ada Finch", "Tom Reed", "Directed", "speaks to", 1],
        ["Tom Reed", "Ada Finch", "Directed", "speaks to", 1],
        ["Ada Finch", "You", "Directed", "speaks to", 1],
    ]


def test_without_types_the_pronouns_tell_who_is_a_character():
    marked = "[Ann]0 sold [Bo]1 [a van]2. [She]0 told [him]1 [it]2 ran. [He]3 lied."
    assert edges(marked) == {("Ann", "appears with", "Bo"): 1}


def test_passers_by_stay_out_and_namesakes_stay_apart():
    marked = "[Bell]0 and [Bell]1 passed [a man]2."
    assert edges(marked, dict.fromkeys(range(3), "person")) == {("Bell", "appears with", "Bell (1)"): 1}


def test_nobody_speaks_to_someone_of_an_earlier_scene():
    assert edges('[Ann]0: {"Go."}0\n\nRain.\n\nSnow.\n\n[Bo]1: {"Come."}1 {"Who?"}') == {}


@pytest.mark.parametrize(
    ("text", "paragraphs"),
    [
        ("\n\nA went.\nA came.\r\n \r\n\r\nA sat.\n\n", [1, 1, 2]),
        ("A went.\r\nA came and\r\nA sat.\n\n", [1, 2, 2]),
        ("A title\n\nA " + "long " * 50 + "line.\nA sat.", [1, 2, 3]),
    ],
)
def test_paragraphs(text, paragraphs):
    assert [network.number_paragraphs(text)(match.start()) for match in re.finditer("A", text)] == paragraphs


@given(st.lists(st.lists(st.integers(0, 5), min_size=1, max_size=5), max_size=6))
def test_weights_count_shared_paragraphs(paragraphs):
    marked = "\n\n".join(" ".join(f"[P{n}]{n}" for n in paragraph) for paragraph in paragraphs)
    found = {tuple(sorted(edge[::2])): n for edge, n in edges(marked, dict.fromkeys(range(6), "person")).items()}
    assert found == Counter(pair for own in paragraphs for pair in combinations(sorted({f"P{n}" for n in own}), 2))


def test_a_crowd_gives_a_network_of_the_most_mentioned():
    found = edges(" ".join(f"[P{n}]{n}" for n in [*range(3000), 2999]), dict.fromkeys(range(3000), "person"))
    assert len(found) == 100 * 99 // 2 and ("P2999", "appears with", "P0") in found


@pytest.mark.parametrize("name", ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1"])
def test_formulas_stay_text(name):
    rows = spancoref.tables(*annotate(f"[{name}]0"))["entities"]
    assert rows[0]["name"] == name and parsed(spancoref.table_csv("entities", rows))[1][1] == "'" + name


def test_csv_for_excel():
    text, result = annotate('[Zoë, "the\nbold"]0 {' + "😀" * 20_000 + "}")
    content = {name: spancoref.table_csv(name, rows) for name, rows in spancoref.tables(text, result).items()}
    assert content["network"] == "\ufeffSource,Target,Type,Kind,Weight\r\n"
    assert parsed(content["mentions"])[1][3] == 'Zoë, "the\nbold"'
    assert parsed(content["quotations"])[1][3:6] == ["😀" * 16_383 + "…", "", ""]


def test_results_of_a_model_and_of_another_text():
    text = "Mary shut the shop. She left."
    result = spancoref.load("rules").predict(text)
    assert spancoref.tables(text, result)["entities"][0]["pronouns"] == "she 1"
    assert spancoref.tables("", spancoref.load("rules").predict("")) == {name: [] for name in COLUMNS}
    with pytest.raises(ValueError, match="not of this text"):
        spancoref.tables(" " + text, result)
