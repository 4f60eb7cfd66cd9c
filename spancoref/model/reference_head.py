"""The reference head: end-to-end span ranking, sized for sentences and short passages."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from ..text.passage import is_punctuation
from .configuration_coref import CorefConfig
from .head import Head, Mentions, SpanBatch, gather
from .windows import Window

_DISTANCE_BOUNDS = (1, 2, 3, 4, 5, 8, 16, 32, 64)  # buckets 0, 1, 2, 3, 4, 5–7, 8–15, 16–31, 32–63, 64+


class ReferenceHead(Head):
    """A span is g = [first state; last state; attention-pooled states; width embedding].

    The first layer of each FFNN is held as one matrix for each part of its input. Their sum equals one layer
    over the concatenation, and a part is then projected once for each subword or span, not for each use.
    """

    sums_over_entities = False
    anaphors_per_block = 16

    def __init__(self, config: CorefConfig, hidden_size: int) -> None:
        super().__init__(config, hidden_size)
        self.span_size = 3 * hidden_size + config.feature_size
        self.dropout = nn.Dropout(config.head_dropout)
        self.pooling = nn.Linear(hidden_size, 1, bias=False)
        self.width = nn.Embedding(config.max_span_width, config.feature_size)
        self.distance = nn.Embedding(len(_DISTANCE_BOUNDS) + 1, config.feature_size)

        self.mention_first = nn.Linear(hidden_size, config.ffnn_size, bias=False)
        self.mention_last = nn.Linear(hidden_size, config.ffnn_size, bias=False)
        self.mention_pooled = nn.Linear(hidden_size, config.ffnn_size, bias=False)
        self.mention_width = nn.Linear(config.feature_size, config.ffnn_size)
        self.mention_output = nn.Linear(config.ffnn_size, 1)

        self.pair_anaphor = nn.Linear(self.span_size, config.ffnn_size, bias=False)
        self.pair_antecedent = nn.Linear(self.span_size, config.ffnn_size, bias=False)
        self.pair_product = nn.Linear(self.span_size, config.ffnn_size, bias=False)
        self.pair_distance = nn.Linear(config.feature_size, config.ffnn_size)
        self.pair_output = nn.Linear(config.ffnn_size, 1)

    def can_bound(self, word: str) -> bool:
        return not is_punctuation(word)

    def _attention(self, states: Tensor, spans: SpanBatch) -> Tensor:
        logits = self.pooling(states).transpose(1, 2)  # [windows, 1, subwords]
        return torch.where(spans.covers(states.shape[1]), logits, -math.inf).softmax(2)  # [windows, spans, subwords]

    def score_spans(self, states: Tensor, spans: SpanBatch, scheme: int) -> Tensor:
        hidden = (
            gather(self.mention_first(states), spans.first)
            + gather(self.mention_last(states), spans.last)
            + self._attention(states, spans) @ self.mention_pooled(states)
            + self.mention_width(self.width(spans.widths))
        )  # [windows, spans, ffnn]
        return self.mention_output(self.dropout(gelu(hidden))).squeeze(2)

    def prune(self, window: Window, candidates: Tensor, scores: Tensor, gold: Tensor, scheme: int) -> Tensor:
        # Rounded first, because 0.4 × 15 is a hair above 6 in floating point.
        by_length = math.ceil(round(self.config.spans_per_word * (window.end - window.start), 6))
        return scores.topk(min(self.config.max_spans, by_length, len(scores))).indices.sort().values

    def embed_spans(self, states: Tensor, spans: SpanBatch, scheme: int) -> Tensor:
        pooled = self._attention(states, spans) @ states
        g = torch.cat([gather(states, spans.first), gather(states, spans.last), pooled, self.width(spans.widths)], 2)
        return torch.cat([g, self.pair_anaphor(g), self.pair_antecedent(g)], 2)  # [windows, spans, g + 2 ffnn]

    def score_pairs(self, anaphors: Mentions, antecedents: Mentions, distances: Tensor, scheme: int) -> Tensor:
        sizes = [self.span_size, self.config.ffnn_size, self.config.ffnn_size]
        later_g, later_part, _ = anaphors.vectors.split(sizes, 1)
        earlier_g, _, earlier_part = antecedents.vectors.split(sizes, 1)
        later, earlier = (distances > 0).nonzero().T  # [pairs] each
        buckets = torch.bucketize(distances[later, earlier], distances.new_tensor(_DISTANCE_BOUNDS), right=True)
        hidden = (
            later_part.index_select(0, later)
            + earlier_part.index_select(0, earlier)
            + self.pair_product(later_g.index_select(0, later) * earlier_g.index_select(0, earlier))
            + self.pair_distance(self.distance(buckets))
        )  # [pairs, ffnn]
        pair_scores = self.pair_output(self.dropout(gelu(hidden))).squeeze(1).float()

        scores = pair_scores.new_full((len(anaphors), 1 + len(antecedents)), -math.inf)
        scores[:, 0] = 0
        scores[later, earlier + 1] = anaphors.scores[later] + antecedents.scores[earlier] + pair_scores
        return scores
