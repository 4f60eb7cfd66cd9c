"""Decide over the whole text which proper names mean one entity, since a book often explains a name late."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..english.countries import COUNTRIES
from ..english.names import RELATIONS, Name, name_at
from ..text.mention import GENDERED, Kind
from ..text.passage import Passage
from .decisions import Features, Judge
from .resolution import Found

_NEAR, _IN_SIGHT = 100, 1500  # words after a name, in which a later one had the chance to point to it
_CANDIDATES = 12  # groups that a name is compared with, for each of its words and for the names that it points to
_LARGEST_GROUP = 16
_FAINT = 0.05
_EVEN = 0.3  # the probability of a pointer that speaks neither for a pair of names nor against it


@dataclass
class _Uses:
    mentions: list[int] = field(default_factory=list)
    words: list[int] = field(default_factory=list)  # [mentions] where each stands
    pointers: list[dict[Name, float]] = field(default_factory=list)  # [mentions] its probability for each other name
    pronouns: defaultdict[Kind, float] = field(default_factory=lambda: defaultdict(float))  # that lead back to it
    types: Counter[str | None] = field(default_factory=Counter)


@dataclass(eq=False)
class NameGroup:
    names: list[Name] = field(default_factory=list)
    count: int = 0  # of their mentions
    gender: Kind | None = None


class NameGroups:
    """Full names come first, and each shorter one then joins one of them or none."""

    def __init__(self, passage: Passage, found: Sequence[Found], judge: Judge) -> None:
        vocabulary = set(passage.words)
        self.names = [name_at(passage, item.mention, vocabulary) for item in found]  # [mentions]
        self.uses: dict[Name, _Uses] = defaultdict(_Uses)
        self._collect(found)
        self.related: defaultdict[Name, Counter[Name]] = defaultdict(Counter)  # by pointers, either way
        for name, uses in self.uses.items():
            for other in (other for pointers in uses.pointers for other in pointers):
                self.related[name][other] += 1
                self.related[other][name] += 1
        self.group_of: dict[Name, NameGroup] = {}
        self.with_word: defaultdict[str, list[NameGroup]] = defaultdict(list)
        countries: dict[int | None, NameGroup] = {}
        first_names = {name.words[0] for name in self.uses if len(name.words) > 1}
        for name in sorted(self.uses, key=lambda name: (name.vagueness(first_names), -len(self.uses[name].mentions))):
            group = countries.get(country := self._country(name)) or self._choose(name, judge)
            self._add(name, group)
            if country is not None:
                countries[country] = group

    def group_at(self, mention: int) -> NameGroup | None:
        return self.group_of[name] if (name := self.names[mention]) else None

    def _collect(self, found: Sequence[Found]) -> None:
        nearest: list[tuple[Name | None, float]] = []  # the name that each mention most likely leads back to
        for index, (item, name) in enumerate(zip(found, self.names, strict=True)):
            reached: defaultdict[Name | None, float] = defaultdict(float)
            for earlier, probability in zip(item.antecedents, item.probabilities, strict=True):
                if name is None and probability < _FAINT / 5:
                    break
                reached[nearest[earlier][0]] += probability * nearest[earlier][1]
            reached.pop(None, None)
            if name is None:
                best = max(reached, key=reached.__getitem__, default=None)
                nearest.append((best, reached[best]))
                if best and item.mention.kind.is_pronoun:
                    self.uses[best].pronouns[item.mention.kind] += reached[best]
                continue
            nearest.append((name, 1.0))
            uses = self.uses[name]
            uses.mentions.append(index)
            uses.types[item.mention.type] += 1
            uses.words.append(item.mention.head)
            reached.pop(name, None)  # its own earlier uses are no option here
            total = sum(reached.values()) + item.new + 1e-8
            uses.pointers.append({other: p / total for other, p in reached.items() if other and p > _FAINT * total})

    def _country(self, name: Name) -> int | None:
        """`Holland` may be a surname, and `America` a ship."""
        is_country = not name.title and self.uses[name].types.most_common(1)[0][0] in ("place", "organization")
        return COUNTRIES.get(name.words) if is_country else None

    def _choose(self, name: Name, judge: Judge) -> NameGroup:
        namesakes = [group for word in name.words for group in self.with_word[word][:_CANDIDATES]]
        pointed = [
            self.group_of[other] for other, _ in self.related[name].most_common(_CANDIDATES) if other in self.group_of
        ]
        groups = [
            group
            for group in dict.fromkeys(namesakes + pointed)
            if len(group.names) < _LARGEST_GROUP and not any(map(name.contradicts, group.names))
        ]
        if not groups:
            return NameGroup()
        gender = self._gender([name])
        rivals = [
            group
            for group in groups
            if group in namesakes and {gender, group.gender} != {Kind.MASCULINE, Kind.FEMININE}
        ]
        options = [self._features(name, gender, group, rivals, len(set(namesakes))) for group in groups]
        about = (
            self.uses[name].mentions,
            [[i for own in group.names for i in self.uses[own].mentions] for group in groups],
        )
        probabilities = judge.weigh("alias", [{}, *options], about)
        return [NameGroup(), *groups][probabilities.index(max(probabilities))]

    def _add(self, name: Name, group: NameGroup) -> None:
        for word in set(name.words).difference(word for other in group.names for word in other.words):
            self.with_word[word].append(group)
        group.names.append(name)
        group.count += len(self.uses[name].mentions)
        group.gender = self._gender(group.names)
        self.group_of[name] = group

    def _gender(self, names: Sequence[Name]) -> Kind | None:
        if titled := next((name.gender for name in names if name.gender), None):
            return titled
        he, she = (sum(self.uses[name].pronouns[kind] for name in names) for kind in GENDERED)
        return Kind.MASCULINE if he > 3 * she + 0.7 else Kind.FEMININE if she > 3 * he + 0.7 else None

    def _chances(self, name: Name, other: Name) -> Iterator[tuple[int, float]]:
        """Where `other` was used since `name` last was: how many words ago, and how likely `name` points to it."""
        uses, earlier = self.uses[name], self.uses[other].words
        for previous, word, pointers in zip([-1, *uses.words], uses.words, uses.pointers, strict=False):
            if (place := bisect_left(earlier, word)) and earlier[place - 1] > max(previous, word - _IN_SIGHT):
                yield word - earlier[place - 1], pointers.get(other, 0.0)

    def _features(
        self, name: Name, gender: Kind | None, group: NameGroup, rivals: list[NameGroup], family: int
    ) -> Features:
        relations = [name.relation_to(other) for other in group.names]
        relation = min(relations, key=RELATIONS.index)
        # The head can't tell that `Ada` is `Miss Clare`, so where `Ada Clare` joins them only that name is asked.
        asked = [other for other in group.names if name.resembles(other)]
        likeness = "alike" if asked else "unrelated"
        chances = [
            own for other in asked or group.names for own in (*self._chances(name, other), *self._chances(other, name))
        ]
        types = {self.uses[own].types.most_common(1)[0][0] for own in (name, group.names[0])}
        named = [relation, f"{relation}, people {types <= {'person', None}}", f"types {len(types)}"]
        if gender and group.gender:
            named.append(f"same gender {gender == group.gender}, {likeness}")
        if "other first name" in relations:
            named.append("has another first name")
        if "other title" in relations:
            named.append(f"has another title, in a family {family > 1}")
        if group in rivals and any(rival.count > group.count for rival in rivals):
            named.append("has a more frequent namesake")
        features = dict.fromkeys(named, 1.0)
        for reach in ("near", "far"):
            own = [p - _EVEN for distance, p in chances if (distance <= _NEAR) == (reach == "near")]
            features[f"{reach} pointers, {likeness}"] = sum(own) / (len(own) + 0.5)
        return features
