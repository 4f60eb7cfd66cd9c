"""The bundled small model."""

import pytest
from tiny import SAMPLE, texts_of
from transformers import AutoModel

import spancoref
from spancoref.data import read_documents
from spancoref.runtime.sources import PRETRAINED
from spancoref.scoring.evaluation import evaluate
from spancoref.scoring.scores import score_documents

BAKER = "The baker shut the shop. She went home."


@pytest.fixture(scope="module")
def fast():
    return spancoref.load("fast", device="cpu")


def test_it_is_bundled_in_30_mb():
    assert sum(file.stat().st_size for file in (PRETRAINED / "fast").iterdir()) <= 30e6


@pytest.mark.parametrize("scheme", ["gum", "litbank", "ontonotes"])
def test_it_resolves_a_short_text_under_every_scheme(fast, scheme):
    assert texts_of(fast.predict(BAKER, scheme=scheme, singletons=False)) == [["The baker", "She"]]


def test_its_tuned_path_agrees_with_plain_pytorch(fast):
    documents, plain = read_documents(SAMPLE / "dev.jsonl"), spancoref.load("fast", precision="fp32")
    assert fast.tuned_encoder is not None
    assert score_documents(evaluate(plain, documents).response, evaluate(fast, documents).response)["conll_f1"] > 93


def test_it_exports_with_its_card(cli, tmp_path):
    assert cli("export", tmp_path / "fast", "--model", "fast")[0] == 0
    assert "MiniLM" in (tmp_path / "fast/README.md").read_text()
    exported = AutoModel.from_pretrained(tmp_path / "fast", trust_remote_code=True)
    assert exported.predict(BAKER) == spancoref.load("fast", device="cpu", precision="fp32").predict(BAKER)
