"""Score a passage's mentions against a memory of bounded size, and keep the likely links for the linker."""

from array import array
from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate

import torch
from torch import Tensor

from ..linking.entity_memory import EntityMemory
from ..linking.resolution import Found
from ..text.mention import Kind
from ..text.passage import Passage, Span
from .head import Head, Mentions
from .windows import Window

_MOST_LINKS = 48  # that are kept of one mention
_UNLIKELY = 1e-4
_UNLIKELY_FOR_A_NAME = 1e-8  # its earlier uses take nearly all, and the rest tells which other names it has


class WindowReader:
    """Takes the encoder's batches under one scheme. A passage's windows come one after another."""

    decoder: "Decoder"  # of the latest passage with several windows or many mentions

    def __init__(self, head: Head, scheme: int) -> None:
        self.head = head
        self.scheme = scheme

    def read(
        self, batch: Sequence[Window], states: Tensor, given: Sequence[Collection[Span]] | None
    ) -> Iterator[tuple[int, list[Found]]]:
        """The row of each window that ends a passage, with that passage's scored mentions."""
        head, short = self.head, {}
        selections = head.select(states, batch, self.scheme, given or [()] * len(batch), given=given is not None)
        for row, (window, found) in enumerate(
            zip(batch, head.embed(states, batch, self.scheme, selections), strict=True)
        ):
            if window.end - window.start == len(window.passage) and len(found) <= head.anaphors_per_block:
                short[row] = found
                continue
            if window.start == 0:
                self.decoder = Decoder(head, window.passage, self.scheme)
            self.decoder.add(found)
            if window.end == len(window.passage):
                yield row, self.decoder.found
        yield from zip(short, score_short_passages(head, list(short.values()), self.scheme), strict=True)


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
