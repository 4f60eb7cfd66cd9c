"""From what the head found to entities: names, then each mention in turn, then speech, then confidence."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ..english.binding import is_object_of
from ..text.passage import Passage
from .confidence import with_confidence
from .decisions import Judge
from .entities import Anaphor, Entity
from .name_groups import NameGroup, NameGroups
from .resolution import Found, Resolution, ResolvedMention
from .speakers import with_speakers

_WORTH_WEIGHING = 0.002  # an entity's summed probability
_FORGOTTEN = 0.3  # the head calls a name new once its entity has left the memory; this share of that goes to the entity


@dataclass(frozen=True)
class Linker:
    judge: Judge
    threshold: float = 0.0  # no link is less probable
    english: bool = True

    def link(self, passage: Passage, found: Sequence[Found]) -> Resolution:
        names = NameGroups(passage, found, self.judge) if self.english else None
        resolution = self._link_to_entities(passage, found, names)
        if self.judge.knows("speaker"):
            resolution = with_speakers(passage, resolution, self.judge, self.threshold)
        if self.judge.knows("confidence"):
            groups = [names.group_at(index) if names else None for index in range(len(found))]
            resolution = with_confidence(passage, resolution, found, groups, self.judge)
        return resolution

    def _link_to_entities(self, passage: Passage, found: Sequence[Found], names: NameGroups | None) -> Resolution:
        resolution: Resolution = []
        entity_of: list[Entity] = []  # [mentions]
        uses: defaultdict[NameGroup, Counter[Entity]] = defaultdict(Counter)
        homes: dict[NameGroup | None, Entity] = {}
        for index, item in enumerate(found):
            name = names.names[index] if names else None
            group = names.group_at(index) if names else None
            acts_on = None
            if names and index + 1 < len(found) and is_object_of(passage, item.mention, found[index + 1].mention):
                acts_on = homes.get(names.group_at(index + 1))
            anaphor = Anaphor(passage, item.mention, name, group, homes.get(group), acts_on)
            entity, antecedent, probability = self._choose(index, anaphor, item, entity_of)
            entity.add(index, anaphor)
            entity_of.append(entity)
            earlier = None if antecedent is None else found[antecedent].mention.span
            resolution.append(ResolvedMention.of(item.mention, item.score, entity.members[0], earlier, probability))
            if group:
                uses[group][entity] += 1
                if group not in homes or uses[group][entity] > uses[group][homes[group]]:
                    homes[group] = entity
                    entity.group = max(entity.group or group, group, key=lambda own: own.count)
        return resolution

    def _choose(
        self, index: int, anaphor: Anaphor, item: Found, entity_of: list[Entity]
    ) -> tuple[Entity, int | None, float]:
        """The entity, which may be new; the antecedent in it; and the probability of that link."""
        totals: dict[Entity, float] = {}
        antecedents: dict[Entity, int] = {}
        for earlier, probability in zip(item.antecedents, item.probabilities, strict=True):
            totals[entity_of[earlier]] = totals.get(entity_of[earlier], 0.0) + probability
            antecedents.setdefault(entity_of[earlier], earlier)
        entities = [entity for entity in totals if totals[entity] > _WORTH_WEIGHING and not anaphor.cannot_be(entity)]
        if anaphor.home and anaphor.home not in entities:  # it may have left the head's memory
            entities.append(anaphor.home)
        if entities:
            options = [
                anaphor.as_new(item.new, max(totals.values(), default=0.0)),
                *(anaphor.against(own, totals.get(own, _FORGOTTEN * item.new)) for own in entities),
            ]
            new, *probabilities = self.judge.weigh("entity", options, (index, entities, anaphor.home is not None))
            if (best := max(probabilities)) > new and best >= self.threshold:
                entity = entities[probabilities.index(best)]
                return entity, antecedents.get(entity, entity.members[-1]), best
        return Entity(), None, 0.0

    def link_to_best_antecedents(self, found: Sequence[Found]) -> Resolution:
        """The reference model's decoding."""
        resolution: Resolution = []
        for index, item in enumerate(found):
            if item.antecedents and (probability := item.probabilities[0]) > item.new and probability >= self.threshold:
                earlier = resolution[item.antecedents[0]]
                resolution.append(
                    ResolvedMention.of(item.mention, item.score, earlier.entity, earlier.span, probability)
                )
            else:
                resolution.append(ResolvedMention.of(item.mention, item.score, index))
        return resolution
