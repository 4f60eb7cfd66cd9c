"""Link a passage's mentions from left to right, against a memory of bounded size."""

from collections import defaultdict
from itertools import islice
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
        probabilities = scores.softmax(1).cpu()  # [block, 1 + antecedents]

        candidates = [self.resolution[position] for position in self.positions]
        for row, span, score in zip(_likely(probabilities), block.spans, block.scores.sigmoid().tolist(), strict=True):
            name = self.names.name_at(span) if self.names else None
            options = [(p, candidates[column - 1] if column else None) for p, column in row]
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

        kept = self.memory.keep(positions, self.resolution)
        self.antecedents = antecedents.select(kept)
        self.positions = [positions[row] for row in kept]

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


def _likely(probabilities: Tensor) -> list[list[tuple[float, int]]]:
    """Each row's (probability, column) pairs that are worth weighing. "No antecedent", column 0, always is."""
    probabilities[:, 0].clamp_(min=2 * _TINY)
    likely = probabilities > _TINY
    rows, columns = likely.nonzero().T
    pairs = zip(probabilities[rows, columns].tolist(), columns.tolist(), strict=True)
    return [list(islice(pairs, count)) for count in likely.sum(1).tolist()]
