"""Where grammar says that two mentions close together are two entities."""

from ..text.mention import GENDERED, Kind, Mention
from ..text.passage import Passage
from .grammar import HONOURS, her_is_possessive
from .lexicon import CLAUSE_OPENERS, DETERMINERS, OBJECT_PRONOUNS, POSSESSIVE_MARKS, PRONOUNS
from .naming import copula_subject

_LONGEST_VERB = 3  # words, with its auxiliaries and adverbs
# After these the name is the subject's own: `she is Ann`, `he was born Tom Reed`.
_NAMING = frozenset(
    "is was be been being become becomes became remains remained called named born christened nicknamed".split()
)
_OWNERS = DETERMINERS.intersection(PRONOUNS)
_LONE_POSSESSIVES = frozenset("his hers theirs mine ours yours".split())
_AFTER_A_PREDICATE = CLAUSE_OPENERS | {"", ".", ",", ";", "!", "?", ")", "now", "too", "anyway", "again"}
_THE_PERSON = HONOURS | {"honour", "honor", "grace", "self"}


def is_subject_of(passage: Passage, phrase: Mention, pronoun: Mention) -> bool:
    """In `Yuki rarely thanks him`, Yuki would be `himself`."""
    is_near = pronoun.head - phrase.span[1] <= _LONGEST_VERB + 1
    verb = passage.words[phrase.span[1] + 1 : pronoun.head] if is_near else []
    word, *after = passage.words[pronoun.head : pronoun.head + 4]
    may_own = word == "her" and her_is_possessive("".join(verb[-1:]), after) is not False
    is_verb = bool(verb) and all(own.isalpha() and own not in CLAUSE_OPENERS for own in verb)
    return word in OBJECT_PRONOUNS and is_verb and not may_own


def is_object_of(passage: Passage, pronoun: Mention, name: Mention) -> bool:
    """In `she fears Ann`, Ann would be `herself`."""
    if pronoun.kind not in GENDERED or name.kind != Kind.NAME or name.span[0] - pronoun.head > _LONGEST_VERB + 1:
        return False
    subject, *verb = passage.words[pronoun.head : max(name.span[0], pronoun.head + 1)]
    is_verb = bool(verb) and all(word.isalpha() and word.islower() for word in verb)
    owns = not POSSESSIVE_MARKS.isdisjoint(passage.words[name.span[1] : name.span[1] + 2])
    return subject.lower() in ("he", "she") and is_verb and not owns and (CLAUSE_OPENERS | _NAMING).isdisjoint(verb)


def is_said_to_belong(passage: Passage, phrase: Mention, pronoun: Mention) -> bool:
    """In `the pen is his`, the pronoun is the owner and not the pen. `Tom is his own cook` is another matter."""
    if passage.words[pronoun.head] not in _LONE_POSSESSIVES or copula_subject(passage, pronoun.span) != phrase.span[1]:
        return False
    following = "".join(passage.words[pronoun.head + 1 : pronoun.head + 2])
    return passage.words[pronoun.head] != "his" or following in _AFTER_A_PREDICATE


def is_owner(passage: Passage, pronoun: Mention, phrase: Mention) -> bool:
    """`her brother` is not she, though `her Majesty` is."""
    if not pronoun.kind.is_pronoun or phrase.kind.is_pronoun or pronoun.span[0] != phrase.span[0]:
        return False
    first, *rest = (word.lower() for word in passage.words[phrase.span[0] : phrase.span[1] + 1])
    return first in _OWNERS and "or" not in rest[:1] and _THE_PERSON.isdisjoint(rest)
