"""Cut a mention down to the part that identifies its entity."""

from collections.abc import Sequence
from typing import NamedTuple

from ..text.mention import Mention
from ..text.passage import Passage, Span
from .grammar import is_pair
from .lexicon import (
    AUXILIARIES,
    CLAUSE_OPENERS,
    DETERMINERS,
    FUNCTION_WORDS,
    MODALS,
    POSSESSIVE_MARKS,
    PREPOSITIONS,
    PRONOUNS,
    RELATIVES,
)
from .nouns import PERSON_NOUNS, is_adjective, is_number
from .phrases import head_index, is_plural, kind_of
from .verbs import is_adverb, is_gerund, is_participle, is_past, is_plain_verb
from .word_lists import NEVER_NOUNS, SPEECH_VERBS

LONGEST_CORE = 7  # words
_LONGEST_LIST = 12
_LONGEST_READ = 40  # words of a mention; what identifies it comes sooner
_ASIDES = frozenset([",", "(", "[", ":", ";", "--", "—", "–", "...", "…", "|"])
_UNREAD = frozenset(["*", "_", "]", "uh", "um"])
_FOCUS = frozenset("only just even also especially particularly mainly mostly maybe perhaps".split())
_SUBJECTS = frozenset("i he she we they".split())
_LINKS = PREPOSITIONS | frozenset(
    "including regarding concerning inside outside above below beside per via throughout despite such than".split()
)
_OPENS_CLAUSE = RELATIVES | frozenset("because if whether while although unless why how what".split())
_PARTICLES = frozenset("out up down off back over right here there today yesterday tonight".split())
_LEAD_ON = frozenset(  # to a preposition
    "responsible available necessary able due coming going living working belonging relating leading waiting".split()
)
_REFLEXIVES = frozenset(word for word in PRONOUNS if word.endswith(("self", "selves")))
# Nouns that say nothing without their `of`.
_NEED_COMPLEMENT = frozenset(
    "one some lot lots kind kinds sort sorts type types part parts number couple bunch rest most many all each piece "
    "pair series set amount majority half percent % variety range form member members end top side use lack".split()
)


class Part(NamedTuple):
    """A word of a name. A piece of code or an address is one part, and reads as a proper name."""

    word: str
    span: Span
    is_code: bool = False


def core_parts(passage: Passage, mention: Mention, may_be_list: bool = True) -> list[Part]:
    """The mention less its asides, relative clauses and markup; empty for a pronoun or a clause."""
    if mention.kind.is_pronoun:  # half of a novel's mentions
        return []
    parts = _read(passage, mention.span)
    while parts and parts[0].word in ('"', "'", "(", "-", *_ASIDES):
        if parts.pop(0).word == "'":
            parts = [part for part in parts if part.word != "'"]
    if len(parts) > 1 and parts[0].word.lower() in _FOCUS and not is_number(parts[1].word.lower()):
        parts = parts[parts[0].word.islower() or parts[1].word in DETERMINERS :]
    parts = _without_false_start(parts)
    words = [part.word for part in parts]
    if is_pair([word.lower() for word in words[:4]]):
        return []
    if is_defined_by_clause(words):
        is_short = len(words) <= _LONGEST_LIST and _ASIDES.isdisjoint(words)
        return parts[: len(_trim(words))] if is_short else []
    is_list = may_be_list and _is_list(words)
    end = len(words) if is_list else _find_aside(passage, parts, mention.head)
    end = _find_modifying_verb(words[:end])
    if words and words[0].lower() == "that" and (AUXILIARIES & set(words[:end]) or DETERMINERS & set(words[1:2])):
        return []  # `that the plan would fail`
    if _has_infinitive(words) or _has_auxiliary(words[:end]) or _is_verb_phrase(passage, mention.span[0], words, end):
        return []
    if words[end : end + 1] == ["it"] and end > 2 and words[end - 2] == "to":
        end -= 2  # `the money | to rebuild it`
    if not is_list:
        end = _shorten(words[:end])
    words = _trim(words[:end])
    if words and len(parts) > len(words) + 1 and _is_stump(words, parts[len(words)].word):
        return []
    if not words or _is_clause(words) or _is_sentence(passage, mention.span) or kind_of(words).is_pronoun:
        return []
    return parts[: len(words)]


def is_defined_by_clause(words: Sequence[str]) -> bool:
    """`the one who rang` is nobody without its clause."""
    return len(words) > 3 and words[0].lower() == "the" and words[1] in ("one", "ones") and words[2] in RELATIVES


def head_of(words: Sequence[str]) -> str:
    """The noun that a core is about."""
    phrase = words[: next(iter(_links(words)), len(words))]
    if "-" in phrase[1:-1]:  # `sons-in-law` and `passers-by`, but `in-laws`
        for index in range(1, len(phrase) - 1):
            if (
                phrase[index] == "-"
                and is_plural(phrase[index - 1 : index])
                and phrase[index + 1] in _LINKS | _PARTICLES
            ):
                return phrase[index - 1]
        phrase = [word for word in phrase if word not in _LINKS] or phrase
    return phrase[head_index(phrase)]


def without_place(parts: Sequence[Part]) -> Sequence[Part]:
    """`the man` for `the man in the car`, which takes `'s` badly. `the chief of staff` takes it well."""
    words = [part.word for part in parts]

    def can_go(link: int) -> bool:
        noun, following = words[link - 1], "".join(words[link + 1 : link + 2])
        is_phrase = following in DETERMINERS or not following.islower()
        return words[link] != "of" or (is_phrase and noun.islower() and not _needs_complement(noun))

    cut = next(filter(can_go, _links(words)), len(words))
    is_title = all(word[0].isupper() or word in FUNCTION_WORDS or not word.isalpha() for word in words)
    return parts if is_title or cut == len(words) else parts[: len(_trim(words[:cut]))] or parts


def _needs_complement(noun: str) -> bool:
    return noun.lower() in _NEED_COMPLEMENT or is_number(noun.lower())


def _without_false_start(parts: list[Part]) -> list[Part]:
    """`the first painting` for `the the f- first painting`."""
    parts = [part for part in parts if not (part.word.endswith("-") and part.word[:-1].isalpha() and part != parts[-1])]
    start = 0
    for index, part in enumerate(parts):
        if part.word.lower() not in DETERMINERS:
            break
        if index and parts[index - 1].word.lower() not in ("all", "both", "that"):
            start = index
    return parts[start:]


def _read(passage: Passage, span: Span) -> list[Part]:
    """The words without quote marks, emphasis, hesitations, tags and the targets of links."""
    words, parts = passage.words, []
    index, stop = span[0], min(span[1] + 1, span[0] + _LONGEST_READ)
    while index < stop:
        last, word = index, words[index]
        if index in passage.code:
            if (last := passage.code[index]) > span[1]:
                return []
            parts.append(Part("Code", (index, last), is_code=True))
        elif word == "like" and parts and parts[-1].word.lower() in DETERMINERS - {"some", "any", "that", "this"}:
            pass  # `my like cough`
        elif word[0] == "`":
            return []  # the mention starts inside code
        elif index in passage.verbatim and index not in passage.margins:
            while last < span[1] and last + 1 in passage.verbatim and not _ends_run(passage, word, last):
                last += 1
            if parts and parts[-1].word == "(" and words[index - 2] == "]":
                parts.pop()
                last += 1
            elif word != "<":
                parts.append(Part("Code", (index, last), is_code=True))
        elif not (index in passage.margins or word in _UNREAD or (word == "[" and _opens_link(words, index))):
            parts.append(Part(word, (index, index)))
        index = last + 1
    return parts


def _ends_run(passage: Passage, first_word: str, last: int) -> bool:
    return passage.words[last] == ">" if first_word == "<" else passage.spaces[last + 1]


def _opens_link(words: Sequence[str], index: int) -> bool:
    ahead = words[index : index + _LONGEST_READ]
    return "]" in ahead[:-1] and ahead[ahead.index("]") + 1] in ("(", "[")


def _is_list(words: Sequence[str]) -> bool:
    """`Tom, Ida and Sam`, but not `Tom, a cook and writer`."""
    if "," not in words or "and" not in words[words.index(",") :] or len(words) > _LONGEST_LIST:
        return False
    second = words[words.index(",") + 1]
    if (_OPENS_CLAUSE | _ASIDES - {","}) & set(words) or second in _LINKS or is_participle(second):
        return False
    return not (second in ("a", "an") and words[0].lower() not in ("a", "an"))


def _find_aside(passage: Passage, parts: Sequence[Part], head: int) -> int:
    """Where an aside or a relative clause begins."""
    words = [part.word for part in parts]
    for index in range(1, len(words)):
        word, previous = words[index], words[index - 1]
        following = words[index + 1] if index + 1 < len(words) else ""
        if word == ",":  # `a tall, thin man`
            goes_on = following.isalpha() and following.islower() and following not in FUNCTION_WORDS
            is_item = following == "and" and words[index + 2 : index + 3] == [words[0].lower()]  # `a man, and a boy`
            if parts[index].span[0] < head or is_item or (goes_on and previous.islower() and is_adjective(previous)):
                continue
        is_spaced = passage.spaces[parts[index].span[0]]
        if word in ("-", "–") and not is_spaced and following:
            continue
        is_object = previous in _LINKS or previous in ("and", "or", "-")
        is_subject = (
            word in _SUBJECTS or word in ("you", "it") or (word == "I" and previous.islower())
        ) and not is_object
        opens_clause = word in _OPENS_CLAUSE and not (word == "that" and is_object and following)
        if word in _ASIDES or word == "-" or opens_clause or is_subject or (word in _REFLEXIVES and not is_object):
            return index
    return len(words)


def _find_modifying_verb(words: Sequence[str]) -> int:
    """Where a clause without a relative word begins: `a report | published in May`, `people | living there`."""
    for index in range(1, len(words) - 1):
        word, previous, following = words[index], words[index - 1].lower(), words[index + 1]
        follows_noun = previous.isalnum() and previous not in FUNCTION_WORDS and previous not in AUXILIARIES
        if not (word.islower() and follows_noun) or is_adjective(previous) or is_number(previous):
            continue
        goes_on = following in _LINKS - {"of"} or following in _PARTICLES
        if word.endswith("ing") and len(word) > 5 and (following in DETERMINERS or following in PRONOUNS):
            return index
        if word.endswith("ing") and goes_on and is_plural([previous]):
            return index
        if word in ("called", "named", "titled", "entitled") or (is_participle(word) and goes_on):
            return index
    return len(words)


def _links(words: Sequence[str]) -> list[int]:
    """Where prepositions stand, but not those of `state-of-the-art` or `about sixty`."""
    padded = [*words, ""]
    return [
        index
        for index in range(1, len(words))
        if words[index] in _LINKS
        and "-" not in (words[index - 1], padded[index + 1])
        and words[index - 1].lower() not in ("more", "less", "fewer", "up", *DETERMINERS - _NEED_COMPLEMENT)
    ]


def _shorten(words: Sequence[str]) -> int:
    """A long phrase loses what follows its noun, but last of all an `of`."""
    if sum(word[0].isalnum() for word in words) <= LONGEST_CORE:
        return len(words)
    cuts = [index for index in _links(words) if words[index] != "of" or not _needs_complement(words[index - 1])]
    others = [index for index in cuts if words[index] != "of"]
    if others and others[0] <= LONGEST_CORE:
        return others[0]
    return max((index for index in cuts if index <= LONGEST_CORE), default=cuts[0] if cuts else len(words))


def _trim(words: list[str]) -> list[str]:
    """Without what a cut leaves dangling."""
    while len(words) > 1:
        last = words[-1]
        is_noun = not is_adjective(words[-2]) and words[-2].lower() not in FUNCTION_WORDS
        follows_noun = is_noun and (len(words) > 2 or last in _LEAD_ON)
        closes_quotation = last == '"' and words.count('"') == 2
        is_mark = not any(map(str.isalnum, last)) and last not in ("%", "+", "#") and not closes_quotation
        is_stray = (
            last in _LINKS
            or last in ("and", "or", "but", "far", "next")
            or (last in _PARTICLES | _LEAD_ON and follows_noun)
        )
        is_stray = is_stray or (last.islower() and is_adverb(last) and words[-2].lower() not in DETERMINERS)
        if not (is_mark or last in POSSESSIVE_MARKS or (is_stray and words[-2] != "-")):  # `a passer-by`
            break
        words = words[:-1]
    return words if words and words.count('"') % 2 == 0 and any(map(str.isalnum, "".join(words))) else []


def _is_stump(words: Sequence[str], following: str) -> bool:
    """Whether a cut before `following` left no noun phrase: `open | , fresh wines`, `Bo saying | , go`, `tell | if`."""
    last = words[-1]
    if len(words) == 1:
        return last.islower() and (is_adjective(last) or following in _OPENS_CLAUSE - RELATIVES or last in NEVER_NOUNS)
    is_subject = words[-2].lower() in PERSON_NOUNS or is_plural(words[-2:-1]) or words[-2].istitle()
    return last.endswith("ing") and last.islower() and (last in NEVER_NOUNS or (is_subject and is_gerund(last)))


def _has_infinitive(words: Sequence[str]) -> bool:
    """`Peru to raise its taxes` is an event, and not Peru."""
    subject = words[: words.index("to")] if "to" in words[:-2] else []
    verb = words[len(subject) + 1] if subject else ""
    is_name = all(word.istitle() and word.lower() not in DETERMINERS for word in subject)
    return is_name and verb.islower() and verb not in DETERMINERS and not DETERMINERS.isdisjoint(words[len(subject) :])


def _has_auxiliary(words: Sequence[str]) -> bool:
    for previous, word in zip(["", *words], words, strict=False):
        is_noun = previous.lower() in DETERMINERS - {"that", "this"} or previous in POSSESSIVE_MARKS  # `the will`
        is_contracted = word == "'s" and previous.lower() in ("that", "it", "there", "what", "he", "she")
        if word == "n't" or is_contracted or (word in AUXILIARIES and not is_noun):
            return True
    return len(words) == 1 and words[0].istitle() and words[0].lower() in AUXILIARIES - MODALS  # `Is | that right`


def _is_verb_phrase(passage: Passage, start: int, words: Sequence[str], end: int) -> bool:
    """`lie` in `they lie`, `try it`, `roll up the leaf`. The core would end at `end`."""
    if not words or not words[0].islower() or words[0] in FUNCTION_WORDS or is_plural(words[:1]):
        return False
    opener, previous = ["", "", *(word.lower() for word in passage.words[max(start - 2, 0) : start])][-2:]
    is_subject = previous in _SUBJECTS or (previous == "you" and opener in CLAUSE_OPENERS - PREPOSITIONS)
    if is_subject and passage.sentence_of[start - 1] == passage.sentence_of[start] and not words[0].endswith("ing"):
        return True
    has_object = (end == 1 and words[1:2] == ["it"] and is_plain_verb(words[0])) or (
        end > 2 and words[1] in ("up", "out") and words[2] in DETERMINERS and not words[0].endswith("ing")
    )
    return has_object


def _is_clause(words: Sequence[str]) -> bool:
    first, last = words[0].lower(), words[-1]
    if first in _SUBJECTS and words[1:2] != ["and"] or first in ("it", "you", "there", "to") and words[0] != "IT":
        return True
    if is_plain_verb(words[0]) and not (_PARTICLES | {"to"}).isdisjoint(words[1:2]):
        return True  # `work out`
    if last.endswith("-") or (len(words) > 2 and is_adverb(words[-2]) and is_adjective(last)):
        return True  # speech that breaks off
    for previous, word in zip(["", *words], words, strict=False):
        has_object = word in DETERMINERS or word in ("it", "him", "them", "me", "us")
        may_precede = previous.lower() in _LINKS | DETERMINERS | _PARTICLES | {"", "and", "or", ",", "-", '"', "half"}
        if (
            has_object
            and previous.islower()
            and not may_precede
            and not (previous == words[0] and first.endswith("ing"))
        ):
            return True
    if first in DETERMINERS and len(words) > 3 and words[1].endswith("ing") and words[2] in DETERMINERS:
        return True  # `the building a house`
    follows_noun = len(words) == 1 or not (words[-2].lower() in FUNCTION_WORDS or is_adjective(words[-2]))
    return last.islower() and follows_noun and (is_past(last) or last in SPEECH_VERBS or last in ("thinks", "knows"))


def _is_sentence(passage: Passage, span: Span) -> bool:
    """Whether the mention is a whole sentence with a verb, which no cut can make a name."""
    start, end = passage.sentence_ranges[passage.sentence_of[span[0]]]
    if span[0] != start or span[1] < end - 2 or passage.words[end - 1] != "." or span[1] - span[0] < 2:
        return False
    words = passage.words[start : min(end, start + _LONGEST_READ)]
    words = words[: next((index for index, word in enumerate(words) if word in RELATIVES), len(words))]
    return any(is_past(word) or word in AUXILIARIES or is_plain_verb(word.removesuffix("s")) for word in words[1:])
