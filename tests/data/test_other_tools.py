"""What other coreference tools write, and what their scorers need."""

import json

import pytest
from helpers import save

from spancoref import InputError
from spancoref.data import read_documents, write_documents

SENTENCES = [["Yevgenia", "Lund", "left", "."], ["She", "wasn't", "late"]]
GOLD, PREDICTED = [[[0, 1], [4, 4]]], [[[1, 1], [4, 4]]]
E2E = {"doc_key": "nw/tale_0", "sentences": SENTENCES, "clusters": GOLD, "predicted_clusters": PREDICTED}
PRECO = {
    "id": "dev_1",
    "sentences": [SENTENCES[0], [" "], SENTENCES[1]],
    "mention_clusters": [[[0, 0, 2], [2, 0, 1]], [[2, 2, 3]]],
}
SPANBERT = {
    "doc_key": "nw/tale_0",
    "sentences": ["[CLS] Ye ##v ##genia Lund left . [SEP]".split(), "[CLS] She wasn ' t late [SEP]".split()],
    "speakers": [["[SPL]", *["Al"] * 6, "[SPL]"], ["[SPL]", *["Bo"] * 5, "[SPL]"]],
    "subtoken_map": [0, 0, 0, 0, 1, 2, 3, 3, 3, 4, 5, 5, 5, 6, 6],
    "sentence_map": [0] * 7 + [1] * 8,
    "clusters": [[[1, 4], [9, 9]]],
    "predicted_clusters": [[[4, 4], [9, 9]]],
    "top_spans": [[1, 4]],
}


def conll(header="(nw/tale); part 0", cells="(0 0) - - (0) - -", end=""):
    cell = iter(cells.split())
    rows = ["".join(f"d\t0\t{i}\t{word}\t{next(cell)}{end}\n" for i, word in enumerate(s)) + "\n" for s in SENTENCES]
    return f"#begin document {header}\n{''.join(rows)}#end document\n"


def jsonlines(folder, *records, name="a.jsonl"):
    return save(folder, name, "".join(json.dumps(record) + "\n" for record in records))


def recall(cli, key, response):
    status, out, err = cli("score", key, response, "--json")
    assert (status, err) == (0, "")
    return json.loads(out)["mention_recall"]


@pytest.mark.parametrize("header", ["(tale); part 0", "(tale); part 003", "(tale);", "tale", "(a tale);  part 1 "])
def test_conll_predictions_keep_the_keys_header(header, cli, tmp_path):
    cli("evaluate", save(tmp_path, "key.conll", conll(header)), "--model", "rules", "--output", tmp_path / "out.conll")
    assert (tmp_path / "out.conll").read_text().startswith(f"#begin document {header}\n")


@pytest.mark.parametrize("cell", ["3", "3|4", "(0)|3"])
@pytest.mark.parametrize(("end", "others"), [("", "-"), ("\t", "-"), ("\t", "(1)"), ("", "x\t(1)")])
def test_a_bare_id_is_an_error(cell, end, others, tmp_path):
    content = conll(cells=f"@ {cell} - - - - -", end=end).replace("@", others)
    with pytest.raises(InputError, match="a.conll:3: the last column"):
        read_documents(save(tmp_path, "a.conll", content))


def test_a_column_of_numbers_may_stand_before_empty_cells(tmp_path):
    assert read_documents(save(tmp_path, "a.conll", conll(cells="2 3 0 3 2 0 2", end="\t")))[0].clusters == []


@pytest.mark.parametrize("record", [E2E, SPANBERT, {**E2E, "clusters": []}, {**E2E, "clusters": None}])
def test_predicted_clusters_are_what_is_scored(record, cli, tmp_path):
    response = jsonlines(tmp_path, record, name="predictions.out")
    assert recall(cli, save(tmp_path, "key.conll", conll()), response) == 50
    assert recall(cli, jsonlines(tmp_path, SPANBERT), response) == 50


def test_a_conll_response_finds_its_documents_in_a_jsonlines_key(cli, tmp_path):
    key = jsonlines(tmp_path, {**E2E, "doc_key": "nw/tale_2"})
    assert recall(cli, key, save(tmp_path, "response.conll", conll("(nw/tale); part 002"))) == 100


def test_documents_without_ids_are_paired_in_order_if_their_words_agree(cli, tmp_path):
    key, unnamed = save(tmp_path, "key.conll", conll()), {"sentences": SENTENCES, "clusters": PREDICTED}
    assert recall(cli, key, jsonlines(tmp_path, unnamed)) == 50
    assert "is not in the response" in cli("score", key, jsonlines(tmp_path, {**unnamed, "sentences": [["x"] * 7]}))[2]


@pytest.mark.parametrize("record", [E2E, SPANBERT, PRECO])
def test_a_models_output_holds_no_other_systems_clusters(record, cli, tmp_path):
    key, output = jsonlines(tmp_path, record), tmp_path / "out.jsonl"
    scores = json.loads(cli("evaluate", key, "--model", "rules", "--output", output, "--json")[1])
    assert json.loads(cli("score", key, output, "--json")[1]).items() <= scores.items()
    assert not {"predicted_clusters", "mention_clusters", "subtoken_map"} & set(json.loads(output.read_text()))


def test_convert_takes_the_predictions_on_request(cli, tmp_path):
    source, target = jsonlines(tmp_path, E2E), tmp_path / "b.conll"
    assert "--predicted" in cli("convert", source, target)[2]
    assert cli("convert", source, target, "--predicted") == (0, "", "")
    assert read_documents(target)[0].clusters == [[(1, 1), (4, 4)]]
    write_documents(read_documents(source), tmp_path / "b.jsonl")
    assert json.loads((tmp_path / "b.jsonl").read_text()) == E2E


def test_preco(tmp_path):
    (document,) = read_documents(jsonlines(tmp_path, PRECO))
    mentions = [[document.words[start : end + 1] for start, end in cluster] for cluster in document.clusters]
    assert mentions == [[["Yevgenia", "Lund"], ["She"]], [["late"]]]


def test_spanbert_is_mapped_back_to_words(tmp_path):
    (document,) = read_documents(jsonlines(tmp_path, SPANBERT))
    assert (document.sentences, document.speakers, document.clusters) == (SENTENCES, ["Al", "Bo"], [[(0, 1), (4, 4)]])


def test_a_word_without_pieces_keeps_its_place(tmp_path):
    record = {"sentences": [["[CLS]", "a", "c", "[SEP]"]], "subtoken_map": [0, 0, 2, 2], "clusters": [[[2, 2]]]}
    guessed, given = read_documents(jsonlines(tmp_path, record, {**record, "tokens": ["a", "\u200b", "c"]}))
    assert (guessed.words, given.words, guessed.clusters) == (["a", "[UNK]", "c"], ["a", "\u200b", "c"], [[(2, 2)]])


PLAIN = {"doc_key": "nw/tale_0", "sentences": SENTENCES}


@pytest.mark.parametrize(
    ("records", "message"),
    [
        ([{**PLAIN, "chains": GOLD}], ":1: document 'nw/tale_0': has no `clusters`, only `doc_key`, `sentences`, `ch"),
        ([{**PLAIN, "clusters": GOLD, "pred_clusters": PREDICTED}], "`pred_clusters` is no known key"),
        ([{**SPANBERT, "pred_clusters": []}, {**PLAIN, "clusters": GOLD}], ":2: document 'nw/tale_0': has no `pred"),
        ([{**E2E, "predicted_clusters": None}], "`predicted_clusters` must be a list"),
        ([{**E2E, "predicted_clusters": [[[0, 7]]]}], "the span [0, 7] is out of range"),
        ([{**PRECO, "mention_clusters": [[[0, 2, 5]]]}], ":1: the mention [0, 2, 5] is out of range"),
        ([{**PRECO, "mention_clusters": GOLD}], ":1: `mention_clusters` must be"),
        ([{**SPANBERT, "subtoken_map": None}], ":1: `sentences` holds 15 word pieces, so `subtoken_map`"),
        ([{**SPANBERT, "subtoken_map": [*range(15)][::-1]}], ":1: `subtoken_map` must number the words in order"),
        ([{**SPANBERT, "clusters": [[[1, 15]]]}], ":1: the span [1, 15] is out of range"),
        ([{**PLAIN, "clusters": GOLD, "mention_heads": [[[2, 2], None]]}], ":1: the head [2, 2] lies outside"),
    ],
)
def test_a_response_that_is_not_understood_is_not_scored(records, message, cli, tmp_path):
    status, out, err = cli("score", save(tmp_path, "key.conll", conll()), jsonlines(tmp_path, *records))
    assert (status, out, err.count("\n")) == (1, "", 1) and message in err


def test_a_file_without_clusters_says_so(cli, tmp_path):
    status, _, err = cli("convert", jsonlines(tmp_path, {**PLAIN, "chains": GOLD}), tmp_path / "b.conll")
    assert status == 0 and "no record has clusters under a known key" in err


def test_no_mention_at_all_is_an_error_in_a_key_and_a_warning_in_a_response(cli, tmp_path):
    full, empty = save(tmp_path, "full.conll", conll()), save(tmp_path, "empty.conll", conll(cells="- " * 7))
    (refused, _, error), (accepted, _, warning) = cli("score", empty, full), cli("score", full, empty)
    assert (refused, accepted) == (1, 0) and "has no mention" in error and "has no mention" in warning


@pytest.mark.parametrize("flag", ["--output", "--report"])
def test_evaluate_never_overwrites_its_key(flag, cli, tmp_path):
    key = save(tmp_path, "key.conll", conll())
    assert cli("evaluate", tmp_path, "--model", "rules", flag, key)[0] == 1 and key.read_text() == conll()
