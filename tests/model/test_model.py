import json
import math
import re
from pathlib import Path

import pytest
import torch
import torchgen
from helpers import predict_without_the_package
from tiny import ENCODERS, TEXTS, example, loss_of, make_model, save_encoder, spans_of
from torch.nn.functional import gelu
from torch.utils._python_dispatch import TorchDispatchMode
from transformers import AutoConfig, AutoModel

from modeling_coref import CorefConfig, CorefModel
from spancoref.baselines.configuration_pair import PairConfig
from spancoref.baselines.modeling_pair import PairModel
from spancoref.model.decoding import Decoder
from spancoref.model.loss import antecedent_loss
from spancoref.runtime.acceleration import use_matmul_attention
from spancoref.text.words import split_text

HEADS = ["reference", "long"]
SHORT, LONG = TEXTS[3], " ".join(TEXTS[:4])
CLUSTERS = [[(0, 0), (2, 2)], [(5, 5), (7, 7)], [(2, 3)]]


def test_defaults_are_the_reference_model():
    with torch.device("meta"):
        model = AutoModel.from_config(AutoConfig.for_model("spancoref"))
    config = model.config
    assert (config.encoder_name, config.head_type) == ("microsoft/deberta-v3-base", "reference")
    assert (config.window_length, config.max_span_width, config.max_spans, config.spans_per_word) == (256, 10, 30, 0.4)
    assert (config.ffnn_size, config.head_dropout, config.mention_loss_weight) == (1024, 0.3, 1.0)
    g = 2324
    ffnns = (g + 1) * 1024 + 1025 + (3 * g + 20 + 1) * 1024 + 1025
    assert sum(weight.numel() for weight in model.head.parameters()) == ffnns + 768 + 2 * 10 * 20
    assert round(sum(weight.numel() for weight in model.encoder.parameters()) / 1e6) == 184


def test_antecedent_loss_of_a_case_worked_out_by_hand():
    no = -math.inf
    weights = [[1, 0, 0, 0, 0], [1, 3, 0, 0, 0], [1, 2, 5, 0, 0], [1, 4, 2, 3, 0]]
    scores = torch.tensor([[math.log(w) if w else no for w in row] for row in weights])
    # Mentions 0, 2 and 3 corefer and 1 is no mention: "none" is right twice, then 2 of 8, then 4 + 3 of 10.
    expected = -math.log(1 * (1 / 4) * (2 / 8) * (7 / 10))
    assert antecedent_loss(scores, torch.tensor([0, -1, 0, 0])).item() == pytest.approx(expected)


@torch.no_grad()
def test_reference_loss_equals_the_specification_written_out():
    model = make_model()
    head, item = model.head, example(model, SHORT, CLUSTERS)
    (window,) = item.windows
    words, sentence_of = window.passage.words, window.passage.sentence_of
    states = model.encoder(torch.tensor([window.ids])).last_hidden_state[0]

    def ffnn(parts, output, vector):
        weight = torch.cat([part.weight for part in parts], 1)
        return output(gelu(weight @ vector + parts[-1].bias))[0]

    g, score = {}, {}
    for i in range(len(words)):
        for j in range(i, min(i + 10, len(words))):
            if sentence_of[i] == sentence_of[j] and "." not in (words[i], words[j]):
                inside = states[window.first[i] : window.last[j] + 1]
                pooled = (inside @ head.pooling.weight[0]).softmax(0) @ inside
                g[i, j] = torch.cat([inside[0], inside[-1], pooled, head.width.weight[j - i]])
                parts = [head.mention_first, head.mention_last, head.mention_pooled, head.mention_width]
                score[i, j] = ffnn(parts, head.mention_output, g[i, j])
    kept = sorted(sorted(score, key=lambda span: -score[span])[: math.ceil(0.4 * len(words))])
    clusters = [[kept[0], kept[2], kept[6]], [kept[1], next(span for span in score if span not in kept)]]
    entity = {span: number for number, cluster in enumerate(clusters) for span in cluster}

    expected = sum(-(s.sigmoid() if span in entity else 1 - s.sigmoid()).log() for span, s in score.items())
    for i, later in enumerate(kept):
        weights = {}
        for j, earlier in enumerate(kept[:i]):
            vector = torch.cat([g[later], g[earlier], g[later] * g[earlier], head.distance.weight[min(i - j, 5)]])
            pair = ffnn(
                [head.pair_anaphor, head.pair_antecedent, head.pair_product, head.pair_distance],
                head.pair_output,
                vector,
            )
            weights[earlier] = (score[later] + score[earlier] + pair).double().exp()
        right = [weight for span, weight in weights.items() if later in entity and entity.get(span) == entity[later]]
        expected = expected - math.log((sum(right) if right else 1) / (1 + sum(weights.values())))
    assert loss_of(model, example(model, SHORT, clusters)).item() == pytest.approx(expected.item(), rel=1e-4)


@pytest.mark.parametrize("head_type", HEADS)
@pytest.mark.parametrize("window_length", [256, 16])
@torch.no_grad()
def test_similarity_loss_equals_its_definition_written_out(head_type, window_length):
    plain, model = (
        make_model(head_type=head_type, window_length=window_length, similarity_loss_weight=weight) for weight in (0, 3)
    )
    first, other, second, third = (0, 1), (3, 3), (7, 7), (20, 20)
    item = example(model, LONG, [[third, first, second], [other]])
    assert (len(item.windows) > 1) == (window_length == 16)
    state = {}
    for window in item.windows:
        states = model.encoder(torch.tensor([window.ids])).last_hidden_state[0]
        state |= {window.start + word: states[position].double() for word, position in enumerate(window.last)}

    def weight(anaphor, *earlier):
        return sum(math.exp(state[anaphor[1]] @ state[end] / math.sqrt(len(state[0]))) for _, end in earlier)

    expected = -math.log(weight(second, first) / weight(second, first, other))
    expected -= math.log(weight(third, first, second) / weight(third, first, other, second))
    assert (loss_of(model, item) - loss_of(plain, item)).item() == pytest.approx(3 * expected, abs=0.01)
    for clusters in ([], [[first], [other]]):  # no anaphor, so nothing to add
        item = example(model, LONG, clusters)
        assert loss_of(model, item).item() == pytest.approx(loss_of(plain, item).item())


@pytest.mark.parametrize("head_type", HEADS)
@pytest.mark.parametrize("family", ENCODERS)
def test_padding_changes_nothing_and_a_reloaded_model_is_the_same(family, head_type, tmp_path):
    model = make_model(family, head_type)
    short, long = example(model, SHORT, CLUSTERS), example(model, LONG, CLUSTERS)
    apart = (loss_of(model, short) + loss_of(model, long)) / 2
    assert loss_of(model, short, long).item() == pytest.approx(apart.item(), rel=1e-5)
    alone = model.predict(SHORT)
    assert alone["mentions"]
    assert spans_of(model.predict([LONG, SHORT])[1]) == spans_of(alone)

    model.save_pretrained(tmp_path)
    reloaded = AutoModel.from_pretrained(tmp_path)
    assert example(reloaded, SHORT).windows[0].ids == short.windows[0].ids
    assert (short.windows[0].ids[0], short.windows[0].ids[-1]) == (0, 2)
    assert spans_of(reloaded.predict(SHORT)) == spans_of(alone)
    assert loss_of(reloaded, short, long).item() == pytest.approx(apart.item(), rel=1e-5)


@pytest.mark.parametrize("family", ENCODERS)
def test_a_new_head_keeps_the_encoder_and_its_padding_mask(family, tmp_path):
    model = CorefModel.from_encoder(str(save_encoder(family, tmp_path)))
    original = AutoModel.from_pretrained(tmp_path).state_dict()
    assert all(torch.equal(weight, original[name]) for name, weight in model.encoder.state_dict().items())
    short, long = example(model, SHORT).windows[0], example(model, LONG).windows[0]
    alone = model(**model.cutter.pad([short])).last_hidden_state[0]
    for _ in ("as built", "with the attention for CPUs"):
        padded = model(**model.cutter.pad([short, long])).last_hidden_state[0, : len(short.ids)]
        torch.testing.assert_close(padded, alone, atol=1e-5, rtol=1e-4)
        use_matmul_attention(model.encoder)


@pytest.mark.parametrize("head_type", HEADS)
@pytest.mark.parametrize("text", [SHORT, "...", "Stop"])
def test_loss_and_gradients_are_finite_without_clusters(head_type, text):
    model = make_model(head_type=head_type).train()
    with torch.autocast("cpu", torch.bfloat16):
        loss = loss_of(model, example(model, text))
    loss.backward()
    assert loss.isfinite()
    gradients = [weight.grad for weight in model.parameters() if weight.grad is not None]
    assert gradients and all(gradient.isfinite().all() for gradient in gradients)


def test_partial_annotation_makes_no_unmarked_span_a_negative():
    model = make_model(head_type="long")
    loss_of(model, example(model, SHORT, CLUSTERS, partial=True)).backward()
    assert model.head.mention_output.weight.grad is None
    assert model.head.pair_output.weight.grad.abs().sum() > 0


@pytest.mark.parametrize("family", ["roberta", "bert", "deberta-v2"])
@pytest.mark.parametrize("context", [0, 10])
@pytest.mark.parametrize("bare", [False, True])
def test_windows_cover_every_word_once(family, context, bare):
    cutter = make_model(family, bare_first_word=bare).cutter
    passage = split_text(LONG + " fog" * 100 + " \x7f [SEP] <mask> 老师 🎉 doesn't.")
    subwords = cutter.subwords(passage)
    windows = cutter.cut(passage, subwords, 32, context=context)
    assert [word for window in windows for word in range(window.start, window.end)] == list(range(len(passage)))
    assert family != "roberta" or cutter.unknown_id not in subwords.ids  # bytes can spell anything
    for window in windows:
        assert len(window.ids) <= 32 + context
        assert not {0, 2, 4} & set(window.ids[1:-1])  # special tokens in a text are text
        for word, first, last in zip(range(window.start, window.end), window.first, window.last, strict=True):
            assert 0 < first <= last < len(window.ids) - 1
            if not bare or word > window.start + 1:  # test_first_word.py has the first ones
                assert window.ids[first : last + 1] == subwords.ids[subwords.first[word] : subwords.last[word] + 1]


def test_a_word_longer_than_a_window_is_reported():
    with pytest.warns(UserWarning, match="Word 1 is longer than a window"):
        make_model(window_length=16).predict(sentences=[["A", "qz" * 50, "fell"]])


@pytest.mark.parametrize("head_type", HEADS)
def test_a_long_text_is_read_to_its_end_with_bounded_memory(head_type, monkeypatch):
    model = make_model(head_type=head_type, window_length=32, recent_mentions=10, remembered_mentions=5)
    sizes, add = [], Decoder.add
    monkeypatch.setattr(Decoder, "add", lambda self, mentions: (add(self, mentions), sizes.append(len(self.positions))))
    text = " ".join(TEXTS)
    assert model.predict(text)["mentions"][-1]["end"] > len(text) - 100
    assert max(sizes) <= 15


@pytest.mark.parametrize(("head_type", "antecedent"), [("reference", 2), ("long", 0)])
def test_the_long_head_joins_the_likeliest_entity_and_the_reference_head_the_likeliest_mention(head_type, antecedent):
    model = make_model(head_type=head_type)
    table = torch.tensor([[1, 0, 0, 0, 0], [0.1, 0.9, 0, 0, 0], [0.8, 0.1, 0.1, 0, 0], [0.05, 0.3, 0.25, 0.4, 0]])
    model.head.score_pairs = lambda *_: table.log()
    links = model.predict(sentences=[list("abcd")], mentions=[(i, i) for i in range(4)])["antecedents"]
    assert [(link["mention"]["first_word"], link["antecedent"]["first_word"]) for link in links] == [
        (1, 0),
        (3, antecedent),
    ]
    assert links[1]["probability"] == pytest.approx(0.55 if head_type == "long" else 0.4)


def test_a_new_scheme_starts_as_the_default():
    model = make_model(head_type="long", schemes=["a", "b"])
    before = {scheme: model.predict(LONG, scheme=scheme) for scheme in "ab"}
    assert before["a"] != before["b"]
    model.set_schemes(["b", "c"])
    assert (model.predict(LONG), model.predict(LONG, scheme="c")) == (before["b"], before["a"])


def test_a_checkpoint_predicts_with_only_torch_and_transformers(tmp_path, monkeypatch):
    model = make_model("deberta-v2")
    model.save_pretrained(tmp_path / "model")
    result, rewritten = predict_without_the_package(tmp_path / "model", LONG, tmp_path, monkeypatch)
    assert (spans_of(result), rewritten) == (spans_of(model.predict(LONG)), model.rewrite(LONG))
    assert json.loads((tmp_path / "model/config.json").read_text())["format_version"] == 3


def test_unusable_checkpoints_and_settings_are_refused(tmp_path):
    make_model().save_pretrained(tmp_path)
    for file in tmp_path.glob("tokenizer*"):
        file.unlink()
    with pytest.raises(ValueError, match="tokenizer"):
        CorefModel.from_pretrained(tmp_path)
    with pytest.raises(ValueError, match="format version 4"):
        CorefConfig(format_version=4)
    with pytest.raises(ValueError, match="takes 8 to 510 subwords"):
        make_model(window_length=511)


def test_it_answers_to_the_usual_interface_of_a_model(tmp_path):
    make_model().save_pretrained(tmp_path)
    model = AutoModel.from_pretrained(tmp_path, attn_implementation="eager")
    assert model.encoder.config._attn_implementation == "eager"
    assert AutoModel.from_pretrained(tmp_path).encoder.config._attn_implementation == "sdpa"
    assert model.get_input_embeddings() is model.encoder.embeddings.word_embeddings


@pytest.mark.parametrize("kind", [*HEADS, "pair"])
def test_predicting_uses_only_operators_that_mps_has(kind, monkeypatch):
    """PyTorch's own table says which operators have a kernel for MPS, or are made of others."""
    used = set()

    class Recorder(TorchDispatchMode):
        def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
            used.add(operator.name().removeprefix("aten::"))
            return operator(*args, **(kwargs or {}))

    if kind == "pair":
        model = PairModel(PairConfig()).eval()
        monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # the CPU's own LSTM
    else:
        model = make_model(head_type=kind, knows_heads=True, knows_types=True, attn_implementation="eager")
    with Recorder():
        model.predict(LONG)
    table = (Path(torchgen.__file__).parent / "packaged/ATen/native/native_functions.yaml").read_text()
    entries = {entry.partition("(")[0]: entry for entry in table.split("\n- func: ")}

    def runs_on_mps(name):
        entry = re.sub(r"#.*", "", entries[name])
        delegate = re.search(r"structured_delegate: (\S+)", entry)
        portable = "dispatch:" not in entry or re.search(r"\bMPS\b|Composite\w+Autograd\w*:", entry)
        return runs_on_mps(delegate[1]) if delegate else bool(portable)

    assert not runs_on_mps("take") and len(used) > 20
    assert [name for name in used if not runs_on_mps(name)] == []
