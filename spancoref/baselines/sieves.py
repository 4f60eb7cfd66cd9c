"""The rules that link mentions. Each sieve proposes antecedents for a mention, the best first."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from ..english.lexicon import PREPOSITIONS
from ..english.names import Name
from ..english.word_lists import SPEECH_VERBS
from ..text.mention import Kind
from ..text.passage import Passage
from .profiles import EntityType, Profile

_HEAD_SENTENCES = 15  # how far back a definite phrase looks
_PRONOUN_SENTENCES = 6
_TURNS = 4
_INTERRUPTION = 8  # words, at most, between two quotations of one turn: `"No," she said, "never."`
_LATEST = 20  # earlier mentions with the same key that a sieve tries, which keeps a book's time linear
_PARTICIPANTS = (Kind.FIRST_SINGULAR, Kind.FIRST_PLURAL, Kind.SECOND)


@dataclass
class _Entity:
    """What the mentions linked so far say of their entity."""

    size: int = 1
    genders: set[Kind] = field(default_factory=set)
    plurals: set[bool] = field(default_factory=set)
    types: set[EntityType] = field(default_factory=set)
    names: set[Name] = field(default_factory=set)
    neuter: bool = False


class Sieves:
    """Links one passage's mentions. Each mention gets at most one antecedent, so the links form trees."""

    def __init__(self, passage: Passage, mentions: list[Profile]) -> None:
        self.passage = passage
        self.mentions = mentions
        self.links: dict[int, tuple[int, str]] = {}  # mention: its antecedent, and the sieve that chose it
        self._roots = list(range(len(mentions)))
        self._entities = [
            _Entity(
                genders={m.gender} if m.gender else set(),
                plurals=set() if m.plural is None else {m.plural},
                types={m.category} if m.category else set(),
                names={m.name} if m.name else set(),
                neuter=m.kind == Kind.NEUTER,
            )
            for m in mentions
        ]
        self._seen: defaultdict[object, list[int]] = defaultdict(list)
        self._turns = _turns(passage)
        self._speaks_after: dict[int, int] = {}  # quotation: the mention after it that names its speaker

    def run(self, names: list[str]) -> None:
        for name in names:
            sieve: Callable[[int], Iterator[int]] = getattr(self, f"_{name}")
            self._seen.clear()
            for index in range(len(self.mentions)):
                proposed = list(sieve(index))  # even for a linked mention, since sieves take notes for later ones
                if index not in self.links:
                    antecedent = next((other for other in proposed if self._agree(index, other)), None)
                    if antecedent is not None:
                        self._link(index, antecedent, name)

    def root(self, index: int) -> int:
        while self._roots[index] != index:
            self._roots[index] = self._roots[self._roots[index]]
            index = self._roots[index]
        return index

    def _link(self, index: int, antecedent: int, sieve: str) -> None:
        self.links[index] = antecedent, sieve
        kept, joined = self._entities[self.root(antecedent)], self._entities[self.root(index)]
        self._roots[self.root(index)] = self.root(antecedent)
        kept.size += joined.size
        kept.genders |= joined.genders
        kept.plurals |= joined.plurals
        kept.types |= joined.types
        kept.names |= joined.names
        kept.neuter |= joined.neuter

    def _agree(self, index: int, other: int) -> bool:
        if self.mentions[index].name and self.mentions[index].name == self.mentions[other].name:
            return True
        a, b = self._entities[self.root(index)], self._entities[self.root(other)]
        is_person = EntityType.PERSON in a.types | b.types
        clash = any(x and y and x.isdisjoint(y) for x, y in ((a.genders, b.genders), (a.plurals, b.plurals)))
        other_type = bool(a.types and b.types and a.types.isdisjoint(b.types))
        return not (clash or other_type or (is_person and (a.neuter or b.neuter)))

    def _recall(self, key: object, index: int) -> list[int]:
        """The latest mentions that were filed under `key` and don't hold this one, which is filed too."""
        earlier = self._seen[key][: -_LATEST - 1 : -1]
        self._seen[key].append(index)
        return [other for other in earlier if self.mentions[other].span[1] < self.mentions[index].span[0]]

    def _sentence(self, index: int) -> int:
        return self.passage.sentence_of[self.mentions[index].span[0]]

    def _quotation(self, index: int) -> int:
        return self.passage.quotation_of[self.mentions[index].span[0]]

    def _speaker(self, index: int) -> Iterator[int]:
        """One voice has one `I`, one `we` and one `you`; `said Ann` gives a quotation its voice."""
        mention, quotation = self.mentions[index], self._quotation(index)
        start, end = mention.span
        if mention.kind in _PARTICIPANTS:
            voice = quotation or self.passage.speaker_of(start)
            yield from self._recall((mention.kind, voice), index)
            if quotation and mention.kind == Kind.FIRST_SINGULAR:
                yield from self._seen["speaker of", quotation]
        around = self.passage.words[max(start - 1, 0) : start] + self.passage.words[end + 1 : end + 2]
        if not quotation and not SPEECH_VERBS.isdisjoint(around):
            numbers = self.passage.quotation_of
            for following in filter(None, numbers[end : end + 6]):
                self._seen["speaker of", following] = [index]
            for previous in filter(None, numbers[max(start - 4, 0) : start]):
                self._speaks_after[previous] = index

    def _quoted_speaker(self, index: int) -> Iterator[int]:
        """In `"I left," she said`, the `I` is whoever `she` has turned out to be."""
        speaker = self._speaks_after.get(self._quotation(index))
        if speaker is not None and self.mentions[index].kind == Kind.FIRST_SINGULAR:
            while speaker >= index and speaker in self.links:
                speaker = self.links[speaker][0]
            if speaker < index:
                yield speaker

    def _dialogue(self, index: int) -> Iterator[int]:
        """Two people take turns: my `I` is your `you`, and my own `I` of the turn before."""
        kind, quotation = self.mentions[index].kind, self._quotation(index)
        if not quotation or kind not in (Kind.FIRST_SINGULAR, Kind.SECOND):
            return
        turn = self._turns[quotation]
        opposite = Kind.SECOND if kind == Kind.FIRST_SINGULAR else Kind.FIRST_SINGULAR
        yield from self._recall((kind, turn), index)
        for back in range(1, _TURNS + 1):
            yield from self._seen[opposite if back % 2 else kind, turn - back][-1:]

    def _exact_string(self, index: int) -> Iterator[int]:
        mention = self.mentions[index]
        if mention.kind == Kind.NAME or mention.is_definite:
            yield from self._recall(mention.name or mention.words, index)

    def _head_word(self, index: int) -> Iterator[int]:
        """`the mill` is the `old mill` of a few sentences ago."""
        mention = self.mentions[index]
        if mention.kind == Kind.NOUN:
            for other in self._recall(mention.head_word, index):
                near = self._sentence(index) - self._sentence(other) <= _HEAD_SENTENCES
                adds_nothing = (
                    mention.modifiers <= self.mentions[other].modifiers and mention.words[-1] == mention.head_word
                )
                if mention.is_definite and near and adds_nothing:
                    yield other

    def _alias(self, index: int) -> Iterator[int]:
        """`Ada` is `Ada Lovelace`, and `UN` is `United Nations`."""
        if not (name := self.mentions[index].name):
            return
        initials = "".join(word[0] for word in name.words)
        keys = {*name.words, initials} if len(name.words) > 1 else set(name.words)
        for other in sorted({other for key in keys for other in self._recall(key, index)}, reverse=True):
            known = self._entities[self.root(other)].names
            if all(_may_be_alias(name, earlier) for earlier in known):
                yield other

    def _pronoun(self, index: int) -> Iterator[int]:
        """The most salient mention that agrees: recent, a subject, often mentioned, and of known gender."""
        mention = self.mentions[index]
        if not mention.kind.is_pronoun or mention.kind in _PARTICIPANTS:
            return
        salience: Counter[int] = Counter()
        for other in range(index - 1, max(index - 60, -1), -1):
            candidate, entity = self.mentions[other], self._entities[self.root(other)]
            distance = self._sentence(index) - self._sentence(other)
            if distance > _PRONOUN_SENTENCES:
                break
            if candidate.kind in _PARTICIPANTS or candidate.span[1] >= mention.span[0]:
                continue
            before = self.passage.words[candidate.span[0] - 1].lower() if candidate.span[0] else ""
            salience[other] = round(
                -10 * distance
                - (index - other)
                + 15 * (candidate.kind == mention.kind)
                + 15 * (mention.gender in entity.genders)
                + 8 * bool(mention.gender and (entity.types or candidate.name))
                + 2 * min(entity.size, 4)
                - 10 * (before in PREPOSITIONS)
                - 10 * (bool(self._quotation(index)) != bool(self._quotation(other)))
            )
        yield from (other for other, _ in salience.most_common())


def _turns(passage: Passage) -> dict[int, int]:
    """Number the turns of a dialogue, by quotation."""
    turns: dict[int, int] = {}
    turn, between = 0, list[str]()
    for word, quotation in zip(passage.words, passage.quotation_of, strict=True):
        if not quotation:
            between.append(word)
            continue
        if quotation not in turns:
            goes_on = 1 < len(between) <= _INTERRUPTION and not SPEECH_VERBS.isdisjoint(between)
            turns[quotation] = turn = turn + (not goes_on)
        between = []
    return turns


def _may_be_alias(name: Name, other: Name) -> bool:
    short, long = sorted((set(name.words), set(other.words)), key=len)
    is_acronym = short.isdisjoint(long) and name.resembles(other)
    other_title = bool(name.title and other.title and name.title != other.title)
    return (short <= long or is_acronym) and not other_title
