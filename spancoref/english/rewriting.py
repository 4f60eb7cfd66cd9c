"""Replace pronouns by the names of their clusters, and leave every other character as it was."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any

from ..text.inputs import words_of
from ..text.mention import Kind, Mention
from ..text.passage import CLITIC, Offsets, Passage, Span
from ..text.words import split_text
from .grammar import adverbs_before_verb, her_is_possessive, is_question_tag, singular_verb, spell_out
from .lexicon import AUXILIARIES, DETERMINERS, POSSESSIVE_MARKS, PREPOSITIONS, PRONOUNS
from .naming import best_name, copula_subject
from .phrases import describe, head_index, is_plural

Edit = dict[str, Any]  # start, end, original, replacement, and the `source` mention's start and end

_POSSESSIVES = frozenset("his hers its their theirs my mine our ours your yours".split())
_THIRD_PERSON = (Kind.MASCULINE, Kind.FEMININE, Kind.NEUTER, Kind.PLURAL)
_NUMBERS = frozenset("two three four five six seven eight nine ten eleven twelve".split())
_DEFINITE = {"a": "the", "an": "the", "some": "the", "another": "the other", "one": "the"}


def rewrite_text(text: str, clusters: Sequence[Sequence[Offsets]], all_pronouns: bool = False) -> str:
    """Rewrite `text` by clusters of (start, end) characters, which may come from anywhere."""
    passage = split_text(text, word_breaks=[edge for cluster in clusters for bounds in cluster for edge in bounds])
    mentions = [[describe(passage, words_of(passage, bounds)) for bounds in sorted(cluster)] for cluster in clusters]
    return apply_edits(text, Rewriter(passage, mentions, all_pronouns).edits())


def apply_edits(text: str, edits: Sequence[Edit]) -> str:
    parts, position = [], 0
    for edit in edits:
        parts += [text[position : edit["start"]], edit["replacement"]]
        position = edit["end"]
    return "".join(parts) + text[position:]


class Rewriter:
    """Where the grammar is in doubt the pronoun stays, since a wrong replacement is worse than none."""

    def __init__(
        self,
        passage: Passage,
        clusters: Sequence[Sequence[Mention]],
        all_pronouns: bool = False,
        is_common_word: Callable[[str], bool] = lambda word: False,
    ) -> None:
        self.passage = passage
        self.all_pronouns = all_pronouns
        self.is_common_word = is_common_word
        self.lower = [word.lower() for word in passage.words]
        self.apostrophe = "’" if passage.text.count("’") > passage.text.count("'") else "'"
        self.phrase_starts = {m.span[0] for cluster in clusters for m in cluster if m.span[1] > m.span[0]}
        self.mid_sentence_words = {word for i, word in enumerate(passage.words) if not self._opens_sentence(i)}
        self.names: dict[int, tuple[Span, Span]] = {}  # the naming mention and its core, by the pronoun's word
        for cluster in clusters:
            self._add_cluster(cluster)

    def _add_cluster(self, cluster: Sequence[Mention]) -> None:
        pronouns = {m.head: m.kind for m in cluster if m.kind.is_pronoun and m.span[0] == m.span[1]}
        pronouns = {word: kind for word, kind in pronouns.items() if word not in self.passage.verbatim}
        if not pronouns or not (name := best_name(self.passage, cluster)):
            return
        # A `he` among many `she`s is a mistake in the cluster.
        kinds = Counter(pronouns.values())
        commonest = max(kinds[kind] for kind in _THIRD_PERSON)
        for word, kind in pronouns.items():
            in_default = kind in _THIRD_PERSON and not self.lower[word].endswith(("self", "selves"))
            outvoted = kind in _THIRD_PERSON and kinds[kind] < commonest
            if (in_default or self.all_pronouns) and not outvoted and copula_subject(self.passage, name[0]) != word:
                self.names[word] = name

    def edits(self) -> list[Edit]:
        edits = []
        for word in sorted(self.names):
            if change := self._change(word):
                (start, end), replacement = self.passage.locate((word, change[0])), change[1]
                source = dict(zip(("start", "end"), self.passage.locate(self.names[word][0]), strict=True))
                original = self.passage.text[start:end]
                edits.append(
                    {"start": start, "end": end, "original": original, "replacement": replacement, "source": source}
                )
        return edits

    def _around(self, word: int) -> tuple[list[str], list[str]]:
        start, end = self.passage.sentence_ranges[self.passage.sentence_of[word]]
        return self.lower[max(start, word - 3) : word], self.lower[word + 1 : min(end, word + 7)]

    def _opens_sentence(self, word: int) -> bool:
        before, _ = self._around(word)
        return not any(other[:1].isalnum() for other in before) or before[-1] in ('"', ":")

    def _change(self, word: int) -> tuple[int, str] | None:
        """The last word to replace, and the replacement."""
        before, after = self._around(word)
        offsets, text = self.passage.offsets, self.passage.text
        touching = text[offsets[word][0] - 1 : offsets[word][0]] + text[offsets[word][1] : offsets[word][1] + 2]
        in_compound = "/" in touching[:2] or (touching[1:2] == "-" and touching[2:].isalpha())  # `he/she`, `she-wolf`
        if in_compound or after[:1] in (["who"], ["whom"]) or is_question_tag(before, after):
            return None
        phrase = self._phrase(word, ())
        if phrase is None:
            return None
        first_word = phrase.split()[0]
        if self.passage.words[word][0].isupper() and (self.lower[word] != "i" or self._opens_sentence(word)):
            phrase = phrase[0].upper() + phrase[1:] if first_word.islower() else phrase  # not `eBay`
        if phrase.endswith(".") and after[:1] == ["."]:
            phrase = phrase[:-1]
        return self._with_verb(word, phrase)

    def _with_verb(self, word: int, phrase: str) -> tuple[int, str] | None:
        """Spell out a contraction, and make the verb agree where a singular name replaces `they`, `I` or `you`."""
        before, after = self._around(word)
        start, end = self.names[word][1]
        is_object = self.lower[word] == "you" and (
            not after or not after[0][-1:].isalpha() or before[-1:] and before[-1] in PREPOSITIONS
        )
        takes_plural_verb = self.lower[word] in ("they", "i", "we", "you") and not is_object
        becomes_singular = takes_plural_verb and (
            self.lower[word] == "i" or not is_plural(self.passage.words[start : end + 1])
        )
        if after and CLITIC.match(after[0]) and after[0] != "n't":
            verb = spell_out(after[0], after[1:])
            if verb is None:
                return word, phrase  # `the cook's gone` is as right, and as open, as `he's gone`
            return word + 1, f"{phrase} {singular_verb(verb) if becomes_singular else verb}"
        if not becomes_singular:
            return word, phrase
        skipped = adverbs_before_verb(after)
        inverted = any(other in AUXILIARIES and singular_verb(other) != other for other in before[-2:])
        verb = None if inverted or skipped == len(after) else singular_verb(after[skipped])
        if verb is None or verb == after[skipped]:
            return (word, phrase) if verb else None
        offsets = self.passage.offsets
        return word + 1 + skipped, phrase + self.passage.text[offsets[word][1] : offsets[word + 1 + skipped][0]] + verb

    def _phrase(self, word: int, inside: Collection[int]) -> str | None:
        """The name for the pronoun at `word`, in its case. `inside` are the pronouns whose names contain it."""
        start, end = self.names[word][1]
        possessive = self._is_possessive(word)
        if possessive is None or start <= word <= end or word in inside or len(inside) > 2:
            return None
        parts = []
        for index in range(start, end + 1):
            if index in self.passage.margins:
                continue
            part = self.passage.slice((index, index))
            if index in self.names:
                part = self._phrase(index, [*inside, word]) or part
            elif PRONOUNS.get(self.lower[index], Kind.NOUN) <= Kind.SECOND and not self._same_voice(index, word):
                return None  # one speaker's `my sister` is another's `your sister`
            if index == start and part == self.passage.slice((index, index)):
                part = self._first_word(start, end, PRONOUNS[self.lower[word]])
            spaced = index > start and self.passage.offsets[index][0] > self.passage.offsets[index - 1][1]
            parts.append(" " * (spaced and self.lower[index] not in POSSESSIVE_MARKS) + part)
        phrase = "".join(parts)
        if not possessive:
            return phrase
        is_person = PRONOUNS[self.lower[word]] in (Kind.MASCULINE, Kind.FEMININE, Kind.FIRST_SINGULAR)
        bare = phrase.endswith("s") and not is_person and is_plural([self.passage.words[end]])
        return phrase + self.apostrophe + "s" * (not bare)

    def _is_possessive(self, word: int) -> bool | None:
        if self.lower[word] != "her":
            return self.lower[word] in _POSSESSIVES
        before, after = self._around(word)
        by_grammar = her_is_possessive(before[-1] if before else "", after)
        return True if by_grammar is None and word in self.phrase_starts else by_grammar  # `her herbs` is a mention

    def _same_voice(self, first: int, second: int) -> bool:
        quotations = self.passage.quotation_of
        return quotations[first] == quotations[second] and self.passage.speaker_of(first) == self.passage.speaker_of(
            second
        )

    def _first_word(self, start: int, end: int, pronoun: Kind) -> str:
        """The phrase's first word as it would stand mid-sentence, on a second mention."""
        word, lower = self.passage.slice((start, start)), self.lower[start]
        if start < end and lower in _DEFINITE and (word == lower or self._opens_sentence(start)):
            return _DEFINITE[lower]
        if start < end and lower in _NUMBERS and self.passage.words[end].islower():
            return f"the {lower}"
        if not (self._opens_sentence(start) and word == word.capitalize()):
            return word
        if lower in DETERMINERS:
            return lower
        # Only the sentence's start made it a capital, unless it is a name.
        is_head = head_index(self.passage.words[start : end + 1]) == 0
        names_person = is_head and pronoun in (Kind.MASCULINE, Kind.FEMININE)
        name_goes_on = start < end and (
            self.passage.words[start + 1][0].isupper() or self.lower[start + 1] in ("'s", "and")
        )
        if names_person or name_goes_on or self.passage.words[start] in self.mid_sentence_words:
            return word
        return word.lower() if lower in self.mid_sentence_words or self.is_common_word(lower) else word
