import gzip
import json
import os

import pytest
from helpers import GAP, save
from tiny import SAMPLE, TEXTS, spans_of, texts_of

from spancoref.cli import corpus_commands, jobs, resolve_command
from spancoref.data import read_documents, write_documents
from spancoref.rendering.terminal import render_terminal

BAKER = "The baker shut the shop. She left."
DEV = SAMPLE / "dev.jsonl"


@pytest.fixture(autouse=True)
def loaded_once(bundled, monkeypatch):
    real = resolve_command.load
    for commands in (resolve_command, corpus_commands):
        monkeypatch.setattr(commands, "load", lambda model, **options: real(model, **options) if model else bundled)


def test_text_is_bracketed_or_coloured(cli, bundled):
    assert cli("resolve", "--text", BAKER) == (
        0,
        "[The baker]0 shut [the shop]1. [She]0 left.\n\n0: The baker | She\n",
        "",
    )
    coloured = render_terminal(BAKER + "\x1b[2J", bundled.predict(BAKER), colour=True)
    assert "\x1b[36mThe baker\x1b[0m" in coloured and "\x1b[36mShe\x1b[0m" in coloured and "\x1b[2J" not in coloured


def test_a_windows_file_keeps_every_other_character(cli, tmp_path):
    file = save(tmp_path, "a.txt", "\ufeff" + BAKER.replace(". ", ".\r\n") + "\r\n")
    cli("resolve", file, "--format", "rewrite", "--output", tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_bytes() == b"The baker shut the shop.\r\nThe baker left.\r\n"


def test_standard_input(cli, tmp_path, monkeypatch):
    with save(tmp_path, "a.txt", BAKER).open() as stream:
        monkeypatch.setattr("sys.stdin", stream)
        assert texts_of(json.loads(cli("resolve", "--format", "json")[1]))[0] == ["The baker", "She"]


@pytest.mark.parametrize("name", ["out.jsonl", "out.conll", "out.conllu.gz"])
def test_output_can_be_trained_on(name, cli, tmp_path):
    assert (
        cli("resolve", save(tmp_path, "a.txt", BAKER), save(tmp_path, "b.txt", "Stop"), "--output", tmp_path / name)[0]
        == 0
    )
    assert [d.clusters for d in read_documents(tmp_path / name)] == [[[(0, 1), (6, 6)], [(3, 4)]], []]


def test_corefud_output_has_the_models_heads_and_types(cli):
    assert "Entity=(e1-person-2\n" in cli("resolve", "--text", BAKER, "--format", "conllu")[1]


def test_a_bad_record_is_reported_and_the_others_keep_their_order_and_fields(cli, tmp_path):
    lines = [json.dumps({"body": BAKER, "n": 1}), "{oops", json.dumps({"n": 3}), "", json.dumps({"body": "", "n": 5})]
    status, out, err = cli("resolve", save(tmp_path, "a.jsonl", "\n".join(lines)), "--text-field", "body")
    records = [json.loads(line) for line in out.splitlines()]
    assert [(record["n"], len(record["clusters"])) for record in records] == [(1, 2), (5, 0)]
    assert (
        status == 1
        and "a.jsonl:2: expected one JSON object" in err
        and "a.jsonl:3: no string in the field 'body'" in err
    )


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.gz"])
def test_an_interrupted_run_resumes_with_nothing_lost_or_doubled(name, cli, bundled, tmp_path, monkeypatch):
    source = save(tmp_path, "a.jsonl", "".join(json.dumps({"text": text}) + "\n" for text in TEXTS[:7]))
    seen, resolve = [], bundled.resolve

    def resolve_until_the_third_chunk(passages, *args, **options):
        seen.append(len(passages))
        if len(seen) == 3:
            raise KeyboardInterrupt
        return resolve(passages, *args, **options)

    monkeypatch.setattr(jobs, "_CHUNK_JOBS", 2)
    monkeypatch.setattr(bundled, "resolve", resolve_until_the_third_chunk)
    assert cli("resolve", source, "--output", tmp_path / name)[0] != 0 and not (tmp_path / name).exists()
    with (tmp_path / f"{name}.partial").open("ab") as partial:
        partial.write(b'{"half a rec')
    assert cli("resolve", source, "--output", tmp_path / name) == (0, "", f"{name}: resuming after 4 records.\n")
    assert seen == [2, 2, 2, 2, 1] and sorted(os.listdir(tmp_path)) == ["a.jsonl", name]
    with (gzip.open if name.endswith("gz") else open)(tmp_path / name) as file:
        assert [json.loads(line)["text"] for line in file] == TEXTS[:7]


@pytest.mark.parametrize(
    ("name", "format"), [("a.conll", None), ("a.conllu.gz", None), ("a.jsonl", "hub"), ("a.parquet", None)]
)
def test_evaluate_agrees_with_score_on_its_own_output(name, format, cli, tmp_path):
    write_documents(read_documents(DEV), tmp_path / name, format)
    evaluated = json.loads(cli("evaluate", tmp_path / name, "--json", "--output", tmp_path / f"out-{name}")[1])
    scored = json.loads(cli("score", tmp_path / name, tmp_path / f"out-{name}", "--json")[1])
    assert scored.items() < evaluated.items() and evaluated["conll_f1"] > 70
    assert read_documents(tmp_path / f"out-{name}")[0].source.format == read_documents(tmp_path / name)[0].source.format


@pytest.mark.parametrize("options", [[], ["--raw-text"]])
def test_gold_mentions_are_all_found(options, cli, tmp_path):
    write_documents(read_documents(DEV), tmp_path / "a.conllu")
    assert (
        json.loads(cli("evaluate", tmp_path / "a.conllu", "--gold-mentions", "--json", *options)[1])["mention_f1"]
        == 100
    )


def test_raw_text_is_scored_by_characters(cli, bundled, tmp_path):
    text = "The baker left.She slept."
    assert spans_of(bundled.predict(text)) == [[(0, 9), (15, 18)]]
    record = {"text": text, "sentences": [["The", "baker", "left.She", "slept."]], "clusters": [[[0, 1], [2, 2]]]}
    file = save(tmp_path, "a.jsonl", json.dumps(record))
    assert json.loads(cli("evaluate", file, "--raw-text", "--json")[1])["mention_f1"] == 50  # `She` is not `left.She`


def test_evaluate_on_gap(cli, tmp_path):
    key = save(tmp_path, "gap.tsv", GAP)
    scores = json.loads(cli("evaluate", key, "--json", "--output", tmp_path / "out.tsv")[1])
    assert scores == json.loads(cli("score", key, tmp_path / "out.tsv", "--json")[1]) and "gap_bias" in scores


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["resolve", "missing.txt"], "missing.txt: no such file"),
        (["resolve", "--text", "Hi", "--scheme", "x"], "Unknown scheme 'x'"),
        (["resolve", "--text", "Hi", "--model", "./nowhere"], "no such folder"),
        (["resolve", "--text", "Hi", "--model", "./nowhere", "--device", "warp"], "can't use the device 'warp'"),
        (["score", "missing.conll", "missing.conll"], "missing.conll: No such file"),
        (["export", SAMPLE], "is not an empty folder"),
    ],
)
def test_mistakes_get_one_line(arguments, message, cli):
    status, out, err = cli(*arguments)
    assert (status, out, err.count("\n")) == (1, "", 1) and message in err
