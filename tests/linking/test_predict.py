"""`predict` and `rewrite` with the bundled model, on the inputs that break other tools."""

import json
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from helpers import predict_without_the_package
from hypothesis import given
from hypothesis import strategies as st
from tiny import TEXTS, make_model, spans_of, texts_of

import spancoref
from spancoref.runtime.sources import PRETRAINED
from spancoref.text.inputs import MAX_CHARACTERS
from spancoref.text.words import split_text

BAKER = "The baker shut the shop. She went home."
EMPTY = {"mentions": [], "clusters": [], "antecedents": [], "quotations": []}


def assert_exact_slices(text, result):
    spans = [(mention["start"], mention["end"]) for mention in result["mentions"]]
    assert spans == sorted(set(spans)) == sorted(span for cluster in spans_of(result) for span in cluster)
    assert all(text[m["start"] : m["end"]] == m["text"] != "" and 0 <= m["score"] <= 1 for m in result["mentions"])
    assert all(cluster["representative"] in cluster["mentions"] for cluster in result["clusters"])


def test_the_result_is_plain_json(bundled):
    result = bundled.predict(text=BAKER)
    assert json.loads(json.dumps(result)) == result
    assert texts_of(result)[:2] == [["The baker", "She"], ["the shop"]]
    assert result["clusters"][0]["representative"]["text"] == "The baker"
    (link,) = result["antecedents"]
    assert (link["mention"]["text"], link["antecedent"]["text"]) == ("She", "The baker")
    assert texts_of(bundled.predict(BAKER, singletons=False)) == [["The baker", "She"]]
    assert bundled.predict(BAKER, threshold=min(1, link["probability"] + 1e-5))["antecedents"] == []


@pytest.mark.parametrize("text", ["", " \n", "Stop"])
def test_texts_with_nothing_to_find(bundled, text):
    assert bundled.predict(text) == bundled.predict([BAKER, text])[1] == EMPTY
    assert bundled.rewrite(text) == bundled.rewrite([text, BAKER])[0] == text
    assert bundled.predict([]) == []


@pytest.mark.parametrize("gap", ["  \n\t", " \r\n\t", "\xa0\xa0\xa0\xa0"])
def test_white_space_changes_only_offsets(bundled, gap):
    result = bundled.predict(BAKER.replace(". ", "." + gap))
    assert texts_of(result) == texts_of(bundled.predict(BAKER))
    assert spans_of(result)[0] == [(0, 9), (28, 31)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('The ferry (built 1961--1963) sank.It was "old".', [(34, 36)]),
        ("🎉🎉 The pilot waved. She landed.", [(3, 12), (20, 23)]),
        ("e\u0301 The pilot waved. She landed.", [(20, 23)]),
        ("Dr. Reyes met J. K. Bell in the U.S. on Monday. She left.", [(0, 9), (14, 24), (28, 36)]),
        ("The clerk typed <s>, [SEP] and <mask>. Then he left.", [(0, 9), (44, 46)]),
        ("老师来了。她笑了。", []),
    ],
)
def test_offsets_are_those_of_the_callers_string(bundled, text, expected):
    result = bundled.predict(text)
    assert_exact_slices(text, result)
    assert set(expected) <= {(mention["start"], mention["end"]) for mention in result["mentions"]}


def test_other_languages_get_no_english_possessive():
    def rewrite(language):
        model = make_model(head_type="long", language=language)
        mentions = [[(0, 0), (2, 2)]]
        model.head.score_pairs = lambda *_: torch.tensor([[1.0, 0, 0], [0.01, 0.99, 0]]).log()
        passage = split_text("Anna bor her nå.")  # Norwegian: "Anna lives here now."
        return [edit["replacement"] for edit in model.find_edits(passage, model.resolve([passage], None, mentions)[0])]

    assert rewrite("en") == ["Anna's"]
    with pytest.warns(UserWarning, match="Only English"):
        assert rewrite("nb") == []


def test_typography_and_line_wrapping_change_no_cluster(bundled):
    text = (
        "\"I can't find Ann's dog,\" said the miller. He had left it by the old gate, and she would want it back soon."
    )
    curly = text.replace("'", "’").replace('"I', "“I").replace(',"', ",”")
    expected = spans_of(bundled.predict(text))
    assert len(expected) > 3
    assert spans_of(bundled.predict(curly)) == spans_of(bundled.predict(textwrap.fill(text, 70))) == expected


@pytest.mark.parametrize("filler", ["fog " * 5000, "x" * 20_000 + " "], ids=["no full stop", "one word"])
def test_text_after_a_shapeless_stretch_is_still_read(filler):
    text = filler + BAKER
    last = text.rindex(" ") + 1, len(text) - 1
    assert [(m["start"], m["end"]) for m in make_model().predict(text, mentions=[last])["mentions"]] == [last]


def test_the_bundled_model_reads_past_a_stretch_without_full_stops(bundled):
    assert ["The baker", "She"] in texts_of(bundled.predict("fog " * 1000 + "\n\n" + BAKER))


def test_a_batch_keeps_its_order_and_changes_no_score(bundled):
    texts = [" ".join(TEXTS), "", BAKER, BAKER]
    for text, result in zip(texts, bundled.predict(texts), strict=True):
        alone = bundled.predict(text)
        assert spans_of(result) == spans_of(alone)
        for part, key in (("mentions", "score"), ("antecedents", "probability")):
            assert [item[key] for item in result[part]] == pytest.approx([item[key] for item in alone[part]], abs=1e-4)


@pytest.mark.parametrize("speakers", [["A", "B"], [(0, 14, "A"), (15, 26, "B")]])
def test_each_speaker_has_their_own_i(bundled, speakers):
    text = "I lost my key. I found it."
    result = bundled.predict(text, speakers=speakers)
    assert_exact_slices(text, result)
    assert sorted(spans_of(result)) == [[(0, 1), (7, 9)], [(7, 13), (23, 25)], [(15, 16)]]
    assert ["I", "my", "I"] in texts_of(bundled.predict(text, speakers=["A", "A"]))


def test_words_that_are_already_split(bundled):
    sentences = [["The", "baker", "shut", "the", "shop", "."], [], ["She", "went", "home", "."]]
    result = bundled.predict(sentences=sentences)
    assert_exact_slices("The baker shut the shop . She went home .", result)
    assert [(m["first_word"], m["last_word"]) for m in result["clusters"][0]["mentions"]] == [(0, 1), (6, 6)]
    assert list(map(spans_of, bundled.predict(sentences=[sentences, []]))) == [spans_of(result), []]


def test_given_mentions_come_back_exactly(bundled):
    given_mentions = [(4, 9), (19, 21), (25, 28), (15, 33)]  # inside a word and across sentences too
    result = bundled.predict(BAKER, mentions=given_mentions)
    assert [(m["start"], m["end"]) for m in result["mentions"]] == sorted(given_mentions)
    found = bundled.predict(BAKER)
    assert spans_of(bundled.predict(BAKER, mentions=found["mentions"])) == spans_of(found)


def test_schemes_follow_their_own_rules(bundled):
    text = "The baker lost her key. It lay under a loaf."
    found = {scheme: texts_of(bundled.predict(text, scheme=scheme)) for scheme in bundled.schemes}
    assert found == {
        "gum": [["The baker", "her"], ["her key", "It"], ["a loaf"]],
        "litbank": [["The baker", "her"]],
        "ontonotes": [["The baker", "her"], ["her key", "It"]],
    }
    assert bundled.schemes[0] == "gum"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either `text`"),
        ({"text": b"bytes"}, "not a bytes"),
        ({"text": [["The", "baker"]]}, "Words go in `sentences=`"),
        ({"sentences": ["The", "baker"]}, "list of words"),
        ({"text": BAKER, "scheme": "other"}, "knows gum, litbank, ontonotes"),
        ({"text": BAKER, "threshold": 50}, "probability"),
        ({"text": BAKER, "mentions": [(30, 99)]}, "holds no word"),
        ({"text": BAKER, "speakers": ["A", "B", "C"]}, "3 names"),
        ({"text": "a" * (MAX_CHARACTERS + 1)}, "the limit is 10,000,000"),
    ],
)
def test_bad_arguments_are_explained(bundled, arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        bundled.predict(**arguments)


def test_threads_get_their_own_results(bundled):
    with ThreadPoolExecutor(6) as pool:
        assert list(map(spans_of, pool.map(bundled.predict, TEXTS[:12]))) == list(
            map(spans_of, bundled.predict(TEXTS[:12]))
        )


@pytest.mark.parametrize("family", ["roberta", "bert", "deberta-v2"])
def test_every_mention_is_an_exact_slice_of_any_text(family):
    model = make_model(family, "long", window_length=256)

    @given(
        st.lists(st.text(st.characters(exclude_categories=())) | st.sampled_from([" she ", "'s", ". ", "\n\n"])).map(
            "".join
        )
    )
    def check(text):
        assert_exact_slices(text, model.predict(text))
        assert all(
            text[e["start"] : e["end"]] == e["original"] for e in model.rewrite(text, return_edits=True)["edits"]
        )

    check()


def test_rewrite_with_its_edits(bundled):
    assert bundled.rewrite(BAKER, return_edits=True) == {
        "text": "The baker shut the shop. The baker went home.",
        "edits": [
            {"start": 25, "end": 28, "original": "She", "replacement": "The baker", "source": {"start": 0, "end": 9}}
        ],
        "left": [],
    }
    assert bundled.rewrite("Dogs bark, but we love them.", threshold=0) == "Dogs bark, but we love dogs."


def test_bf16_agrees_with_fp32_and_loading_leaves_the_seed_alone(bundled):
    state = torch.get_rng_state()
    fast = spancoref.load(precision="bf16", device="cpu")
    assert torch.equal(state, torch.get_rng_state())
    assert (
        sum(spans_of(a) == spans_of(b) for a, b in zip(fast.predict(TEXTS), bundled.predict(TEXTS), strict=True)) >= 22
    )


def test_the_bundled_weights_are_small_and_load_offline(bundled, monkeypatch):
    assert sum(file.stat().st_size for file in (PRETRAINED / "default").iterdir()) <= 25_000_000
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("the network was used"))
    assert texts_of(spancoref.load().predict(BAKER))[0] == ["The baker", "She"]


def test_the_export_works_through_auto_model_and_pipeline(bundled, exported, tmp_path, monkeypatch):
    result, rewritten = predict_without_the_package(exported, TEXTS[0], tmp_path, monkeypatch)
    assert (spans_of(result), rewritten) == (spans_of(bundled.predict(TEXTS[0])), bundled.rewrite(TEXTS[0]))
    assert "LitBank" in (exported / "README.md").read_text()


def test_predict_rewrites_in_the_same_pass(bundled):
    result = bundled.predict(BAKER, rewrite=True, singletons=False)
    expected = {"text": result["rewritten"], "edits": result["edits"], "left": result["left"]}
    assert bundled.rewrite(BAKER, return_edits=True) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Docker is a tool. Run it with `docker run -it ubuntu`.", "Run Docker with `docker run -it ubuntu`."),
        (
            "The job is slow.\n\n    for it in jobs: run(it)\n\nIt needs a cache.",
            "it in jobs: run(it)\n\nThe job needs",
        ),
        ("Alice: My brother is sick.\nBob: I hope he recovers.", "Bob: I hope Alice's brother recovers."),
        ("A tenant must pay his or her rent, or he or she may be evicted.", "the tenant's rent, or the tenant may"),
        ("Police stopped sixty drivers, several of them teenagers.", "several of them teenagers."),
        ("> I hear that Dana\n> Whitfield called. She is away.", "called. Dana Whitfield is away."),
        ("Brightline runs trains. We like its prices.", "We like Brightline's prices."),
    ],
)
def test_rewrites_of_documents(bundled, text, expected):
    assert expected in bundled.rewrite(text)


def test_rewrite_chunks(bundled):
    text = "Ada Lovelace wrote the first program. She published it in her notes."
    assert bundled.rewrite_chunks(text, [(38, 68)]) == ["Ada Lovelace published the first program in her notes."]


def test_no_mention_takes_in_the_stars_of_emphasis(bundled):
    texts = [m["text"] for m in bundled.predict("**Harbourlog** stores each reading. *It* is small.")["mentions"]]
    assert "Harbourlog" in texts and not any("*" in text for text in texts)
