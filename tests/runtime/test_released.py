"""What the releases saved opens whole. `released/make.py` wrote these files with each release's own code."""

import json
import shutil
from pathlib import Path

import pytest
from tiny import spans_of
from transformers import AutoModel

import modeling_coref
import spancoref

SPAN_MODELS = ["long", "reference", "long/adapter", "reference/adapter"]
SAVED = [(1, name) for name in SPAN_MODELS] + [(2, name) for name in [*SPAN_MODELS, "pair"]]


@pytest.mark.parametrize(("version", "name"), SAVED)
def test_a_released_model_gives_what_it_gave(version, name, tmp_path):
    shutil.unpack_archive(Path(__file__).parent / f"released/format-{version}.tar.gz", tmp_path, filter="data")
    text, expected = json.loads((tmp_path / "expected.json").read_text())[name].values()
    models = [spancoref.load(tmp_path / name, precision="fp32", encoder=tmp_path / "encoder")]
    if "adapter" not in name:
        model, report = AutoModel.from_pretrained(tmp_path / name, trust_remote_code=True, output_loading_info=True)
        assert isinstance(model, modeling_coref.CorefModel | modeling_coref.PairModel)
        assert not report["missing_keys"] and not report["unexpected_keys"]
        model.save_pretrained(tmp_path / "again")
        models += [model, spancoref.load(tmp_path / "again", precision="fp32")]
    assert expected["antecedents"]
    for model in models:
        result = model.predict(text)
        assert spans_of(result) == spans_of(expected)
        assert [m["score"] for m in result["mentions"]] == pytest.approx(
            [m["score"] for m in expected["mentions"]], abs=1e-4
        )
