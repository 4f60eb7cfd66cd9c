import json
import logging
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
from helpers import DEV, TRAIN, figures, flags
from hub_server import READ_TOKEN
from safetensors.torch import load_file
from tiny import ROOT, TEXTS, example, make_model, save_encoder

import run_coref
import spancoref
from spancoref import InputError
from spancoref.data import Document, read_documents, write_documents
from spancoref.runtime.adapter import Adapter
from spancoref.scoring.evaluation import evaluate
from spancoref.training import corpora as corpora_module
from spancoref.training import frozen_encoder
from spancoref.training.arguments import CorpusArguments, DataArguments, parse_arguments
from spancoref.training.collator import CorefCollator
from spancoref.training.corpora import Corpus, hold_out
from spancoref.training.sampling import TrainingSet


@pytest.fixture
def settings(encoder_folder, tmp_path):
    return {
        "model_name_or_path": encoder_folder,
        "train_file": TRAIN,
        "validation_file": DEV,
        "output_dir": tmp_path / "run",
        "ffnn_size": 32,
        "num_train_epochs": 1,
        "per_device_train_batch_size": 8,
        "learning_rate": 1e-3,
        "head_learning_rate": 1e-3,
        "disable_tqdm": True,
    }


@pytest.fixture
def train(settings):
    return lambda *recipe, **options: run_coref.main([*map(str, recipe), *flags(**{**settings, **options})])


def weights(folder):
    return load_file(folder / "model.safetensors")


def test_the_dev_split_is_scored_at_the_end_even_if_not_during_training(train):
    assert "eval_conll_f1" in train(eval_strategy="no", max_steps=1)


@pytest.mark.parametrize("head_type", ["reference", "long"])
def test_a_model_learns_its_data_and_scores_the_same_after_loading(head_type, train, tmp_path):
    write_documents(read_documents(TRAIN)[:6], data := tmp_path / "six.conll")
    scores = train(
        head_type=head_type,
        train_file=data,
        validation_file=data,
        test_file=data,
        num_train_epochs=120,
        ffnn_size=64,
        eval_strategy="no",
        save_strategy="no",
        head_dropout=0,
        encoder_dropout=0,
        learning_rate=5e-3,
        head_learning_rate=5e-3,
    )
    assert scores["predict_conll_f1"] > 75
    again = evaluate(spancoref.load(tmp_path / "run", precision="fp32"), read_documents(data))
    assert {f"predict_{name}": value for name, value in again.scores.items()}.items() <= scores.items()
    written = read_documents(tmp_path / "run/predictions.conll")
    assert [sorted(d.clusters) for d in written] == [sorted(d.clusters) for d in again.predictions]
    assert f"| predict_conll_f1 | {scores['predict_conll_f1']:.2f} |" in (tmp_path / "run/README.md").read_text()
    assert not list((tmp_path / "run").glob("*.bin"))


def test_encoder_and_head_have_their_own_rates_and_fine_tuning_keeps_the_head(train, tmp_path):
    train(output_dir=tmp_path / "first")
    train(model_name_or_path=tmp_path / "first", output_dir=tmp_path / "second", head_learning_rate=0)
    first, second = weights(tmp_path / "first"), weights(tmp_path / "second")
    changed = {name.partition(".")[0] for name in first if not torch.equal(first[name], second[name])}
    assert changed == {"encoder"}
    with pytest.raises(InputError, match="trained with head_type reference"):
        train(model_name_or_path=tmp_path / "first", head_type="long")


def test_accumulating_gradients_equals_one_large_batch(train):
    still = {"head_dropout": 0, "encoder_dropout": 0, "eval_strategy": "no", "optim": "sgd", "max_grad_norm": 0}
    accumulated = train(per_device_train_batch_size=4, gradient_accumulation_steps=2, **still)
    assert accumulated["train_loss"] == pytest.approx(train(**still)["train_loss"], rel=1e-4)


@pytest.mark.parametrize("lora_rank", [None, 2])
def test_resuming_gives_the_weights_of_an_unbroken_run(lora_rank, train, tmp_path):
    options = {
        "lora_rank": lora_rank,
        "num_train_epochs": 2,
        "crop_subwords": 12,
        "max_train_samples": 8,
        "eval_strategy": "no",
        "save_strategy": "steps",
        "save_steps": 1,
        "save_total_limit": 20,
    }
    train(**options)
    train(output_dir=tmp_path / "resumed", resume_from_checkpoint=tmp_path / "run/checkpoint-1", **options)
    torch.testing.assert_close(weights(tmp_path / "resumed"), weights(tmp_path / "run"))
    assert not (tmp_path / "resumed/checkpoint-1").exists()  # a new start would end with the same weights


def test_training_stops_when_dev_stops_improving(train):
    assert train(learning_rate=0, head_learning_rate=0, num_train_epochs=9, early_stopping_patience=2)["epoch"] == 3


def test_lora_is_merged_on_saving_and_its_adapter_trains_on(train, encoder_folder, tmp_path):
    train(lora_rank=2, frozen_layers=1, head_type="long", learning_rate=0.02, bf16=True)
    merged, base = weights(tmp_path / "run"), weights(encoder_folder)
    moved = [
        name for name in base if "pooler" not in name and (merged[f"encoder.{name}"] - base[name]).abs().max() > 1e-3
    ]
    assert len(moved) == 6 and all(".1." in name for name in moved)
    assert not any("lora" in name for name in merged)
    from_adapter = spancoref.load(tmp_path / "run/adapter", precision="fp32")
    torch.testing.assert_close(from_adapter.state_dict(), merged, atol=1e-3, rtol=1e-3)

    train(
        model_name_or_path=tmp_path / "run/adapter", output_dir=tmp_path / "on", learning_rate=0, head_learning_rate=0
    )
    torch.testing.assert_close(
        Adapter.read(tmp_path / "on/adapter").tensors, Adapter.read(tmp_path / "run/adapter").tensors
    )

    other = make_model()
    other.encoder.save_pretrained(tmp_path / "other")
    other.tokenizer.save_pretrained(tmp_path / "other")
    with torch.no_grad():
        other.encoder.get_input_embeddings().weight[5, 5] += 1e-3
    other.encoder.save_pretrained(tmp_path / "other")
    with pytest.raises(InputError, match="its weights differ"):
        spancoref.load(tmp_path / "run/adapter", encoder=tmp_path / "other")


def test_frozen_embeddings_give_an_adapter_of_whole_layers_that_reads_capitals(train, tmp_path):
    uncased = save_encoder("bert", tmp_path / "uncased")
    train(model_name_or_path=uncased, freeze_embeddings=True, mark_capitals=True)
    train(model_name_or_path=tmp_path / "run/adapter", freeze_embeddings=True, output_dir=tmp_path / "on")
    assert not any("embeddings" in name for name in Adapter.read(tmp_path / "on/adapter").tensors)
    small, whole = (spancoref.load(tmp_path / name, precision="fp32") for name in ("on/adapter", "on"))
    torch.testing.assert_close(small.state_dict(), whole.state_dict(), atol=1e-3, rtol=1e-3)  # stored in fp16

    inputs = [whole.cutter.pad(example(whole, text).windows) for text in ("the cook", "The COOK")]
    assert torch.equal(inputs[0]["input_ids"], inputs[1]["input_ids"])
    assert set(inputs[0]["capitals"][0].tolist()) == {0} and inputs[1]["capitals"][0, [0, 1, -2]].tolist() == [0, 1, 2]
    assert not torch.allclose(*(whole(**one).last_hidden_state for one in inputs))


@pytest.mark.parametrize("head_type", ["reference", "long"])
def test_batches_without_any_cluster(head_type, train, tmp_path):
    write_documents([replace(d, clusters=[]) for d in read_documents(TRAIN)], tmp_path / "none.jsonl")
    assert 0 < train(train_file=tmp_path / "none.jsonl", head_type=head_type)["train_loss"] < 1e4


def test_a_very_long_document_is_trained_on_and_unreachable_mentions_are_counted(train, tmp_path, caplog):
    sentences = [["The", "old", "cat", "saw", "it", "in", "the", "big", "red", "barn", "today", "."]] * 1000
    long = Document("long", sentences, [[(0, 2), (11_992, 11_992)], [(12, 22)], [(34, 37)], [(57, 59)]])
    write_documents([long, *read_documents(TRAIN)[:3]], tmp_path / "long.jsonl")
    with caplog.at_level(logging.INFO, "spancoref"):
        assert train(train_file=tmp_path / "long.jsonl", per_device_train_batch_size=1)["train_loss"] > 0
    assert "3 can't be reached; 1 wider than 10 words; 1 across sentences; 1 with punctuation at an end" in caplog.text
    assert json.loads((tmp_path / "run/trainer_state.json").read_text())["global_step"] > 12


def corpus(documents, **options):
    return Corpus("", CorpusArguments(**options), documents, [], [])


def test_every_epoch_has_each_word_once_in_new_crops():
    document = Document("d", [text.split() for text in TEXTS], [])
    dataset = TrainingSet([corpus([document])], make_model(window_length=32), DataArguments(crop_subwords=100), seed=1)
    epochs = []
    for epoch in range(3):
        dataset.set_epoch(epoch)
        windows = [window for item in map(dataset.__getitem__, range(len(dataset))) for window in item[0].windows]
        assert sorted(word for w in windows for word in range(w.start, w.end)) == list(range(len(document.words)))
        epochs.append(sorted(dataset[i][0].windows[0].start for i in range(len(dataset))))
    assert len({len(starts) for starts in epochs}) == 1 and epochs[0] != epochs[1] != epochs[2]


def test_fixed_windows_are_those_of_prediction_and_every_epoch_has_them_all():
    document, model = Document("d", [text.split() for text in TEXTS], []), make_model(window_length=32)
    passage = document.passage()
    whole = {tuple(window.ids) for window in model.cutter.cut(passage, model.cutter.subwords(passage), 32)}
    dataset = TrainingSet([corpus([document])], model, DataArguments(crop_subwords=100), seed=1, fixed_windows=True)
    for epoch in range(3):
        dataset.set_epoch(epoch)
        assert {tuple(window.ids) for i in range(len(dataset)) for window in dataset[i][0].windows} == whole


def test_remembered_states_give_the_encoders_loss_and_are_computed_once(monkeypatch):
    model = make_model("deberta-v2", head_type="long", mark_capitals=True)
    monkeypatch.setattr(frozen_encoder, "set_precision", lambda *_: None)
    collator = frozen_encoder.RememberingCollator.of(model, torch.device("cpu"))
    dataset = TrainingSet([corpus(read_documents(TRAIN)[:3])], model, DataArguments(), seed=1, fixed_windows=True)
    items, calls = [dataset[i] for i in range(len(dataset))], []
    collator.reader.encoder.register_forward_hook(lambda *_: calls.append(1))
    collator(items)
    batch = collator(items)
    assert len(calls) == len(batch["states"]) == 3
    torch.testing.assert_close(model(**batch).loss, model(**batch | {"states": None}).loss, rtol=1e-2, atol=0)


def test_head_only_leaves_the_encoder_and_its_adapter_as_they_were(train, tmp_path):
    train(lora_rank=2, head_type="long", max_steps=2, output_dir=tmp_path / "start")
    train(model_name_or_path=tmp_path / "start/adapter", head_only=True, max_steps=2)
    before, after = (load_file(tmp_path / name / "adapter/adapter.safetensors") for name in ("start", "run"))
    assert before.keys() == after.keys()
    assert {name.partition(".")[0] for name in before if not torch.equal(before[name], after[name])} == {"head"}
    with pytest.raises(spancoref.InputError, match="no --snippet_share"):
        train(head_only=True, snippet_share=0.1)


def test_snippets_are_whole_sentences_and_as_many_in_every_epoch():
    document = Document("d", [text.split() for text in TEXTS], [])
    bounds = {*document.sentence_starts, len(document.words)}
    dataset = TrainingSet([corpus([document])], make_model(), DataArguments(snippet_share=2), seed=1)
    counts = set()
    for epoch in range(3):
        dataset.set_epoch(epoch)
        packs = [item for item in map(dataset.__getitem__, range(len(dataset))) if len(item) > 1]
        assert packs and all({e.windows[0].start, e.windows[-1].end} <= bounds for pack in packs for e in pack)
        counts.add((len(dataset), len(packs)))
    assert len(counts) == 1


def test_swapped_names_are_new_in_each_epoch_and_the_same_on_resuming():
    def sentence(name, pronoun):
        return Document(name, [[name, "shut", pronoun, "door"]], [[(0, 0), (2, 2)]])

    women = "Vera Nora Ines Ruth Maya".split()
    corpora = [corpus([sentence("Tom", "his")], swap_share=1), corpus([sentence(name, "her") for name in women])]

    def texts(epochs):
        dataset = TrainingSet(corpora, make_model(), DataArguments(), seed=1)
        return [dataset.set_epoch(epoch) or dataset[0][0].windows[0].passage.text for epoch in epochs]

    seen = texts(range(8))
    assert len(set(seen)) > 1 and set(seen) <= {f"{name} shut her door" for name in women}
    assert texts([5, 6]) == seen[5:7]


def twins():
    return [Document(f"q{n}-{k}", [TEXTS[n].split()], []) for k in (1, 2) for n in range(20)]


def test_twins_share_a_split_and_a_pack():
    kept, held = hold_out(twins(), 0.2, twins=True, seed=0)
    assert (len(kept), len(held)) == (32, 8)
    assert not {d.id[:-2] for d in kept} & {d.id[:-2] for d in held}
    dataset = TrainingSet([corpus(twins(), group_twins=True)], make_model(), DataArguments(pack_subwords=300), seed=1)
    packs = [[example.windows[0].passage.text for example in dataset[i]] for i in range(len(dataset))]
    assert sum(map(len, packs)) == 40 > 2 * len(packs)
    assert all(pack.count(text) == 2 for pack in packs for text in pack)


def test_a_document_counts_as_much_in_a_pack_as_alone():
    model = make_model().eval()
    collate = CorefCollator(model.cutter)

    def summed_losses(pack_subwords):
        dataset = TrainingSet([corpus(twins())], model, DataArguments(pack_subwords=pack_subwords), seed=1)
        return len(dataset), sum(model(**collate([dataset[i]])).loss.item() for i in range(len(dataset)))

    (documents, alone), (packs, packed) = summed_losses(0), summed_losses(300)
    assert documents > 2 * packs and packed == pytest.approx(alone, rel=1e-3)


def test_corpora_with_the_same_words_share_a_pass_of_the_encoder():
    documents = read_documents(TRAIN)
    corpora = [corpus(documents, scheme="a"), corpus(documents, scheme="b"), corpus(twins(), partial=True, weight=0.5)]
    dataset = TrainingSet(corpora, make_model(head_type="long", schemes=["a", "b"]), DataArguments(), seed=1)
    kinds = [[(a.scheme, a.partial) for a in dataset[i][0].annotations] for i in range(len(dataset))]
    assert sorted(kinds) == [[(0, False), (1, False)]] * 24 + [[(0, True), (1, True)]] * 20


def test_a_recipe_with_several_corpora(train, tmp_path):
    listed = [
        {"corpus_name": "all", "scheme": "all", "train_file": str(TRAIN), "validation_file": str(DEV)},
        {
            "corpus_name": "linked",
            "scheme": "linked",
            "singletons": False,
            "train_file": str(DEV),
            "validation_file": str(DEV),
            "max_eval_samples": 2,
        },
    ]
    (tmp_path / "recipe.json").write_text(json.dumps({"head_type": "long", "corpora": listed}, indent="\t"))
    scores = train(tmp_path / "recipe.json", train_file=None, validation_file=None, gold_mentions=True)
    assert scores["eval_all_conll_f1"] != scores["eval_linked_conll_f1"]
    assert scores["eval_conll_f1"] == pytest.approx((scores["eval_all_conll_f1"] + scores["eval_linked_conll_f1"]) / 2)
    config = spancoref.load(tmp_path / "run").config
    assert (config.schemes, config.schemes_without_singletons) == (["all", "linked"], ["linked"])


def test_a_hub_dataset_at_a_revision(train, tmp_path, monkeypatch):
    import datasets

    write_documents(twins(), tmp_path / "hub.parquet")
    table, calls = datasets.Dataset.from_parquet(str(tmp_path / "hub.parquet")), []
    splits = datasets.DatasetDict(train=table, validation=table.select(range(3)))
    monkeypatch.setattr(
        datasets, "load_dataset", lambda *args, revision: (calls.append((args[0], revision)), splits)[1]
    )
    train(ROOT / "recipes/winogrande-deberta.yaml", train_file=None, validation_file=None)
    assert calls == [("coref-data/winogrande_coref", "e5a194ba9c53da01acfb8c79589811fb87d7b9cf")]
    assert len(read_documents(tmp_path / "run/predictions.jsonl")) == 3
    assert "| 38 | 2 | 3 |" in (tmp_path / "run/README.md").read_text()


def test_a_refusal_by_the_hub_is_one_line_that_names_the_flag(settings, cli, monkeypatch):
    def refuse(*args, **kwargs):
        raise ConnectionError("403 Forbidden\nand many more lines")

    monkeypatch.setattr(corpora_module.datasets, "load_dataset", refuse)
    status, _, err = cli("train", "--dataset_name", "someone/data")
    assert (status, err.count("\n")) == (1, 1) and "403 Forbidden" in err and "--train_file" in err
    monkeypatch.setattr("transformers.PreTrainedConfig.get_config_dict", refuse)
    status, _, err = cli("train", *flags(**{**settings, "model_name_or_path": "someone/encoder"}))
    assert (status, err.count("\n")) == (1, 1) and "someone/encoder" in err and "--model_name_or_path" in err


def test_push_to_hub_uploads_a_loadable_model_and_no_corpus_text(train, hub, tmp_path):
    train(push_to_hub=True, hub_model_id="someone/tiny", test_file=DEV)
    folder = hub.repos["model", "someone/tiny"].clone(tmp_path / "uploaded")
    assert {"README.md", "modeling_coref.py", "tokenizer.json"} <= {file.name for file in folder.iterdir()}
    assert not [*folder.glob("checkpoint-*"), *folder.glob("predictions*")]
    assert spancoref.load(folder).config.ffnn_size == 32


@pytest.mark.parametrize(("token", "status"), [("", "401"), (READ_TOKEN, "403")])
def test_the_hub_refuses_an_upload_before_the_training(token, status, train, hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", token)
    with pytest.raises(InputError, match=f"the Hub answers {status}"):
        train(push_to_hub=True, hub_model_id="someone/tiny")
    assert not list(tmp_path.rglob("*.safetensors"))


def test_dev_and_test_are_matched_as_asked(train, tmp_path):
    make_model(head_type="long").save_pretrained(tmp_path / "start")
    options = {"model_name_or_path": tmp_path / "start", "ffnn_size": None, "train_file": None, "test_file": DEV}
    with pytest.warns(UserWarning, match="English rule"):
        scores = train(**options, match="head")
    model = spancoref.load(tmp_path / "start", precision="fp32")
    exact, by_head = (evaluate(model, read_documents(DEV), match=m).scores["mention_f1"] for m in ("exact", "head"))
    assert scores["eval_mention_f1"] == scores["predict_mention_f1"] == by_head > exact


@pytest.mark.parametrize("recipe", sorted((ROOT / "recipes").glob("*.yaml")), ids=lambda path: path.name)
def test_recipes_parse_and_flags_override_them(recipe):
    _, data_args, run = parse_arguments([str(recipe), "--seed", "7"])
    assert run.seed == 7 and run.do_train and all(corpus.has_data for corpus in data_args.corpora)


def test_a_listed_corpus_reads_its_values_as_flags_do(tmp_path):
    (tmp_path / "r.yaml").write_text('corpora:\n  - {train_file: a, weight: 5e-1, singletons: "false"}')
    (corpus,) = parse_arguments([str(tmp_path / "r.yaml")])[1].corpora
    assert (corpus.weight, corpus.singletons) == (0.5, False)


@pytest.mark.parametrize(
    ("text", "message"),
    [("lerning_rate: 1", "unknown setting lerning_rate"), ("seed: 1\n  x: [", r"r\.yaml:2"), ("- 1", "maps")],
)
def test_a_bad_recipe_is_refused(text, message, tmp_path):
    (tmp_path / "r.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        parse_arguments([str(tmp_path / "r.yaml")])


def test_two_processes_train_and_score_as_one_does(settings, tmp_path):
    make_model(bare_first_word=False).save_pretrained(tmp_path / "start")
    sizes = [1, 9, 2, 14, 3]
    sentences = [text.replace(".", " .").split() for text in TEXTS]
    write_documents(
        [Document(f"d{n}", sentences[:n], [[(0, 1), (3, 3)]]) for n in sizes], five := tmp_path / "five.jsonl"
    )
    options = {
        **settings,
        "model_name_or_path": tmp_path / "start",
        "ffnn_size": None,
        "validation_file": five,
        "test_file": five,
        "per_device_eval_batch_size": 2,
        "head_dropout": 0,
        "encoder_dropout": 0,
        "optim": "sgd",
    }
    alone = run_coref.main(flags(**options))
    launcher = [sys.executable, "-m", "torch.distributed.run", "--nproc_per_node", "2", "--master_addr", "127.0.0.1"]
    shared = flags(**{**options, "output_dir": tmp_path / "two", "per_device_train_batch_size": 4})
    run = subprocess.run([*launcher, ROOT / "run_coref.py", *shared], capture_output=True, text=True, timeout=300)
    assert run.returncode == 0, run.stderr
    assert figures(json.loads((tmp_path / "two/all_results.json").read_text())) == pytest.approx(figures(alone))
    assert alone["predict_mention_f1"] > 0
    assert [d.id for d in read_documents(tmp_path / "two/predictions.jsonl")] == [f"d{n}" for n in sizes]
    torch.testing.assert_close(weights(tmp_path / "two"), weights(tmp_path / "run"))


def test_standardized_states_are_centred_and_saved(train, tmp_path):
    train(standardize_states=True, lora_rank=2, learning_rate=0, max_steps=1, eval_strategy="no")
    for folder in (tmp_path / "run", tmp_path / "run/adapter"):
        model = spancoref.load(folder, precision="fp32")
        inputs = [model.cutter.pad(example(model, text).windows) for text in TEXTS]
        states = torch.cat([model(**batch).last_hidden_state[0] for batch in inputs])
        assert states.mean(0).abs().max() < 0.02
        assert states.std(0).tolist() == pytest.approx([0.5] * 32, abs=0.02)


def test_a_recipe_extends_another_and_its_own_settings_win(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "base.yaml").write_text("seed: 7\nlearning_rate: 0.5\n")
    (recipe := tmp_path / "mine/run.yaml").write_text("extends: ../base.yaml\nseed: 8\n")
    _, _, run = parse_arguments([str(recipe)])
    assert (run.seed, run.learning_rate) == (8, 0.5)
    (tmp_path / "base.yaml").write_text("extends: mine/run.yaml\n")
    with pytest.raises(InputError, match="base.yaml: extends run.yaml, which leads back"):
        parse_arguments([str(recipe)])
