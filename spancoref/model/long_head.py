"""The head for whole documents: wide spans, cheap pairs, and several annotation schemes."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, gelu, linear, logsigmoid

from ..text.mention import Kind, Mention
from .configuration_coref import CorefConfig
from .head import Head, Mentions, SpanBatch, gather
from .pair_features import FEATURE_COUNT, kinds, mention_traits, pair_features
from .windows import Window

_BOUNDARY_SIZE = 64  # of the product between a span's first and last state
_PAIR_SIZE = 64  # hidden units of the pair scorer
_BILINEAR_HEADS = 8
_MENTION_PRIOR = -5.0  # about one candidate in a hundred is a mention
_CERTAIN = 20.0  # the logit of a mention that is given
# Without singletons a span is a mention only if another refers to it, which its own words can hardly tell.
_MARGIN_WITHOUT_SINGLETONS = 1.5
_MAX_SPANS_PER_WORD = 0.6  # above any corpus's density; it bounds the work of an untrained scorer
_FEATURE_GAIN = 4.0  # lets the few feature weights grow as fast as a short run needs


class LongHead(Head):
    """The encoder never sees the scheme: it shifts the head's hidden layers and picks their output rows."""

    sums_over_entities = True
    anaphors_per_block = 64

    def __init__(self, config: CorefConfig, hidden_size: int) -> None:
        super().__init__(config, hidden_size)
        self.dropout = nn.Dropout(config.head_dropout)
        self.mention_first = nn.Linear(hidden_size, config.ffnn_size)
        self.mention_last = nn.Linear(hidden_size, config.ffnn_size, bias=False)
        self.mention_width = nn.Embedding(config.max_span_width, config.ffnn_size)
        self.boundaries = nn.Linear(hidden_size, 2 * _BOUNDARY_SIZE)

        self.pooling = nn.Linear(hidden_size, 1, bias=False)
        self.span = nn.Linear(3 * hidden_size, config.span_size)
        self.span_width = nn.Embedding(config.max_span_width, config.span_size)
        self.span_norm = nn.LayerNorm(config.span_size)
        self.as_anaphor = nn.Linear(config.span_size, config.span_size + _PAIR_SIZE + 1)
        self.as_antecedent = nn.Linear(config.span_size, config.span_size + _PAIR_SIZE)

        self.anaphor_kind = nn.Embedding(2 * len(Kind), _PAIR_SIZE)
        self.antecedent_kind = nn.Embedding(2 * len(Kind), _PAIR_SIZE)
        self.pair_features = nn.Linear(FEATURE_COUNT, _PAIR_SIZE, bias=False)
        self.pair_bilinear = nn.Linear(_BILINEAR_HEADS, _PAIR_SIZE, bias=False)
        self.mention_output = nn.Linear(config.ffnn_size, 1)
        self.pair_output = nn.Linear(_PAIR_SIZE, 1, bias=False)

        scheme_sizes = {
            "mention_hidden": config.ffnn_size,
            "mention_output": config.ffnn_size,
            "span": config.span_size,
            "pair_hidden": _PAIR_SIZE,
            "pair_output": _PAIR_SIZE,
        }
        self.by_scheme = nn.ModuleDict({k: nn.Embedding(len(config.schemes), size) for k, size in scheme_sizes.items()})

    def _row(self, name: str, scheme: int) -> Tensor:
        return self.by_scheme[name].get_parameter("weight")[scheme]

    def copy_schemes(self, sources: list[int]) -> None:
        for name, table in self.by_scheme.items():
            rows = table.get_parameter("weight").detach()[sources]
            self.by_scheme[name] = nn.Embedding.from_pretrained(rows, freeze=False)

    def can_bound(self, word: str) -> bool:
        return word not in (",", ";", ":", "*")  # corpora do put quotation marks and brackets inside mentions

    def score_spans(self, states: Tensor, spans: SpanBatch, scheme: int) -> Tensor:
        states = self.dropout(states)
        by_first, by_last = self.mention_first(states), self.mention_last(states)  # [windows, subwords, ffnn]
        by_width = (self.mention_width.weight + self._row("mention_hidden", scheme)).to(by_first.dtype)
        hidden = gelu(_sum_rows(by_first, by_last, by_width, spans))  # [windows, spans, ffnn]
        output = self.mention_output.weight + self._row("mention_output", scheme)
        scores = linear(hidden, output, self.mention_output.bias).squeeze(2)

        # A sum of parts can hardly say that this start belongs to that end; a product can.
        starts, ends = self.boundaries(states).chunk(2, 2)
        matches = (starts @ ends.transpose(1, 2)).flatten(1)  # [windows, subwords × subwords]
        matches = matches.gather(1, spans.first * states.shape[1] + spans.last)
        return scores.float() + matches.float() / math.sqrt(_BOUNDARY_SIZE) + _MENTION_PRIOR

    def score_given_spans(self, states: Tensor, spans: SpanBatch, scheme: int) -> Tensor:
        return states.new_full(spans.first.shape, _CERTAIN)

    def _threshold(self, scheme: int) -> float:
        needs_a_link = self.config.schemes[scheme] in self.config.schemes_without_singletons
        return self.config.mention_threshold - _MARGIN_WITHOUT_SINGLETONS * needs_a_link

    def prune(self, window: Window, candidates: Tensor, scores: Tensor, gold: Tensor, scheme: int) -> Tensor:
        best = scores.topk(min(math.ceil(_MAX_SPANS_PER_WORD * (window.end - window.start)), len(scores)))
        rows = best.indices[best.values > self._threshold(scheme)]
        kept = set(gold.nonzero().flatten().tolist())
        # Mentions nest but don't cross, so the better of two crossing spans wins.
        furthest_end: dict[int, int] = {}
        earliest_start: dict[int, int] = {}
        for row, (start, end) in zip(rows.tolist(), candidates[rows].tolist(), strict=True):
            if any(
                furthest_end.get(i + 1, end) > end or earliest_start.get(i, start) < start for i in range(start, end)
            ):
                continue
            furthest_end[start] = max(end, furthest_end.get(start, end))
            earliest_start[end] = min(start, earliest_start.get(end, start))
            kept.add(row)
        return torch.tensor(sorted(kept), dtype=torch.long)

    def embed_spans(self, states: Tensor, spans: SpanBatch, scheme: int) -> Tensor:
        logits = self.pooling(states).transpose(1, 2)  # [windows, 1, subwords]
        pooled = torch.where(spans.covers(states.shape[1]), logits, -math.inf).softmax(2) @ states
        parts = torch.cat([gather(states, spans.first), gather(states, spans.last), pooled], 2)
        hidden = self.span(self.dropout(parts)) + self.span_width(spans.widths) + self._row("span", scheme)
        vectors = self.dropout(self.span_norm(gelu(hidden)))  # [windows, spans, span_size]
        return torch.cat([self.as_anaphor(vectors), self.as_antecedent(vectors)], 2)

    def describe_spans(self, window: Window, spans: list[Mention]) -> Tensor:
        return mention_traits(window.passage, spans)

    def score_pairs(self, anaphors: Mentions, antecedents: Mentions, distances: Tensor, scheme: int) -> Tensor:
        size = self.config.span_size
        sizes = [size, _PAIR_SIZE, 1, size, _PAIR_SIZE]
        queries, later, new_entity, _, _ = anaphors.vectors.split(sizes, 1)
        _, _, _, keys, earlier = antecedents.vectors.split(sizes, 1)
        queries = queries.unflatten(1, (_BILINEAR_HEADS, -1)) / math.sqrt(size / _BILINEAR_HEADS)
        bilinear = torch.einsum("ahd,bhd->abh", queries, keys.unflatten(1, (_BILINEAR_HEADS, -1)))

        dtype = bilinear.dtype
        features = pair_features(anaphors.traits, antecedents.traits, distances).flatten(0, 1)
        later = later + _FEATURE_GAIN * (self.anaphor_kind(kinds(anaphors.traits)) + self._row("pair_hidden", scheme))
        earlier = earlier + _FEATURE_GAIN * self.antecedent_kind(kinds(antecedents.traits))
        # The sums are in place: this is the head's largest tensor, and copying it costs more than the arithmetic.
        hidden = _sum_columns(_FEATURE_GAIN * self.pair_features.weight, features).to(dtype)
        hidden.addmm_(bilinear.flatten(0, 1), _FEATURE_GAIN * self.pair_bilinear.weight.T.to(dtype))
        hidden = hidden.view(*distances.shape, _PAIR_SIZE)  # [anaphors, antecedents, pair_size]
        hidden.add_(later.to(dtype)[:, None]).add_(earlier.to(dtype))
        output = _FEATURE_GAIN * (self.pair_output.weight + self._row("pair_output", scheme))
        scores = linear(gelu(hidden), output).squeeze(2).float() + bilinear.float().sum(2) / math.sqrt(_BILINEAR_HEADS)

        # A doubtful mention is a doubtful end of a link. Detached, so that mention scores stay probabilities.
        scores = scores + self._doubt(anaphors, scheme)[:, None] + self._doubt(antecedents, scheme)[None]
        return torch.cat([new_entity.float(), scores.masked_fill(distances <= 0, -math.inf)], 1)

    def _doubt(self, mentions: Mentions, scheme: int) -> Tensor:
        # Training also links gold spans that score far too low to be kept when predicting.
        return logsigmoid(mentions.scores.detach().clamp(min=self._threshold(scheme)))


def _sum_columns(weight: Tensor, columns: Tensor) -> Tensor:
    """[size, values] at [pairs, features] gives [pairs, size]."""
    if torch.is_grad_enabled():  # a bag is eight times as fast as the one-hot product, but far slower to differentiate
        return linear(weight.new_zeros(len(columns), weight.shape[1]).scatter_(1, columns, 1.0), weight)
    return embedding_bag(columns, weight.T.contiguous(), mode="sum")


def _sum_rows(by_first: Tensor, by_last: Tensor, by_width: Tensor, spans: SpanBatch) -> Tensor:
    """Each span's three rows, added up in one pass."""
    windows, length, size = by_first.shape
    starts = torch.arange(windows, device=by_first.device)[:, None] * length
    table = torch.cat([by_first.reshape(-1, size), by_last.reshape(-1, size), by_width])
    subwords = windows * length
    rows = torch.stack([spans.first + starts, spans.last + starts + subwords, spans.widths + 2 * subwords], 2)
    return embedding_bag(rows.flatten(0, 1), table, mode="sum").view(*spans.first.shape, size)
