"""`resolve` over many texts: tables of records, folders, and what keeps finished work safe."""

import csv
import gzip
import io
import json
import os
import shutil
import subprocess
import sys
import tracemalloc
from datetime import datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import spancoref
from spancoref.baselines.rules import RuleResolver
from spancoref.cli import jobs, outputs, resolve_command
from spancoref.data import files, json_records, read_documents, records, write_documents

TEXT, REWRITTEN = "Mary shut the shop.\nShe left, fast.", "Mary shut the shop.\nMary left, fast."
RECORDS = [{"id": f"00{n}", "text": TEXT + " Yes." * n} for n in range(7)]
JSONL = "".join(json.dumps(record) + "\n" for record in RECORDS)
FORMATS = ["jsonl", "json", "csv", "tsv", "parquet", "csv.gz"]


@pytest.fixture
def resolve(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(jobs, "_CHUNK_JOBS", 2)
    return lambda *arguments: cli("resolve", "--model", "rules", *arguments)


@pytest.fixture
def interrupted(resolve, monkeypatch):
    """Runs a command, and stops it after two chunks."""

    def run(*arguments):
        real, calls = outputs.Printer.resolve, iter(range(2))

        def fragile(printer, chunk):
            if next(calls, None) is None:
                raise KeyboardInterrupt
            return real(printer, chunk)

        with monkeypatch.context() as patch:
            patch.setattr(outputs.Printer, "resolve", fragile)
            assert resolve(*arguments)[0] == 130

    return run


def put(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    content = content.encode() if isinstance(content, str) else content
    Path(name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    return name


def put_records(name, rows=RECORDS):
    if name.endswith("parquet"):
        pq.write_table(pa.Table.from_pylist(rows), name)
        return name
    if "json" in name:
        return put(name, json.dumps(rows) if name.endswith("json") else "\n".join(map(json.dumps, rows)))
    writer = csv.DictWriter(content := io.StringIO(), list(rows[0]), delimiter="\t" if "tsv" in name else ",")
    writer.writeheader()
    writer.writerows(rows)
    return put(name, content.getvalue())


def get(name):
    if name.endswith("parquet"):
        return pq.read_table(name).to_pylist()
    with (gzip.open if name.endswith(".gz") else open)(name, "rt", encoding="utf-8-sig", newline="") as file:
        if "json" in name:
            return json.load(file) if name.endswith("json") else [json.loads(line) for line in file if line.strip()]
        return list(csv.DictReader(file, delimiter="\t" if "tsv" in name else ","))


def snapshot():
    return {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}


@pytest.mark.parametrize("source", FORMATS)
@pytest.mark.parametrize("target", FORMATS)
def test_records_go_from_any_format_to_any(source, target, resolve):
    assert resolve(put_records(f"a.{source}"), "--format", "rewrite", "--output", f"o.{target}") == (0, "", "")
    assert get(f"o.{target}") == [{**r, "rewritten": r["text"].replace(TEXT, REWRITTEN)} for r in RECORDS]
    assert sorted(os.listdir()) == [f"a.{source}", f"o.{target}"]


def test_results_in_tables_of_records(resolve):
    expected = spancoref.load("rules").predict(TEXT)
    for name in ("o.parquet", "o.csv", "o.xyz"):
        resolve(put("a.txt", TEXT), "--output", name)
    assert get("o.parquet") == [{"id": "a.txt", "text": TEXT, **expected}]
    assert {key: json.loads(get("o.csv")[0][key]) for key in expected} == expected
    assert Path("o.xyz").read_text().startswith("[Mary]0 shut")
    resolve("--text", "", "--output", "empty.parquet")
    assert pq.read_schema("empty.parquet") == pq.read_schema("o.parquet")


def test_parquet_keeps_its_types(resolve, monkeypatch):
    monkeypatch.setattr("spancoref.text.inputs.MAX_CHARACTERS", 100)
    table = pa.table(
        {
            "text": [TEXT, "Too long. " * 20, None],
            "at": pa.array([datetime(2020, 1, 1)] * 3, pa.timestamp("ns", "Europe/Oslo")),
            "price": [Decimal("1.10")] * 3,
            "kind": pa.array(["a", "b", "a"]).dictionary_encode(),
            "small": pa.array([1, 2, None], pa.int8()),
            "raw": [{"bytes": b"\xff"}] * 3,
        }
    )
    pq.write_table(table, "a.parquet")
    status, _, err = resolve("a.parquet", "--output", "o.parquet")
    written = pq.read_table("o.parquet").select(table.column_names)
    assert status == 1 and "a.parquet: row 2: A text has 200 characters" in err
    assert written.schema == table.schema and written.to_pylist() == table.take([0, 2]).to_pylist()


def test_no_text_becomes_a_formula_and_a_spreadsheets_own_cells_stay(resolve):
    rows = [{"sum": "=A1", "n": "-5", "text": "=1+1"}]
    for source, kept in (("a.csv", rows[0]), ("a.jsonl", {"sum": "'=A1", "n": "-5", "text": "'=1+1"})):
        assert "got an apostrophe" in resolve(put_records(source, rows), "--format", "rewrite", "--output", "o.csv")[2]
        assert get("o.csv") == [{**kept, "rewritten": "'=1+1"}]


@pytest.mark.parametrize("format", FORMATS)
def test_a_wrong_field_names_the_flag_and_the_columns_and_spares_the_output(format, resolve):
    source = put_records(f"a.{format}", [{"n": "1", "body": TEXT}])
    assert resolve(source, "--text-field", "body", "--output", "o.jsonl")[0] == 0
    before, (status, _, err) = snapshot(), resolve(source, "--output", "o.jsonl")
    assert status == 1 and "--text-field" in err and "'n', 'body'" in err and snapshot() == before


def test_gap_and_hub_files_stay_corpora(resolve):
    put("a.tsv", "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n")
    with open("a.tsv", "a") as file:
        file.write("g-2\tTom met Sam. He left.\tHe\t13\tTom\t0\tFALSE\tSam\t8\tTRUE\n")
    write_documents(read_documents("a.tsv"), "a.parquet")
    assert "first_word" in json.loads(resolve("a.parquet", "--format", "json")[1])["mentions"][0]
    assert resolve("a.tsv")[1].startswith("[Tom]0 met")


def test_records_on_standard_input(resolve, monkeypatch):
    for name in ("a.jsonl", "a.json", "a.csv"):
        with open(put_records(name)) as stream:
            monkeypatch.setattr("sys.stdin", stream)
            assert resolve("--text-field", "text", "--output", "o.parquet") == (0, "", "")
        assert [row["id"] for row in get("o.parquet")] == [record["id"] for record in RECORDS]
    with open("a.jsonl") as stream:
        monkeypatch.setattr("sys.stdin", stream)
        status, out, err = resolve("--format", "json")
    assert status == 0 and json.loads(out)["id"] == "stdin" and "warning" in err and "--text-field" in err


def test_other_kinds_of_file_are_named_and_a_folders_texts_still_done(resolve):
    put("in/Thumbs.db", b"\xd0\xcf\x11\xe0\0")
    put("in/z.txt", TEXT)
    status, _, err = resolve("in", "--output", "o.jsonl")
    assert status == 0 and "Thumbs.db" in err
    refusal = "in/a.pdf: is a PDF file, not text; save it as plain text\n"
    assert resolve(put("in/a.pdf", "%PDF-1.4\n")) == (1, "", "error: " + refusal)
    put("in/b.csv", "x,y\n1,2\n")
    status, _, err = resolve("in", "--output", "o.jsonl")
    assert status == 1 and refusal in err and "b.csv: no column" in err
    assert [record["id"] for record in get("o.jsonl")] == ["z.txt"]


def test_namesakes_get_their_own_ids(resolve):
    paths = [
        put(name, '{"text": "Mary left."}') for name in ("a/x.txt", "b/x.txt", "b/y.txt", "a/r.jsonl", "b/r.jsonl")
    ]
    resolve(*paths, "--output", "o.conll")
    assert len({document.id for document in read_documents("o.conll")}) == 5
    resolve(*paths[:3], "--output", "o.jsonl")
    assert [record["id"] for record in get("o.jsonl")] == ["a/x.txt", "b/x.txt", "y.txt"]


@pytest.mark.parametrize(
    ("name", "start", "piece"),
    [("a.txt.gz", "", "word\n"), ("a.txt.gz", "", "word "), ("a.jsonl.gz", '{"text": "', "word "),
     ("a.json.gz", '[{"text": "', "word "), ("a.csv.gz", 'n,text\n1,"', "word\n"), ("-", "", "word ")],
)  # fmt: skip
def test_huge_input_is_refused_in_bounded_memory(name, start, piece, resolve, monkeypatch):
    limit, real = 10_000, files.line_pieces
    monkeypatch.setattr(jobs, "MAX_CHARACTERS", limit)
    monkeypatch.setattr(json_records, "MAX_LINE_CHARACTERS", limit)
    monkeypatch.setattr(records.delimited, "MAX_LINE_CHARACTERS", limit)
    monkeypatch.setattr(files, "line_pieces", lambda path, longest=limit, *rest: real(path, longest, *rest))
    with open(put("piped" if name == "-" else name, start + piece * 2_000_000)) as stream:
        monkeypatch.setattr("sys.stdin", stream)
        tracemalloc.start()
        status, _, err = resolve(name)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert status == 1 and "longer than the limit" in err and peak < 4_000_000


@pytest.mark.parametrize(
    "arguments",
    [
        ["in/a.txt", "--output", "in/a.txt"],
        ["in/a.txt", "--output", "soft"],
        ["hard", "--output", "in/../in/a.txt"],
        ["in", "--output", "in/a.txt"],
        ["-", "--output", "in/a.txt"],
        ["entities.csv", "--tables", "."],
        ["o.jsonl.partial", "--output", "o.jsonl"],
    ],
)
def test_no_input_is_written_over(arguments, resolve, monkeypatch):
    os.symlink(put("in/a.txt", TEXT), "soft")
    os.link("in/a.txt", "hard")
    put("o.jsonl.partial", JSONL)
    put_records("entities.csv")
    before = snapshot()
    with open("in/a.txt") as stream:
        monkeypatch.setattr("sys.stdin", stream)
        status, _, err = resolve(*arguments)
    assert status == 1 and "write somewhere else" in err and snapshot() == before


@pytest.mark.parametrize("output", ["o.jsonl", "o.html"])
def test_a_second_run_is_refused_while_the_first_writes(output, resolve, monkeypatch):
    real, seconds = outputs.Printer.resolve, []
    command = [sys.executable, "-m", "spancoref", "resolve", "a.jsonl", "--model", "rules", "--output", output]

    def meanwhile(printer, chunk):
        if chunk[0].record["id"] == "002":
            seconds.append(subprocess.run(command, capture_output=True, text=True))
        return real(printer, chunk)

    monkeypatch.setattr(outputs.Printer, "resolve", meanwhile)
    assert resolve(put("a.jsonl", JSONL), "--output", output)[0] == 0
    assert seconds[0].returncode == 1 and "another run is writing it" in seconds[0].stderr
    assert sorted(os.listdir()) == ["a.jsonl", output]


@pytest.mark.parametrize("format", FORMATS)
def test_a_resumed_run_writes_what_a_whole_one_does(format, resolve, interrupted):
    source = put_records(f"a.{format}")
    resolve(source, "--output", f"whole.{format}", "--tables", "whole")
    interrupted(source, "--output", f"o.{format}", "--tables", "o")
    os.utime(source, (0, 0))  # as after a copy
    assert resolve(source, "--output", f"o.{format}", "--tables", "o") == (
        0,
        "",
        f"o.{format}: resuming after 4 records.\n",
    )
    assert get(f"o.{format}") == get(f"whole.{format}") and get("o/mentions.csv") == get("whole/mentions.csv") != []


def test_a_folder_resumes_into_itself_and_remembers_its_bad_files(resolve, interrupted):
    names = [put(f"in/{n}.txt", TEXT if n else b"\xff") for n in range(7)]
    interrupted("in", "--output", "in/o.jsonl")
    status, _, err = resolve("in", "--output", "in/o.jsonl")
    assert status == 1 and "resuming after 4" in err and "skipped 1 bad" in err
    assert [f"in/{record['id']}" for record in get("in/o.jsonl")] == names[1:]


@pytest.mark.parametrize(
    ("arguments", "difference"),
    [
        (["a.jsonl", "--model", "fast"], "--model was rules, and is now fast"),
        (["a.jsonl", "--precision", "fp32"], "--precision was auto, and is now fp32"),
        (["a.jsonl", "--threshold", "0.5"], "--threshold was not given, and is now 0.5"),
        (["a.jsonl", "--no-singletons"], "--singletons was on, and is now off"),
        (["a.jsonl", "--format", "rewrite", "--all-pronouns"], "--all-pronouns was off"),
        (["a.jsonl", "--format", "html"], "--format was records, and is now html"),
        (["a.jsonl", "--tables", "."], "--tables was off"),
        (["a.jsonl", "--text-field", "txet"], "--text-field was not given, and is now txet"),
        (["b.jsonl"], "the input was a.jsonl, and is now b.jsonl"),
        (["a.jsnol"], "a.jsnol: no such file"),
        (["other/a.jsonl"], "the input's checksum was"),
        (["--text", "Hi."], "the input was a.jsonl"),
    ],
)
def test_another_job_is_refused_and_the_work_stays(arguments, difference, resolve, interrupted):
    interrupted(put("a.jsonl", JSONL), "--output", "o.jsonl")
    put("b.jsonl", JSONL)
    put("other/a.jsonl", JSONL.replace("Mary", "Anna"))
    before, (status, _, err) = snapshot(), resolve(*arguments, "--output", "o.jsonl")
    assert status == 1 and difference in err and snapshot() == before


def test_new_weights_and_another_machines_precision_are_refused(resolve, interrupted, monkeypatch):
    model = RuleResolver()
    monkeypatch.setattr(resolve_command, "load", lambda *_, **__: model)
    arguments = [put("a.jsonl", JSONL), "--output", "o.jsonl", "--model", "mine"]
    put("mine/model.safetensors", "first")
    interrupted(*arguments)
    model.precision = "bf16"
    assert "the precision in use was" in resolve(*arguments)[2]
    put("mine/model.safetensors", "later")
    assert "the model's checksum was" in resolve(*arguments)[2]


@pytest.mark.parametrize("damaged", ["o.jsonl.partial", "o.jsonl.progress"])
def test_damaged_work_is_left_alone(damaged, resolve, interrupted):
    interrupted(put("a.jsonl", JSONL), "--output", "o.jsonl")
    os.truncate(damaged, 50)
    before, (status, _, err) = snapshot(), resolve("a.jsonl", "--output", "o.jsonl")
    assert status == 1 and "move it away" in err and snapshot() == before
    os.unlink("o.jsonl.partial")
    assert resolve("a.jsonl", "--output", "o.jsonl") == (0, "", "") and len(get("o.jsonl")) == 7


def test_the_work_of_several_processes_is_not_passed_over(resolve, interrupted):
    interrupted(put("a.jsonl", JSONL), "--output", "o.jsonl")
    for suffix in ("partial", "progress"):
        shutil.move(f"o.jsonl.{suffix}", f"o.jsonl.shard-1-of-2.{suffix}")
    assert "the number of processes was 2, and is now 1" in resolve("a.jsonl", "--output", "o.jsonl")[2]


def test_the_first_releases_work_is_neither_lost_nor_mixed(resolve):
    source = Path(put("a.jsonl", JSONL)).resolve()
    done = json.dumps({**RECORDS[0], "mentions": [], "clusters": [], "antecedents": []}) + "\n"
    stamps = [[str(source), source.stat().st_size, source.stat().st_mtime_ns]]
    task = [stamps, None, "jsonl", ["rules", None, None, True, None]]
    put("o.jsonl.partial", done + '{"half a rec')
    put("o.jsonl.progress", json.dumps({"task": task, "records": 1, "bytes": len(done)}))
    before = snapshot()
    assert (
        "--threshold was" in resolve("a.jsonl", "--output", "o.jsonl", "--threshold", "1")[2] and snapshot() == before
    )
    status, _, err = resolve("a.jsonl", "--output", "o.jsonl")
    assert status == 0 and "o.jsonl.earlier.jsonl" in err and Path("o.jsonl.earlier.jsonl").read_text() == done
    assert ["quotations" in record for record in get("o.jsonl")] == [True] * 7


def test_tables_of_one_text_and_of_several(resolve):
    assert resolve(put("a.txt", TEXT), "--tables", "one") == (0, "", "")
    for name, rows in spancoref.tables(TEXT, spancoref.load("rules").predict(TEXT)).items():
        assert Path(f"one/{name}.csv").read_bytes() == spancoref.table_csv(name, rows).encode()
    assert resolve("a.txt", put("=b.txt", TEXT), "--tables", "two", "--format", "text")[1].startswith("==> a.txt")
    assert get("two/entities.csv") == [
        {"document": id, **row} for id in ("a.txt", "'=b.txt") for row in get("one/entities.csv")
    ]
    assert sorted(os.listdir("two")) == ["entities.csv", "mentions.csv", "network.csv", "quotations.csv"]


def test_text_is_coloured_only_in_a_terminal(resolve, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert resolve("--text", TEXT)[1].startswith("[Mary]0")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "\x1b[36mMary" in resolve("--text", TEXT)[1]
    assert resolve("--text", TEXT, "--output", "o.txt")[0] == 0 and Path("o.txt").read_text().startswith("[Mary]0")
    monkeypatch.setenv("NO_COLOR", "1")
    assert resolve("--text", TEXT)[1].startswith("[Mary]0")


def test_all_pronouns(resolve):
    arguments = ["--text", "Mary hurt herself.", "--format", "rewrite"]
    assert (resolve(*arguments)[1], resolve(*arguments, "--all-pronouns")[1]) == (
        "Mary hurt herself.\n",
        "Mary hurt Mary.\n",
    )


def test_another_systems_word_pieces_and_predictions_give_way(resolve):
    record = {
        "sentences": [["[CLS]", "Ma", "##ry", "sat", ".", "She", "left", "[SEP]"]],
        "subtoken_map": [0, 0, 0, 1, 2, 3, 4, 4],
        "sentence_map": [0, 0, 0, 0, 0, 1, 1, 1],
        "predicted_clusters": [[[3, 3], [6, 6]]],
    }
    assert "predicted_clusters are replaced" in resolve(put_records("a.jsonl", [record]), "--output", "o.jsonl")[2]
    (document,) = read_documents("o.jsonl")
    assert document.words == ["Mary", "sat", ".", "She", "left"] and document.clusters == [[(0, 0), (3, 3)]]
    assert "predicted_clusters" not in get("o.jsonl")[0]


def test_a_table_without_rows_says_so(resolve):
    assert resolve(put("a.csv", "id,text\n"), "--output", "o.parquet") == (0, "", "warning: a.csv holds no records.\n")
    assert get("o.parquet") == []
