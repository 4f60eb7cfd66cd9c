import shutil
import tomllib

import pytest
from helpers import DEV, TRAIN, flags
from huggingface_hub import ModelCard
from tiny import ROOT

import run_coref
from spancoref import InputError
from spancoref.hub.cards import TRANSFORMERS, exported_card
from spancoref.runtime.sources import BUNDLED_MODELS, PRETRAINED

CARD = """---
license: mit
---
# Sagas

`AutoModel.from_pretrained("DIR")` needs `transformers>=4.1,<5`.

## Data

| Sagas | Words | 9000 |

## Scores

| Data | Figure | |
|---|---|---|
| Sagas test | CoNLL F1 | 61.5 |
"""


def indexed(card):
    return [(r.dataset_name, r.dataset_split, r.metric_name, r.metric_value) for r in card.data.eval_results]


def test_the_stated_versions_are_those_of_the_package():
    assert TRANSFORMERS in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]


@pytest.mark.parametrize("name", BUNDLED_MODELS)
def test_a_bundled_models_card_is_exported_with_versions_and_results(name):
    card = ModelCard(str(exported_card(str(PRETRAINED / name))))
    assert f"`{TRANSFORMERS}`" in card.text and card.data.license == "apache-2.0"
    assert len([value for *_, figure, value in indexed(card) if "CoNLL" in figure and 50 < value < 100]) >= 3


@pytest.mark.parametrize("saved", [CARD, "\ufeff" + CARD.replace("\n", "\r\n")], ids=["plain", "windows"])
def test_a_users_card_is_completed_published_and_exported_again(saved, cli, hub, tiny_checkpoint, tmp_path):
    folder = shutil.copytree(tiny_checkpoint, tmp_path / "mine")
    (folder / "README.md").write_bytes(saved.encode())
    assert cli("publish", "sagas", "--model", folder, "--no-space")[0] == 0
    assert cli("export", tmp_path / "again", "--model", "someone/sagas")[0] == 0
    card = ModelCard.load(tmp_path / "again/README.md")
    assert (card.data.license, card.data.model_name) == ("mit", "Sagas")
    assert indexed(card) == [("Sagas test", None, "CoNLL F1", 61.5)]
    assert f'`AutoModel.from_pretrained("someone/sagas")` needs `{TRANSFORMERS}`.' in card.text


def test_a_model_without_a_card_gets_one_and_a_broken_card_is_named(tmp_path):
    assert TRANSFORMERS in exported_card(str(tmp_path)).text
    (tmp_path / "README.md").write_text("---\ntags: [\n---\n")
    with pytest.raises(InputError, match=r"README\.md: is no model card"):
        exported_card(str(tmp_path))


def test_a_trained_models_card_indexes_each_corpus_and_split(encoder_folder, tmp_path):
    (recipe := tmp_path / "recipe.yaml").write_text(
        f"corpora:\n- {{corpus_name: news, train_file: {TRAIN}, validation_file: {DEV}, max_eval_samples: 2}}\n"
        f"- {{corpus_name: news_old, train_file: {TRAIN}, validation_file: {DEV}, test_file: {DEV}}}\n"
    )
    options = {"model_name_or_path": encoder_folder, "output_dir": tmp_path / "run", "ffnn_size": 8, "lora_rank": 2}
    scores = run_coref.main([str(recipe), *flags(**options, max_steps=1, do_train=True, do_predict=True)])
    card = ModelCard.load(tmp_path / "run/README.md")
    assert TRANSFORMERS in card.text and card.data.language == "en"
    assert sorted(row for row in indexed(card) if row[2] == "mention_f1") == [
        ("news", "validation", "mention_f1", round(scores["eval_news_mention_f1"], 2)),
        ("news_old", "test", "mention_f1", round(scores["predict_mention_f1"], 2)),
        ("news_old", "validation", "mention_f1", round(scores["eval_news_old_mention_f1"], 2)),
    ]
    assert indexed(exported_card(str(tmp_path / "run/adapter"))) == indexed(card)
