import copy
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import onnx
import pytest
import torch
from onnx import TensorProto
from onnx.numpy_helper import to_array
from tiny import SAMPLE, TEXTS, example, make_model

import spancoref
from spancoref import InputError
from spancoref.data import read_documents
from spancoref.runtime import int8_encoder, int8_session
from spancoref.runtime.acceleration import set_precision
from spancoref.scoring.evaluation import evaluate
from spancoref.scoring.scores import score_documents
from spancoref.text.words import split_text


def relative_error(model, texts):
    windows = [window for text in texts for window in example(model, text).windows]
    ((_, tuned),) = model.tuned_encoder([windows])
    inputs = model.cutter.pad(windows)
    plain, real = model(**inputs).last_hidden_state, inputs["attention_mask"].bool()
    return ((model.head.standardize(tuned) - plain)[real].norm() / plain[real].norm()).item()


@pytest.mark.parametrize(("family", "mark_capitals"), [("roberta", False), ("bert", True)])
def test_the_graph_computes_what_pytorch_does(family, mark_capitals):
    model = make_model(family, mark_capitals=mark_capitals)
    for weight in model.encoder.encoder.parameters():  # far enough from the identity for a wrong step to show
        weight.data += 0.2 * torch.randn_like(weight)
    set_precision(model, "int8")
    assert 0 < relative_error(model, TEXTS[:3]) < 0.06


@pytest.fixture(scope="module")
def tuned():
    return spancoref.load(device="cpu")


def test_the_default_path_agrees_with_plain_pytorch(tuned, bundled):
    assert tuned.tuned_encoder is not None and bundled.tuned_encoder is None
    documents = read_documents(SAMPLE / "dev.jsonl")
    assert score_documents(evaluate(bundled, documents).response, evaluate(tuned, documents).response)["conll_f1"] > 95
    assert relative_error(tuned, TEXTS[:2]) < 0.2  # without the scaling of outliers it is near 0.5


def test_no_two_neighbouring_products_overflow_without_vnni(monkeypatch, tmp_path):
    monkeypatch.setattr(int8_encoder.platform, "machine", lambda: "x86_64")
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    graph, matrices = int8_session.unpack(int8_encoder.Int8Encoder(make_model("roberta")).graph)
    (tmp_path / "graph.onnx").write_bytes(graph)
    (tmp_path / int8_session.MATRICES).write_bytes(matrices)
    stored = onnx.load(tmp_path / "graph.onnx").graph.initializer
    weights = [to_array(weight).astype(int) for weight in stored if weight.data_type == TensorProto.INT8]
    assert max(abs(255 * (weight[0::2] + weight[1::2])).max() for weight in weights) < 2**15
    assert max(abs(weight).max() for weight in weights) > 100  # halving them all would cost a whole bit


def test_a_text_does_not_depend_on_its_batch_or_its_thread(tuned):
    def scores(result):
        return {(mention["start"], mention["end"]): mention["score"] for mention in result["mentions"]}

    texts, threads = [" ".join(TEXTS[:9]), "", "The baker left. She was tired.", TEXTS[0]], threading.active_count()
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(tuned.predict, texts))
    for one, batched in zip(alone, tuned.predict(texts), strict=True):
        assert scores(one) == pytest.approx(scores(batched), abs=1e-4)
    assert threading.active_count() <= threads + 1  # tqdm's monitor


def test_predicting_gives_pytorch_its_threads_back(request):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    set_precision(model := make_model(), "int8")
    torch.set_num_threads(2)
    model.predict(TEXTS[0])
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(torch.get_num_threads).result() == torch.get_num_threads() == 2


def test_a_tuned_model_can_still_be_copied_saved_and_trained(tmp_path):
    model = make_model()
    plain = model.predict(TEXTS[0])
    set_precision(model, "auto")
    assert copy.deepcopy(model).predict(TEXTS[0]) == model.predict(TEXTS[0]) != plain
    model.save_pretrained(tmp_path)
    assert spancoref.load(tmp_path, precision="fp32").predict(TEXTS[0]) == plain
    assert model.train().eval().predict(TEXTS[0]) == plain


def test_other_encoders_stay_in_pytorch():
    model = make_model("modernbert")
    with pytest.raises(InputError, match="int8 needs"):
        set_precision(model, "int8")
    set_precision(model, "auto")
    assert model.tuned_encoder is None and model.predict(TEXTS[0])["mentions"]


def test_a_copy_reads_special_tokens_as_text():
    cutter, passage = make_model().cutter, split_text("She typed <mask> and [SEP].")
    assert copy.deepcopy(cutter).subwords(passage) == cutter.subwords(passage)
    assert cutter.unknown_id not in cutter.subwords(passage).ids


def test_onnx_runtime_keeps_no_record_of_its_use(tmp_path):
    settings = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    command = [sys.executable, "-c", "import spancoref.runtime.int8_encoder"]
    subprocess.run(command, env=settings | {"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.rglob("Microsoft"))


def test_no_loader_lets_transformers_fetch_kernels_from_the_hub(tiny_checkpoint, tiny_adapter):
    assert not spancoref.load(tiny_checkpoint).use_kernels and not spancoref.load(tiny_adapter).encoder.use_kernels
