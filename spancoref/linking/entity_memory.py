"""Decide which mentions stay antecedents once a passage outgrows the linker's memory."""

from collections import Counter

from ..text.mention import Kind
from .resolution import Resolution, ResolvedMention

_PER_ENTITY = 6  # older mentions that one entity may keep
_HALF_LIFE = 2000  # mentions after which an absent entity's claim has halved


class EntityMemory:
    """Keeps the latest mentions, and a few telling ones of each entity that is frequent or recent."""

    def __init__(self, recent: int, remembered: int) -> None:
        self.recent = recent
        self.remembered = remembered
        self.kinds: list[Kind] = []
        self.sizes: Counter[int] = Counter()
        self.last_seen: dict[int, int] = {}

    def notice(self, mention: ResolvedMention) -> None:
        self.sizes[mention.entity] += 1
        self.last_seen[mention.entity] = len(self.kinds)
        self.kinds.append(mention.kind)

    def keep(self, positions: list[int], resolution: Resolution) -> list[int]:
        """The ascending indices into `positions` of the mentions to keep."""
        if len(positions) <= self.recent + self.remembered:
            return list(range(len(positions)))
        older = len(positions) - self.recent
        taken: Counter[int] = Counter()
        claims = {}
        # Names say most about an entity and pronouns least; of two alike, the later one is kept.
        for row in sorted(range(older), key=lambda row: (self._rank(positions[row]), -row)):
            entity = resolution[positions[row]].entity
            taken[entity] += 1
            if taken[entity] <= _PER_ENTITY:
                absence = len(self.kinds) - self.last_seen[entity]
                worth = self.sizes[entity] * 4.0 ** -self._rank(positions[row]) / taken[entity] ** 2
                claims[row] = worth / (1 + absence / _HALF_LIFE)
        best = sorted(claims, key=claims.__getitem__, reverse=True)[: self.remembered]
        return sorted(best) + list(range(older, len(positions)))

    def _rank(self, position: int) -> int:
        return {Kind.NAME: 0, Kind.NOUN: 1}.get(self.kinds[position], 2)
