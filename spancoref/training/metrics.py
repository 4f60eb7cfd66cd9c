"""Carry predictions through Trainer's gather, and score them with the `evaluate` module."""

import warnings
from pathlib import Path
from statistics import fmean
from typing import Any

import evaluate
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import EvalPrediction

import coref_metric
from coref_metric.mention_matching import check_match

from ..data import Document
from ..linking.resolution import Resolution, ResolvedMention
from ..scoring.matching import describe_heads, has_heads
from ..scoring.scores import Scores, score_documents
from ..text.mention import Kind
from .collator import PredictionSet

_PADDING = -100  # what Trainer pads with when it joins batches
_NO_ANTECEDENT = (-1, -1)
_TYPE_LETTERS = 16  # a gather takes only numbers, so a type such as `organization` travels as its letters
_COLUMNS = 7 + _TYPE_LETTERS


def to_tensor(resolutions: list[Resolution]) -> Tensor:
    """[documents, mentions, columns]: start, end, head, kind, entity, the antecedent's start and end, and the type."""
    documents = [torch.tensor([*map(_to_row, mentions), [_PADDING] * _COLUMNS]) for mentions in resolutions]
    return pad_sequence(documents, batch_first=True, padding_value=_PADDING)


def _to_row(mention: ResolvedMention) -> list[int]:
    letters = map(ord, (mention.type or "").ljust(_TYPE_LETTERS))
    return [
        *mention.span,
        mention.head,
        mention.kind,
        mention.entity,
        *(mention.antecedent or _NO_ANTECEDENT),
        *letters,
    ]


def _from_row(row: list[int]) -> ResolvedMention:
    start, end, head, kind, entity, first, last, *letters = row
    antecedent, type = None if first < 0 else (first, last), "".join(map(chr, letters)).rstrip() or None
    return ResolvedMention((start, end), head, Kind(kind), 1.0, entity, antecedent, type=type)


def predicted_documents(
    dataset: PredictionSet, predictions: Any, numbers: Any
) -> dict[str, list[tuple[Document, Document]]]:
    """Each corpus's (gold, predicted) documents. One that was repeated to fill a process's batch counts once."""
    corpora: dict[str, list[tuple[Document, Document]]] = {}
    for number, rows in sorted(dict(zip(numbers.tolist(), predictions, strict=True)).items()):
        resolution = list(map(_from_row, rows[rows[:, 0] != _PADDING].tolist()))
        gold = dataset.documents[number]
        corpora.setdefault(dataset.names[number], []).append((gold, gold.with_resolution(resolution)))
    return corpora


class ComputeMetrics:
    """Trainer's `compute_metrics` for one split. With several corpora, `conll_f1` is the mean of their main scores."""

    def __init__(self, dataset: PredictionSet, match: str = "exact") -> None:
        self.dataset = dataset
        self.match = check_match(match)
        if match != "exact" and not all(has_heads(gold) for gold in dataset.documents if gold.question is None):
            warnings.warn(f"Heads are found {describe_heads(dataset.documents)}.", stacklevel=2)
        # In memory, because every process scores all the gathered predictions and would lock the same cache file.
        self.metric = evaluate.load(str(Path(coref_metric.__file__).resolve().parent), keep_in_memory=True)

    def __call__(self, prediction: EvalPrediction) -> Scores:
        by_corpus = {}
        for name, pairs in predicted_documents(self.dataset, prediction.predictions, prediction.label_ids).items():
            if annotated := [pair for pair in pairs if pair[0].annotated]:
                key, response = zip(*annotated, strict=True)
                by_corpus[name] = score_documents(key, response, compute=self.metric.compute, match=self.match)
        prefixed = len(by_corpus) > 1
        scores = {f"{name}_" * prefixed + k: value for name, own in by_corpus.items() for k, value in own.items()}
        if by_corpus:
            scores["conll_f1"] = fmean(own.get("conll_f1", own.get("gap_f1", 0.0)) for own in by_corpus.values())
        return scores
