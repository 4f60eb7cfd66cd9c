"""The English around quotations: who is said to speak, and who is being called."""

from ..text.mention import Kind, Mention
from ..text.passage import Passage, Span
from .lexicon import AUXILIARIES, POSSESSIVE_MARKS, PREPOSITIONS
from .verbs import is_past
from .word_lists import SPEECH_VERBS

_SAYING = SPEECH_VERBS | frozenset(
    "say saying told tells wrote writes thought murmured rejoined resumed declared demanded retorted responded stated "
    "suggested protested pursued interrupted interposed urged sighed laughed gasped growled snapped admitted agreed "
    "announced insisted noted adds argued warned commented enquired ejaculated stammered screamed pleaded spoke".split()
)
_SUBJECT_PRONOUNS = frozenset("i he she we they you it".split())
_POSSESSIVE_PRONOUNS = frozenset("my his our your their its".split())
_PARTICLES = frozenset("in on out up back".split())  # `put in Ann`
_BEFORE_VOCATIVE = frozenset(['"', "'", ",", ".", "!", "?", ";", "--", "—", "oh", "o", "ah"])


def role_in_clause(passage: Passage, mention: Mention, previous: Mention | None) -> str:
    """`says`, `subject`, `told`, `owner` or `other`. `previous` is the mention before it."""
    start, end = mention.span
    word, before = passage.words[start].lower(), passage.words[start - 1].lower() if start else "."
    after = [following.lower() for following in passage.words[end + 1 : end + 4]] or ["."]
    if (
        (previous and previous.span[1] >= end)
        or word in _POSSESSIVE_PRONOUNS
        and start == end
        or after[0] in POSSESSIVE_MARKS
    ):
        return "owner"
    if before in ("to", "at", "told", "addressing"):
        return "told"
    if before in PREPOSITIONS - {"as", "before", "after", "since", "until"} or (
        mention.kind.is_pronoun and word not in _SUBJECT_PRONOUNS
    ):
        return "other"
    verb = next((other for other in after if not other.endswith("ly") and other not in AUXILIARIES), "")
    if verb in _SAYING or before in _SAYING or (start > 1 and passage.words[start - 2 : start] == ["went", "on"]):
        return "says"
    opens_clause = not before[-1].isalnum() or before in ("and", "but", "when", "then", "as", "while", "so")
    return "subject" if mention.kind.is_pronoun or opens_clause else "other"


def is_inverted_tag(passage: Passage, mention: Mention, quotation: Span) -> bool:
    """`Ann` in `"No," sniffed Ann`. Any verb will do where the quotation opens its sentence, as a title seldom does."""
    words, (start, end), (opening, closing) = passage.words, mention.span, quotation
    stop, between = words[closing - 1], words[closing + 1 : start]
    if between[:1] == [","]:
        stop, *between = between
    if not between or stop[-1].isalnum() or POSSESSIVE_MARKS.intersection(words[end + 1 : end + 2]):
        return False
    verb, *particles = between
    opens_sentence = not opening or passage.sentence_of[opening - 1] < passage.sentence_of[opening]
    is_action = (is_past(verb) or verb in ("put", "burst")) and verb.islower() and verb not in AUXILIARIES
    is_speech = verb in SPEECH_VERBS or (is_action and opens_sentence)
    return is_speech and _PARTICLES.issuperset(particles) and not mention.kind.is_pronoun


def is_vocative(passage: Passage, mention: Mention) -> bool:
    """`Ann` and `my dear` in `"Ann, come in, my dear."`"""
    start, end = mention.span
    if (
        mention.kind.is_pronoun
        or mention.type not in (None, "person")
        or end - start > 4
        or not start
        or end + 1 == len(passage)
    ):
        return False
    if mention.kind == Kind.NOUN and passage.words[start].lower() in ("a", "an", "the", "his", "her", "their", "your"):
        return False
    return (
        passage.words[start - 1].lower() in _BEFORE_VOCATIVE
        and not passage.words[end + 1][0].isalnum()
        and passage.words[end + 1] not in POSSESSIVE_MARKS
    )
