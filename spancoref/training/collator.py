"""Batches for training and for prediction."""

from dataclasses import dataclass
from typing import Any

import torch
from torch.utils.data import Dataset

from ..data import Document
from ..model.passage import Passage
from ..model.windows import WindowCutter


@dataclass(frozen=True)
class Query:
    """A document to resolve."""

    number: int  # in its `PredictionSet`
    passage: Passage
    scheme: str | None


class PredictionSet(Dataset[Query]):
    """The dev or test documents of all corpora, each to be resolved under its corpus's scheme."""

    def __init__(self, splits: list[tuple[str, str | None, list[Document]]]) -> None:
        self.names = [name for name, _, documents in splits for _ in documents]
        self.schemes = [scheme for _, scheme, documents in splits for _ in documents]
        self.documents = [document for _, _, documents in splits for document in documents]

    def __len__(self) -> int:
        return len(self.documents)

    def __getitem__(self, index: int) -> Query:
        return Query(index, self.documents[index].passage(), self.schemes[index])


@dataclass
class CorefCollator:
    cutter: WindowCutter

    def __call__(self, items: list[Any]) -> dict[str, Any]:
        if isinstance(items[0], Query):  # the model cuts and batches their windows itself, as it does for `predict`
            return {"numbers": torch.tensor([query.number for query in items]), "queries": items}
        examples = [example for item in items for example in item]
        return {**self.cutter.pad([window for example in examples for window in example.windows]), "examples": examples}
