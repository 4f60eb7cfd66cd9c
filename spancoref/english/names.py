"""Proper names and their titles."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..text.mention import Kind
from ..text.words import SHORT_TITLES
from .lexicon import FUNCTION_WORDS, POSSESSIVE_MARKS
from .phrases import kind_of
from .word_lists import FEMALE_TITLES, MALE_TITLES, OTHER_TITLES

_MASCULINE = MALE_TITLES | {"mister", "monsieur", "herr", "signor", "don"}
_FEMININE = FEMALE_TITLES | {"miss", "madame", "mademoiselle", "dame"}
TITLES = (
    {title.lower(): kind for title, kind in SHORT_TITLES.items()}
    | dict.fromkeys(_MASCULINE, Kind.MASCULINE)
    | dict.fromkeys(_FEMININE, Kind.FEMININE)
    | dict.fromkeys(OTHER_TITLES | {"major", "general", "senator", "reverend"}, Kind.NAME)
)
_LONGEST_NAME = 6  # words


@dataclass(frozen=True)
class Name:
    """A proper name in lower case and without full stops."""

    title: str
    words: tuple[str, ...]

    @property
    def gender(self) -> Kind | None:
        return TITLES[self.title] if self.title and TITLES[self.title].is_pronoun else None

    def contradicts(self, other: "Name") -> bool:
        """`Mr. Bell` is not `Mrs. Bell`, and nor is `Miss Bell`: marriage would have changed her surname."""
        if {self.title, other.title} == {"mrs", "miss"} and self.words == other.words:
            return True
        return bool(self.gender and other.gender and self.gender != other.gender)

    def resembles(self, other: "Name") -> bool:
        """Whether the two share a word, or one is the other's initials."""
        short, long = sorted((self.words, other.words), key=len)
        return not set(short).isdisjoint(long) or short == ("".join(word[0] for word in long),)


def read_name(words: Sequence[str]) -> Name | None:
    """The name that a phrase consists of, if it is capitalised words and nothing else."""
    words = [word for word in words if word not in POSSESSIVE_MARKS and word.strip(".")]
    if not 0 < len(words) <= _LONGEST_NAME or not all(word[0].isupper() for word in words):
        return None
    lower = [word.lower().replace(".", "") for word in words]
    if lower[0] in FUNCTION_WORDS or kind_of(words).is_pronoun or (len(lower) == 1 and lower[0] in TITLES):
        return None
    title = lower.pop(0) if lower[0] in TITLES else ""
    return Name(title, tuple(lower))
