"""What is known of a mention before it is linked."""

from dataclasses import dataclass, field
from enum import IntEnum

from .passage import Passage, Span

TYPES = tuple("person place organization object event time substance animal plant abstract".split())  # GUM's


class Kind(IntEnum):
    """What sort of phrase a mention is. Trained weights depend on these numbers."""

    FIRST_SINGULAR = 0
    FIRST_PLURAL = 1
    SECOND = 2
    MASCULINE = 3
    FEMININE = 4
    NEUTER = 5
    PLURAL = 6
    NAME = 7
    NOUN = 8

    @property
    def is_pronoun(self) -> bool:
        return self < Kind.NAME


GENDERED = (Kind.MASCULINE, Kind.FEMININE)
THIRD_PERSON = (*GENDERED, Kind.NEUTER, Kind.PLURAL)


@dataclass(frozen=True, slots=True)
class Mention:
    span: Span
    head: int  # the index of its head word in the passage
    kind: Kind
    type: str | None = field(default=None, kw_only=True)  # such as `person`, where a model can tell


def describe_plainly(passage: Passage, span: Span) -> Mention:
    """For a language that has no rules here: the head is the last word, and a capital makes it a name."""
    return Mention(span, span[1], Kind.NAME if passage.words[span[1]][:1].isupper() else Kind.NOUN)
