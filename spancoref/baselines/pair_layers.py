"""The pair model's two networks: a BiLSTM that reads mentions, and the scorer of pairs."""

import math
from itertools import pairwise

import torch
from torch import Tensor, nn

from .configuration_pair import PairConfig
from .mention_table import FEATURES

# A span is read in a frame of one of these widths, filled with the words after it. Equal lengths need no padding,
# so a mention's vector doesn't depend on its batch. Of a still wider span, the first words are read.
_FRAMES = (4, 16, 64)


class MentionEncoder(nn.Module):
    def __init__(self, config: PairConfig) -> None:
        super().__init__()
        self.context = config.context_words
        self.embeddings = nn.Embedding(config.vocab_size, config.embedding_size)
        self.dropout = nn.Dropout(config.word_dropout)
        self.lstm = nn.LSTM(config.embedding_size, config.lstm_size, batch_first=True, bidirectional=True)
        self.attention = nn.Linear(2 * config.lstm_size, 1, bias=False)

    @property
    def margin(self) -> int:
        """How many ids of padding a text needs at each end."""
        return self.context + _FRAMES[-1]

    def forward(self, word_ids: Tensor, spans: Tensor) -> Tensor:
        """`spans` [mentions, 2] are positions in `word_ids` [words]. Gives [mentions, 2 × lstm_size]."""
        widths = (spans[:, 1] - spans[:, 0] + 1).clamp(max=_FRAMES[-1])
        vectors = self.attention.weight.new_zeros(len(spans), self.attention.in_features)
        for narrower, frame in pairwise((0, *_FRAMES)):
            rows = ((widths > narrower) & (widths <= frame)).nonzero()[:, 0]
            if len(rows):
                offsets = torch.arange(-self.context, frame + self.context, device=spans.device)
                states, _ = self.lstm(self.dropout(self.embeddings(word_ids[spans[rows, :1] + offsets])))
                inside = (offsets >= 0) & (offsets < widths[rows, None])  # [rows, words]
                weights = self.attention(states).masked_fill(~inside[..., None], -math.inf).softmax(1)
                vectors[rows] = (weights * states).sum(1).to(vectors.dtype)
        return self.dropout(vectors)


class PairScorer(nn.Module):
    """An MLP over [anaphor; antecedent; features]. Its first layer is in three parts, to project a mention once."""

    def __init__(self, config: PairConfig) -> None:
        super().__init__()
        self.anaphor = nn.Linear(2 * config.lstm_size, config.hidden_sizes[0], bias=False)
        self.antecedent = nn.Linear(2 * config.lstm_size, config.hidden_sizes[0], bias=False)
        self.features = nn.Linear(len(FEATURES), config.hidden_sizes[0])
        self.layers = nn.Sequential()
        for inputs, outputs in pairwise([*config.hidden_sizes, 1]):
            self.layers.extend([nn.ReLU(inplace=True), nn.Dropout(config.pair_dropout), nn.Linear(inputs, outputs)])

    def forward(self, mentions: Tensor, pairs: Tensor, features: Tensor) -> Tensor:
        """[mentions, size], [pairs, 2] and [pairs, 20] give logits: [pairs]."""
        hidden = self.features(features)
        hidden += self.anaphor(mentions).index_select(0, pairs[:, 0])
        hidden += self.antecedent(mentions).index_select(0, pairs[:, 1])
        return self.layers(hidden).squeeze(1).float()
