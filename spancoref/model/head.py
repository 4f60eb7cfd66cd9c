"""The interface that both heads implement, and the steps that they share."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ..english.phrases import describe
from ..text.mention import Mention, describe_plainly
from ..text.passage import Span
from .configuration_coref import CorefConfig
from .labeller import Labeller
from .windows import Capitals, Window


@dataclass(frozen=True)
class SpanBatch:
    """The spans of several windows, located in the encoder's states and padded to one length."""

    first: Tensor  # [windows, spans] position of the first subword
    last: Tensor  # [windows, spans]
    widths: Tensor  # [windows, spans] in words, less one

    @classmethod
    def locate(
        cls, windows: Sequence[Window], spans: Sequence[Tensor], max_width: int, device: torch.device
    ) -> "SpanBatch":
        rows = []
        for window, words in zip(windows, spans, strict=True):
            # A span that the caller gave may be wider than any candidate, and may run past its window.
            starts, ends = (words.clamp(max=window.end - 1) - window.start).unbind(1)
            widths = (words[:, 1] - words[:, 0]).clamp(max=max_width - 1)
            rows.append(torch.stack([torch.tensor(window.first)[starts], torch.tensor(window.last)[ends], widths], 1))
        return cls(*pad_sequence(rows, batch_first=True).to(device).unbind(2))

    def covers(self, length: int) -> Tensor:
        """Which subwords lie in each span: [windows, spans, length]."""
        positions = torch.arange(length, device=self.first.device)
        return (positions >= self.first[..., None]) & (positions <= self.last[..., None])


@dataclass(frozen=True)
class Mentions:
    """Spans of one passage that go on to linking, in document order."""

    described: list[Mention]
    scores: Tensor  # [mentions] logits
    vectors: Tensor  # [mentions, size]
    traits: Tensor  # [mentions, traits] whatever else the head's pair scorer needs

    def __len__(self) -> int:
        return len(self.described)

    @property
    def spans(self) -> list[Span]:
        return [mention.span for mention in self.described]

    def select(self, rows: Sequence[int]) -> "Mentions":
        index = torch.tensor(rows, dtype=torch.long, device=self.scores.device)
        return Mentions(
            [self.described[row] for row in rows], self.scores[index], self.vectors[index], self.traits[index]
        )

    @staticmethod
    def join(parts: Sequence["Mentions"]) -> "Mentions":
        return Mentions(
            [mention for part in parts for mention in part.described],
            torch.cat([part.scores for part in parts]),
            torch.cat([part.vectors for part in parts]),
            torch.cat([part.traits for part in parts]),
        )


@dataclass(frozen=True)
class Selection:
    """The scores of one window's candidates, and those of them that go on to linking."""

    scores: Tensor  # [candidates] logits
    gold: Tensor  # [candidates] whether each is a gold mention; all false when predicting. On the CPU, as are the next
    kept: Tensor  # [kept] indices of candidates
    spans: Tensor  # [kept, 2] their first and last words

    def listed(self) -> list[Span]:
        return [(start, end) for start, end in self.spans.tolist()]


def gather(states: Tensor, positions: Tensor) -> Tensor:
    """[windows, subwords, size] at [windows, spans] gives [windows, spans, size]."""
    windows, length, size = states.shape
    rows = positions + torch.arange(windows, device=positions.device)[:, None] * length
    return states.reshape(-1, size).index_select(0, rows.flatten()).view(*positions.shape, size)


class Head(nn.Module):
    """Finds mentions in the encoder's states and scores pairs of them."""

    sums_over_entities: bool  # join the entity with the most summed probability, not the best single antecedent
    anaphors_per_block: int  # scored at once when predicting, which bounds memory

    def __init__(self, config: CorefConfig, hidden_size: int) -> None:
        super().__init__()
        self.config = config
        # The states' offset and scale. They are 0 and 1 unless training standardized the states.
        self.state_mean = nn.Buffer(torch.zeros(hidden_size))
        self.state_scale = nn.Buffer(torch.ones(hidden_size))
        # Added to the encoder's embeddings. It stands here to be trained and saved with the other new weights.
        self.capitals = nn.Embedding(len(Capitals), hidden_size) if config.mark_capitals else None
        self.labeller = Labeller(config, hidden_size) if config.knows_heads or config.knows_types else None

    def describe(self, window: Window, spans: Iterable[Span]) -> list[Mention]:
        return [(describe if self.config.is_english else describe_plainly)(window.passage, span) for span in spans]

    def standardize(self, states: Tensor) -> Tensor:
        states = states.to(self.state_mean.dtype)  # the encoder may run in a lower precision
        return (states - self.state_mean) * self.state_scale

    def can_bound(self, word: str) -> bool:
        """Whether a candidate may start or end with `word`."""
        raise NotImplementedError

    def score_spans(self, states: Tensor, spans: SpanBatch, scheme: int) -> Tensor:
        """Mention logits: [windows, spans]."""
        raise NotImplementedError

    def score_given_spans(self, states: Tensor, spans: SpanBatch, scheme: int) -> Tensor:
        """The logits that linking should use for spans known to be mentions."""
        return self.score_spans(states, spans, scheme)

    def prune(self, window: Window, candidates: Tensor, scores: Tensor, gold: Tensor, scheme: int) -> Tensor:
        """The ascending indices of the candidates that go on to linking."""
        raise NotImplementedError

    def embed_spans(self, states: Tensor, spans: SpanBatch, scheme: int) -> Tensor:
        """The vectors that `score_pairs` needs: [windows, spans, size]."""
        raise NotImplementedError

    def describe_spans(self, window: Window, spans: list[Mention]) -> Tensor:
        """The traits that `score_pairs` needs: [spans, traits]."""
        return torch.empty(len(spans), 0, dtype=torch.long)

    def score_pairs(self, anaphors: Mentions, antecedents: Mentions, distances: Tensor, scheme: int) -> Tensor:
        """[anaphors, 1 + antecedents], "no antecedent" first, and -inf where `distances` isn't positive."""
        raise NotImplementedError

    def copy_schemes(self, sources: list[int]) -> None:
        """Make scheme `i` a copy of the present scheme `sources[i]`."""
        if len(sources) > 1:
            raise ValueError('This head knows one scheme only; several need head_type "long".')

    def candidates(self, window: Window) -> Tensor:
        """Every run of words inside one sentence that may be a mention, in document order: [candidates, 2]."""
        words = slice(window.start, window.end)
        numbered = enumerate(window.passage.words[words], window.start)
        bounds = torch.tensor([self.can_bound(word) and i not in window.passage.verbatim for i, word in numbered])
        sentences = torch.tensor(window.passage.sentence_of[words])
        ends = torch.arange(len(bounds))[:, None] + torch.arange(self.config.max_span_width)  # [words, widths]
        inside = ends < len(bounds)
        ends = ends.clamp(max=len(bounds) - 1)
        starts, widths = (inside & bounds[:, None] & bounds[ends] & (sentences[:, None] == sentences[ends])).nonzero().T
        return torch.stack([starts, starts + widths], 1) + window.start

    def select(
        self,
        states: Tensor,  # [windows, subwords, hidden]
        windows: Sequence[Window],
        scheme: int,
        known: Sequence[Collection[Span]],
        given: bool = False,
    ) -> list[Selection]:
        """Choose each window's mentions. `known` are the mentions themselves if `given`, or else the gold ones."""
        marked = [
            torch.tensor(sorted(s for s in spans if window.start <= s[0] < window.end), dtype=torch.long).view(-1, 2)
            for window, spans in zip(windows, known, strict=True)
        ]
        candidates = marked if given else [self.candidates(window) for window in windows]
        located = SpanBatch.locate(windows, candidates, self.config.max_span_width, states.device)
        padded_scores = (self.score_given_spans if given else self.score_spans)(states, located, scheme).float()
        selections = []
        rows = zip(windows, candidates, marked, padded_scores, padded_scores.detach().cpu(), strict=True)
        for window, spans, gold_spans, padded, on_cpu in rows:
            gold = _among(spans, gold_spans)
            kept = torch.arange(len(spans)) if given else self.prune(window, spans, on_cpu[: len(spans)], gold, scheme)
            selections.append(Selection(padded[: len(spans)], gold, kept, spans[kept]))
        return selections

    def embed(
        self, states: Tensor, windows: Sequence[Window], scheme: int, selections: Sequence[Selection]
    ) -> list[Mentions]:
        """Make each window's chosen spans ready for linking."""
        located = SpanBatch.locate(windows, [s.spans for s in selections], self.config.max_span_width, states.device)
        mentions = [self.describe(window, own.listed()) for window, own in zip(windows, selections, strict=True)]
        traits = list(map(self.describe_spans, windows, mentions))  # by the rule's heads, as in training
        if self.labeller and not torch.is_grad_enabled():
            mentions = self.labeller.label(states, windows, mentions)
        # One step for all the windows, since on a GPU each takes longer to start than to run.
        vectors, sizes = self.embed_spans(states, located, scheme), list(map(len, mentions))
        starts = accumulate((len(selection.scores) for selection in selections), initial=0)
        kept = torch.cat([selection.kept + start for selection, start in zip(selections, starts, strict=False)])
        filled = (torch.arange(vectors.shape[1]) < torch.tensor(sizes)[:, None]).flatten().nonzero().squeeze(1)
        parts = (
            torch.cat([selection.scores for selection in selections]).index_select(0, kept.to(states.device)),
            vectors.flatten(0, 1).index_select(0, filled.to(states.device)),
            torch.cat(traits).to(states.device),
        )
        return [Mentions(*own) for own in zip(mentions, *(part.split(sizes) for part in parts), strict=True)]


def _among(spans: Tensor, others: Tensor) -> Tensor:
    """Whether each of [spans, 2] is one of [others, 2]."""
    if not len(others):
        return torch.zeros(len(spans), dtype=torch.bool)
    return torch.isin(spans[:, 0] * 2**31 + spans[:, 1], others[:, 0] * 2**31 + others[:, 1])
