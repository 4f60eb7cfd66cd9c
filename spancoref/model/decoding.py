"""Link a passage's mentions from left to right, against a memory of bounded size."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from operator import itemgetter

import torch
from torch import Tensor

from .entity_memory import EntityMemory
from .head import Head, Mentions
from .lexicon import Name
from .names import NameRegistry, Options
from .passage import Passage, Span
from .resolution import Resolution, ResolvedMention
from .voices import Voices

_TINY = 1e-5  # a link with less probability is not weighed at all

Row = Iterator[tuple[float, int]]  # one anaphor's probabilities, each with its column; column 0 is "no antecedent"


class Linker:
    """Takes one passage's mentions window by window, and builds its `resolution`."""

    def __init__(self, head: Head, passage: Passage, scheme: int, threshold: float) -> None:
        self.head = head
        self.scheme = scheme
        self.threshold = threshold
        self.resolution: Resolution = []
        self.memory = EntityMemory(passage, head.config.recent_mentions, head.config.remembered_mentions)
        self.names = NameRegistry(passage) if head.sums_over_entities else None
        self.voices = Voices(passage)
        self.antecedents: Mentions | None = None
        self.positions: list[int] = []  # of `antecedents` in `resolution`

    def add(self, mentions: Mentions) -> None:
        for start in range(0, len(mentions), self.head.anaphors_per_block):
            self._link(mentions.select(range(start, min(start + self.head.anaphors_per_block, len(mentions)))))

    def _link(self, block: Mentions) -> None:
        antecedents = block if self.antecedents is None else Mentions.join([self.antecedents, block])
        known = len(self.positions)
        positions = self.positions + list(range(len(self.resolution), len(self.resolution) + len(block)))
        order = torch.tensor(positions, device=block.scores.device)
        scores = self.head.score_pairs(block, antecedents, order[known:, None] - order[None], self.scheme)
        self.decide(block, _likely(scores))

        kept = self.memory.keep(positions, self.resolution)
        self.antecedents = antecedents.select(kept)
        self.positions = [positions[row] for row in kept]

    def decide(self, block: Mentions, rows: Iterator[Row], skipped: int = 0) -> None:
        """Add `block` to the resolution. The rows' first `skipped` antecedents belong to other passages."""
        candidates = [self.resolution[position] for position in self.positions]
        for span, score, row in zip(block.spans, block.scores.sigmoid().tolist(), rows, strict=False):
            name = self.names.name_at(span) if self.names else None
            options = [(p, candidates[column - 1 - skipped] if column else None) for p, column in row]
            antecedent, probability = self._choose(span, options, candidates, name)
            if antecedent and probability >= self.threshold:
                mention = ResolvedMention(span, score, antecedent.entity, antecedent.span, probability)
            else:
                mention = ResolvedMention(span, score, entity=len(self.resolution))
            candidates.append(mention)
            self.resolution.append(mention)
            self.memory.notice(mention)
            self.voices.notice(mention)
            if self.names and name:
                self.names.notice(name, mention)

    def _choose(
        self, span: Span, options: Options, candidates: Resolution, name: Name | None
    ) -> tuple[ResolvedMention | None, float]:
        """The antecedent, if any, and the probability of that decision."""
        if not self.head.sums_over_entities:
            probability, antecedent = max(options, key=itemgetter(0), default=(0.0, None))
            return antecedent, probability
        options = self.voices.restrict(span, options)
        if self.names and name:
            options = self.names.reweigh(name, options, candidates)
        totals: defaultdict[int | None, float] = defaultdict(float)
        for probability, mention in options:
            totals[mention.entity if mention else None] += probability
        entity = max(totals, key=totals.__getitem__, default=None)
        if entity is None:
            return None, totals[None]
        _, antecedent = max((o for o in options if o[1] and o[1].entity == entity), key=itemgetter(0))
        return antecedent, min(1.0, totals[entity])


def link_short_passages(
    head: Head, passages: Sequence[tuple[Passage, Mentions]], scheme: int, threshold: float
) -> Iterator[Resolution]:
    """Link whole passages, several to a block: for a sentence, calling the pair scorer costs more than running it."""
    sizes = [len(mentions) for _, mentions in passages]
    start = 0
    while start < len(passages):
        stop = start + max(1, bisect_right(list(accumulate(sizes[start:])), head.anaphors_per_block))
        block = Mentions.join([mentions for _, mentions in passages[start:stop]])
        owners = torch.repeat_interleave(torch.tensor(sizes[start:stop], device=block.scores.device))
        order = torch.arange(len(block), device=owners.device)
        distances = (order[:, None] - order[None]) * (owners[:, None] == owners[None])
        rows = _likely(head.score_pairs(block, block, distances, scheme)) if len(block) else iter(())
        skipped = 0
        for passage, mentions in passages[start:stop]:
            linker = Linker(head, passage, scheme, threshold)
            linker.decide(mentions, rows, skipped)
            skipped += len(mentions)
            yield linker.resolution
        start = stop


def _likely(scores: Tensor) -> Iterator[Row]:
    """The choices that are worth weighing, of [anaphors, 1 + antecedents]. "No antecedent" always is."""
    probabilities = scores.softmax(1).cpu()
    probabilities[:, 0].clamp_(min=2 * _TINY)
    likely = probabilities > _TINY
    rows, columns = likely.nonzero().T
    choices = zip(probabilities[rows, columns].tolist(), columns.tolist(), strict=True)
    return (islice(choices, count) for count in likely.sum(1).tolist())
