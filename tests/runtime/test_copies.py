"""A model in another process, or a copy of it, gives the same answers."""

import copy
import json
import pickle
import subprocess
import sys

import pytest
from tiny import TEXTS

import spancoref
from spancoref.runtime import int8_encoder


def test_copies_of_the_default_model_give_its_answers():
    model = spancoref.load(device="cpu")  # a tiny one has too few weights for any to round the other way
    expected = model.predict(TEXTS[:4])
    assert copy.deepcopy(model).predict(TEXTS[:4]) == expected
    assert pickle.loads(pickle.dumps(model)).predict(TEXTS[:4]) == expected


@pytest.mark.parametrize("precision", ["int8", "fp32", "bf16"])
def test_datasets_maps_it_in_two_processes(precision, tiny_adapter):
    datasets = pytest.importorskip("datasets")
    model = spancoref.load(tiny_adapter, precision=precision, device="cpu")
    expected = [json.dumps(model.predict(text)) for text in TEXTS[:4]]
    rows = datasets.Dataset.from_dict({"text": TEXTS[:4]})
    assert (
        list(rows.map(lambda row: {"found": json.dumps(model.predict(row["text"]))}, num_proc=2)["found"]) == expected
    )


def test_a_new_process_can_unpickle_it(tiny_adapter):
    model, texts = spancoref.load(tiny_adapter, precision="bf16", device="cpu"), [TEXTS[0], "Ann left."]
    script = "import json, pickle, sys; m, texts = pickle.load(sys.stdin.buffer); print(json.dumps(m.predict(texts)))"
    run = subprocess.run([sys.executable, "-c", script], input=pickle.dumps((model, texts)), stdout=subprocess.PIPE)
    assert json.loads(run.stdout) == model.predict(texts)


def test_a_copy_on_another_kind_of_processor_builds_that_ones_graph(tiny_adapter, monkeypatch):
    model, narrow = spancoref.load(tiny_adapter, device="cpu"), int8_encoder.has_narrow_sums()
    monkeypatch.setattr(int8_encoder, "has_narrow_sums", lambda: not narrow)
    moved = copy.deepcopy(model)
    assert moved.predict(TEXTS[0])["mentions"] and moved.tuned_encoder.graph != model.tuned_encoder.graph
