"""`PairModel`: a BiLSTM that links the mentions which the rules find or the caller gives."""

import json
import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from transformers import initialization as init
from transformers.utils import ModelOutput, cached_file

from ..linking.resolution import Option, Resolution, ResolvedMention, vote
from ..linking.resolver import Given
from ..model.trained_model import TrainedModel, hub_options
from ..text.passage import Passage
from .configuration_pair import PairConfig
from .detection import mentions_to_link
from .mention_table import MentionTable
from .pair_layers import MentionEncoder, PairScorer
from .profiles import Profile

VOCABULARY_NAME = "words.json"
PADDING, UNKNOWN, UNKNOWN_CAPITALISED, FIRST_WORD = range(4)  # rows of the embeddings
_ANAPHORS_PER_BLOCK = 256  # scored at once when predicting, which bounds memory
_WEIGHED_ANTECEDENTS = 32  # of each mention, when their probabilities are summed by entity


@dataclass
class PairOutput(ModelOutput):
    loss: Tensor | None = None
    logits: Tensor | None = None  # [pairs]; the sigmoid of each is the pair's probability


class PairModel(TrainedModel):
    """`forward` scores pairs; `predict` and `rewrite` resolve text."""

    config_class = PairConfig
    config: PairConfig
    main_input_name = "word_ids"

    def __init__(self, config: PairConfig, words: Sequence[str] = ()) -> None:
        super().__init__(config)
        self.encoder = MentionEncoder(config)
        self.scorer = PairScorer(config)
        self.vocabulary = {word: row for row, word in enumerate(words, FIRST_WORD)}  # in lower case
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, nn.Embedding):  # the other layers keep PyTorch's defaults
            init.normal_(module.weight, std=0.3)

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        file = cached_file(pretrained_model_name_or_path, VOCABULARY_NAME, **hub_options(kwargs))
        if file is None:
            raise OSError(f"{VOCABULARY_NAME} is missing")
        words = json.loads(Path(file).read_text(encoding="utf-8"))
        return super().from_pretrained(pretrained_model_name_or_path, words, *args, **kwargs)

    def save_pretrained(self, save_directory: str | os.PathLike[str], *args: Any, **kwargs: Any) -> None:
        super().save_pretrained(save_directory, *args, **kwargs)
        (Path(save_directory) / VOCABULARY_NAME).write_text(json.dumps(list(self.vocabulary)), encoding="utf-8")

    def set_schemes(self, schemes: Sequence[str]) -> None:
        self.config.schemes = list(schemes)

    def word_ids(self, passage: Passage) -> Tensor:
        """[margin + words + margin]"""
        ids = [
            self.vocabulary.get(w.lower(), UNKNOWN_CAPITALISED if w[:1].isupper() else UNKNOWN) for w in passage.words
        ]
        margin = [PADDING] * self.encoder.margin
        return torch.tensor(margin + ids + margin)

    def forward(
        self,
        word_ids: Tensor,  # [words]
        spans: Tensor,  # [mentions, 2] first and last positions in `word_ids`
        pairs: Tensor,  # [pairs, 2] the rows in `spans` of an anaphor and an antecedent
        features: Tensor,  # [pairs, 20]
        corefer: Tensor | None = None,  # [pairs] the labels
    ) -> PairOutput:
        used, pairs = pairs.unique(return_inverse=True)
        logits = self.scorer(self.encoder(word_ids, spans[used]), pairs, features)
        if corefer is None:
            return PairOutput(logits=logits)
        if self.config.pair_loss == "binary":
            return PairOutput(binary_cross_entropy_with_logits(logits, corefer.float()), logits)
        return PairOutput(_ranking_loss(logits, pairs, corefer), logits)

    def _link_all(
        self, passages: Sequence[Passage], scheme: str, mentions: Given, threshold: float, progress: bool | None
    ) -> Iterator[tuple[int, Resolution]]:
        for index, passage in enumerate(passages):
            found = mentions_to_link(passage, scheme, None if mentions is None else mentions[index])
            yield index, self._link(passage, found, threshold)

    def _link(self, passage: Passage, mentions: list[Profile], threshold: float) -> Resolution:
        table, word_ids = MentionTable.of(passage, mentions), self.word_ids(passage).to(self.device)
        spans = (table.spans + self.encoder.margin).to(self.device)
        resolution: Resolution = []
        for start in range(0, len(mentions), _ANAPHORS_PER_BLOCK):
            block = range(start, min(start + _ANAPHORS_PER_BLOCK, len(mentions)))
            pairs = table.pairs(block, self.config)
            logits = self(word_ids, spans, pairs.to(self.device), table.features(pairs).to(self.device)).logits.cpu()
            scores = logits.new_full((len(block), 1 + self.config.max_antecedents), -math.inf)  # by distance
            scores[pairs[:, 0] - start, pairs[:, 0] - pairs[:, 1]] = logits
            for index, choices in zip(block, self._choices(scores), strict=True):
                options: list[Option] = [(p, resolution[-back] if back else None) for p, back in choices]
                antecedent, total, new = vote(options)
                if antecedent and total > self.config.link_threshold * (total + new) and total >= threshold:
                    resolution.append(
                        ResolvedMention.of(mentions[index], 1.0, antecedent.entity, antecedent.span, total)
                    )
                else:
                    resolution.append(ResolvedMention.of(mentions[index], 1.0, entity=index))
        return resolution

    def _choices(self, logits: Tensor) -> Iterator[list[tuple[float, int]]]:
        """Each anaphor's likeliest (probability, mentions back), of [anaphors, distances]. 0 is "no antecedent"."""
        if self.config.pair_loss == "ranking":
            logits[:, 0] = 0
            probabilities, weighed = logits.softmax(1), min(_WEIGHED_ANTECEDENTS, self.config.max_antecedents)
            nones, best = probabilities[:, 0], probabilities[:, 1:].topk(weighed)
            values, distances = best.values, best.indices + 1
        else:
            values, distances = logits.max(1, keepdim=True)
            values, nones = values.sigmoid(), (-values[:, 0]).sigmoid()
        for none, row, columns in zip(nones.tolist(), values.tolist(), distances.tolist(), strict=True):
            yield [(none, 0), *((p, distance) for p, distance in zip(row, columns, strict=True) if p > 0)]


def _ranking_loss(logits: Tensor, pairs: Tensor, corefer: Tensor) -> Tensor:
    """The span model's antecedent loss, as a mean. "No antecedent" has the logit 0, which is the probability 0.5."""
    _, rows, counts = pairs[:, 0].unique_consecutive(return_inverse=True, return_counts=True)
    columns = 1 + torch.arange(len(rows), device=rows.device) - (counts.cumsum(0) - counts)[rows]
    scores = logits.new_full((len(counts), 1 + int(counts.max())), -math.inf)  # [anaphors, 1 + antecedents]
    right = torch.zeros_like(scores, dtype=torch.bool)
    scores[:, 0], scores[rows, columns], right[rows, columns] = 0, logits, corefer
    right[:, 0] = ~right.any(1)
    return (scores.logsumexp(1) - scores.masked_fill(~right, -math.inf).logsumexp(1)).mean()
