"""Choose the mention that best names an entity, and the part of it that can stand in for a pronoun."""

from collections import Counter
from collections.abc import Sequence

from ..text.mention import Kind, Mention
from ..text.passage import Passage, Span
from .lexicon import AUXILIARIES, DETERMINERS, POSSESSIVE_MARKS, PREPOSITIONS, PRONOUNS, RELATIVES
from .phrases import kind_of

_LONGEST_NAME = 7  # words
_LONGEST_LIST = 12
_ASIDES = frozenset([",", "(", "[", ":", ";", "--", "—", "–"])
_COPULAS = frozenset("is was are were am be been being 's 're 'm became become becomes remains remained as".split())
_BETWEEN_COPULA_AND_PREDICATE = frozenset("not n't also still just now really only then always never".split())
_SUBJECTS = frozenset("i he she we they".split())
# A phrase that starts with one of these picks out nobody in particular, or is a clause.
_UNSPECIFIC = (
    RELATIVES - {"that"}
    | PREPOSITIONS
    | frozenset(
        "every each no any either neither nobody none nothing anybody anyone anything everybody everyone everything "
        "somebody someone something whoever whatever what how why if whether there here such many most few".split()
    )
)
_NAMES_NOTHING = DETERMINERS | frozenset("one ones other others thing things two three".split())


def core_of(passage: Passage, mention: Mention) -> Span | None:
    """The mention less its asides and relative clauses, or None if it isn't a short phrase that names something."""
    start, end = mention.span
    words = passage.words
    if mention.kind.is_pronoun:  # half of a novel's mentions
        return None
    while start < end and words[start] in ('"', "'", "_", "*"):
        start += 1
    phrase = words[start : end + 1]
    is_list = "," in phrase and "and" in phrase[-4:] and len(phrase) <= _LONGEST_LIST and not RELATIVES & set(phrase)
    for index in range(start + 1, end + 1):
        word = words[index]
        is_dash = word == "-" and passage.spaces[index]
        if word in RELATIVES or word in _SUBJECTS or is_dash or (word in _ASIDES and not (is_list and word == ",")):
            end = index - 1
            break
    if end - start >= _LONGEST_NAME and not is_list:
        end = next((index - 1 for index in range(start + 1, end + 1) if words[index] in PREPOSITIONS), end)
    quotes_inside = words[start : end + 1].count('"')
    while end > start and (
        words[end] in POSSESSIVE_MARKS or words[end] in PREPOSITIONS or not _has_letters(words[end])
    ):
        if words[end] == '"' and quotes_inside == 2:
            break
        end -= 1

    lower = [word.lower() for word in words[start : end + 1]]
    is_name = kind_of(words[start : end + 1]) == Kind.NAME
    is_clause = any(word in AUXILIARIES or word in _SUBJECTS or word == "n't" for word in words[start : end + 1])
    is_verb = len(lower) == 1 and not is_name and lower[0].endswith(("ed", "ing"))
    unspecific = (
        lower[0] in _UNSPECIFIC or lower[0] in _SUBJECTS or lower[-1] in _NAMES_NOTHING or lower[-1] in PRONOUNS
    )
    if kind_of(words[start : end + 1]).is_pronoun or is_clause or is_verb or not _has_letters(words[end]):
        return None
    if (unspecific and words[end] not in ("US", "IT")) or len(lower) > (_LONGEST_LIST if is_list else _LONGEST_NAME):
        return None
    return start, end


def _has_letters(word: str) -> bool:
    return any(map(str.isalnum, word))


def copula_subject(passage: Passage, span: Span) -> int | None:
    """For `a doctor` in `she is a doctor`, the word before the verb; None for a mention that is no predicate."""
    verb = span[0] - 1
    while verb > 0 and passage.words[verb] in _BETWEEN_COPULA_AND_PREDICATE:
        verb -= 1
    if verb < 1 or passage.words[verb] not in _COPULAS or passage.words[verb - 1].lower() == "there":
        return None
    return verb - 1


def best_name(passage: Passage, cluster: Sequence[Mention]) -> tuple[Span, Span] | None:
    """The mention that names the cluster, and its core: a proper name, or else the first description."""
    cores = {mention.span: core for mention in cluster if (core := core_of(passage, mention))}
    words = {span: tuple(passage.words[start : end + 1]) for span, (start, end) in cores.items()}
    names = [span for span in cores if kind_of(words[span]) == Kind.NAME]
    if names:
        # A stray mention can't outvote the rest; `Ada Lovelace` then stands for all the `Ada`s.
        commonest = Counter(words[span] for span in names).most_common(1)[0][0]
        fuller = (s for s in names if set(commonest) <= set(words[s]) and all(w[:1].isupper() for w in words[s]))
        span = next((s for s in fuller if len(words[s]) <= 4), None) or next(s for s in names if words[s] == commonest)
        return span, cores[span]
    # A predicate says what something is like: `the doctor is a doctor` would help nobody.
    return next(((span, core) for span, core in cores.items() if copula_subject(passage, span) is None), None)


def representative(passage: Passage, cluster: Sequence[Mention]) -> Span:
    if len(cluster) > 1 and (name := best_name(passage, cluster)):
        return name[0]
    return next((mention for mention in cluster if not mention.kind.is_pronoun), cluster[0]).span
