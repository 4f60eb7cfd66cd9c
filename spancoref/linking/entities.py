"""What is known of an entity so far, and the features by which a mention is judged against it."""

import math
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field

from ..english.binding import is_owner, is_said_to_belong, is_subject_of
from ..english.names import Name
from ..text.mention import GENDERED, THIRD_PERSON, Kind, Mention
from ..text.passage import Passage
from .decisions import PRIOR, Features, count_bucket
from .name_groups import NameGroup

_DISTANCES = (30, 120, 400, 1200)  # in words. The head tells none apart beyond twenty sentences
_FREQUENT = 5  # mentions of a group of names, from which the whole text's verdict on it outweighs any one place
_LEAST_PROBABILITY = 1e-4
_NAMES_KEPT = 8


@dataclass(eq=False)
class Entity:
    members: list[int] = field(default_factory=list)  # the indices of its mentions
    last: Mention | None = None
    kinds: list[int] = field(default_factory=lambda: [0] * len(Kind))  # how many mentions are of each
    types: Counter[str] = field(default_factory=Counter)
    type: str | None = None  # the commonest
    names: list[Name] = field(default_factory=list)
    group: NameGroup | None = None  # the most frequent group of names whose home it is
    speaker: str | None = None  # of its unquoted `I`, where speakers are known

    def add(self, index: int, anaphor: "Anaphor") -> None:
        self.members.append(index)
        self.last = mention = anaphor.mention
        self.kinds[mention.kind] += 1
        if mention.type:
            self.types[mention.type] += 1
            if self.type is None or self.types[mention.type] > self.types[self.type]:
                self.type = mention.type
        if anaphor.name and anaphor.name not in self.names and len(self.names) < _NAMES_KEPT:
            self.names.append(anaphor.name)
        if mention.kind == Kind.FIRST_SINGULAR:
            self.speaker = self.speaker or anaphor.speaker


class Anaphor:
    """A mention that is about to be linked. `home` is the entity that has had its group of names most often.

    `acts_on` is the home of the name that is its verb's object.
    """

    def __init__(
        self,
        passage: Passage,
        mention: Mention,
        name: Name | None,
        group: NameGroup | None,
        home: Entity | None,
        acts_on: Entity | None = None,
    ) -> None:
        self.passage, self.mention, self.name, self.group, self.home = passage, mention, name, group, home
        self.acts_on = acts_on
        quoted = passage.quotation_of[mention.head] > 0
        self.speaker = None if quoted else passage.speaker_of(mention.head)
        self.label = (
            "bare name" if name else mention.kind.name.lower() + " quoted" * (quoted and mention.kind <= Kind.SECOND)
        )

    def cannot_be(self, entity: Entity) -> bool:
        """What is certain, and so is not left to the weights."""
        assert entity.last is not None
        pair = (self.passage, entity.last, self.mention)
        if entity is self.acts_on or is_owner(*pair) or is_said_to_belong(*pair):
            return True
        if (kind := self.mention.kind) == Kind.FIRST_SINGULAR and self.speaker:
            return entity.speaker not in (None, self.speaker)
        # An entity that already has this pronoun has the wrong name in it, and must not lose all its later ones.
        if kind in GENDERED and not entity.kinds[kind]:
            return any(name.rules_out(kind) for name in entity.names)
        if self.name is None or self.group is None or entity is self.home:
            return False
        rarer = min(self.group.count, entity.group.count) if entity.group and entity.group is not self.group else 0
        return rarer >= _FREQUENT or any(map(self.name.contradicts, entity.names))

    def as_new(self, probability: float, likeliest: float) -> Features:
        """Where the head spreads its probability over many entities, it has often recognised none of them."""
        probability = max(probability, _LEAST_PROBABILITY)
        spread = max(0.0, 1 - likeliest - probability)
        return {PRIOR: math.log(probability), f"{self.label} spread": 2 * spread}

    def against(self, entity: Entity, probability: float) -> Features:
        assert entity.last is not None
        mention, label, named = self.mention, self.label, []
        if entity is not self.home and (distance := bisect_right(_DISTANCES, mention.head - entity.last.head)) > 1:
            named += [f"{label} distance {distance}", f"distance {distance}"]
        if mention.kind.is_pronoun:
            own = entity.kinds[mention.kind]
            others = sum(entity.kinds[kind] for kind in THIRD_PERSON if kind != mention.kind)
            named.append(f"{label} class {min(own, 2)} against {min(others, 2)}, most {own >= others}")
            named.append(f"{label} of {entity.type}")
            if mention.kind in THIRD_PERSON and entity.group and entity.group.gender:
                named.append(f"gender of its name {entity.group.gender == mention.kind}")
            if is_subject_of(self.passage, entity.last, mention):
                named.append("own subject")
            if self.speaker:
                named.append(f"{label} speaker {self._voice(entity)}")
        else:
            named += self._by_names(entity)
        return {PRIOR: math.log(max(probability, _LEAST_PROBABILITY)), **dict.fromkeys(named, 1.0)}

    def _by_names(self, entity: Entity) -> list[str]:
        if self.name is None or self.group is None:
            return []
        if entity is self.home:
            return [f"home {count_bucket(self.group.count - 1)}", f"home of this very name {self.name in entity.names}"]
        named = ["away from home"] if self.home else []
        if entity.names and not any(name in self.group.names for name in entity.names):
            named.append(f"other name {self.name.relation_to(entity.names[0])}")
        if not entity.names:
            named.append(f"first name of an entity of size {count_bucket(len(entity.members) / 4)}")
        he, she = entity.kinds[Kind.MASCULINE], entity.kinds[Kind.FEMININE]
        if self.group.gender and he != she:
            named.append(f"gender of the name {(he > she) == (self.group.gender == Kind.MASCULINE)}")
        return named

    def _voice(self, entity: Entity) -> str:
        words = set((self.speaker or "").lower().split())
        if any(words.issuperset(name.words) for name in entity.names):
            return "has its name"
        return "unknown" if entity.speaker is None else "same" if entity.speaker == self.speaker else "other"
