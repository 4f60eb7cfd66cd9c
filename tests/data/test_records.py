import csv
import io
import json
from datetime import date
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import save
from hypothesis import given
from hypothesis import strategies as st

from spancoref import InputError
from spancoref.data import json_records, parquet_writer
from spancoref.data.record_writers import Layout, write_records
from spancoref.data.records import read_records

RECORDS = [{"id": "007", "text": 'Zoë said "no";\nshe left, fast.'}, {"id": "1e3", "text": ""}]
CLEAN = 'id,text\n007,"Zoë said ""no"";\nshe left, fast."\n1e3,\n'
EXCEL = '\ufeffid;text\r\n007;"Zoë said ""no"";\nshe left, fast."\r\n1e3;\r\n'


def read(path, text_field=None):
    return [str(row) if isinstance(row, InputError) else row.fields for row in read_records(path, text_field)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("a.CSV", EXCEL + ";\r\n;\r\n"),
        ("a.csv", "sep=;\r\n" + EXCEL[1:]),
        ("a.csv", CLEAN.replace("text", "text,,").replace('."', '.",,')),
        ("a.csv", CLEAN.replace("id,", "id, ").replace("007,", "007, ")),
        ("a.tsv", CLEAN.replace("id,", "id\t").replace("007,", "007\t").replace("3,", "3\t")),
        ("a.txt", CLEAN),
        ("a.json", json.dumps(RECORDS)),
        ("a.json", "\ufeff\r\n" + json.dumps(RECORDS, indent=2)),
        ("a.json", "\n".join(json.dumps(record, indent=1) for record in RECORDS)),
        ("a.json", "\n".join(map(json.dumps, RECORDS))),
    ],
)
def test_every_form_gives_the_same_records(name, content, tmp_path):
    assert read(save(tmp_path, name, content), "text") == RECORDS


def test_a_title_is_left_out_with_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="1 line.s. above the header in line 3"):
        assert read(save(tmp_path, "a.csv", "Export,\n,\n" + CLEAN)) == RECORDS


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.tsv", 'text\tn\n"Go," he said.\t1\n"Open\t2\nShut"\t3\n', ['"Go," he said.', '"Open', 'Shut"']),
        ("a.csv", 'Text\nYes, he did.\n"No, he; no."\n""\n', ["Yes, he did.", "No, he; no.", ""]),
    ],
)
def test_files_that_quote_nothing(name, content, texts, tmp_path):
    assert [row.fields[row.text_column] for row in read_records(save(tmp_path, name, content), None)] == texts


def test_bad_rows_are_named_and_the_others_read(tmp_path):
    rows = read(save(tmp_path, "a.csv", b'n,text\n1,a,b\n2,Zo\xeb\n3\n4,fine\n5,"open\n6,lost\n'))
    assert rows.pop(3) == {"n": "4", "text": "fine"}
    causes = [":2: 3 cell", ":3: not UTF-8", ":4: 1 cell", ":6: a quotation mark"]
    assert all(cause in row for cause, row in zip(causes, rows, strict=True)) and "to line 7" in rows[-1]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "n;kind\n1;text\n2;image\n", "no column 'text'; --text-field names one of 'n', 'kind'"),
        ("a.csv", "n,text,n\n", "a.csv:1: two columns are named 'n'"),
        ("a.csv", CLEAN.encode("utf-16"), "a.csv:1: not UTF-8"),
        ("a.json", '[{"text": "a"},\n{"text": "b"}', "a.json:2: the file ends inside"),
        ("a.json", '[\n{"text": "a"},\n{text: "b"}]', "a.json:3: not valid JSON"),
        ("a.parquet", "text\n", "not a readable Parquet file"),
    ],
)
def test_unreadable_files(name, content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read(save(tmp_path, name, content))


VALUES = st.recursive(st.none() | st.booleans() | st.integers() | st.text(), st.lists, max_leaves=3)


@given(st.lists(st.dictionaries(st.text(max_size=3), VALUES, max_size=3), max_size=4), st.integers(1, 9))
def test_an_array_may_be_cut_anywhere(records, size):
    content = json.dumps(records)
    pieces = ((1, content[start : start + size]) for start in range(0, len(content), size))
    assert [row.fields for row in json_records.read_values(pieces, "a.json")] == records


CELLS = st.text('ab,;\t"\n é', max_size=6)


@given(st.lists(st.tuples(CELLS, CELLS), max_size=4), st.sampled_from(",;\t"))
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, rows, delimiter):
    rows = [("n", "text", "note"), *((str(n), *row) for n, row in enumerate(rows))]
    csv.writer(content := io.StringIO(), delimiter=delimiter).writerows(rows)
    file = save(tmp_path_factory.getbasetemp(), "written.csv", content.getvalue())
    assert [tuple(record.values()) for record in read(file)] == rows[1:]


def test_parquet_values_become_json(tmp_path):
    columns = {"day": [date(2020, 1, 2)], "price": [Decimal("1.10")], "raw": [b"\xff"], "x": [[float("nan")]]}
    pq.write_table(
        pa.table({"text": ["a"], "at": pa.array([1], pa.timestamp("ns")), **columns}), tmp_path / "a.parquet"
    )
    expected = ["a", "1970-01-01 00:00:00.000000001", "2020-01-02", "1.10", "/w==", [None]]
    assert list(read(tmp_path / "a.parquet")[0].values()) == expected


def test_parquet_columns_fit_every_record(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet_writer, "_BATCH_ROWS", 1)
    records = [
        {"n": 1, "tags": [], "mixed": 1, "big": 2**60 + 1, "meta": {"a": 1}, "none": {}},
        None,
        {"n": 0.5, "tags": ["x"], "mixed": "\ud800", "big": 0.5, "meta": {"b": "c"}, "late": True},
    ]
    with pytest.warns(UserWarning, match="wrote mixed, big, none as text"):
        write_records(iter(records), tmp_path / "a.parquet", "parquet", Layout({}))
    assert pq.read_table(tmp_path / "a.parquet").to_pydict() == {
        "n": [1, 0.5],
        "tags": [[], ["x"]],
        "mixed": ["1", "\\ud800"],
        "big": [str(2**60 + 1), "0.5"],
        "meta": [{"a": 1, "b": None}, {"a": None, "b": "c"}],
        "none": ["{}", None],
        "late": [None, True],
    }
