"""Score a passage's mentions against a memory of bounded size, and keep the likely links for the linker."""

from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

import torch
from torch import Tensor

from ..linking.entity_memory import EntityMemory
from ..linking.resolution import Found
from ..text.mention import Kind
from ..text.passage import Passage
from .head import Head, Mentions

_MOST_LINKS = 48  # that are kept of one mention
_UNLIKELY = 1e-4
_UNLIKELY_FOR_A_NAME = 1e-8  # its earlier uses take nearly all, and the rest tells which other names it has


class Decoder:
    """Takes one passage's mentions window by window."""

    def __init__(self, head: Head, passage: Passage, scheme: int) -> None:
        self.head = head
        self.scheme = scheme
        self.found: list[Found] = []
        self.memory = EntityMemory(passage, head.config.recent_mentions, head.config.remembered_mentions)
        self.antecedents: Mentions | None = None
        self.positions: list[int] = []  # of `antecedents` in `found`

    def add(self, mentions: Mentions) -> None:
        for start in range(0, len(mentions), self.head.anaphors_per_block):
            self._score(mentions.select(range(start, min(start + self.head.anaphors_per_block, len(mentions)))))

    def _score(self, block: Mentions) -> None:
        antecedents = block if self.antecedents is None else Mentions.join([self.antecedents, block])
        positions = self.positions + list(range(len(self.found), len(self.found) + len(block)))
        order = torch.tensor(positions, device=block.scores.device)
        scores = self.head.score_pairs(block, antecedents, order[-len(block) :, None] - order[None], self.scheme)
        for item in _likely(block, scores, order):
            self.found.append(item)
            self.memory.notice(item)

        kept = self.memory.keep(positions)
        self.antecedents = antecedents.select(kept)
        self.positions = [positions[row] for row in kept]


def score_short_passages(head: Head, passages: Sequence[Mentions], scheme: int) -> Iterator[list[Found]]:
    """Whole passages, several to a block: for a sentence, calling the pair scorer costs more than running it."""
    sizes = list(map(len, passages))
    start = 0
    while start < len(passages):
        stop = start + max(1, bisect_right(list(accumulate(sizes[start:])), head.anaphors_per_block))
        block = Mentions.join(passages[start:stop])
        owners = torch.repeat_interleave(torch.tensor(sizes[start:stop], device=block.scores.device))
        order = owners.new_tensor([index for size in sizes[start:stop] for index in range(size)])
        distances = (order[:, None] - order[None]) * (owners[:, None] == owners[None])
        found = _likely(block, head.score_pairs(block, block, distances, scheme), order) if len(block) else iter(())
        for size in sizes[start:stop]:
            yield [next(found) for _ in range(size)]
        start = stop


def _likely(block: Mentions, scores: Tensor, positions: Tensor) -> Iterator[Found]:
    """`scores` is [anaphors, 1 + antecedents], and `positions` has each antecedent's index in its passage."""
    probabilities = scores.softmax(1)
    best, columns = probabilities[:, 1:].topk(min(_MOST_LINKS, len(positions)))
    floors = best.new_tensor([_UNLIKELY_FOR_A_NAME if m.kind == Kind.NAME else _UNLIKELY for m in block.described])
    parts = (block.scores.sigmoid(), probabilities[:, 0], (best > floors[:, None]).sum(1), positions[columns], best)
    for mention, score, new, count, earlier, own in zip(
        block.described, *(part.tolist() for part in parts), strict=True
    ):
        yield Found(mention, score, new, array("i", earlier[:count]), array("f", own[:count]))
