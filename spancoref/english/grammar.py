"""The English around a pronoun: which `her` it is, and what becomes of the verb when a name takes its place."""

from collections.abc import Sequence

from .lexicon import AUXILIARIES, DETERMINERS, MODALS, PREPOSITIONS, PRONOUNS, RELATIVES

_ADVERBS = frozenset(
    "not n't never always just also still already ever often now then only even really all both once too".split()
)
_NEVER_OWNED = (
    (DETERMINERS - {"every"}) | PREPOSITIONS | RELATIVES | PRONOUNS.keys() | (AUXILIARIES - {"will", "might", "can"})
) | frozenset(
    "and or but nor so if because while although though than how why what whether up down out off away again here "
    "there now then too yet today yesterday tomorrow tonight alone anymore anyway either enough not never always "
    "be go come know feel see think get take make leave say speak tell understand believe eat sit find give keep "
    "something anything nothing everything aside ashore upstairs downstairs forward twice once soon instead".split()
)
# Nouns that are also adverbs or adjectives: `took her home`, `on her back`.
_EITHER = frozenset("back home right well much more most very happy sad angry free safe last next every".split())
_LY_NOT_ADVERBS = frozenset(
    "family belly ally reply lily supply assembly only early lovely daily elderly lonely".split()
)
_TAKES_TWO_OBJECTS = frozenset(
    "give gives gave given giving tell tells told telling show shows showed shown send sends sent offer offers offered "
    "teach taught ask asks asked bring brings brought hand handed lend lent buy bought owe owed wish wished "
    "call calls called let lets letting make makes made making".split()
)
_IRREGULAR_PAST = frozenset(
    "went came saw took gave got made said told knew thought found left felt kept began ran wrote spoke ate sat stood "
    "heard met paid sold sent built won lost held brought bought caught taught fell grew drew drove became chose led "
    "had did was".split()
)
_PARTICIPLES = frozenset(
    "been got gotten gone done had seen taken given known made said told thought found left felt kept begun written "
    "spoken eaten heard met paid sold sent built won lost held brought bought caught taught fallen grown chosen".split()
)
_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does"}
_SPELLED_OUT = {"'re": "are", "'ve": "have", "'ll": "will", "'m": "am"}


def her_is_possessive(before: str, after: Sequence[str]) -> bool | None:
    """From the lower-case words around `her` in its sentence; None where only the meaning could tell."""
    word = after[0] if after else ""
    if word == '"' or after[1:2] == ["-"]:
        return True if word != '"' else None if len(after) > 2 and after[1].isalpha() else False
    if not word[:1].isalnum() or word in _NEVER_OWNED:
        return False
    if word == "own" or before in PREPOSITIONS - {"to", "for"} or not before[:1].isalnum():
        return True
    if word.endswith("ly") and word not in _LY_NOT_ADVERBS:
        return None if len(after) > 1 and after[1].isalpha() and after[1] not in _NEVER_OWNED else False
    return None if word in _EITHER or before in _TAKES_TWO_OBJECTS else True


def spell_out(clitic: str, after: Sequence[str]) -> str | None:
    """The full verb for a contraction, or None where `'s` could be `is` or `has`."""
    verb, following = ([word for word in after if word not in _ADVERBS] + ["", ""])[:2]
    is_participle = verb in _PARTICIPLES or (verb.endswith("ed") and not verb.endswith("eed"))
    if clitic == "'d":
        return "had" if is_participle or verb == "better" else None if verb in ("come", "put", "run") else "would"
    if clitic == "'s":
        has = verb in ("been", "got", "had") or (is_participle and (following in DETERMINERS or following in PRONOUNS))
        return "has" if has else None if is_participle else "is"
    return _SPELLED_OUT[clitic]


def singular_verb(verb: str) -> str | None:
    """The verb after `they`, `I` or `you` once the subject is a singular name, or None if we can't be sure."""
    if (
        verb in MODALS
        or verb in _IRREGULAR_PAST
        or verb in ("is", "has")
        or (verb.endswith("ed") and not verb.endswith("eed"))
    ):
        return verb
    return _SINGULAR.get(verb)


def adverbs_before_verb(after: Sequence[str]) -> int:
    return next((index for index, word in enumerate(after) if word not in _ADVERBS), len(after))


def is_question_tag(before: Sequence[str], after: Sequence[str]) -> bool:
    """`..., isn't it?` takes only a pronoun."""
    verb = [word for word in before if word != "n't"][-2:]
    return len(verb) == 2 and verb[0] == "," and verb[1] in AUXILIARIES and after[:1] == ["?"]
