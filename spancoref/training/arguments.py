"""The arguments of `run_coref.py`, from flags, from a recipe, or from a recipe and flags that override it."""

import argparse
import sys
import warnings
from dataclasses import Field, dataclass, field, fields, make_dataclass
from pathlib import Path
from typing import Any

import torch
import yaml
from transformers import HfArgumentParser, TrainingArguments

from ..baselines.configuration_pair import PairConfig
from ..data.files import read_text
from ..errors import InputError, first_line
from ..model.configuration_coref import CorefConfig
from ..runtime.acceleration import has_bf16

SAMPLE = Path(__file__).parent / "sample"
_RECIPE_SUFFIXES = (".yaml", ".yml", ".json")


def _option(default: Any, help: str) -> Any:
    return field(default=default, metadata={"help": help})


def _flags(config: Any) -> list[Field[Any]]:
    return [setting for setting in fields(config) if setting.metadata.get("flag")]


def _flag(setting: Field[Any]) -> tuple[str, Any, Any]:
    default = setting.default_factory() if callable(setting.default_factory) else setting.default
    help = setting.metadata["help"] + f" For a new model: {default}." * (default is not None)
    return setting.name, setting.type | None, _option(None, help)  # type: ignore[operator]


_SETTINGS = {setting.name: _flag(setting) for config in (CorefConfig, PairConfig) for setting in _flags(config)}
_Settings: Any = make_dataclass("_Settings", _SETTINGS.values(), kw_only=True)


@dataclass
class ModelArguments(_Settings):
    """Settings left at None keep the checkpoint's value, or else the default of a new model."""

    model_name_or_path: str | None = _option(
        None,
        "An encoder (Hub id or folder) to put a new head on, or a spancoref checkpoint, adapter or bundled model "
        "(`default`, `fast`) to fine-tune. Default: microsoft/deberta-v3-base.",
    )
    model_revision: str | None = _option(None, "The Hub revision of the model.")
    model_type: str | None = field(
        default=None, metadata={"help": "The kind of a new model. Default: span.", "choices": ["span", "pair"]}
    )
    encoder_layers: int | None = _option(None, "Keep only this many of a new model's encoder layers, the lowest.")
    standardize_states: bool = _option(
        False, "Have a new head read the encoder's states centred and scaled, so that it learns in fewer steps."
    )
    encoder_dropout: float | None = _option(None, "Replaces the encoder's dropout rates. 0 is much faster on a CPU.")
    lora_rank: int | None = _option(
        None, "Train LoRA matrices of this rank, not the encoder. An adapter keeps its rank."
    )
    frozen_layers: int = _option(0, "How many of the encoder's lowest layers stay as they are, with its embeddings.")
    freeze_embeddings: bool = _option(
        False, "Leave the encoder's embeddings as they are, and also save the rest as an adapter."
    )
    head_only: bool = _option(False, "Train only the head. The encoder reads each window once, so epochs are quick.")
    labels_only: bool = _option(
        False, "Train only the outputs for head words and types, and leave every link as it is."
    )
    linker_from: str | None = _option(None, "Take this model's linker, and learn only its confidence anew.")
    glove_file: str | None = _option(None, "Pair model: a GloVe text file to start the word embeddings from.")
    negative_ratio: float = _option(1.0, "Pair model: negative pairs for each positive one, under the binary loss.")

    def settings(self, config: Any, saved: dict[str, Any] | None = None) -> dict[str, Any]:
        """Those of a configuration class that were given. They may not change the shape of `saved` weights."""
        given = {flag: value for flag in _flags(config) if (value := getattr(self, flag.name)) is not None}
        for flag, value in given.items():
            if saved and flag.metadata["shapes_weights"] and value != (old := saved.get(flag.name, flag.default)):
                cause = f"was trained with {flag.name} {old}, which --{flag.name} can't change"
                raise InputError(cause, self.model_name_or_path)
        return {flag.name: value for flag, value in given.items()}


@dataclass
class CorpusArguments:
    """One corpus: a dataset on the Hub, or files and folders."""

    dataset_name: str | None = _option(None, "A Hub dataset in the `coref_chains` schema.")
    dataset_config_name: str | None = _option(None, "The dataset's configuration.")
    dataset_revision: str | None = _option(None, "The dataset's revision.")
    train_split: str = _option("train", "The dataset's split to train on.")
    validation_split: str | None = _option("validation", "The dataset's dev split.")
    test_split: str | None = _option("test", "The dataset's test split.")
    train_file: str | None = _option(None, "A file or folder to train on.")
    validation_file: str | None = _option(None, "A file or folder to choose the model on.")
    test_file: str | None = _option(None, "A file or folder to predict, and to score if it is annotated.")
    validation_fraction: float | None = _option(
        None, "Hold out this share of the training documents as the dev split. Default: 0.05 where there is no other."
    )
    group_twins: bool = _option(False, "Keep together documents whose ids agree up to the last `-`, as in WinoGrande.")
    scheme: str | None = _option(None, "A name for the corpus's annotation rules. Default: the model's first.")
    singletons: bool | None = _option(None, "Whether the scheme marks unlinked mentions. Default: as the model has it.")
    partial: bool = _option(False, "Only some mentions are marked, so train only the links among them. GAP always is.")
    max_train_samples: int | None = _option(None, "Use only this many training documents.")
    max_eval_samples: int | None = _option(None, "Use only this many dev documents.")
    max_predict_samples: int | None = _option(None, "Use only this many test documents.")
    corpus_name: str | None = _option(None, "What logs, file names and the model card call the corpus.")
    credit: str | None = _option(None, "The corpus's authors and licence, for the model card.")
    weight: float = _option(1.0, "How many times an epoch goes through the corpus.")
    layers_folder: str | None = _option(None, "LitBank's types and speakers, in `mentions/` and `quotations/`.")
    fit_linker_on: int = _option(0, "After training, learn the linker's weights from this many of the documents.")
    fit_linker_joined: int = _option(0, "Learn its links from this many instead, joined into long texts.")
    swap_share: float = _option(0.0, "The share of crops whose men and women are swapped, names and all. English only.")
    pronoun_weight: float = _option(1.0, "How many times the link of a third-person pronoun counts.")
    checked_weight: float = _option(1.0, "How many times the link of a mention in a record's `checked` counts.")
    corpus_similarity_weight: float = _option(0.0, "Added to --similarity_loss_weight for this corpus.")
    hard_labels: bool = _option(False, "Learn a teacher's clusters as if they were gold, and not its probabilities.")

    @property
    def has_data(self) -> bool:
        return any((self.dataset_name, self.train_file, self.validation_file, self.test_file))


@dataclass
class DataArguments(CorpusArguments):
    crop_subwords: int = _option(1024, "Longer documents are trained on in random crops of this mean size.")
    pack_subwords: int = _option(0, "Count short documents of like length, up to this many subwords, as one example.")
    snippet_share: float = _option(0.0, "Also train on this share of the cropped text a few sentences at a time.")
    speaker_dropout: float = _option(0.0, "The share of crops whose speakers are hidden, as they are in raw text.")
    match: str = _option("exact", "How dev and test mentions are matched: `exact`, `head` or `partial`.")
    gold_mentions: bool = _option(False, "Give the model the gold mentions of the dev and test documents to link.")

    def __post_init__(self) -> None:
        self.corpora: list[CorpusArguments] = [self]  # a recipe may list several instead


@dataclass
class CorefTrainingArguments(TrainingArguments):
    """`TrainingArguments` whose defaults are those of the reference run."""

    output_dir: str | None = _option("output/coref", "Where the model, its scores and its predictions go.")
    learning_rate: float = _option(1e-5, "The encoder's learning rate, or that of its LoRA matrices.")
    head_learning_rate: float = _option(2e-4, "The head's learning rate.")
    weight_decay: float = _option(0.01, "AdamW's weight decay.")
    warmup_steps: float = _option(0.1, "Warm-up steps, or their share of all steps if below 1.")
    num_train_epochs: float = _option(10.0, "Epochs, at most.")
    per_device_train_batch_size: int = _option(16, "Documents, crops or packs in a batch.")
    per_device_eval_batch_size: int = _option(64, "Documents in a batch when predicting.")
    early_stopping_patience: int = _option(
        3, "Stop after this many evaluations without a better dev score; 0 never stops."
    )
    eval_strategy: str = _option("epoch", "When to score the dev split: `epoch`, `steps` or `no`.")
    save_strategy: str = _option("epoch", "When to save a checkpoint to resume from: `epoch`, `steps` or `no`.")
    save_total_limit: int | None = _option(2, "Checkpoints to keep.")
    int8_without_bf16: bool = _option(
        False, "Under LoRA, on a processor with VNNI and no bf16: multiply by the frozen weights in int8."
    )
    logging_steps: float = _option(50, "Steps between log lines.")
    ddp_find_unused_parameters: bool | None = _option(True, "A batch without mentions leaves the pair scorer unused.")

    def __post_init__(self) -> None:
        # These must be settled before TrainingArguments checks them.
        self.use_cpu: bool = self.use_cpu or not torch.accelerator.is_available()
        if self.bf16 and self.use_cpu and not has_bf16(torch.device("cpu")):
            warnings.warn("This processor has no bf16 instructions, so training runs in fp32.", stacklevel=2)
            self.bf16: bool = False
        self.dataloader_pin_memory: bool = self.dataloader_pin_memory and not self.use_cpu
        self.remove_unused_columns = False
        super().__post_init__()


def _sample_recipe() -> dict[str, Any]:
    return {
        **_read_recipe(SAMPLE / "recipe.yaml"),
        "train_file": str(SAMPLE / "train.jsonl"),
        "validation_file": str(SAMPLE / "dev.jsonl"),
    }


def parse_arguments(argv: list[str] | None = None) -> tuple[ModelArguments, DataArguments, CorefTrainingArguments]:
    """With no data named, the recipe is that of the bundled sample."""
    argv = list(sys.argv[1:] if argv is None else argv)
    parser = HfArgumentParser(
        [ModelArguments, DataArguments, CorefTrainingArguments],
        usage="%(prog)s [RECIPE.yaml] [--flag value ...]",
        allow_abbrev=False,
    )
    path = Path(argv.pop(0)) if argv and argv[0].lower().endswith(_RECIPE_SUFFIXES) else None
    recipe = _read_recipe(path) if path else {}
    corpora = recipe.pop("corpora", None) or []
    flags = vars(parser.parse_args(argv))
    sources = ("dataset_name", "train_file", "validation_file", "test_file")
    if not corpora and not any(flags[name] or recipe.get(name) for name in sources):
        recipe = {**_sample_recipe(), **recipe}
    if flags["train_file"] and not flags["dataset_name"]:  # local files replace a recipe's dataset
        recipe.pop("dataset_name", None)

    _check_keys(recipe, set(flags), path)
    # YAML reads a bare `no` as False, which no argument that takes a string can mean.
    choices = {action.dest for action in parser._actions if action.type is str}
    recipe |= {name: "no" for name in choices if recipe.get(name) is False}
    # As defaults, strings are converted as flags are; YAML reads `1e-5` as one.
    parser.set_defaults(**recipe)
    model_args, data_args, training_args = parser.parse_args_into_dataclasses(argv, look_for_args_file=False)
    if corpora:
        data_args.corpora = [data_args] * data_args.has_data + [_listed_corpus(corpus, path) for corpus in corpora]
    if not (training_args.do_train or flags["do_eval"] or recipe.get("do_eval") or training_args.do_predict):
        training_args.do_train = any(corpus.train_file or corpus.dataset_name for corpus in data_args.corpora)
        training_args.do_eval = True  # where there is a dev split; `--eval_strategy no` alone would leave it unscored
        training_args.do_predict = any(corpus.test_file for corpus in data_args.corpora)
    return model_args, data_args, training_args


def _listed_corpus(settings: Any, path: Path | None) -> CorpusArguments:
    _check_keys(settings, {option.name for option in fields(CorpusArguments)}, path)
    parser = HfArgumentParser([CorpusArguments], prog=str(path), usage=argparse.SUPPRESS)
    parser.set_defaults(**settings)
    return parser.parse_args_into_dataclasses([], look_for_args_file=False)[0]


def _read_recipe(path: Path, extended_by: tuple[Path, ...] = ()) -> dict[str, Any]:
    """With the settings of the recipe that it `extends`, where it has none of its own."""
    text = read_text(path)
    try:
        recipe = yaml.safe_load(text.replace("\t", " ") if path.suffix.lower() == ".json" else text)  # JSON is YAML
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise InputError(getattr(error, "problem", None) or first_line(error), path, mark and mark.line + 1) from error
    if not isinstance(recipe, dict):
        raise InputError("a recipe maps argument names to values", path)
    if "extends" not in recipe:
        return recipe
    base, chain = path.parent / str(recipe.pop("extends")), (*extended_by, path.resolve())
    if base.resolve() in chain:
        raise InputError(f"extends {base.name}, which leads back to this recipe", path)
    return _read_recipe(base, chain) | recipe


def _check_keys(settings: Any, known: set[str], path: Path | None) -> None:
    if not isinstance(settings, dict):
        raise InputError("each of `corpora` maps argument names to values", path)
    if unknown := [str(key) for key in settings if key not in known]:
        raise InputError(f"unknown setting {', '.join(unknown)}; see --help", path)
