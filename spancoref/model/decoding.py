"""Link a passage's mentions from left to right, against a memory of bounded size."""

import torch
from torch import Tensor

from .entity_memory import EntityMemory
from .head import Head, Mentions
from .passage import Passage
from .resolution import Resolution, ResolvedMention


class Linker:
    """Takes one passage's mentions window by window, and builds its `resolution`."""

    def __init__(self, head: Head, passage: Passage, scheme: int, threshold: float) -> None:
        self.head = head
        self.scheme = scheme
        self.threshold = threshold
        self.resolution: Resolution = []
        self.memory = EntityMemory(passage, head.config.recent_mentions, head.config.remembered_mentions)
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

        # An entity's slot is the column of its first mention in memory; slot 0 is "no antecedent".
        slot_of: dict[int, int] = {}
        slots = torch.arange(1 + len(positions))
        slots[1 : 1 + known] = slots.new_tensor(
            [slot_of.setdefault(self.resolution[position].entity, 1 + i) for i, position in enumerate(self.positions)]
        )
        for row, (span, score) in enumerate(zip(block.spans, block.scores.sigmoid().tolist(), strict=True)):
            column, probability = self._choose(probabilities[row], slots)
            if column > 0 and probability >= self.threshold:
                antecedent = self.resolution[positions[column - 1]]
                mention = ResolvedMention(span, score, antecedent.entity, antecedent.span, probability)
                slots[1 + known + row] = slots[column]
            else:
                mention = ResolvedMention(span, score, entity=len(self.resolution))
            self.resolution.append(mention)
            self.memory.notice(mention)

        kept = self.memory.keep(positions, self.resolution)
        self.antecedents = antecedents.select(kept)
        self.positions = [positions[row] for row in kept]

    def _choose(self, probabilities: Tensor, slots: Tensor) -> tuple[int, float]:
        """The column of the antecedent (0 for none), and the probability of that decision."""
        if not self.head.sums_over_entities:
            column = int(probabilities.argmax())
            return column, float(probabilities[column])
        total, slot = torch.bincount(slots, probabilities).max(0)
        return int((probabilities * (slots == slot)).argmax()), min(1.0, float(total))
