"""The pair model's training examples: pairs of gold mentions, one at a time or in blocks."""

from typing import Any

import torch
from torch import Tensor
from torch.utils.data import Dataset

from ..baselines.detection import mentions_to_link
from ..baselines.mention_table import MentionTable
from ..baselines.modeling_pair import PairModel
from ..errors import InputError
from .collator import Query, collate_queries
from .corpora import Corpus

_ANAPHORS_PER_BLOCK = 64  # under the ranking loss, an example is this many mentions with all their antecedents


class PairSet(Dataset[Tensor]):
    """An item is [pairs, 2] rows of one table that holds all documents' mentions."""

    def __init__(self, corpora: list[Corpus], model: PairModel, negative_ratio: float, seed: int) -> None:
        if negative_ratio <= 0:
            raise InputError(f"--negative_ratio is {negative_ratio}; it must be above 0")
        self.seed = seed
        self.ranks = model.config.pair_loss == "ranking"
        word_ids, spans, traits, self.blocks = [], [], [], []
        entities: list[int] = []
        words = 0
        for document in (document for corpus in corpora for document in corpus.train):
            passage = document.passage()
            table = MentionTable.of(passage, mentions_to_link(passage, model.schemes[0], document.mentions))
            for start in range(0, len(table), _ANAPHORS_PER_BLOCK):
                pairs = table.pairs(range(start, min(start + _ANAPHORS_PER_BLOCK, len(table))), model.config)
                self.blocks += [pairs + len(entities)] * (len(pairs) > 0)
            entities += map(document.entity_of.__getitem__, document.mentions)
            traits.append(table.traits)
            spans.append(table.spans + words + model.encoder.margin)
            word_ids.append(model.word_ids(passage))
            words += len(word_ids[-1])
        self.word_ids, self.spans, self.table = torch.cat(word_ids), torch.cat(spans), MentionTable(torch.cat(traits))
        self.entities = torch.tensor(entities)

        pairs = torch.cat([torch.empty(0, 2, dtype=torch.long), *self.blocks])
        corefer = self._corefer(pairs)
        if not corefer.any():
            raise InputError("the training documents have no coreferent mentions within --max_sentence_distance")
        self.positives, self.negatives = pairs[corefer], pairs[~corefer]
        self.negatives_per_epoch = round(negative_ratio * len(self.positives))
        self.set_epoch(0)

    def _corefer(self, pairs: Tensor) -> Tensor:
        return self.entities[pairs[:, 0]] == self.entities[pairs[:, 1]]

    def set_epoch(self, epoch: int) -> None:
        """Draw new negatives. They follow from the seed, so that resuming is exact."""
        if not self.ranks:
            generator = torch.Generator().manual_seed(self.seed * 1000 + epoch)
            drawn = torch.randperm(len(self.negatives), generator=generator)[: self.negatives_per_epoch]
            self.drawn = torch.cat([self.positives, self.negatives[drawn]])

    def __len__(self) -> int:
        return len(self.blocks if self.ranks else self.drawn)

    def __getitem__(self, index: int) -> Tensor:
        return self.blocks[index] if self.ranks else self.drawn[index : index + 1]

    def collate(self, items: list[Any]) -> dict[str, Any]:
        if isinstance(items[0], Query):
            return collate_queries(items)
        pairs = torch.cat(items)
        inputs = {"word_ids": self.word_ids, "spans": self.spans, "pairs": pairs}
        return {**inputs, "features": self.table.features(pairs), "corefer": self._corefer(pairs)}
