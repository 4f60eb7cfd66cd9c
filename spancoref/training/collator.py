"""Batches for training and for prediction."""

from dataclasses import dataclass
from typing import Any

import torch
from torch.utils.data import Dataset

from ..data import Document
from ..model.windows import WindowCutter
from ..text.passage import Passage, Span


@dataclass(frozen=True)
class Query:
    """A document to resolve."""

    number: int  # in its `PredictionSet`
    passage: Passage
    scheme: str | None
    mentions: list[Span] | None = None  # the gold ones, if the model is only to link them


class PredictionSet(Dataset[Query]):
    """The dev or test documents of all corpora, each to be resolved under its corpus's scheme."""

    def __init__(self, splits: list[tuple[str, str | None, list[Document]]], gold_mentions: bool = False) -> None:
        self.gold_mentions = gold_mentions
        self.names = [name for name, _, documents in splits for _ in documents]
        self.schemes = [scheme for _, scheme, documents in splits for _ in documents]
        self.documents = [document for _, _, documents in splits for document in documents]

    def __len__(self) -> int:
        return len(self.documents)

    def __getitem__(self, index: int) -> Query:
        document = self.documents[index]
        return Query(index, document.passage(), self.schemes[index], document.mentions if self.gold_mentions else None)


def collate_queries(queries: list[Query]) -> dict[str, Any]:
    """The model cuts and batches their words itself, as it does for `predict`."""
    return {"numbers": torch.tensor([query.number for query in queries]), "queries": queries}


@dataclass
class CorefCollator:
    cutter: WindowCutter

    def __call__(self, items: list[Any]) -> dict[str, Any]:
        if isinstance(items[0], Query):
            return collate_queries(items)
        examples = [example for item in items for example in item]
        return {**self.cutter.pad([window for example in examples for window in example.windows]), "examples": examples}
