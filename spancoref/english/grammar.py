"""The English around a pronoun: which `her` it is, and the places where only a pronoun will do."""

from collections.abc import Sequence

from .lexicon import AUXILIARIES, DETERMINERS, FUNCTION_WORDS, OBJECT_PRONOUNS, PREPOSITIONS, PRONOUNS, RELATIVES
from .nouns import is_adjective, is_number
from .phrases import is_plural
from .verbs import is_adverb, is_ly_adverb, is_past, is_plain_verb

_NEVER_OWNED = (
    (DETERMINERS - {"every"}) | PREPOSITIONS | RELATIVES | PRONOUNS.keys() | (AUXILIARIES - {"will", "might", "can"})
) | frozenset(
    "and or but nor so if because while although though than how why what whether up down out off away again here "
    "there now then too yet today yesterday tomorrow tonight alone anymore anyway either enough not never always "
    "be go come know feel see think get take make leave say speak tell understand believe eat sit find give keep "
    "something anything nothing everything aside ashore upstairs downstairs forward twice once soon instead "
    "everywhere somewhere anywhere nowhere abroad overnight together apart ahead outside inside".split()
)
# Nouns that are also adverbs or adjectives: `took her home`, `on her back`.
_EITHER = frozenset("back home right well much more most very happy sad angry free safe last next every".split())
_TAKES_TWO_OBJECTS = frozenset(
    "give gives gave given giving tell tells told telling show shows showed shown send sends sent offer offers offered "
    "teach taught ask asks asked bring brings brought hand handed lend lent buy bought owe owed wish wished "
    "call calls called let lets letting make makes made making".split()
)
_TAKES_A_VERB = frozenset(
    "help helps helped helping see sees saw seen hear hears heard watch watched keep keeps kept find found left".split()
)
_TAKES_A_GERUND = _TAKES_A_VERB | frozenset(
    "has have had get gets got catch caught leave want wants wanted stop stopped remember imagine".split()
)
_TAKES_ALONG = frozenset(
    "take takes took taken taking bring brings brought bringing carry carries carried carrying".split()
)
_LEAVES = frozenset("leave leaves left leaving".split())
_PAIRS = [{"he", "she"}, {"him", "her"}, {"his", "her"}, {"his", "hers"}, {"himself", "herself"}, {"s", "he"}]
_SHARES = frozenset(
    "all both each either neither none some any many most several few half much more rest lot lots couple majority "
    "dozens hundreds thousands".split()
)
_PERIODS = frozenset("day night week weekend month year morning afternoon evening summer winter season".split())
HONOURS = frozenset("majesty highness excellency lordship ladyship holiness eminence".split())


def her_is_possessive(before: str, after: Sequence[str]) -> bool | None:
    """From the lower-case words around `her` in its sentence; None where only the meaning could tell."""
    word = after[0] if after else ""
    if word == '"' or after[1:2] == ["-"]:
        return True if word != '"' else None if len(after) > 2 and after[1].isalpha() else False
    if not word[:1].isalnum() or word in _NEVER_OWNED:
        return False
    ends_phrase = len(after) < 2 or not after[1][:1].isalnum() or after[1] in _NEVER_OWNED - {"and", "or"}
    if is_ly_adverb(word) and ends_phrase:
        return False
    if is_past(word) and after[1:2] and after[1] in DETERMINERS | OBJECT_PRONOUNS:
        return False  # `the nurse behind her studied his notes`
    if word == "own" or before in PREPOSITIONS - {"to", "for"} or not before[:1].isalnum():
        return True
    if is_ly_adverb(word):
        return None if len(after) > 1 and after[1].isalpha() and after[1] not in _NEVER_OWNED else False
    is_complement = ends_phrase and (is_adjective(word) or (word.endswith("ing") and before in _TAKES_A_VERB))
    may_be_verb = before in _TAKES_A_VERB and (is_plain_verb(word) or before.startswith("help"))
    return None if word in _EITHER or before in _TAKES_TWO_OBJECTS or is_complement or may_be_verb else True


def her_may_be_object(before: str, after: Sequence[str]) -> bool:
    """Where `her` looks possessive, but a verb may follow: `has her reporting to Bo`."""
    is_gerund = len(after) > 1 and after[0].endswith("ing") and len(after[0]) > 4
    return (
        is_gerund and before in _TAKES_A_GERUND and after[1] in (PREPOSITIONS - {"of"}) | DETERMINERS | PRONOUNS.keys()
    )


def is_pair(words: Sequence[str]) -> bool:
    """`he or she` and `his/her` are one pronoun."""
    return len(words) == 3 and words[1] in ("or", "/") and {words[0], words[2]} in _PAIRS


def is_partitive(before: Sequence[str]) -> bool:
    """Whether these words are like `two of`, which takes only a definite plural."""
    return len(before) > 1 and before[-1] == "of" and (before[-2] in _SHARES or is_number(before[-2]))


def takes_only_a_pronoun(before: Sequence[str], pronoun: str, after: Sequence[str]) -> bool:
    """From the lower-case words around a pronoun in its sentence."""
    previous, following, next_but_one = ["", *before][-1], *[*after, "", ""][:2]
    ends_phrase = not next_but_one[:1].isalnum() or next_but_one in _NEVER_OWNED
    if is_partitive(before):  # `the two of them`; `..., several of them teenagers`
        opener = next((word for word in reversed(before[:-2]) if word not in ("a", "at", "least", "about")), "")
        has_verb = following in AUXILIARIES or (following.isalpha() and not _may_be_predicate(following))
        is_aside = opener in (",", "(", "-", "--", "—", "–") and not has_verb
        return is_aside or (opener == "the" and is_number(before[-2]))
    if following in ("all", "both") and pronoun in ("it", "them", "us") and next_but_one != "over":
        return pronoun != "it" or next_but_one not in _PERIODS
    if previous == "with" and pronoun in OBJECT_PRONOUNS and not _TAKES_ALONG.isdisjoint(before):
        return True  # `Bo took it with Bo` would be two people
    if previous == "behind" and pronoun in OBJECT_PRONOUNS and not _LEAVES.isdisjoint(before[-2:]):
        return True  # and so would `Bo left behind Bo a diary`
    if pronoun == "it" and following == "," and list(before[-2:]) in (["what", "is"], ["what", "was"], ["what", "'s"]):
        return True  # the speaker is looking for a word
    if pronoun == "it" and list(before[-2:]) == ["that", "'s"]:
        return True
    if previous in ("here", "there") and following in ("is", "are") and not next_but_one[:1].isalnum():
        return True  # `here it is`
    if following == "own":
        if pronoun == "their" and "each" in before[-3:]:
            return True  # `two towns, each with their own mayor` share none
        return previous in ("on", "of", "into", "hold", "holds", "held", "holding") and ends_phrase
    if following in ("best", "utmost"):
        return previous in ("do", "does", "did", "done", "doing", "try", "tries", "tried", "trying") and ends_phrase
    if pronoun in ("we", "us", "you") and (following in ("guys", "two", "people", "lot") or is_number(following)):
        return True
    if pronoun in ("his", "her", "your") and following in HONOURS:
        return True
    return following in ("who", "whom") and pronoun in ("he", "she", "they") or _is_question_tag(before, after)


def _is_question_tag(before: Sequence[str], after: Sequence[str]) -> bool:
    """`..., isn't it?`"""
    verb = [word for word in before if word != "n't"][-2:]
    return len(verb) == 2 and verb[0] == "," and verb[1] in AUXILIARIES and after[:1] in ([], ["?"], ["."], [","])


def _may_be_predicate(word: str) -> bool:
    """Of a clause with no verb."""
    is_modifier = (is_adjective(word) and not is_past(word)) or is_adverb(word) or word.endswith("ing")
    return is_modifier or is_plural([word]) or word in FUNCTION_WORDS or is_number(word)
