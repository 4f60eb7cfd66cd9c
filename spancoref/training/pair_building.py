"""Build the pair model that a run starts from: a new one with its vocabulary, or a checkpoint."""

import logging
from collections import Counter
from pathlib import Path

import torch

from ..baselines.configuration_pair import PairConfig
from ..baselines.modeling_pair import FIRST_WORD, PairModel
from ..data.files import read_lines
from ..errors import InputError
from ..runtime.sources import hub_errors, saved_settings
from .arguments import CorefTrainingArguments, ModelArguments
from .building import set_schemes
from .corpora import Corpus

logger = logging.getLogger(__name__)

_FLAG = "--model_name_or_path"
_COMMON_GLOVE_WORDS = 50_000  # known besides the training data's; GloVe lists the commonest first


def wants_pair_model(args: ModelArguments) -> bool:
    if args.model_type or not args.model_name_or_path:
        return args.model_type == "pair"
    return (
        saved_settings(args.model_name_or_path, _FLAG, args.model_revision).get("model_type") == PairConfig.model_type
    )


def build_pair_model(args: ModelArguments, corpora: list[Corpus], run: CorefTrainingArguments) -> PairModel:
    if name := args.model_name_or_path:
        saved = saved_settings(name, _FLAG, args.model_revision)
        if saved.get("model_type") != PairConfig.model_type:
            raise InputError("is no pair model; a new one needs no --model_name_or_path", name)
        if args.glove_file:
            raise InputError("has its word embeddings already, so --glove_file can't be used", name)
        with hub_errors(name, _FLAG):
            model = PairModel.from_pretrained(name, revision=args.model_revision, **args.settings(PairConfig, saved))
    elif run.do_train:
        model = _new_model(PairConfig(**args.settings(PairConfig)), corpora, args.glove_file)
    else:
        raise InputError("a new pair model needs --do_train")
    set_schemes(model, corpora, is_new=not name)
    return model


def _new_model(config: PairConfig, corpora: list[Corpus], glove_file: str | None) -> PairModel:
    documents = [document for corpus in corpora for document in corpus.train]
    spread = Counter(word for document in documents for word in set(map(str.lower, document.passage().words)))
    vectors = read_glove(Path(glove_file), config.embedding_size, set(spread)) if glove_file else {}
    # A word of one document, such as a name, stays unknown: new texts are full of those, so they must be trained on.
    words = sorted({word for word, count in spread.items() if count >= min(2, len(documents))} | vectors.keys())
    config.vocab_size = FIRST_WORD + len(words)
    model = PairModel(config, words)
    if vectors:
        rows = [model.vocabulary[word] for word in vectors]
        model.encoder.embeddings.weight.data[rows] = torch.tensor(list(vectors.values()))
    logger.info("The vocabulary has %d words, %d of them with GloVe's vectors.", len(words), len(vectors))
    return model


def read_glove(path: Path, size: int, wanted: set[str]) -> dict[str, list[float]]:
    """The vectors of the `wanted` words and of the file's first words, in lower case."""
    vectors: dict[str, list[float]] = {}
    for number, line in read_lines(path):
        word, *values = line.strip(" \t\r\n").replace("\t", " ").split(" ")
        if word and (number <= _COMMON_GLOVE_WORDS or word.lower() in wanted):
            try:
                vector = list(map(float, values[-size:]))  # the largest GloVe files have words with spaces in them
            except ValueError as error:
                raise InputError("expected a word and then numbers", path, number) from error
            if len(values) < size or (len(values) > size and not vectors):
                raise InputError(f"has {len(values)} numbers, and --embedding_size is {size}", path, number)
            if len(values) == size:
                vectors.setdefault(word.lower(), vector)
    if not vectors:
        raise InputError("holds no word vectors", path)
    return vectors
