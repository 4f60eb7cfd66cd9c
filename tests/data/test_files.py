import csv
import gzip
import io
import json
import subprocess
import sys

import pytest
from helpers import GAP, save
from hypothesis import given
from hypothesis import strategies as st

from spancoref import InputError
from spancoref.data import Document, read_documents, write_documents

TARGETS = [("a.conll", None), ("a.conllu", None), ("a.jsonl", None), ("a.jsonl", "hub"), ("a.parquet", None)]
CONLL = """#begin document (tale); part 000
tale 0 0 Her NN * - - - Ann * (1(2)
tale 0 1 cat NN * - - - Ann * 1)
tale 0 2 ran VB * - - - Ann * -

tale 0 0 It NN * - - - Bo * (1)
tale 0 1 hid VB * - - - Bo * -
#end document
#begin document (tale); part 001
tale 1 0 # NN * - - - - * (7)
#end document
"""
CONLL_DOCUMENTS = [
    Document("tale", [["Her", "cat", "ran"], ["It", "hid"]], [[(0, 1), (3, 3)], [(0, 0)]], ["Ann", "Bo"]),
    Document("tale#1", [["#"]], [[(0, 0)]]),
]


def rows(*lines):
    return "".join("\t".join([*line.split()[:2], "lemma", *"______", line.split()[2]]) + "\n" for line in lines)


CONLLU = (
    "# newdoc id = tale\n# global.Entity = eid-etype\n# speaker = Ann\n# text = Le chat du roi dort\n"
    + rows("1 Le Entity=(e1-animal", "2 chat _", "2.1 il Entity=(e1-animal)", "3-4 du _", "3 de _")
    + rows("4 le Entity=(e2-person", "5 roi Entity=e2)e1)|Note=x", "6 dort _")
    + "\n# text = Lui et elle\n"
    + rows("1 Lui Entity=(e3[1/2]-person)(e2-person)", "2 et _", "3 elle Entity=(e3[2/2]-person)")
    + "\n"
)


def shape(documents):
    return [(d.id, len(d.words), sorted(map(sorted, d.clusters))) for d in documents]


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text,
        lambda text: text.replace(" ", "   "),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("(1(2)", "(1|(2)").rstrip(),
        lambda text: "\n".join(line.replace(" ", "\t") if line[:1] == "t" else line for line in text.split("\n")),
        lambda text: "\n".join(x.replace(" ", "\t").removesuffix("-") if x[:1] == "t" else x for x in text.split("\n")),
        lambda text: "\n".join(x.replace(" ", "\t") + "\t" if x[:1] == "t" else x for x in text.split("\n")),
    ],
    ids=["spaces", "aligned", "Windows", "bars", "tabs", "empty last column", "trailing tabs"],
)
def test_conll_in_every_spelling(respell, tmp_path):
    assert read_documents(save(tmp_path, "a.v4_gold_conll", respell(CONLL))) == CONLL_DOCUMENTS


def test_conll_keeps_its_other_columns(tmp_path):
    write_documents(read_documents(save(tmp_path, "a.conll", CONLL)), tmp_path / "b.conll")
    assert "tale\t0\t2\tran\tVB\t*\t-\t-\t-\tAnn\t*\t-\n" in (tmp_path / "b.conll").read_text()


def test_conllu_words_are_the_integer_rows_and_the_rest_is_reported(tmp_path):
    with pytest.warns(UserWarning, match=r"1 mention\(s\) of empty nodes and 1 discontinuous"):
        (document,) = read_documents(save(tmp_path, "a.conllu", CONLLU))
    assert document.sentences == [["Le", "chat", "de", "le", "roi", "dort"], ["Lui", "et", "elle"]]
    assert document.clusters == [[(0, 4)], [(3, 4), (6, 6)]]
    assert document.speakers == ["Ann", None]
    assert document.located_passage().slice((3, 4)) == "du roi"

    write_documents([document], tmp_path / "same.conllu")
    assert (tmp_path / "same.conllu").read_text() == CONLLU
    write_documents([document.with_resolution([])], tmp_path / "changed.conllu")
    changed = (tmp_path / "changed.conllu").read_text()
    assert "5\troi\tlemma\t_\t_\t_\t_\t_\t_\tNote=x\n" in changed and "3-4\tdu" in changed and "Entity=" not in changed


@pytest.mark.parametrize(
    "record",
    [
        {"sentences": [["The", "cat", "ran", "."], ["It", "hid"]], "clusters": [[[0, 1], [4, 4]]]},
        {"tokens": ["The", "cat", "ran", ".", "It", "hid"], "clusters": [[[0, 1], [4, 4]]]},
        {"text": "The cat ran. It hid", "clusters": [[[0, 7], [13, 15]]]},
        {"text": "The cat ran. It hid", "clusters": [{"mentions": [{"start": 0, "end": 7}, {"start": 13, "end": 15}]}]},
        {
            "sentences": [{"tokens": [{"text": word} for word in s.split()]} for s in ("The cat ran .", "It hid")],
            "coref_chains": [[[0, 0, 1], [1, 0, 0]]],
        },
    ],
)
def test_jsonlines_in_every_form(record, tmp_path):
    path = save(tmp_path, "a.jsonl.gz", gzip.compress(json.dumps({**record, "genre": "tale"}).encode()))
    (document,) = read_documents(path)
    assert (document.sentences, document.clusters) == ([["The", "cat", "ran", "."], ["It", "hid"]], [[(0, 1), (4, 4)]])
    write_documents([document], tmp_path / "b.jsonl", "hub" if "coref_chains" in record else None)
    assert read_documents(tmp_path / "b.jsonl")[0].clusters == document.clusters
    assert json.loads((tmp_path / "b.jsonl").read_text())["genre"] == "tale"


def test_a_character_span_off_word_boundaries_is_aligned_and_counted(tmp_path):
    with pytest.warns(UserWarning, match="aligned 2 character span"):
        (document,) = read_documents(
            save(tmp_path, "a.jsonl", '{"text": "The cat ran", "clusters": [[[1, 6], [7, 11]]]}')
        )
    assert document.clusters == [[(0, 1), (2, 2)]]


@st.composite
def documents(draw):
    word = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=4)
    sentences = draw(st.lists(st.lists(word, min_size=1, max_size=5), min_size=1, max_size=3))
    position = st.integers(0, sum(map(len, sentences)) - 1)
    clusters = {}
    for span in draw(st.lists(st.tuples(position, position).map(sorted).map(tuple), unique=True, max_size=8)):
        cluster = clusters.setdefault(draw(st.integers(0, 2)), [])
        if not any(x[0] < y[0] < x[1] < y[1] for other in cluster for x, y in ((span, other), (other, span))):
            cluster.append(span)
    return Document("some/doc#2", sentences, list(clusters.values()))


@pytest.mark.parametrize(("name", "format"), TARGETS)
@given(document=documents(), gzipped=st.booleans())
def test_words_and_clusters_survive_a_round_trip(name, format, document, gzipped, tmp_path):
    path = tmp_path / (name + ".gz" * gzipped)
    write_documents([document], path, format)
    assert shape(read_documents(path)) == shape([document])
    assert read_documents(path)[0].sentences == document.sentences


def test_crossing_mentions_of_one_entity_are_reported_where_brackets_cannot_hold_them(tmp_path):
    with pytest.warns(UserWarning, match="words 1-3 cross"):
        write_documents([Document("d", [list("abcd")], [[(0, 2), (1, 3)]])], tmp_path / "a.conll")
    assert read_documents(tmp_path / "a.conll")[0].clusters == [[(0, 2)]]


@pytest.mark.filterwarnings("ignore:.*skipped")
@pytest.mark.parametrize(
    ("corpus", "count"),
    [("litbank", 100), ("gum", 188), ("ontogum", 188), ("winogrande_coref", 40913), ("gap", 2454), ("winobias", 1584)]
    + [("openboek", 3), ("democrat", 104)],
)
def test_every_corpus_loads_and_converts(corpus, count, coref_data, tmp_path):
    loaded = read_documents(coref_data / corpus)
    assert len(loaded) == count
    sample = loaded[:: count // 3]
    assert all(len(document.mentions) > 1 for document in sample)
    for name, format in TARGETS:
        write_documents(sample, tmp_path / name, format)
        assert shape(read_documents(tmp_path / name)) == shape(sample)


def test_the_two_forms_of_democrat_agree(coref_data):
    conll, jsonlines = (read_documents(coref_data / "democrat" / name) for name in ("dev.conll.gz", "dev.jsonlines"))
    assert sorted((d.words, d.mentions) for d in conll) == sorted((d.words, d.mentions) for d in jsonlines)


BAD_FILES = [
    ("a.conll", CONLL.replace("* 1)", "* -"), ":2: a mention of entity 1 is opened but never closed"),
    ("a.conll", CONLL.replace("(1(2)", "(2)"), ":3: a mention of entity 1 is closed but was never opened"),
    ("a.conll", CONLL.replace("(7)", "(x)"), ":10: the last column, '(x)'"),
    ("a.conll", CONLL.replace("#end document\n", "", 1), ":1: this document has no `#end document`"),
    ("a.conll", CONLL.replace("hid", "é").encode("latin-1"), ":7: not UTF-8"),
    ("a.conll", CONLL.encode("utf-16"), ":1: not UTF-8"),
    ("a.conll", CONLL.replace("hid", "hid\0"), ":7: holds a NUL character"),
    ("a.conll", "", ": no documents found"),
    ("a.conll.gz", gzip.compress(CONLL.encode())[:-20], "damaged gzip data"),
    ("a.conllu", CONLLU.replace("e2)e1)", "e2)"), ":5: a mention of entity e1 is opened but never closed"),
    ("a.conllu", CONLLU.replace("chat\tlemma", "chat"), ":6: a CoNLL-U row has an ID and 10 columns"),
    (
        "a.jsonl",
        '{"tokens": ["a"], "clusters": []}\n{"tokens": ["a"], "clusters": [[[0, 1]]]}',
        ":2: the span [0, 1] is out",
    ),
    ("a.jsonl", '{"text": "a", "clusters": [[[0, 2]]]}', ":1: the span [0, 2] is out of range"),
    ("a.jsonl", '{"text": "a", "clusters": [[0, 1]]}', ":1: `clusters` must be"),
    ("a.jsonl", '\n{"text": ', ":2: expected one JSON object"),
    ("a.jsonl", '{"sentences": [{"tokens": []}], "coref_chains": [[[0, 0, 0]]]}', ":1: the mention [0, 0, 0] is out"),
    ("a.json", '[{"tokens": ["a"], "clusters": []}, 7]', ":1: record 2: expected a JSON object"),
    ("a.parquet", "text", ": not a readable Parquet file"),
    ("a.tsv", GAP.replace("\t18\t", "\t17\t"), ":2: Pronoun is 'She', which the text doesn't have at offset '17'"),
]


@pytest.mark.parametrize(("name", "content", "message"), BAD_FILES, ids=range(len(BAD_FILES)))
def test_bad_input_gets_one_line_and_no_output(name, content, message, cli, tmp_path):
    status, out, err = cli("convert", save(tmp_path, name, content), tmp_path / "out.jsonl")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert err.startswith(f"error: {tmp_path / name}") and message in err
    assert [file.name for file in tmp_path.iterdir()] == [name]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    target = save(tmp_path, "a.tsv", GAP)
    with pytest.raises(InputError, match="only examples read from a GAP file"):
        write_documents([read_documents(target)[1], *CONLL_DOCUMENTS], target)
    assert [file.read_text() for file in tmp_path.iterdir()] == [GAP]


def test_a_folder_reports_the_files_that_it_skips(tmp_path):
    for name in ("a.conll", "notes.docx", "README.md"):
        save(tmp_path, name, CONLL)
    with pytest.warns(UserWarning, match=r"skipped 1 file\(s\).*notes.docx"):
        assert read_documents(tmp_path) == CONLL_DOCUMENTS


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (CONLL.replace("part 001", "part 002"), "key.conll:9: document 'tale#1': is not in the response"),
        (CONLL + CONLL.replace("(tale)", "(more)"), "response.conll:12: document 'more': is not in the key"),
        (CONLL.replace("tale 0 1 hid VB * - - - Bo * -\n", ""), "document 'tale': has 4 words, and in the key 5"),
        (CONLL + CONLL, "has the same id as"),
    ],
)
def test_a_response_to_other_documents_is_an_error(response, message, cli, tmp_path):
    status, _, err = cli("score", save(tmp_path, "key.conll", CONLL), save(tmp_path, "response.conll", response))
    assert status == 1 and message in err


def test_other_spellings_are_scored_by_position_with_a_warning(cli, tmp_path):
    response = save(tmp_path, "response.conll", CONLL.replace("cat", "dog"))
    status, out, err = cli("score", save(tmp_path, "key.conll", CONLL), response, "--json")
    assert (status, json.loads(out)["conll_f1"]) == (0, 100)
    assert err.startswith("warning: 1 word(s) are spelled differently")


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_gap_as_a_spreadsheet_saves_it(quoting, tmp_path):
    clean = GAP + 'g-3\t"Al met Ed. He left."\tHe\t12\tAl\t1\tTRUE\tEd\t8\tFALSE\tx\n'
    rows = [line.split("\t") for line in clean.replace("Pronoun-offset", "PRONOUN-OFFSET").splitlines()]
    csv.writer(saved := io.StringIO(), delimiter="\t", quoting=quoting).writerows(rows)
    for content in (clean, saved.getvalue()):
        assert [d.text for d in read_documents(save(tmp_path, "a.tsv", content))] == [row[1] for row in rows[1:]]


@pytest.mark.parametrize("texts", [1, 2])
def test_the_json_that_resolve_writes_is_a_corpus(texts, cli, tmp_path):
    files = [save(tmp_path, f"{n}.txt", "Mary sat. She left.") for n in range(texts)]
    cli("resolve", *files, "--model", "rules", "--output", tmp_path / "a.json")
    assert shape(read_documents(tmp_path / "a.json")) == [(file.name, 6, [[(0, 0), (3, 3)]]) for file in files]


def test_gap_counts_a_name_that_nests_with_a_mention_in_the_pronouns_cluster(cli, tmp_path):
    response = [
        {"id": "g-1", "text": '"Ann Lee met Bea. She left.', "clusters": [[[1, 8], [18, 21]]]},
        {"id": "g-2", "text": "Tom met Sam. He left.", "clusters": [[[0, 3], [8, 11], [13, 15]]]},
    ]
    path = save(tmp_path, "response.jsonl", "\n".join(map(json.dumps, response)))
    scores = json.loads(cli("score", save(tmp_path, "gap.tsv", GAP), path, "--json")[1])
    assert (scores["gap_f1"], scores["gap_bias"]) == pytest.approx((80, 1.5))


def test_score_and_convert_import_no_torch(tmp_path):
    key = save(tmp_path, "a.conll", CONLL)
    program = "import sys; sys.modules['torch'] = sys.modules['transformers'] = None; import spancoref.__main__"
    for arguments in (["convert", key, tmp_path / "b.parquet"], ["score", key, tmp_path / "b.parquet"]):
        run = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)
        assert run.returncode == 0, run.stderr
    assert run.stdout.splitlines()[-2].split() == ["conll_f1", "100.00"]
