"""Remember which entity each proper name went to, however long ago that was."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise, product

from ..english.names import Name, read_name
from ..text.passage import Passage, Span
from .resolution import Option, ResolvedMention

_DOUBT = 2.0  # a name seen this often counts as much as the head's own opinion
_OUT_OF_SIGHT = 0.9  # the precedent's weight when its entity has left the memory, so that the head can't judge
_OTHER_NAME = 0.1  # what remains of an entity's probability if it so far goes by unrelated names
_FREQUENT = 10  # two unrelated names that a text has this often each are two characters


@dataclass
class _Uses:
    counts: Counter[int] = field(default_factory=Counter)  # by entity
    latest: dict[int, ResolvedMention] = field(default_factory=dict)


class NameRegistry:
    """Over a book, a head that is right 98 times in 100 still splits and merges the main characters."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.vocabulary = set(passage.words)
        capitalised = [word.lower().replace(".", "") if word[:1].isupper() else "" for word in passage.words]
        self.frequencies = Counter(filter(None, capitalised))
        self.neighbours = {frozenset(pair) for pair in pairwise(capitalised) if all(pair)}
        self.uses: dict[Name, _Uses] = {}
        self.names_of: dict[int, set[Name]] = {}  # by entity

    def name_at(self, span: Span) -> Name | None:
        name = read_name(self.passage.words[span[0] : span[1] + 1])
        if name and name not in self.uses and span[0] == span[1] and name.words[0] in self.vocabulary:
            before = self.passage.words[span[0] - 1] if span[0] else "."
            if not before[-1].isalnum() and before != ",":
                return None  # a common word, with a capital because it opens a sentence
        return name

    def notice(self, name: Name, mention: ResolvedMention) -> None:
        uses = self.uses.setdefault(name, _Uses())
        uses.counts[mention.entity] += 1
        uses.latest[mention.entity] = mention
        self.names_of.setdefault(mention.entity, set()).add(name)

    def reweigh(self, name: Name, options: list[Option], candidates: list[ResolvedMention]) -> list[Option]:
        """Mix the head's opinion with the precedent: the entity that has had this name most often."""
        fits = {entity: self._fit(name, entity) for entity in {mention.entity for _, mention in options if mention}}
        options = [(p * fits[mention.entity] if mention else p, mention) for p, mention in options]
        total = sum(p for p, _ in options)
        precedent: list[Option] = []
        trust = 0.0
        if uses := self.uses.get(name):
            entity, _ = uses.counts.most_common(1)[0]
            trust = uses.counts.total() / (uses.counts.total() + _DOUBT)
            if all(candidate.entity != entity for candidate in candidates):
                trust = max(trust, _OUT_OF_SIGHT)
            precedent = [(trust, uses.latest[entity])]
        return [(p / total * (1 - trust), mention) for p, mention in options if p] + precedent

    def _fit(self, name: Name, entity: int) -> float:
        """A factor for the probability that `name` means `entity`, by the names that the entity already has."""
        others = self.names_of.get(entity)
        if not others or name in others:
            return 1.0
        if any(name.contradicts(other) or self._are_two_characters(name, other) for other in others):
            return 0.0
        return 1.0 if any(map(name.resembles, others)) else _OTHER_NAME

    def _are_two_characters(self, name: Name, other: Name) -> bool:
        """The precedent would repeat one wrong link through a whole book, so here even a sure head is overruled."""
        if name.resembles(other) or any(self.frequencies[word] < _FREQUENT for word in name.words + other.words):
            return False
        # `Ada` and `Miss Clare` may be one, if the text has `Ada Clare`.
        return self.neighbours.isdisjoint(map(frozenset, product(name.words, other.words)))
