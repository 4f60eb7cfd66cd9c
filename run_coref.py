#!/usr/bin/env python
"""Train, evaluate and apply a coreference model.

accelerate launch run_coref.py --bf16                        # a short run on a bundled sample
accelerate launch run_coref.py recipes/english.yaml          # a recipe; flags after it override it
accelerate launch run_coref.py --bf16 --train_file train.conll --validation_file dev.conll
"""

import logging
import os
from pathlib import Path
from typing import Any

from transformers import set_seed
from transformers.trainer_utils import get_last_checkpoint

from spancoref.data.corpus import own_format, suffix_of, write_documents
from spancoref.errors import InputError, one_line_messages
from spancoref.hub.uploading import Repository, upload_folder
from spancoref.runtime.acceleration import keep_freed_memory, share_cores
from spancoref.training.arguments import SAMPLE, CorefTrainingArguments, DataArguments, ModelArguments, parse_arguments
from spancoref.training.building import build_model
from spancoref.training.collator import CorefCollator, PredictionSet, collate_queries
from spancoref.training.corpora import Corpus, load_corpora
from spancoref.training.frozen_encoder import RememberingCollator
from spancoref.training.linker_fitting import fit_linker
from spancoref.training.metrics import ComputeMetrics, predicted_documents
from spancoref.training.model_card import write_model_card
from spancoref.training.pair_building import build_pair_model, wants_pair_model
from spancoref.training.pair_sampling import PairSet
from spancoref.training.sampling import TrainingSet
from spancoref.training.trainer import CorefTrainer

MAIN_SCORES = ("mention_f1", "conll_f1", "antecedent_accuracy")
EXAMPLE = "The baker shut her shop early because she was tired. Two students knocked, but they were too late."
NEXT_STEPS = """That run used a small, model-labelled sample, so its scores show only that training works.
To train on real data:

    accelerate launch run_coref.py --bf16 --model_name_or_path default --learning_rate 2e-4 \\
        --per_device_train_batch_size 1 --train_file TRAIN --validation_file DEV

TRAIN and DEV are files or folders in CoNLL-2012, CorefUD or jsonlines. recipes/ has complete runs."""


def main(argv: list[str] | None = None) -> dict[str, float]:
    model_args, data_args, training_args = parse_arguments(argv)
    if training_args.use_cpu:
        share_cores()
    set_seed(training_args.seed)

    corpora = load_corpora(data_args.corpora, training_args)
    dev_set = PredictionSet([(c.name, c.args.scheme, c.validation) for c in corpora], data_args.gold_mentions)
    test_set = PredictionSet([(c.name, c.args.scheme, c.test) for c in corpora], data_args.gold_mentions)

    set_up = set_up_pair_model if wants_pair_model(model_args) else set_up_span_model
    trainer = CorefTrainer(
        args=training_args,
        eval_dataset=dev_set or None,
        compute_metrics=ComputeMetrics(dev_set, data_args.match),
        **set_up(corpora, model_args, data_args, training_args),
    )

    if trainer.uploads and trainer.is_world_process_zero():  # a refusal should come before the training, not after
        Repository.open(
            repository_name(training_args), private=training_args.hub_private_repo, token=training_args.hub_token
        )

    is_sample = data_args.train_file == str(SAMPLE / "train.jsonl")
    scores: dict[str, float] = {}
    if training_args.do_train:
        scores |= report(trainer, "train", train(trainer, corpora, model_args.linker_from), is_sample)
    if training_args.do_eval and dev_set:
        scores |= report(trainer, "eval", trainer.evaluate(), is_sample)
    if training_args.do_predict:
        scores |= report(trainer, "predict", predict(trainer, test_set, data_args.match), is_sample)

    if training_args.do_train and trainer.is_world_process_zero():
        write_model_card(
            trainer.model.config, model_args, training_args, corpora, scores, data_args.gold_mentions, data_args.match
        )
        if trainer.uploads:
            push(trainer)
        if is_sample:
            show_example(trainer)
    return scores


def set_up_span_model(
    corpora: list[Corpus], model_args: ModelArguments, data_args: DataArguments, run: CorefTrainingArguments
) -> dict[str, Any]:
    model, encoder_fingerprint = build_model(model_args, corpora, run)
    head_only = model_args.head_only and run.do_train
    options = (run.seed, model_args.labels_only, head_only)
    examples = TrainingSet(corpora, model, data_args, *options) if run.do_train else None
    return {
        "model": model,
        "train_dataset": examples,
        "data_collator": RememberingCollator.of(model, run.device) if head_only else CorefCollator(model.cutter),
        "encoder_fingerprint": encoder_fingerprint,
    }


def set_up_pair_model(
    corpora: list[Corpus], model_args: ModelArguments, data_args: DataArguments, run: CorefTrainingArguments
) -> dict[str, Any]:
    model = build_pair_model(model_args, corpora, run)
    pairs = PairSet(corpora, model, model_args.negative_ratio, run.seed) if run.do_train else None
    return {"model": model, "train_dataset": pairs, "data_collator": pairs.collate if pairs else collate_queries}


def train(trainer: CorefTrainer, corpora: list[Corpus], linker_from: str | None) -> dict[str, float]:
    checkpoint = trainer.args.resume_from_checkpoint
    if checkpoint:  # one checkpoint, or the folder of a run, whose latest is meant
        checkpoint = get_last_checkpoint(checkpoint) or checkpoint
        if not (Path(checkpoint) / "trainer_state.json").exists():
            raise InputError("holds no checkpoint to resume from", checkpoint)
    result = trainer.train(resume_from_checkpoint=checkpoint)
    if linker_from or any(corpus.args.fit_linker_on for corpus in corpora):
        with trainer.accelerator.autocast():
            fit_linker(trainer.model.eval(), corpora, linker_from)
    trainer.save_model()
    trainer.save_state()
    return result.metrics


def predict(trainer: CorefTrainer, test_set: PredictionSet, match: str) -> dict[str, float]:
    """Write each corpus's predictions in its own format, and score those that are annotated."""
    trainer.compute_metrics = ComputeMetrics(test_set, match)
    output = trainer.predict(test_set, metric_key_prefix="predict")
    if trainer.is_world_process_zero():
        for name, pairs in predicted_documents(test_set, output.predictions, output.label_ids).items():
            documents = [predicted for _, predicted in pairs]
            format = own_format(documents)
            file_name = "predictions" + f"_{name}" * bool(name) + suffix_of(format)
            write_documents(documents, Path(str(trainer.args.output_dir)) / file_name, format)
    return output.metrics or {}


def report(trainer: CorefTrainer, split: str, metrics: dict[str, float], brief: bool) -> dict[str, float]:
    if shown := {name: value for name, value in metrics.items() if not brief or name.endswith(MAIN_SCORES)}:
        trainer.log_metrics(split, shown)
    trainer.save_metrics(split, metrics)
    return metrics


def repository_name(args: CorefTrainingArguments) -> str:
    return args.hub_model_id or Path(str(args.output_dir)).resolve().name


def push(trainer: CorefTrainer) -> None:
    args, folder, name = trainer.args, Path(str(trainer.args.output_dir)), repository_name(trainer.args)
    repo = upload_folder(folder, name, private=args.hub_private_repo, token=args.hub_token, revision=args.hub_revision)
    print(f"Uploaded to https://huggingface.co/{repo}")


def show_example(trainer: CorefTrainer) -> None:
    with trainer.accelerator.autocast():
        result = trainer.model.predict(EXAMPLE, singletons=False)
    print(f"\n{EXAMPLE}")
    for cluster in result["clusters"]:
        print("  " + " = ".join(mention["text"] for mention in cluster["mentions"]))
    print(f"\nThe model is in {trainer.args.output_dir}.\n{NEXT_STEPS}")


def run(argv: list[str] | None = None) -> None:
    """`main` as a command: progress in the log, and bad input as one line."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("spancoref").setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.WARNING)
    keep_freed_memory()
    with one_line_messages():
        main(argv)


if __name__ == "__main__":
    run()
