"""Two small outputs for each mention: its head word, and its entity's type."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, embedding_bag, gelu, linear

from ..text.mention import TYPES, Mention
from ..text.passage import Span
from .configuration_coref import CorefConfig
from .windows import Window

_HEAD_SIZE = 128
_TYPE_SIZE = 384
_PLACES = 8  # a word's place in its mention is told up to this far from either end, and from the rule's head
_UNLABELLED = -100


@dataclass(frozen=True)
class Labels:
    """The gold head words and types of a passage's mentions, which hold under any scheme."""

    heads: dict[Span, int] = field(default_factory=dict)
    types: dict[Span, int] = field(default_factory=dict)  # indices of TYPES


class Labeller(nn.Module):
    """Reads the states of a batch: [windows, subwords, hidden]."""

    def __init__(self, config: CorefConfig, hidden_size: int) -> None:
        super().__init__()
        self.config = config
        self.dropout = nn.Dropout(config.head_dropout)
        self.roles = nn.Linear(hidden_size, 3 * _HEAD_SIZE)  # of a word: as head, first and last word
        self.places = nn.Embedding(4 * _PLACES + 1, _HEAD_SIZE)
        self.head_output = nn.Linear(_HEAD_SIZE, 1, bias=False)
        self.type_hidden = nn.Linear(2 * hidden_size, _TYPE_SIZE)
        self.type_output = nn.Linear(_TYPE_SIZE, len(TYPES))

    def label(
        self, states: Tensor, windows: Sequence[Window], mentions: Sequence[Sequence[Mention]]
    ) -> list[list[Mention]]:
        """Each window's mentions with what the model has learned of the two."""
        if not any(mentions):
            return [[] for _ in windows]
        words, (first, last, heads) = self._words(states, windows), self._bounds(windows, mentions, states.device)
        if self.config.knows_heads and (wide := last > first).any():  # a single word is its own head
            heads[wide] = first[wide] + self._score_heads(words, first[wide], last[wide], heads[wide]).argmax(1)
        names = TYPES if self.config.knows_types else [None] * len(TYPES)
        types = self._score_types(words, first, last, heads).argmax(1)
        labels = zip((heads - first).tolist(), types.tolist(), strict=True)
        return [
            [
                Mention(mention.span, mention.span[0] + offset, mention.kind, type=names[type])
                for mention, (offset, type) in zip(own, islice(labels, len(own)), strict=True)
            ]
            for own in mentions
        ]

    def loss(
        self,
        states: Tensor,
        windows: Sequence[Window],
        mentions: Sequence[Sequence[Mention]],
        labels: Sequence[Labels],
    ) -> Tensor:
        """Summed over each window's `mentions`, each of which may have either label or both."""
        words, (first, last, by_rule) = self._words(states, windows), self._bounds(windows, mentions, states.device)
        spans = [(mention.span, gold) for own, gold in zip(mentions, labels, strict=True) for mention in own]
        scores = self._score_heads(words, first, last, by_rule)
        gold = first.new_tensor([own.heads.get(span, -1) - span[0] for span, own in spans])
        known = (gold >= 0) & (gold <= (last - first).clamp(max=scores.shape[1] - 1))
        type_scores = self._score_types(words, first, last, first + gold.where(known, scores.argmax(1)))
        gold_types = first.new_tensor([own.types.get(span, _UNLABELLED) for span, own in spans])
        head_loss = cross_entropy(scores, gold.where(known, _UNLABELLED), reduction="sum")
        return head_loss + cross_entropy(type_scores, gold_types, reduction="sum")

    def _words(self, states: Tensor, windows: Sequence[Window]) -> Tensor:
        """All the windows' words in one row, so that many short texts take one call: [words, hidden]."""
        ends = [
            (row * states.shape[1] + first, row * states.shape[1] + last)
            for row, window in enumerate(windows)
            for first, last in zip(window.first, window.last, strict=True)
        ]
        return self.dropout(embedding_bag(torch.tensor(ends, device=states.device), states.flatten(0, 1)))

    @staticmethod
    def _bounds(
        windows: Sequence[Window], mentions: Sequence[Sequence[Mention]], device: torch.device
    ) -> Sequence[Tensor]:
        """Each mention's first word, last word and head by rule, in that row: three of [mentions]."""
        starts = accumulate((window.end - window.start for window in windows), initial=0)
        bounds = [
            # A given span may run past its window.
            [start + min(word, window.end - 1) - window.start for word in (*mention.span, mention.head)]
            for start, window, own in zip(starts, windows, mentions, strict=False)
            for mention in own
        ]
        return torch.tensor(bounds, device=device).unbind(1)

    def _score_heads(self, words: Tensor, first: Tensor, last: Tensor, by_rule: Tensor) -> Tensor:
        """[mentions, widest], and -inf past each mention's end."""
        widest = min(int((last - first).max()) + 1, self.config.max_span_width)
        inside = torch.arange(widest, device=words.device) <= (last - first)[:, None]
        rows, offsets = inside.nonzero().T  # [pairs of a mention and one of its words]
        word = first[rows] + offsets
        as_head, as_first, as_last = (  # each role only for the words that have it
            linear(words[chosen], weight, bias)
            for chosen, weight, bias in zip(
                (word, first, last), self.roles.weight.chunk(3), self.roles.bias.chunk(3), strict=True
            )
        )
        places = [
            offsets.clamp(max=_PLACES - 1),
            _PLACES + (last[rows] - word).clamp(max=_PLACES - 1),
            3 * _PLACES + (word - by_rule[rows]).clamp(-_PLACES, _PLACES),
        ]
        hidden = as_head + (as_first + as_last)[rows] + 4 * self.places(torch.stack(places)).sum(0)
        scores = torch.full(inside.shape, -math.inf, device=words.device)
        return scores.index_put((rows, offsets), 4 * self.head_output(gelu(hidden)).squeeze(1).float())

    def _score_types(self, words: Tensor, first: Tensor, last: Tensor, heads: Tensor) -> Tensor:
        widths = last - first + 1
        starts = widths.cumsum(0) - widths  # [mentions] in the list of all their words
        covered = (first - starts).repeat_interleave(widths) + torch.arange(int(widths.sum()), device=words.device)
        parts = torch.cat([words[heads], embedding_bag(covered, words, starts)], 1)  # the head and the mean
        return self.type_output(self.dropout(gelu(self.type_hidden(parts)))).float()  # [mentions, types]
