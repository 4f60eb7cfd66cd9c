"""Who speaks each quotation and to whom, and so who its `I` and `you` are."""

from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import replace

from ..english.speech import is_inverted_tag, is_vocative, role_in_clause
from ..text.mention import GENDERED, Kind
from ..text.passage import Passage, Span
from ..text.quotations import Gap, find_turns, paragraph_numbers
from .decisions import Features, Judge, count_bucket, share_bucket
from .resolution import Resolution, cluster_type, group_by_entity

_BEFORE, _AFTER = 120, 40  # words around a quotation in which the narrator may name its speaker
_TO_A_TAG = 4  # words from a quotation to the speaker of `"No", put in Ann`
_TURNS = (-4, -3, -2, -1, 0, 1, 2)  # around a quotation's own, whose speakers, pronouns and names say something
_CAN_SPEAK = (None, "person", "organization", "animal")

Clues = defaultdict[int, set[str]]  # by entity


def with_speakers(passage: Passage, resolution: Resolution, judge: Judge, threshold: float) -> Resolution:
    dialogue = _Dialogue(passage, resolution, judge)
    if not dialogue.quotations:
        return resolution
    for number in range(len(dialogue.quotations)):
        dialogue.choose_speaker(number)
    moves: dict[int, tuple[int, float]] = {}
    for number in range(len(dialogue.quotations)):
        for kind in (Kind.FIRST_SINGULAR, Kind.SECOND):
            moves |= dialogue.choose_party(number, kind, threshold)
    return dialogue.relinked(moves)


class _Dialogue:
    def __init__(self, passage: Passage, resolution: Resolution, judge: Judge) -> None:
        self.passage, self.resolution, self.judge = passage, resolution, judge
        self.paragraphs = paragraph_numbers(passage)
        self.quotations = find_turns(passage, self.paragraphs)
        self.speakers: list[tuple[int | None, float]] = []  # [quotations] an entity and its probability
        if not self.quotations:
            return
        self.starts = [mention.span[0] for mention in resolution]
        self.inside = [self._between(*quotation.span) for quotation in self.quotations]
        self.quoted = {index for indices in self.inside for index in indices}
        self.in_turn: defaultdict[int, list[int]] = defaultdict(list)
        for number, quotation in enumerate(self.quotations):
            self.in_turn[quotation.turn].append(number)
        self.profiles = {
            cluster[0].entity: _profile(cluster)
            for cluster in group_by_entity(resolution)
            if cluster_type(cluster) in _CAN_SPEAK or any(mention.kind <= Kind.FEMININE for mention in cluster)
        }
        self.narrated = [self._narrator_clues(number) for number in range(len(self.quotations))]
        self.spoken = [self._spoken_clues(indices) for indices in self.inside]

    def _between(self, first: int, last: int) -> range:
        return range(bisect_left(self.starts, first), bisect_left(self.starts, last + 1))

    def _narrator_clues(self, number: int) -> Clues:
        """From the mentions around the quotation that are outside any."""
        passage, clues, (start, end) = self.passage, Clues(set), self.quotations[number].span
        earlier = self.quotations[number - 1].span[1] if number else -1
        later = self.quotations[number + 1].span[0] if number + 1 < len(self.quotations) else len(passage)
        sides = [
            ("before", start, self._between(start - _BEFORE, start - 1)[::-1]),
            ("after", end, self._between(end + 1, end + _AFTER)),
        ]
        for side, edge, indices in sides:
            mark = passage.words[edge - 1] if passage.words[edge - 1] in (",", ":", ".", "?", "!") else "word"
            subjects = 0
            for index in (i for i in indices if i not in self.quoted and self.resolution[i].entity in self.profiles):
                mention = self.resolution[index]
                role = role_in_clause(passage, mention, self.resolution[index - 1] if index else None)
                sentences = min(abs(passage.sentence_of[mention.head] - passage.sentence_of[edge]), 3)
                if not earlier < mention.head < later:
                    place = "past a quotation"
                elif self.paragraphs[mention.head] != self.paragraphs[edge]:
                    place = "another paragraph"
                else:
                    place = f"{sentences} sentences"
                    if sentences == 0 or (side == "after" and mention.span[0] - end <= 3):
                        clues[mention.entity].add(f"{side} {mark}, {role}")
                    if role == "says" and sentences <= 1 and (side == "after") == (mention.span[0] - end <= 4):
                        clues[mention.entity].add("tagged")
                clues[mention.entity].add(f"{side}, {place}, {role}")
                if role in ("says", "subject"):
                    clues[mention.entity].add(f"{side}, {place}, subject {min(subjects, 2)}")
                    subjects += 1
        return clues

    def _named_speaker(self, number: int) -> int | None:
        """The entity of `said Ann` after the quotation, or between it and its first half."""
        passage, halves = self.passage, [self.quotations[number].span]
        if number and passage.words[(before := halves[0][0] - 1)] in (",", ";"):
            earlier = self.quotations[number - 1].span
            if passage.sentence_of[earlier[1] + 1] == passage.sentence_of[before]:
                halves.append(earlier)
        for half in halves:
            for mention in (self.resolution[index] for index in self._between(half[1] + 1, half[1] + _TO_A_TAG)):
                if is_inverted_tag(passage, mention, half):
                    return mention.entity if mention.entity in self.profiles else None
        return None

    def _spoken_clues(self, indices: range) -> Clues:
        clues = Clues(set)
        for mention in (self.resolution[index] for index in indices):
            if mention.kind in (Kind.FIRST_SINGULAR, Kind.SECOND):
                clues[mention.entity].add("I" if mention.kind == Kind.FIRST_SINGULAR else "you")
            elif is_vocative(self.passage, mention):
                clues[mention.entity].add(f"called by {mention.kind.name.lower()}")
            else:
                clues[mention.entity].add("spoken of")
        return clues

    def _clues(self, number: int) -> Clues:
        """All that points to each entity, or away from it."""
        own = self.quotations[number]
        clues = Clues(set, {entity: set(named) for entity, named in self.narrated[number].items()})
        for offset in _TURNS:
            # Turns alternate only while no narrative comes between them.
            crossed = range(own.turn + min(offset, 0) + 1, own.turn + max(offset, 0) + 1)
            gaps = {self.quotations[self.in_turn[turn][0]].gap for turn in crossed if turn in self.in_turn}
            way = "broken" if Gap.NARRATIVE in gaps else "unsure" if Gap.SENTENCE in gaps else "unbroken"
            for other in self.in_turn.get(own.turn + offset, ())[:8]:
                place = "own" if other == number else f"turn {offset} {way}"
                if other < len(self.speakers) and (speaker := self.speakers[other][0]) is not None:
                    clues[speaker].add(f"{place}, speaks")
                for entity, named in self.spoken[other].items() if offset >= -2 else ():
                    clues[entity].update(f"{place}, {clue}" for clue in named if other == number or clue != "spoken of")
                for entity, named in self.narrated[other].items() if other != number and offset >= -2 else ():
                    if "tagged" in named:
                        clues[entity].add(f"{place}, tagged")
        return clues

    def _options(self, clues: Clues, prefix: str = "") -> tuple[list[int], list[Features]]:
        entities = [entity for entity in clues if clues[entity] and entity in self.profiles]
        named = [sorted(clues[entity] | self.profiles[entity]) for entity in entities]
        return entities, [dict.fromkeys((prefix + name for name in own), 1.0) for own in named]

    def choose_speaker(self, number: int) -> None:
        (start, end), words = self.quotations[number].span, self.passage.words
        clues = self._clues(number)
        if (named := self._named_speaker(number)) is not None:  # or the turns around it could outvote the narrator
            clues = Clues(set, {named: clues[named] | {"tagged"}})
        entities, options = self._options(clues)
        shape = f"ends a clause {not words[end - 1][-1:].isalnum()}, has a capital {words[start + 1][:1].isupper()}"
        nobody = {f"nobody, {shape}": 1.0, f"nobody, words {count_bucket((end - start) / 2)}": 1.0}
        probabilities = self.judge.weigh("speaker", [nobody, *options], ((start, end), entities, self.resolution))
        best = max(probabilities)
        self.speakers.append(([None, *entities][probabilities.index(best)], best))

    def choose_party(self, number: int, kind: Kind, threshold: float) -> dict[int, tuple[int, float]]:
        """One entity for all the quotation's mentions of `kind`: the entity and its probability, by mention."""
        members = [
            index
            for index, mention in ((index, self.resolution[index]) for index in self.inside[number])
            if mention.kind == kind
            or (kind == Kind.SECOND and mention.kind == Kind.NOUN and is_vocative(self.passage, mention))
        ]
        speaker, certainty = self.speakers[number]
        if not members or speaker is None or not self.judge.knows("party"):
            return {}
        clues = self._clues(number) if kind == Kind.SECOND else Clues(set)
        clues[speaker].add(f"speaker {share_bucket(certainty)}")
        for entity, count in Counter(self.resolution[index].entity for index in members).items():
            clues[entity].add(f"linked, most {2 * count > len(members)}")
        entities, options = self._options(clues, f"{kind.name.lower()}: ")
        probabilities = self.judge.weigh("party", [{}, *options], (members, entities, self.resolution))
        best = max(probabilities)
        if best == probabilities[0] or best < threshold:  # the links stay as they are
            return {}
        return dict.fromkeys(members, (entities[probabilities.index(best) - 1], best))

    def relinked(self, moves: dict[int, tuple[int, float]]) -> Resolution:
        """The resolution with the moves made, each antecedent in its mention's entity, and the speakers marked."""
        speaks: defaultdict[int | None, list[tuple[Span, float]]] = defaultdict(list)
        for quotation, (speaker, probability) in zip(self.quotations, self.speakers, strict=True):
            speaks[speaker].append((quotation.span, probability))
        relinked: Resolution = []
        entity_at: dict[Span | None, int] = {}
        latest: dict[int, Span] = {}  # by entity
        for index, mention in enumerate(self.resolution):
            entity, probability = moves.get(index, (mention.entity, mention.probability))
            if entity not in latest:
                mention = replace(
                    mention, entity=entity, antecedent=None, probability=0.0, speaks=tuple(speaks[entity])
                )
            elif entity != mention.entity or entity_at.get(mention.antecedent) != entity:
                # A mention that was its entity's first is as sure of a pronoun before it as that is of the entity.
                probability = probability or moves.get(bisect_left(self.starts, latest[entity][0]), (0, 1.0))[1]
                mention = replace(mention, entity=entity, antecedent=latest[entity], probability=probability)
            relinked.append(mention)
            entity_at[mention.span], latest[entity] = entity, mention.span
        return relinked


def _profile(cluster: Resolution) -> set[str]:
    kinds = {mention.kind for mention in cluster}
    is_one_person = not kinds.isdisjoint(GENDERED)
    is_group = not kinds.isdisjoint((Kind.PLURAL, Kind.FIRST_PLURAL))
    only_pronouns = kinds <= {Kind.FIRST_SINGULAR, Kind.SECOND}
    what = (
        "one person"
        if is_one_person
        else "a group"
        if is_group
        else "a voice"
        if only_pronouns
        else cluster_type(cluster)
    )
    return {f"size {count_bucket(len(cluster) / 3)}", f"is {what}", f"named {Kind.NAME in kinds}"}
