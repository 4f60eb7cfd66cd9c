import json
import math
import subprocess
import sys

import pytest
import torch
from helpers import DEV, TRAIN, figures, flags, save
from hypothesis import given
from hypothesis import strategies as st
from tiny import ROOT, TEXTS, spans_of

import run_coref
import spancoref
from spancoref import InputError
from spancoref.baselines.configuration_pair import PairConfig
from spancoref.baselines.detection import mentions_to_link
from spancoref.baselines.mention_table import FEATURES, MentionTable
from spancoref.baselines.modeling_pair import PairModel
from spancoref.data import read_documents
from spancoref.scoring.evaluation import evaluate
from spancoref.text.passage import Passage
from spancoref.training.arguments import CorpusArguments, parse_arguments
from spancoref.training.corpora import Corpus
from spancoref.training.pair_building import read_glove
from spancoref.training.pair_sampling import PairSet


def marked(text):
    """A passage and its table, from words with `[` and `]` around the mentions and `|` between the sentences."""
    words = text.replace("|", "").split()
    starts = [i for i, word in enumerate(words) if word.startswith("[")]
    ends = [i for i, word in enumerate(words) if word.endswith("]")]
    passage = Passage.from_sentences([[word.strip("[]") for word in part.split()] for part in text.split("|")])
    spans = list(zip(starts, ends, strict=True))
    return passage, MentionTable.of(passage, mentions_to_link(passage, "gum", spans))


# Each feature of the last mention and the one that `back` counts back to.
CASES = [
    ("sentence_distance", "[Ann] left . | Rain fell . | [She] ran .", 1, math.log(3)),
    ("sentence_distance", "[Ann] lost [it] .", 1, 0),
    ("word_distance", "[The old cook] said that [he] ran .", 1, math.log(6)),
    ("mention_distance", "[Ann] gave [Tom] [a key] to [her] .", 3, math.log(4)),
    ("exact_match", "[The mill] burnt . | We saw [the mill] .", 1, 1),
    ("exact_match", "[The mill] burnt . | We saw [a mill] .", 1, 0),
    ("partial_match", "[Ada Lovelace] wrote . | [Ada] slept .", 1, 1),
    ("partial_match", "[The mill] faced [the river] .", 1, 0),
    ("partial_match", "[He] said [he] ran .", 1, 0),
    ("head_match", "[The mayor of York] spoke to [a young mayor] .", 1, 1),
    ("head_match", "[The mayor of York] loves [York] .", 1, 0),
    ("anaphor_is_pronoun", "[Ann] hurt [herself] .", 1, 1),
    ("anaphor_is_pronoun", "[She] met [Ann] .", 1, 0),
    ("anaphor_is_name", "[She] met [Ann] .", 1, 1),
    ("anaphor_is_name", "[Ann] met [the cook] .", 1, 0),
    ("anaphor_is_definite", "[A boy] met [the cook] .", 1, 1),
    ("anaphor_is_definite", "[The cook] met [a boy] .", 1, 0),
    ("antecedent_is_pronoun", "[She] met [Ann] .", 1, 1),
    ("antecedent_is_pronoun", "[Ann] hurt [herself] .", 1, 0),
    ("antecedent_is_name", "[Ann] met [the cook] .", 1, 1),
    ("antecedent_is_name", "[She] met [Ann] .", 1, 0),
    ("antecedent_is_definite", "[The cook] met [a boy] .", 1, 1),
    ("antecedent_is_definite", "[A boy] met [the cook] .", 1, 0),
    ("gender_agreement", "[Mrs. Bell] said [she] ran .", 1, 1),
    ("gender_agreement", "[The king] said [she] ran .", 1, -1),
    ("gender_agreement", "[The cook] said [she] ran .", 1, 0),
    ("number_agreement", "[The cooks] said [they] ran .", 1, 1),
    ("number_agreement", "[The cooks] said [he] ran .", 1, -1),
    ("number_agreement", "[The cooks] saw [you] .", 1, 0),
    ("type_agreement", "[The town] is [a city] .", 1, 1),
    ("type_agreement", "[The town] hired [a nurse] .", 1, -1),
    ("type_agreement", "[The town] lost [it] .", 1, 0),
    ("same_sentence", "[Ann] hurt [herself] .", 1, 1),
    ("same_sentence", "[Ann] left . | [She] ran .", 1, 0),
    ("anaphor_is_first", "[Ann] met [Tom] . | Then [she] ran .", 1, 1),
    ("anaphor_is_first", "[Ann] hurt [herself] .", 1, 0),
    ("antecedent_is_first", "[Ann] hurt [herself] .", 1, 1),
    ("antecedent_is_first", "[Ann] met [Tom] . | Then [she] ran .", 1, 0),
    ("pronoun_after_name", "[Ann] hurt [herself] .", 1, 1),
    ("pronoun_after_name", "[She] met [Ann] .", 1, 0),
    ("name_after_pronoun", "[She] met [Ann] .", 1, 1),
    ("name_after_pronoun", "[Ann] hurt [herself] .", 1, 0),
]


@pytest.mark.parametrize(("feature", "text", "back", "value"), CASES)
def test_each_feature(feature, text, back, value):
    _, table = marked(text)
    (row,) = table.features(torch.tensor([[len(table) - 1, len(table) - 1 - back]]))
    assert len(row) == 20 and row[FEATURES.index(feature)].item() == pytest.approx(value)


def test_every_feature_has_a_case():
    assert {case[0] for case in CASES} == set(FEATURES)


@given(st.lists(st.integers(0, 3), min_size=1, max_size=8), st.integers(0, 4), st.integers(1, 6))
def test_pairs_are_those_within_reach(counts, distance, antecedents):
    _, table = marked(" | ".join("[it] " * count + "." for count in counts))
    sentence = [number for number, count in enumerate(counts) for _ in range(count)]
    config = PairConfig(max_sentence_distance=distance, max_antecedents=antecedents)
    within = [[i, j] for i in range(len(table)) for j in range(i) if sentence[i] - sentence[j] <= distance]
    assert sorted(table.pairs(range(len(table)), config).tolist()) == [
        [i, j] for i, j in within if i - j <= antecedents
    ]


def test_the_defaults_are_the_specification():
    model = PairModel(PairConfig())
    lstm = 2 * 4 * 128 * (100 + 128 + 2)
    scorer = (2 * 256 + 20 + 1) * 512 + (512 + 1) * 256 + 256 + 1
    assert model.num_parameters() == 3 * 100 + lstm + 256 + scorer
    assert [layer.p for layer in model.scorer.layers if isinstance(layer, torch.nn.Dropout)] == [0.3, 0.3]
    args, _, run = parse_arguments([str(ROOT / "recipes/pair.yaml")])
    assert (args.negative_ratio, model.config.max_sentence_distance, model.config.link_threshold) == (1, 3, 0.5)
    assert (run.per_device_train_batch_size, run.num_train_epochs, run.early_stopping_patience) == (32, 20, 3)


def with_logits(logits, **settings):
    """A model whose scorer gives `logits[anaphor, antecedent]`, and -9 for other pairs."""
    model = PairModel(PairConfig(**settings)).eval()
    model.scorer.forward = lambda _, pairs, __: torch.tensor([logits.get(tuple(p), -9.0) for p in pairs.tolist()])
    return model


def test_a_mention_joins_its_most_probable_antecedent_above_the_threshold():
    logits = {(1, 0): -0.1, (2, 0): 1.0, (2, 1): 2.0, (3, 0): 0.2}
    inputs = {"text": "a b c d", "mentions": [(0, 1), (2, 3), (4, 5), (6, 7)]}
    result = with_logits(logits).predict(**inputs)
    assert spans_of(result) == [[(0, 1), (6, 7)], [(2, 3), (4, 5)]]
    assert [link["probability"] for link in result["antecedents"]] == pytest.approx([0.880797, 0.549834])
    assert len(with_logits(logits, link_threshold=0.4).predict(**inputs)["clusters"]) == 1
    assert len(with_logits(logits).predict(**inputs, threshold=0.6)["clusters"]) == 3


def test_under_the_ranking_loss_a_mention_joins_the_entity_with_the_most_probability():
    logits = {(1, 0): 30.0, (3, 0): math.log(3), (3, 1): math.log(2), (3, 2): math.log(4)}  # beside 1 for none
    inputs = {"text": "a b c d", "mentions": [(0, 1), (2, 3), (4, 5), (6, 7)]}
    result = with_logits(logits, pair_loss="ranking").predict(**inputs)
    assert spans_of(result) == [[(0, 1), (2, 3), (6, 7)], [(4, 5)]]
    assert result["antecedents"][-1]["probability"] == pytest.approx(0.5)
    assert spans_of(with_logits(logits).predict(**inputs)) == [[(0, 1), (2, 3)], [(4, 5), (6, 7)]]


def test_both_losses_match_a_case_worked_by_hand():
    logits, pairs = {(1, 0): 1.0, (2, 1): -1.0, (2, 0): 2.0}, torch.tensor([[1, 0], [2, 1], [2, 0]])
    inputs = (torch.zeros(200, dtype=torch.long), torch.full((3, 2), 80), pairs, None, torch.tensor([0, 0, 1]) > 0)
    e = math.e
    binary = (math.log(1 + e) + math.log(1 + 1 / e) + math.log(1 + e**-2)) / 3
    ranking = (math.log(1 + e) + math.log((1 + 1 / e + e**2) / e**2)) / 2
    assert with_logits(logits)(*inputs).loss.item() == pytest.approx(binary)
    assert with_logits(logits, pair_loss="ranking")(*inputs).loss.item() == pytest.approx(ranking)


def test_a_mention_reads_its_context_and_not_its_batch():
    encoder = PairModel(PairConfig(vocab_size=50)).eval().encoder
    words = torch.randint(50, (300,), generator=torch.Generator().manual_seed(0))
    spans = torch.tensor([[70, 70], [90, 99], [100, 190]])
    together = encoder(words, spans)
    assert together.shape == (3, 256)
    torch.testing.assert_close(together, torch.cat([encoder(words, span[None]) for span in spans]))
    words[68] = (words[68] + 1) % 50
    assert (encoder(words, spans) != together).any(1).tolist() == [True, False, False]


@pytest.mark.parametrize("ratio", [1, 2])
def test_an_epoch_has_every_positive_and_new_negatives(ratio):
    documents = read_documents(TRAIN)
    pairs = PairSet([Corpus("", CorpusArguments(), documents, [], [])], PairModel(PairConfig()), ratio, seed=0)
    positives = 0
    for document in documents:
        sentence = document.passage().sentence_of
        for cluster in document.clusters:
            positives += sum(a < b and sentence[b[0]] - sentence[a[0]] <= 3 for a in cluster for b in cluster)
    first = pairs.collate([pairs[i] for i in range(len(pairs))])
    assert first["corefer"].sum() == positives and len(pairs) == (1 + ratio) * positives
    pairs.set_epoch(1)
    assert not torch.equal(torch.cat([pairs[i] for i in range(len(pairs))]), first["pairs"])


SMALL = {"model_type": "pair", "train_file": TRAIN, "lstm_size": 16, "embedding_size": 8, "disable_tqdm": True}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pair")
    options = {**SMALL, "validation_file": DEV, "output_dir": folder, "gold_mentions": True, "num_train_epochs": 4}
    return folder, run_coref.main([*flags(**options, head_learning_rate=2e-3), "--hidden_sizes", "64", "32"])


def test_it_learns_and_scores_the_same_after_loading(trained):
    folder, scores = trained
    again = evaluate(spancoref.load(folder), read_documents(DEV), gold_mentions=True).scores
    assert {f"eval_{name}": value for name, value in figures(again).items()} == pytest.approx(figures(scores))
    easy = read_documents(DEV)[:8]
    assert evaluate(spancoref.load(folder), easy, gold_mentions=True).scores["muc_f1"] > 60
    assert "BiLSTM" in (folder / "README.md").read_text()


def test_it_trains_on_with_the_ranking_loss_but_keeps_its_sizes(trained, tmp_path):
    options = {"model_name_or_path": trained[0], "train_file": TRAIN, "validation_file": DEV, "output_dir": tmp_path}
    run_coref.main(flags(**options, pair_loss="ranking", num_train_epochs=1, gold_mentions=True))
    before, after = spancoref.load(trained[0]), spancoref.load(tmp_path)
    assert 0 < (after.scorer.features.weight - before.scorer.features.weight).abs().max() < 1e-3  # two small steps
    assert after.config.pair_loss == "ranking"
    with pytest.raises(InputError, match="lstm_size 16"):
        run_coref.main(flags(**options, lstm_size=32))


def test_it_takes_any_text_and_serves_the_command_line(trained, cli, tmp_path):
    model = spancoref.load(trained[0])
    texts = ["", "Stop", TEXTS[0], "she " * 700, "老师来了。她笑了。"]
    results = model.predict(texts)
    assert results == [model.predict(text) for text in texts] and results[0]["mentions"] == []
    assert all(
        text[m["start"] : m["end"]] == m["text"] for text, r in zip(texts, results, strict=True) for m in r["mentions"]
    )
    assert cli("export", tmp_path / "copy", "--model", trained[0])[0] == 0
    status, out, _ = cli("resolve", "--text", TEXTS[0], "--model", tmp_path / "copy", "--format", "rewrite")
    assert (status, out) == (0, model.rewrite(TEXTS[0]) + "\n")


def test_it_loads_through_auto_model_without_the_package(trained, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_MODULES_CACHE", str(tmp_path / "modules"))
    code = """import json, sys
sys.modules["spancoref"] = None
from transformers import AutoModel
model = AutoModel.from_pretrained(sys.argv[1], trust_remote_code=True)
model.save_pretrained("again")
print(json.dumps(AutoModel.from_pretrained("again", trust_remote_code=True).predict(sys.argv[2])))"""
    run = subprocess.run(
        [sys.executable, "-c", code, trained[0], TEXTS[0]], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout) == spancoref.load(trained[0]).predict(TEXTS[0])


def test_glove_starts_the_embeddings(tmp_path):
    glove = save(tmp_path, "glove.txt", "\ufeffthe" + " 0.5" * 8 + "\r\n\r\nZebra" + " -1" * 8 + " \r\n")
    rates = {"learning_rate": 0.0, "max_steps": 1}
    run_coref.main(flags(**SMALL, **rates, validation_file=DEV, output_dir=tmp_path / "run", glove_file=glove))
    model = spancoref.load(tmp_path / "run")
    rows = [model.vocabulary["the"], model.vocabulary["zebra"]]
    assert model.encoder.embeddings.weight[rows].tolist() == [[0.5] * 8, [-1] * 8]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a 1 2 3\n", ":1: has 3 numbers"),
        ("a 1 2\nb 1\n", ":2: has 1 numbers"),
        ("a 1 2\nb 1 x\n", ":2: expected a word"),
    ],
)
def test_a_bad_glove_file_is_refused_by_its_line(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_glove(save(tmp_path, "glove.txt", text), 2, set())
