"""Score a passage's mentions against a memory of bounded size, and hand the likely links to the linker."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice

import torch
from torch import Tensor

from ..linking.entity_memory import EntityMemory
from ..linking.linker import Linker
from ..linking.resolution import Resolution
from ..text.passage import Passage
from .head import Head, Mentions

_TINY = 1e-5  # a link with less probability is not weighed at all

Row = Iterator[tuple[float, int]]  # one anaphor's probabilities, each with its column; column 0 is "no antecedent"


class Decoder:
    """Takes one passage's mentions window by window."""

    def __init__(self, head: Head, passage: Passage, scheme: int, threshold: float) -> None:
        self.head = head
        self.scheme = scheme
        self.linker = Linker(passage, threshold, head.sums_over_entities, head.config.is_english)
        self.memory = EntityMemory(head.config.recent_mentions, head.config.remembered_mentions)
        self.antecedents: Mentions | None = None
        self.positions: list[int] = []  # of `antecedents` in the resolution

    def add(self, mentions: Mentions) -> None:
        for start in range(0, len(mentions), self.head.anaphors_per_block):
            self._link(mentions.select(range(start, min(start + self.head.anaphors_per_block, len(mentions)))))

    def _link(self, block: Mentions) -> None:
        antecedents = block if self.antecedents is None else Mentions.join([self.antecedents, block])
        known, done = len(self.positions), len(self.linker.resolution)
        positions = self.positions + list(range(done, done + len(block)))
        order = torch.tensor(positions, device=block.scores.device)
        scores = self.head.score_pairs(block, antecedents, order[known:, None] - order[None], self.scheme)
        self.decide(block, _likely(scores))

        kept = self.memory.keep(positions, self.linker.resolution)
        self.antecedents = antecedents.select(kept)
        self.positions = [positions[row] for row in kept]

    def decide(self, block: Mentions, rows: Iterator[Row], skipped: int = 0) -> None:
        """Add `block` to the resolution. The rows' first `skipped` antecedents belong to other passages."""
        candidates = [self.linker.resolution[position] for position in self.positions]
        for mention, score, row in zip(block.described, block.scores.sigmoid().tolist(), rows, strict=False):
            options = [(p, candidates[column - 1 - skipped] if column else None) for p, column in row]
            candidates.append(self.linker.add(mention, score, options, candidates))
            self.memory.notice(candidates[-1])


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
            decoder = Decoder(head, passage, scheme, threshold)
            decoder.decide(mentions, rows, skipped)
            skipped += len(mentions)
            yield decoder.linker.resolution
        start = stop


def _likely(scores: Tensor) -> Iterator[Row]:
    """The choices that are worth weighing, of [anaphors, 1 + antecedents]. "No antecedent" always is."""
    probabilities = scores.softmax(1).cpu()
    probabilities[:, 0].clamp_(min=2 * _TINY)
    likely = probabilities > _TINY
    rows, columns = likely.nonzero().T
    choices = zip(probabilities[rows, columns].tolist(), columns.tolist(), strict=True)
    return (islice(choices, count) for count in likely.sum(1).tolist())
