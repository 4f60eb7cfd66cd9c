"""Load the splits of the corpora that the arguments name."""

import os
import random
from dataclasses import dataclass
from pathlib import Path

import datasets

from ..data import Document, read_documents
from ..data.jsonlines import from_records
from ..data.litbank_layers import with_layers
from ..errors import InputError, first_line
from ..scoring.scores import require_annotations
from .arguments import CorefTrainingArguments, CorpusArguments

_DEFAULT_VALIDATION_FRACTION = 0.05


@dataclass(frozen=True)
class Corpus:
    name: str
    args: CorpusArguments
    train: list[Document]
    validation: list[Document]
    test: list[Document]

    @property
    def partial(self) -> bool:
        return self.args.partial or any(document.question for document in self.train[:1])

    def groups(self) -> list[list[Document]]:
        return _groups(self.train, self.args.group_twins)


def load_corpora(listed: list[CorpusArguments], run: CorefTrainingArguments) -> list[Corpus]:
    corpora = [_load(args, f"corpus{number}" if len(listed) > 1 else "", run) for number, args in enumerate(listed, 1)]
    if run.do_train and not any(corpus.train for corpus in corpora):
        raise InputError("--do_train needs --train_file or --dataset_name")
    if run.do_predict and not any(corpus.test for corpus in corpora):
        raise InputError("--do_predict needs --test_file, or a dataset with a --test_split")
    if not (run.do_train or run.do_predict or any(corpus.validation for corpus in corpora)):
        raise InputError("--do_eval needs --validation_file, or a dataset with a --validation_split")
    return corpora


def _load(args: CorpusArguments, default_name: str, run: CorefTrainingArguments) -> Corpus:
    hub = _load_dataset(args) if args.dataset_name else {}

    def split(file: str | None, name: str | None) -> list[Document]:
        if file:
            documents = read_documents(_expand(file))
            return [with_layers(d, _expand(args.layers_folder)) for d in documents] if args.layers_folder else documents
        return list(from_records(enumerate(hub[name], 1), f"{args.dataset_name}/{name}")) if name in hub else []

    fraction = None if args.validation_file else args.validation_fraction
    validation = [] if fraction else split(args.validation_file, args.validation_split)
    if fraction is None and not validation:
        fraction = _DEFAULT_VALIDATION_FRACTION
    train = split(args.train_file, args.train_split) if run.do_train or fraction else []
    if fraction:
        train, validation = hold_out(train, fraction, args.group_twins, run.seed)
    require_annotations([*train, *validation])
    test = split(args.test_file, args.test_split) if run.do_predict else []
    return Corpus(
        args.corpus_name or default_name,
        args,
        train[: args.max_train_samples] if run.do_train else [],
        validation[: args.max_eval_samples],
        test[: args.max_predict_samples],
    )


def _expand(file: str) -> Path:
    path = os.path.expanduser(os.path.expandvars(file))
    if "$" in path and not os.path.exists(path):
        raise InputError("set the environment variable that this path names", file)
    return Path(path)


def _load_dataset(args: CorpusArguments) -> datasets.DatasetDict:
    try:
        return datasets.load_dataset(args.dataset_name, args.dataset_config_name, revision=args.dataset_revision)
    except Exception as error:  # the Hub's clients raise many unrelated types
        advice = "give local files with --train_file, --validation_file and --test_file"
        raise InputError(f"can't load the dataset {args.dataset_name} ({first_line(error)[:120]}); {advice}") from error


def _groups(documents: list[Document], twins: bool) -> list[list[Document]]:
    groups: dict[object, list[Document]] = {}
    for number, document in enumerate(documents):
        groups.setdefault(document.id.rpartition("-")[0] or document.id if twins else number, []).append(document)
    return list(groups.values())


def hold_out(
    documents: list[Document], fraction: float, twins: bool, seed: int
) -> tuple[list[Document], list[Document]]:
    """Split into train and dev. A twin in train would give away its sibling in dev, so twins stay together."""
    if not 0 < fraction < 1:
        raise InputError(f"--validation_fraction is {fraction}; it must be at least 0 and below 1")
    groups = _groups(documents, twins)
    count = min(max(1, round(fraction * len(groups))), len(groups) - 1) if groups else 0
    held = set(random.Random(seed).sample(range(len(groups)), count))
    train = [document for number, group in enumerate(groups) if number not in held for document in group]
    return train, [document for number in sorted(held) for document in groups[number]]
