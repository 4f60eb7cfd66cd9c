"""A phrase's head word, kind and number, by rule."""

from collections.abc import Sequence

from ..text.mention import Kind, Mention
from ..text.passage import Passage, Span
from .lexicon import FUNCTION_WORDS, POSSESSIVE_MARKS, PREPOSITIONS, PRONOUNS, RELATIVES

_AFTER_HEAD = PREPOSITIONS | RELATIVES | {",", "(", ":", ";", "--", "—", "–"}


def describe(passage: Passage, span: Span) -> Mention:
    words = without_possessive(passage.words[span[0] : span[1] + 1])
    return Mention(span, span[0] + head_index(words), kind_of(words))


def without_possessive(words: list[str]) -> list[str]:
    return words[:-1] if len(words) > 1 and words[-1].lower() in POSSESSIVE_MARKS else words


def head_index(words: Sequence[str]) -> int:
    """The last word before any modifier that follows it: `mayor` in `the old mayor of York`."""
    if len(words) == 1:
        return 0
    end = next((i for i in range(1, len(words)) if words[i] in _AFTER_HEAD and words[i - 1] != "-"), len(words))
    while end > 1 and (words[end - 1].lower() in POSSESSIVE_MARKS or not any(map(str.isalnum, words[end - 1]))):
        end -= 1
    return end - 1


def kind_of(words: Sequence[str]) -> Kind:
    if len(words) == 1 and words[0].lower() in PRONOUNS and words[0] not in ("US", "IT"):
        return PRONOUNS[words[0].lower()]
    head = words[head_index(words)]
    return Kind.NAME if head[:1].isupper() and head.lower() not in FUNCTION_WORDS else Kind.NOUN


_IRREGULAR_PLURALS = frozenset("people men women children police feet teeth mice geese cattle folk sheep".split())


def is_plural(words: Sequence[str]) -> bool:
    """Whether a phrase looks plural; `James` does too, so ask only where a pronoun leaves it open."""
    end = head_index(words)
    head = words[end].lower()
    regular = head.endswith("s") and not head.endswith(("ss", "us", "is"))
    return regular or head in _IRREGULAR_PLURALS or head.endswith(("smen", "emen")) or "and" in words[:end]
