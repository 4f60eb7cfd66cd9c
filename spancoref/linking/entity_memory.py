"""Decide which mentions stay antecedents once a passage outgrows the head's memory."""

from collections import Counter

from ..text.mention import Kind
from ..text.passage import Passage
from .resolution import Found

_PER_ENTITY = 6  # older mentions that one entity may keep
_HALF_LIFE = 2000  # mentions after which an absent entity's claim has halved


class EntityMemory:
    """Keeps the latest mentions, and a few telling ones of each entity that is frequent or recent.

    Linking comes later, so here each name is an entity, and any other mention joins its likeliest antecedent.
    """

    def __init__(self, passage: Passage, recent: int, remembered: int) -> None:
        self.passage = passage
        self.recent = recent
        self.remembered = remembered
        self.kinds: list[Kind] = []  # [mentions]
        self.entities: list[int] = []  # [mentions]
        self.named: dict[tuple[str, ...], int] = {}
        self.sizes: Counter[int] = Counter()
        self.last_seen: dict[int, int] = {}

    def notice(self, item: Found) -> None:
        (start, end), index = item.mention.span, len(self.kinds)
        if item.mention.kind == Kind.NAME:
            entity = self.named.setdefault(tuple(self.passage.words[start : end + 1]), index)
        else:
            entity = self.entities[item.antecedents[0]] if item.antecedents and item.new < 0.5 else index
        self.sizes[entity] += 1
        self.last_seen[entity] = index
        self.kinds.append(item.mention.kind)
        self.entities.append(entity)

    def keep(self, positions: list[int]) -> list[int]:
        """The ascending indices into `positions` of the mentions to keep."""
        if len(positions) <= self.recent + self.remembered:
            return list(range(len(positions)))
        older = len(positions) - self.recent
        taken: Counter[int] = Counter()
        claims = {}
        # Names say most about an entity and pronouns least; of two alike, the later one is kept.
        for row in sorted(range(older), key=lambda row: (self._rank(positions[row]), -row)):
            entity = self.entities[positions[row]]
            taken[entity] += 1
            if taken[entity] <= _PER_ENTITY:
                absence = len(self.kinds) - self.last_seen[entity]
                worth = self.sizes[entity] * 4.0 ** -self._rank(positions[row]) / taken[entity] ** 2
                claims[row] = worth / (1 + absence / _HALF_LIFE)
        best = sorted(claims, key=claims.__getitem__, reverse=True)[: self.remembered]
        return sorted(best) + list(range(older, len(positions)))

    def _rank(self, position: int) -> int:
        return {Kind.NAME: 0, Kind.NOUN: 1}.get(self.kinds[position], 2)
