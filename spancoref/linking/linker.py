"""Join a passage's mentions to entities, from left to right."""

from operator import itemgetter

from ..text.mention import Mention
from ..text.passage import Passage
from .name_registry import NameRegistry
from .resolution import Option, Resolution, ResolvedMention, vote
from .voices import Voices


class Linker:
    """With `by_entities` a mention joins the entity with the most summed probability, or else its best antecedent."""

    def __init__(self, passage: Passage, threshold: float, by_entities: bool, english: bool) -> None:
        self.threshold = threshold
        self.by_entities = by_entities
        self.resolution: Resolution = []
        self.names = NameRegistry(passage) if by_entities and english else None
        self.voices = Voices(passage)

    def add(self, mention: Mention, score: float, options: list[Option], candidates: Resolution) -> ResolvedMention:
        """`candidates` are the earlier mentions that the head could see, and `options` the likely ones among them."""
        name = self.names.name_at(mention.span) if self.names else None
        if self.by_entities:
            options = self.voices.restrict(mention, options)
            if self.names and name:
                options = self.names.reweigh(name, options, candidates)
            antecedent, probability, new = vote(options)
        else:
            (probability, antecedent), new = max(options, key=itemgetter(0)), 0.0
        if antecedent and probability > new and probability >= self.threshold:
            resolved = ResolvedMention.of(mention, score, antecedent.entity, antecedent.span, probability)
        else:
            resolved = ResolvedMention.of(mention, score, entity=len(self.resolution))
        self.resolution.append(resolved)
        self.voices.notice(resolved)
        if self.names and name:
            self.names.notice(name, resolved)
        return resolved
