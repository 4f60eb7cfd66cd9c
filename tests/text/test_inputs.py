import json
from itertools import repeat

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import spancoref
from spancoref.text import inputs

TEXTS = ["Mary shut the shop. She left.", "John slept."]
RULES = spancoref.load("rules")


@pytest.mark.parametrize("column", [pd.Series(TEXTS, index=[7, "columns"]), np.array(TEXTS), pa.chunked_array([TEXTS])])
def test_columns_are_lists_of_texts(column):
    assert RULES.predict(column) == RULES.predict(TEXTS)
    assert [(type(text), text) for text in RULES.rewrite(column)] == [(str, text) for text in RULES.rewrite(TEXTS)]


@pytest.mark.parametrize("make", [pd.DataFrame, pa.table])
def test_a_whole_table_is_refused(make):
    with pytest.raises(TypeError, match="Give one of its columns: 'id', 'body'"):
        RULES.predict(make({"id": [1, 2], "body": TEXTS}))


def test_datasets():
    from datasets import Dataset

    dataset = Dataset.from_dict({"text": TEXTS})
    assert RULES.predict(dataset["text"]) == RULES.predict(TEXTS)
    mapped = dataset.map(lambda batch: {"rewritten": RULES.rewrite(batch["text"])}, batched=True)
    assert list(mapped["rewritten"]) == ["Mary shut the shop. Mary left.", "John slept."]
    with pytest.raises(TypeError, match="Give one of its columns: 'text'"):
        RULES.predict(dataset)


@pytest.mark.parametrize("dtype", [object, "str", "string"])
def test_a_missing_text_is_named(dtype):
    with pytest.raises(TypeError, match="Text 1 is missing"):
        RULES.predict(pd.Series(["Hi.", None], dtype=dtype))


def test_numpy_offsets_and_words():
    spans, words = [(0, 4), (20, 23)], [["Mary", "sat"], ["She", "left"]]
    assert RULES.predict(TEXTS[0], mentions=np.array(spans)) == RULES.predict(TEXTS[0], mentions=spans)
    assert RULES.predict(TEXTS[:1], mentions=np.array([spans])) == RULES.predict(TEXTS[:1], mentions=[spans])
    assert RULES.predict(sentences=np.array([words])) == [RULES.predict(sentences=words)]
    result = json.loads(json.dumps(RULES.predict(sentences=words, mentions=np.array([(0, 1), (2, 2)]))))
    assert [mention["last_word"] for mention in result["mentions"]] == [1, 2]


@pytest.mark.parametrize("sentences", [repeat(["word"]), [repeat("word")], [[], [repeat("word")]]])
def test_endless_sentences_are_refused_at_the_limit(sentences, monkeypatch):
    monkeypatch.setattr(inputs, "MAX_CHARACTERS", 1000)
    with pytest.raises(ValueError, match="the limit is 1,000"):
        RULES.predict(sentences=sentences)


@pytest.mark.parametrize(
    ("speakers", "expected"), [(["x", "y"], {"x", "y"}), ([(0, 5, "x")], {"x", None}), ([], {None})]
)
def test_the_callers_speakers_win_over_a_transcripts(speakers, expected):
    passage = inputs.read_inputs("Alice: I am here.\nBob: I see you.", None, speakers, None).passages[0]
    assert {passage.speaker_of(word) for word in range(len(passage))} == expected
