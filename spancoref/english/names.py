"""Proper names and their titles."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from ..text.mention import Kind, Mention
from ..text.passage import Passage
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
_IN_ENGLISH = dict.fromkeys(("mister", "monsieur", "herr", "signor"), "mr")
_IN_ENGLISH |= {"madame": "mrs", "mademoiselle": "miss", "doctor": "dr", "professor": "prof", "reverend": "rev"}
_EPITHETS = frozenset("the poor dear dearest".split())
RELATIONS = (
    "longer", "first name", "miss surname", "mr surname", "mrs surname", "titled surname", "surname", "title added",
    "initials", "other title", "overlap", "other first name", "nickname", "unrelated",
)  # fmt: skip
_LONGEST_NAME = 6  # words


@dataclass(frozen=True)
class Name:
    """A proper name in lower case and without full stops."""

    title: str
    words: tuple[str, ...]

    @property
    def gender(self) -> Kind | None:
        return TITLES[self.title] if self.title and TITLES[self.title].is_pronoun else None

    def rules_out(self, pronoun: Kind) -> bool:
        """`Mrs. Bell` is no `he`."""
        return {self.gender, pronoun} == {Kind.MASCULINE, Kind.FEMININE}

    def contradicts(self, other: "Name") -> bool:
        """`Mr. Bell` is not `Mrs. Bell`, and nor is `Miss Bell`: marriage would have changed her surname."""
        titles = {_IN_ENGLISH.get(name.title, name.title) for name in (self, other)}
        if titles == {"mrs", "miss"} and self.words[-1] == other.words[-1]:
            return True
        return bool(self.gender and other.gender and self.gender != other.gender)

    def resembles(self, other: "Name") -> bool:
        """Whether the two share a word, or one is the other's initials."""
        short, long = sorted((self.words, other.words), key=len)
        return not set(short).isdisjoint(long) or short == ("".join(word[0] for word in long),)

    def relation_to(self, other: "Name") -> str:
        """How two different names are alike: one of RELATIONS, which start with the closest."""
        short, long = sorted((self, other), key=lambda name: (len(name.words), bool(name.title)))
        if set(short.words).isdisjoint(long.words):
            return (
                "initials"
                if self.resembles(other)
                else "nickname"
                if short.words[0][:3] == long.words[0][:3]
                else "unrelated"
            )
        if not set(short.words) <= set(long.words):
            is_relative = short.words[-1] == long.words[-1] and short.words[0][0] != long.words[0][0]
            return "other first name" if is_relative else "overlap"
        titles = [_IN_ENGLISH.get(name.title, name.title) for name in (short, long)]
        if all(titles) and titles[0] != titles[1]:
            return "other title"
        if short.words == long.words:
            return "title added"
        if short.words[0] == long.words[0]:
            return "first name" if len(short.words) == 1 else "longer"
        return f"{titles[0] if titles[0] in ('', 'mr', 'mrs', 'miss') else 'titled'} surname".strip()

    def vagueness(self, first_names: Container[str]) -> int:
        """A full name says most about who is meant. A `Mrs.` may be any namesake's mother, and a surname anybody."""
        if len(self.words) > 1:
            return 0
        if self.words[0] in first_names:
            return 1
        return 2 if _IN_ENGLISH.get(self.title, self.title) in ("mr", "miss") else 3 if self.title else 4


def name_at(passage: Passage, mention: Mention, vocabulary: Container[str]) -> Name | None:
    """The mention as a name, less a `the` or `poor`. `vocabulary` is the passage's words."""
    if mention.kind != Kind.NAME:
        return None
    start, end = mention.span
    first = start + (passage.words[start].lower() in _EPITHETS)
    name = read_name([passage.words[i] for i in range(first, end + 1) if i not in passage.margins])
    if name and start == end and name.words[0] in vocabulary and mention.type not in ("person", "organization"):
        before = passage.words[start - 1] if start else "."
        if not before[-1].isalnum() and before != ",":
            return None  # a common word, with a capital because it opens a sentence
    return name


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
