import numpy as np
import pytest
from tiny import TEXTS
from transformers.pipelines.pt_utils import KeyDataset

import spancoref
from spancoref.model.pipeline_coref import CorefPipeline

SENTENCES = [["Ann", "left", "."], ["She", "ran", "."]]


@pytest.fixture(scope="module")
def model(tiny_checkpoint):
    return spancoref.load(tiny_checkpoint, device="cpu")


@pytest.fixture(scope="module")
def resolve(model):
    return CorefPipeline(model, device="cpu", singletons=False)


@pytest.mark.parametrize(
    "arguments",
    [
        {"sentences": SENTENCES},
        {"sentences": [SENTENCES, SENTENCES], "singletons": True},
        {"sentences": SENTENCES, "speakers": ["a", "b"], "mentions": [(0, 0), (3, 3)]},
        {"text": TEXTS[0], "rewrite": True},
    ],
)
def test_it_takes_the_arguments_of_predict_by_name_or_in_a_dict(arguments, resolve, model):
    expected = model.predict(**{"singletons": False, **arguments})
    assert resolve(**arguments) == resolve(arguments) == resolve([arguments])[0] == expected
    assert list(resolve(arguments for _ in range(1))) == [expected]


@pytest.mark.parametrize(
    "kind", [list, tuple, np.array, lambda ts: (t for t in ts), lambda ts: KeyDataset([{"k": t} for t in ts], "k")]
)
def test_it_takes_any_collection_of_texts(kind, resolve):
    def spans(results):
        return [[mention["text"] for mention in result["mentions"]] for result in results]

    assert spans(resolve(kind(TEXTS[:2]), batch_size=8)) == spans(map(resolve, TEXTS[:2]))
    assert list(resolve([])) == list(resolve(())) == []


def test_it_saves_a_folder_that_loads(resolve, model, tmp_path):
    resolve.save_pretrained(tmp_path)
    assert spancoref.load(tmp_path, precision="fp32").state_dict().keys() == model.state_dict().keys()
    with pytest.raises(TypeError, match="sheme"):
        resolve(TEXTS[0], sheme="gum")
