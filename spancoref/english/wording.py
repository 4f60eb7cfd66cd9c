"""Spell an entity's name for one place in the text, where someone else may be speaking."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from ..text.mention import Kind, Mention
from ..text.passage import Offsets, Passage, Span
from .capitals import Capitals
from .cores import Part, is_defined_by_clause, without_place
from .grammar import her_is_possessive
from .lexicon import DETERMINERS, POSSESSIVE_MARKS, PRONOUNS
from .names import read_name
from .naming import Naming, find_namings
from .nouns import ROLES, is_plural_noun
from .phrases import is_plural

POSSESSIVES = frozenset("his hers its their theirs my mine our ours your yours".split())
_DEMONSTRATIVES = frozenset("this that these those".split())
_DEEPEST_NESTING = 2  # names within names


class Reason(StrEnum):
    """Why a pronoun stays."""

    NO_MENTION = "refers to nothing"
    DOUBTFUL = "too doubtful"
    NO_NAME = "no name"
    DISAGREES = "gender or number differs"
    OTHER_SPEAKER = "named only in another speaker's words"
    NAMES_ITSELF = "the name is being given"
    GRAMMAR = "grammar open"
    FIXED_PHRASE = "only a pronoun fits"
    VERB = "the verb would change"


@dataclass(frozen=True)
class Phrase:
    text: str  # as in mid-sentence
    source: Offsets
    is_plural: bool = False
    naming: Naming | None = None  # None for a speaker's label

    @property
    def keeps_its_case(self) -> bool:
        """Like `eBay` and code, at the start of a sentence too."""
        is_code = self.naming is not None and not self.naming.article and self.naming.parts[0].is_code
        return is_code or not self.text.split()[0].islower()


class Entity:
    def __init__(self, passage: Passage, mentions: Sequence[Mention]) -> None:
        self.passage = passage
        self.mentions = mentions

    @cached_property
    def namings(self) -> list[Naming]:
        return find_namings(self.passage, self.mentions)


class Wording:
    """`speakers` has the mention that names the speaker of a quotation, by the quotation's first word."""

    def __init__(
        self,
        passage: Passage,
        clusters: Sequence[Sequence[Mention]],
        is_common_word: Callable[[str], bool],
        speakers: Mapping[int, Span],
        names_speakers: bool,
    ) -> None:
        self.passage = passage
        self.names_speakers = names_speakers  # whether `my` becomes a name in its own speaker's words too
        self.capitals = Capitals(passage, is_common_word)
        self.apostrophe = "’" if passage.text.count("’") > passage.text.count("'") else "'"
        self.entities = [Entity(passage, cluster) for cluster in clusters]
        self.entity_of = {mention.span: entity for entity in self.entities for mention in entity.mentions}
        self.quoted = {passage.quotation_of[word]: self.entity_of.get(span) for word, span in speakers.items()}
        self._labels: dict[str, Phrase | None] = {}

    def phrase(
        self, word: int | None, entity: Entity | None, kind: Kind, possessive: bool, inside: Collection[int] = ()
    ) -> Phrase | Reason:
        """The name to put at `word`, for a pronoun of this `kind`. With None, for a reader outside the text.

        `inside` are the pronouns of other names that this one is to stand for.
        """
        namings = entity.namings if entity else []
        if kind == Kind.FIRST_SINGULAR and word is not None and (label := self._speaker(word, namings)):
            return self._in_case(label, kind, possessive)
        if kind == Kind.PLURAL and namings and not (namings[0].is_proper or namings[0].is_plural):
            # `the students` rather than `the sample`
            namings = sorted(namings, key=lambda n: n.is_list or not (n.is_plural and n.words[0].lower() == "the"))
        reason = dependent = None
        for naming in namings:
            phrase = self._spell(naming, word, kind, possessive, inside)
            if isinstance(phrase, Reason):
                reason = reason or phrase
            elif any(PRONOUNS.get(own, Kind.SECOND) > Kind.SECOND for own in phrase.text.split()):
                dependent = dependent or phrase  # `their mother` may be read as someone else's here
            else:
                return self._in_case(phrase, kind, possessive)
        return self._in_case(dependent, kind, possessive) if dependent else reason or Reason.NO_NAME

    def _in_case(self, phrase: Phrase, kind: Kind, possessive: bool) -> Phrase:
        if not possessive or phrase.text.endswith(("'s", "’s")):
            return phrase
        is_person = kind in (Kind.MASCULINE, Kind.FEMININE, Kind.FIRST_SINGULAR)
        is_several = is_plural_noun(phrase.text.split()[-1].lower()) or (
            kind == Kind.PLURAL and phrase.text.endswith("is")
        )
        is_bare = phrase.text.endswith("s") and not is_person and is_several
        return Phrase(
            phrase.text + self.apostrophe + "s" * (not is_bare), phrase.source, phrase.is_plural, phrase.naming
        )

    def _spell(
        self, naming: Naming, word: int | None, kind: Kind, possessive: bool, inside: Collection[int]
    ) -> Phrase | Reason:
        passage = self.passage
        loses_capital = self.capitals.is_incidental(naming, kind)
        if _disagrees(naming, kind, naming.head.islower() or (loses_capital and naming.head == naming.parts[0].word)):
            return Reason.DISAGREES
        if possessive and is_defined_by_clause(naming.words):
            return Reason.GRAMMAR
        parts = without_place(naming.parts) if possessive and not naming.is_list else naming.parts
        first, last = parts[0].span[0], parts[-1].span[1]
        if any(first <= other <= last for other in (*inside, word) if other is not None):
            return Reason.NAMES_ITSELF
        speaker = passage.speaker_of(first)
        if speaker and speaker == passage.slice((first, last)) and (label := self._label(speaker, first)):
            return label
        is_same_voice = word is not None and self._voice(first) == self._voice(word)
        texts = [naming.article] if naming.article else []
        for index, part in enumerate(parts):
            text, lower = self._as_written(part), part.word.lower()
            if index == 0 and loses_capital:
                text = text.lower()
            if index == 0 and lower in PRONOUNS and naming.is_list and text != "I" and text.istitle():
                text = lower  # `He and Gordon`
            if lower in PRONOUNS and (text.islower() or text == "I" or index == 0 and not naming.is_proper):
                restated = self._restate(part.span[0], text, word, is_same_voice, inside)
                if restated is None:
                    return Reason.OTHER_SPEAKER
                text = restated
            elif text in _DEMONSTRATIVES and not is_same_voice and not is_defined_by_clause(naming.words):
                text = "the"
            elif text == "here" and not is_same_voice:
                return Reason.OTHER_SPEAKER
            texts.append(" " * (self._is_spaced(parts[index - 1], part) if index else bool(texts)) + text)
        return Phrase("".join(texts), passage.locate(naming.mention.span), naming.is_plural, naming)

    def _as_written(self, part: Part) -> str:
        is_inflected = not part.is_code and part.word != self.passage.words[part.span[0]]
        return part.word if is_inflected else self.passage.on_one_line(part.span)

    def _is_spaced(self, previous: Part, part: Part) -> bool:
        gap = self.passage.text[self.passage.offsets[previous.span[1]][1] : self.passage.offsets[part.span[0]][0]]
        return part.word not in POSSESSIVE_MARKS and any(map(str.isspace, gap))

    def _restate(
        self, pronoun: int, text: str, word: int | None, is_same_voice: bool, inside: Collection[int]
    ) -> str | None:
        """A pronoun within a name, as it must read at `word`: one speaker's `my sister` is another's `Ann's sister`."""
        lower, entity = text.lower(), self.entity_of.get((pronoun, pronoun))
        kind = PRONOUNS[lower]
        is_personal = kind <= Kind.SECOND
        if is_personal and is_same_voice and not self.names_speakers:
            return text
        if (
            lower == "your"
            and entity
            and word is not None
            and not self.names_speakers
            and self._is_speaker(entity, word)
        ):
            return "my"
        possessive = lower in POSSESSIVES
        if lower == "her":
            possessive = her_is_possessive("", self.passage.words[pronoun + 1 : pronoun + 2]) is not False
        if len(inside) <= _DEEPEST_NESTING:
            place = pronoun if kind == Kind.FIRST_SINGULAR else word
            phrase = self.phrase(place, entity, kind, possessive, [*inside, pronoun])
            if isinstance(phrase, Phrase):
                return phrase.text
        return text if is_same_voice or not is_personal else None

    def _voice(self, word: int) -> object:
        """Equal for the words of one speaker."""
        passage = self.passage
        if quotation := passage.quotation_of[word]:
            return self.quoted.get(quotation) or quotation
        return passage.speaker_of(word) or (passage.quoting_depth_of[word],)

    def _is_speaker(self, entity: Entity, word: int) -> bool:
        voice = self._voice(word)
        return voice is entity or any(voice == " ".join(naming.words) for naming in entity.namings)

    def _speaker(self, word: int, namings: Sequence[Naming]) -> Phrase | None:
        """Who says `I` at `word`, where a label, a header or the caller tells."""
        if quotation := self.passage.quotation_of[word]:
            entity = self.quoted.get(quotation)
            phrase = self.phrase(word, entity, Kind.NAME, False) if entity and not namings else None
            return phrase if isinstance(phrase, Phrase) else None
        speaker = self.passage.speaker_of(word)
        label = self._label(speaker, word) if speaker else None
        # An id such as `s1` yields to a name in the text.
        is_id = speaker is not None and not speaker.replace(" ", "").replace(".", "").replace("-", "").isalpha()
        return None if is_id and namings and namings[0].is_proper else label

    def _label(self, speaker: str, word: int) -> Phrase | None:
        if speaker not in self._labels:
            start = self.passage.text.find(speaker)
            source = self.passage.offsets[word] if start < 0 else (start, start + len(speaker))
            text = speaker.title() if speaker.isupper() and len(speaker) > 3 else speaker
            lower = speaker.lower().removeprefix("the ")
            if lower in ROLES or lower != speaker.lower():
                text = "the " + (lower if lower in ROLES else text[4:])
            self._labels[speaker] = Phrase(text, source) if sum(map(str.isalpha, speaker)) > 1 else None
        return self._labels[speaker]


def _disagrees(naming: Naming, kind: Kind, is_common: bool) -> bool:
    """`he` is not `Mrs. Lund` or the couple, and `it` is not `the masks`. Names like `James` only look plural."""
    if kind in (Kind.MASCULINE, Kind.FEMININE, Kind.FIRST_SINGULAR):
        if naming.is_list:  # `the cook and writer` is one person
            second = naming.words[naming.words.index("and") + 1 :]
            return naming.is_proper or is_plural(second or naming.words) or not DETERMINERS.isdisjoint(second[:1])
        name = read_name(naming.words)
        return (naming.is_plural and is_common) or (name is not None and name.rules_out(kind))
    return kind == Kind.NEUTER and naming.is_plural and is_common and not naming.is_list
