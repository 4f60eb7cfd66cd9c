"""Guess a mention's head, gender, number and type from its words."""

from dataclasses import dataclass
from enum import Enum

from ..english.lexicon import FUNCTION_WORDS
from ..english.names import TITLES, Name, read_name
from ..english.phrases import describe, is_plural
from ..english.word_lists import (
    CALENDAR,
    FEMALE_NAMES,
    FEMALE_NOUNS,
    MALE_NAMES,
    MALE_NOUNS,
    OTHER_PERSON_NOUNS,
    PLACE_NOUNS,
)
from ..text.mention import GENDERED, Kind, Mention
from ..text.passage import Passage, Span

_BEFORE_PLACES = frozenset("in at from near across throughout".split())


class EntityType(Enum):
    PERSON = "person"
    PLACE = "place"
    THING = "thing"


@dataclass(frozen=True)
class Profile(Mention):
    """None means that the words don't tell."""

    words: tuple[str, ...]  # in lower case
    head_word: str
    modifiers: frozenset[str]
    name: Name | None
    gender: Kind | None
    plural: bool | None
    category: EntityType | None

    @property
    def is_definite(self) -> bool:
        return self.kind == Kind.NOUN and (self.words[0] in _DEFINITE or "'s" in self.words)


_DEFINITE = frozenset("the this that these those my our your his her its their".split())


def profile(passage: Passage, span: Span) -> Profile:
    words = passage.words[span[0] : span[1] + 1]
    lower = tuple(word.lower() for word in words)
    mention = describe(passage, span)
    kind, head = mention.kind, mention.head - span[0]
    if kind.is_pronoun:
        gender: Kind | None = kind if kind in GENDERED else None
        plural = None if kind == Kind.SECOND else kind in (Kind.FIRST_PLURAL, Kind.PLURAL)
        type = None if kind in (Kind.NEUTER, Kind.PLURAL) else EntityType.PERSON
        return Profile(span, mention.head, kind, lower, lower[0], frozenset(), None, gender, plural, type)

    is_list = "and" in lower[:head]
    name = read_name(words[lower[0] == "the" : head + 1]) if kind == Kind.NAME else None
    noun = singular(lower[head])
    gender = _gender(noun, name)
    if gender or noun in OTHER_PERSON_NOUNS or (name and name.title) or noun in TITLES:
        type = EntityType.PERSON
    elif noun in PLACE_NOUNS or (name and span[0] and passage.words[span[0] - 1].lower() in _BEFORE_PLACES):
        type = EntityType.PLACE
    else:
        may_be_person = noun.endswith(("er", "or", "ist", "ian", "ant", "one")) or (name and noun not in CALENDAR)
        type = None if may_be_person else EntityType.THING
    modifiers = frozenset(word for word in lower[:head] if word.isalnum() and word not in FUNCTION_WORDS)
    plural = is_list or (is_plural(words) and kind != Kind.NAME)
    if not plural and is_plural(words) and lower[0] == "the":
        plural = None  # `the Bells` are several, and `the United Nations` is one
    return Profile(
        span, mention.head, kind, lower, lower[head], modifiers, name, None if is_list else gender, plural, type
    )


def singular(noun: str) -> str:
    if not is_plural([noun]):
        return noun
    return noun[:-3] + "y" if noun.endswith("ies") else noun.removesuffix("s")


def _gender(noun: str, name: Name | None) -> Kind | None:
    if name and name.gender:
        return name.gender
    first = name.words[0] if name and not name.title else ""
    if first in MALE_NAMES or noun in MALE_NOUNS or (not name and noun.endswith(("sman", "eman"))):
        return Kind.MASCULINE
    return Kind.FEMININE if first in FEMALE_NAMES or noun in FEMALE_NOUNS else None
