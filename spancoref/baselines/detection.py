"""Find mentions without a tagger: pronouns, names, and runs of words that may be nouns."""

from collections.abc import Iterable

from ..english.grammar import her_is_possessive
from ..english.lexicon import AUXILIARIES, DETERMINERS, FUNCTION_WORDS, POSSESSIVE_MARKS, PRONOUNS
from ..english.names import TITLES
from ..english.word_lists import AFTER_EMPTY_IT, FEMALE_NOUNS, MALE_NOUNS, NEVER_NOUNS, OTHER_PERSON_NOUNS, PLACE_NOUNS
from ..text.mention import Kind
from ..text.passage import Passage, Span
from .profiles import EntityType, Profile, profile, singular

_NOT_IN_PHRASES = FUNCTION_WORDS | AUXILIARIES | PRONOUNS.keys() | NEVER_NOUNS
_BEFORE_VERBS = AUXILIARIES | frozenset("to i we you he she it they who which not n't".split())
_KNOWN_NOUNS = MALE_NOUNS | FEMALE_NOUNS | OTHER_PERSON_NOUNS | PLACE_NOUNS
_LONGEST_RUN = 6  # words


def find_mentions(passage: Passage, only_people_and_places: bool = False) -> list[Profile]:
    vocabulary = set(passage.words)
    spans = {span for start, end in passage.sentence_ranges for span in _in_sentence(passage, start, end, vocabulary)}
    spans = {span for span in spans if passage.verbatim.isdisjoint(span)}
    profiles = [profile(passage, span) for span in sorted(spans)]
    return [found for found in profiles if not only_people_and_places or _is_person_or_place(found)]


def mentions_to_link(passage: Passage, scheme: str, given: Iterable[Span] | None) -> list[Profile]:
    """The caller's mentions, or else those found under `scheme`, in document order."""
    if given is None:
        return find_mentions(passage, only_people_and_places=scheme == "litbank")
    return [profile(passage, span) for span in sorted(set(given))]


def _is_person_or_place(mention: Profile) -> bool:
    if mention.kind.is_pronoun:
        return mention.kind != Kind.NEUTER
    return mention.category in (EntityType.PERSON, EntityType.PLACE) or (
        mention.category is None and mention.kind == Kind.NAME
    )


def _in_sentence(passage: Passage, start: int, end: int, vocabulary: set[str]) -> list[Span]:
    read = [index for index in range(start, end) if index not in passage.margins]
    words = ["`" if index in passage.verbatim else passage.words[index] for index in read]  # code ends a phrase
    lower = [word.lower() for word in words]
    # A capital says nothing where a sentence or a quotation opens, if the text also has the word without one.
    is_name = [
        word[:1].isupper()
        and lower[i] not in _NOT_IN_PHRASES
        and (lower[i].rstrip(".") in TITLES or lower[i] not in vocabulary or (i > 0 and words[i - 1] != '"'))
        for i, word in enumerate(words)
    ]
    phrases: list[Span] = []
    position = 0
    while position < len(words):
        determined = _is_determiner(lower, position)
        last = _run_end(lower, is_name, position + determined, determined)
        if last is None:
            position += 1
            continue
        follows_owner = bool(phrases) and lower[position - 1] in POSSESSIVE_MARKS and phrases[-1][1] == position - 2
        phrases.append((phrases[-1][0] if follows_owner else position, last))
        position = last + 1

    for index in reversed(range(len(phrases) - 1)):  # `the mayor` becomes `the mayor of York`
        (first, last), following = phrases[index], phrases[index + 1]
        if following[0] == last + 2 and lower[last + 1] == "of":
            phrases[index] = (first, following[1])
    pronouns = [(i, i) for i, word in enumerate(lower) if word in PRONOUNS and not _is_empty_it(lower, i)]
    return [(read[first], read[last]) for first, last in phrases + pronouns]


def _is_determiner(lower: list[str], index: int) -> bool:
    if lower[index] == "her":
        return her_is_possessive(lower[index - 1] if index else "", lower[index + 1 : index + 4]) is not False
    return lower[index] in DETERMINERS and lower[index] != "that"


def _run_end(lower: list[str], is_name: list[bool], first: int, determined: bool) -> int | None:
    """The last word of the nouns and adjectives that start at `first`."""
    if first >= len(lower) or (not determined and first and lower[first - 1] in _BEFORE_VERBS and not is_name[first]):
        return None
    last = None
    for index in range(first, min(first + _LONGEST_RUN, len(lower))):
        word, following = lower[index], lower[index + 1] if index + 1 < len(lower) else "."
        if word == "-" and last is not None and following.isalnum():
            continue
        if not is_name[index]:
            modifies = (determined and last is None) or lower[index - 1] == "-"
            is_verb = word.endswith(("ed", "ing", "ly")) or following in DETERMINERS or following in PRONOUNS
            ended = last is not None and (
                (is_name[last] and not determined)
                or (singular(lower[last]) != lower[last] or lower[last] in _KNOWN_NOUNS)
            )
            if not word[:1].isalnum() or word in _NOT_IN_PHRASES:
                break
            if not modifies and singular(word) not in _KNOWN_NOUNS and (is_verb or ended):
                break
        last = index
    return last


def _is_empty_it(lower: list[str], index: int) -> bool:
    following = [word for word in lower[index + 1 : index + 4] if word not in AUXILIARIES | {"'s", "not", "very"}]
    return lower[index] == "it" and bool(following) and following[0] in AFTER_EMPTY_IT
