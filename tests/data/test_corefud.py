import json
import re
from dataclasses import replace

import pytest
from helpers import save
from hypothesis import given
from hypothesis import strategies as st

from spancoref import InputError
from spancoref.data import Document, format_result, read_documents, write_documents


def conllu(fields, *rows, id="d"):
    """Each row is `ID FORM HEAD MISC`."""
    cells = [row.split() for row in rows]
    lines = ["\t".join([number, form, *"____", parent, *"__", misc]) for number, form, parent, misc in cells]
    return "\n".join([f"# newdoc id = {id}", *([f"# global.Entity = {fields}"] if fields else []), *lines]) + "\n\n"


def pilot(fields, opening, parents="3340", id="d"):
    miscs = (f"Entity=({opening}", "_", f"Entity={opening.split('-')[0]})", "_")
    rows = zip("1234", ("The", "old", "pilot", "left"), parents, miscs, strict=True)
    return conllu(fields, *map(" ".join, rows), id=id)


def entities(path):
    return re.findall(r"[\t|]Entity=([^|\n]*)", path.read_text())


@pytest.mark.parametrize(
    ("fields", "opening", "parents", "kind", "head"),
    [
        ("eid-etype-head-other", "e1-person-2-", "3340", "person", 1),
        (None, "e1-person-2", "____", "person", 1),
        ("eid-head-etype", "e1-1-sea%2Dfarer", "3340", "sea-farer", 0),
        ("GRP-etype-infstat-minspan", "1-person-new-2", "3340", "person", 2),
        ("eid-etype-head", "e1--", "3340", None, 2),
        ("eid", "e1", "2440", None, 1),  # of two top words, the first
        ("eid", "e1", "0000", None, None),
        ("eid", "e1", "____", None, None),
        ("eid", "e1", "2140", None, None),  # a cycle is no tree
    ],
)
def test_types_and_heads_are_read_as_declared(fields, opening, parents, kind, head, tmp_path):
    (document,) = read_documents(save(tmp_path, "a.conllu", pilot(fields, opening, parents)))
    assert (document.types or {}).get((0, 2)) == kind and (document.heads or {}).get((0, 2)) == head


def test_a_declaration_holds_for_later_documents(tmp_path):
    content = pilot("eid-head-etype", "e1-1-person") + pilot(None, "e2-2-animal", id="later")
    later = read_documents(save(tmp_path, "a.conllu", content))[1]
    assert (later.types, later.heads) == ({(0, 2): "animal"}, {(0, 2): 1})


def test_the_head_field_counts_empty_nodes(tmp_path):
    content = conllu(None, "1 The _ Entity=(e1--3", "1.1 old _ _", "2 pilot _ _", "3 there _ Entity=e1)")
    (document,) = read_documents(save(tmp_path, "a.conllu", content))
    assert document.heads == {(0, 2): 1}
    write_documents([replace(document, heads={(0, 2): 2})], tmp_path / "b.conllu")
    assert entities(tmp_path / "b.conllu") == ["(e1--4", "e1)"]


@pytest.mark.parametrize("head", ["4", "0", "new"])
def test_a_head_outside_its_mention_is_an_error(head, tmp_path):
    with pytest.raises(InputError, match=f"a.conllu:2: a mention's head is '{head}', not a number from 1 to 3"):
        read_documents(save(tmp_path, "a.conllu", pilot(None, f"e1-person-{head}")))


def test_a_result_is_written_with_its_type_and_head():
    mention = {"start": 0, "end": 13, "text": "The old pilot", "head": [8, 13]}
    result = {"clusters": [{"type": "person", "mentions": [mention]}]}
    assert "Entity=(e1-person-3\n" in format_result("The old pilot left.", result, "conllu")


def test_a_mention_without_a_head_is_written_with_the_rules(tmp_path):
    write_documents([Document("d", [["The", "pilot", "of", "Leith"]], [[(0, 3)]])], tmp_path / "a.conllu")
    assert entities(tmp_path / "a.conllu") == ["(e1--2", "e1)"]


def test_converting_keeps_a_files_own_fields_and_adds_the_heads_of_its_trees(cli, tmp_path):
    cli("convert", save(tmp_path, "a.conllu", pilot("GRP-etype-infstat", "7-person-new")), tmp_path / "b.conllu")
    assert "# global.Entity = eid-etype-head-other-infstat\n" in (tmp_path / "b.conllu").read_text()
    assert entities(tmp_path / "b.conllu") == ["(e1-person-3--new", "e1)"]


@pytest.mark.filterwarnings("ignore:.*discontinuous")
@pytest.mark.parametrize("fields", ["eid", "GRP"])
def test_entity_ids_are_unique_in_a_file_and_links_follow_them(fields, tmp_path):
    rows = ("1 a _ Entity=(e2)", "2 b _ Bridge=e2<e1:part|Entity=(e1[1/2])", "3 c _ Entity=(e1[2/2])")
    old = read_documents(save(tmp_path, "a.conllu", "".join(conllu(fields, *rows, id=id) for id in "ab")))
    write_documents([old[0], Document("new", [["x"]], [[(0, 0)]]), old[1]], tmp_path / "b.conllu")
    parts = (tmp_path / "b.conllu").read_text().split("# newdoc")[1:]
    ids = [re.findall(r"e\d+", part) for part in parts]
    assert len({id for own in ids for id in own}) == 5
    for first, bridged, *others in (ids[0], ids[2]):
        assert first == bridged and len(set(others)) == 1


def test_gum_joined_in_one_file_keeps_its_entities_apart(coref_data, tmp_path):
    documents = [read_documents(file)[0] for file in sorted((coref_data / "gum/dev").iterdir())[:3]]
    assert all(set(d.mentions) == set(d.heads) == set(d.types) for d in documents)
    write_documents(documents, tmp_path / "all.conllu")
    assert read_documents(tmp_path / "all.conllu") == documents
    ids = set(re.findall(r"\((e\d+)-", "".join(entities(tmp_path / "all.conllu"))))
    assert len(ids) == sum(len(document.clusters) for document in documents)


@pytest.mark.parametrize("name", ["a.conllu", "a.jsonl"])
@given(data=st.data())
def test_heads_and_types_survive_a_round_trip(name, data, tmp_path):
    position = st.integers(0, 5)
    spans = data.draw(st.lists(st.tuples(position, position).map(sorted).map(tuple), min_size=1, unique=True))
    heads = {span: data.draw(st.integers(*span)) for span in spans}
    types = {span: data.draw(st.text("ab-(|) %=", min_size=1, max_size=4)) for span in spans}
    write_documents([Document("d", [list("abcdef")], [[s] for s in spans], types=types, heads=heads)], tmp_path / name)
    (document,) = read_documents(tmp_path / name)
    assert (document.heads, document.types) == (heads, types)


@pytest.mark.parametrize("words", [{}, {"sentences": [["The", "old", "pilot", "left"]]}])
def test_jsonlines_keeps_the_heads_and_types_of_a_result(words, tmp_path):
    mention = {"start": 0, "end": 13, "text": "The old pilot", "head": [4, 7], "first_word": 0, "last_word": 2}
    record = {"text": "The old pilot left", **words, "clusters": [{"type": "person", "mentions": [mention]}]}
    write_documents(read_documents(save(tmp_path, "a.jsonl", json.dumps(record))), tmp_path / "b.jsonl")
    for name in ("a.jsonl", "b.jsonl"):
        (document,) = read_documents(tmp_path / name)
        assert (document.heads, document.types) == ({(0, 2): 1}, {(0, 2): "person"})


@pytest.mark.parametrize("name", ["a.key", "a.response", "a.conll", "a.txt", "a.tsv", "a.json", "a"])
@pytest.mark.parametrize("comments", [True, False])
def test_corefud_is_read_under_any_suffix(name, comments, tmp_path):
    content = pilot(None, "e1-person-3")
    save(tmp_path, name, content if comments else content.partition("\n")[2])
    for path in (tmp_path / name, tmp_path):
        assert [document.heads for document in read_documents(path)] == [{(0, 2): 2}]


def test_a_treebank_without_coreference_is_not_scored(cli, tmp_path):
    key = save(tmp_path, "key.conllu", pilot(None, "e1"))
    plain = save(tmp_path, "plain.conllu", re.sub(r"Entity=\S+", "ClusterId=c1", key.read_text()))
    assert cli("score", key, plain) == (1, "", f"error: {plain}:1: document 'd': has no coreference annotation\n")
