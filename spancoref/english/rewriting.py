"""Replace pronouns by the names of their clusters, and leave every other character as it was."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

from ..text.inputs import read_inputs
from ..text.mention import GENDERED, THIRD_PERSON, Kind, Mention
from ..text.passage import CLITIC, Passage, Span
from .grammar import her_is_possessive, her_may_be_object, is_pair, is_partitive, takes_only_a_pronoun
from .lexicon import AUXILIARIES, DETERMINERS, FUNCTION_WORDS, POSSESSIVE_MARKS, PREPOSITIONS, PRONOUNS
from .name_uses import opens_sentence
from .naming import copula_subject
from .phrases import describe, kind_of
from .verbs import adverbs_before_verb, has_second_verb, is_plain_verb, singular_verb, spell_out
from .word_lists import NEVER_NOUNS
from .wording import POSSESSIVES, Entity, Phrase, Reason, Wording

Edit = dict[str, Any]  # start, end, original, replacement, and the `source` mention's start and end

_ONLY_OF_SEVERAL = frozenset("all both each themselves ourselves".split())
_FILLERS = frozenset("a an the just like really only actually also worth , uh um".split())
_DO = frozenset("do does did done doing".split())
_CONTEXT = 7, 24  # words before and after a pronoun that its grammar may depend on


def rewrite_text(text: str, clusters: Iterable[Any], all_pronouns: bool = False) -> str:
    """Rewrite `text` by clusters of (start, end) characters, which may come from anywhere, or by those of a result."""
    if not isinstance(text, str):
        raise TypeError(f"`text` is a string, not a {type(text).__name__}.")
    if isinstance(clusters, Mapping):  # the whole result
        clusters = clusters["clusters"]
    listed = [list(cluster["mentions"] if isinstance(cluster, Mapping) else cluster) for cluster in clusters]
    inputs = read_inputs(text, None, None, [mention for cluster in listed for mention in cluster])
    passage, spans = inputs.passages[0], chain.from_iterable(inputs.mentions or ())
    mentions = [[describe(passage, span) for span in sorted(islice(spans, len(cluster)))] for cluster in listed]
    return apply_edits(text, Rewriter(passage, mentions, all_pronouns).edits())


def apply_edits(text: str, edits: Sequence[Edit], start: int = 0, end: int | None = None) -> str:
    """`text[start:end]` with the edits, which lie inside it."""
    parts, position = [], start
    for edit in edits:
        parts += [text[position : edit["start"]], edit["replacement"]]
        position = edit["end"]
    return "".join(parts) + text[position:end]


@dataclass
class Rewrite:
    edits: list[Edit] = field(default_factory=list)
    left: list[dict[str, Any]] = field(default_factory=list)  # the start, end, text and reason of each pronoun


class Pronoun(NamedTuple):
    span: Span  # of three words for `he or she`
    kind: Kind
    entity: Entity | None


class Rewriter:
    """Where the grammar is in doubt the pronoun stays, since a wrong replacement is worse than none."""

    def __init__(
        self,
        passage: Passage,
        clusters: Sequence[Sequence[Mention]],
        all_pronouns: bool = False,
        is_common_word: Callable[[str], bool] = lambda word: False,
        speakers: Mapping[int, Span] | None = None,
    ) -> None:
        self.passage = passage
        self.all_pronouns = all_pronouns
        self.wording = Wording(passage, clusters, is_common_word, speakers or {}, all_pronouns)
        self.lower = [word.lower() for word in passage.words]
        spans = self.wording.entity_of
        self.phrase_starts = {start for start, end in spans if end > start or self.lower[start] not in PRONOUNS}
        self.pronouns = list(self._find_pronouns())
        self.votes = Counter((p.entity, p.kind) for p in self.pronouns if p.span[0] == p.span[1])
        # What `she is Ann` and `we call her Ann` say of a pronoun, by its word.
        self.said_of = {span[0] - 1: span for span in spans if spans.get((span[0] - 1, span[0] - 1)) is spans[span]}
        self.said_of |= {word: span for span in spans if (word := copula_subject(passage, span)) is not None}

    def edits(self) -> list[Edit]:
        return self.rewrite().edits

    def rewrite(self, doubtful: Callable[[int], bool] = lambda word: False) -> Rewrite:
        """`doubtful` tells the pronouns that would have a name, if less sure links counted."""
        result = Rewrite()
        for pronoun in self.pronouns:
            start, end = self.passage.locate(pronoun.span)
            if result.edits and start < result.edits[-1]["end"]:
                continue
            edit = self.replace(pronoun)
            if isinstance(edit, Reason):
                reason = (
                    Reason.DOUBTFUL
                    if edit in (Reason.NO_NAME, Reason.NO_MENTION) and doubtful(pronoun.span[0])
                    else edit
                )
                result.left.append(
                    {"start": start, "end": end, "text": self.passage.text[start:end], "reason": reason.value}
                )
            else:
                result.edits.append(edit)
        return result

    def _find_pronouns(self) -> Iterator[Pronoun]:
        entity_of, words, last = self.wording.entity_of, self.passage.words, -1
        for word, lower in enumerate(self.lower):
            if lower not in PRONOUNS or word in self.passage.verbatim or word <= last:
                continue
            kind, first, last = kind_of(words[word : word + 1]), word, word
            entity = entity_of.get((word, word))
            for start in (word, word - 2):  # `s/he` starts before its pronoun
                if (
                    start >= 0
                    and (start == word or self.lower[start] == "s")
                    and is_pair(self.lower[start : start + 3])
                ):
                    spans = ((start, start + 2), (start, start), (start + 2, start + 2))
                    entities = [entity_of[span] for span in spans if span in entity_of]
                    named = [entity for entity in entities if entity.namings]
                    # A doubtful half stands in a cluster of its own with the same name, and is no second person.
                    if spans[0] in entity_of or len({own.namings[0].mention.span for own in named}) < 2:
                        first, last, entity = start, start + 2, next(iter(named or entities), None)
            is_reflexive = lower.endswith(("self", "selves"))
            if kind.is_pronoun and (self.all_pronouns or (kind in THIRD_PERSON and not is_reflexive)):
                yield Pronoun((first, last), kind, entity)

    def replace(self, pronoun: Pronoun) -> Edit | Reason:
        (first, last), kind, entity = pronoun
        before, after = self.around(pronoun.span)
        if entity is None and not self._is_speakers_own(first):
            return Reason.NO_MENTION
        possessive = self._is_possessive(pronoun.span)
        phrase = self.wording.phrase(first, entity, kind, bool(possessive))
        if isinstance(phrase, Reason):
            return phrase
        if self._stands_for_a_clause(pronoun):
            return Reason.NO_NAME
        if self._is_outvoted(pronoun):
            return Reason.DISAGREES
        if self._gives_the_name(last, phrase, after):
            return Reason.NAMES_ITSELF
        if self._is_in_compound(pronoun.span) or takes_only_a_pronoun(before, self.lower[last], after):
            return Reason.FIXED_PHRASE
        if self.lower[last] == "it" and not _DO.isdisjoint(before[-1:]) and _is_action(phrase):
            return Reason.FIXED_PHRASE
        if possessive is None:
            return Reason.GRAMMAR
        text = phrase.text
        if is_partitive(before) and not possessive and kind != Kind.NEUTER:
            if not phrase.is_plural or phrase.naming is None or phrase.naming.is_list:
                return Reason.FIXED_PHRASE
            text = re.sub(r"(?i)^(?:all|both) (?:of )?", "", text)
            is_definite = text.split()[0].lower() in DETERMINERS or self.wording.apostrophe in text
            text = text if is_definite else "the " + text
        change = self._with_verb(pronoun.span, phrase.is_plural)
        return Reason.VERB if change is None else self.edit((first, change[0]), phrase, text + change[1])

    def edit(self, span: Span, phrase: Phrase, text: str) -> Edit:
        """Put `text`, which begins with the phrase, in the place of these words."""
        word = self.passage.words[span[0]]
        is_named = word == "I" or (word.lower() not in PRONOUNS and word.lower() not in DETERMINERS)
        opens = opens_sentence(self.passage, span[0])
        if word[0].isupper() and (opens or not is_named) and not phrase.keeps_its_case:
            text = text[0].upper() + text[1:]
        if text.endswith(".") and self.lower[span[1] + 1 : span[1] + 2] == ["."]:
            text = text[:-1]
        start, end = self.passage.locate(span)
        source = dict(zip(("start", "end"), phrase.source, strict=True))
        return {
            "start": start,
            "end": end,
            "original": self.passage.text[start:end],
            "replacement": text,
            "source": source,
        }

    def around(self, span: Span) -> tuple[list[str], list[str]]:
        """The words before and after it in its sentence."""
        start, end = self.passage.sentence_ranges[self.passage.sentence_of[span[0]]]
        sides = range(max(start, span[0] - _CONTEXT[0]), span[0]), range(span[1] + 1, min(end, span[1] + _CONTEXT[1]))
        before, after = ([self.lower[word] for word in side if word not in self.passage.margins] for side in sides)
        return before, after

    def _is_speakers_own(self, word: int) -> bool:
        """`I` and `my` need no cluster where the speaker is known. `a mine` and `World War I` are no pronouns."""
        previous = self.passage.words[word - 1] if word else ""
        is_numeral = previous.istitle() and not opens_sentence(self.passage, word - 1)
        is_own = self.lower[word] in ("me", "my", "myself") or (self.passage.words[word] == "I" and not is_numeral)
        return is_own and self.passage.speaker_of(word) is not None

    def _stands_for_a_clause(self, pronoun: Pronoun) -> bool:
        """`It is clear that prices rose` holds the place of what follows, whatever else its cluster is called."""
        word, sentence_of = pronoun.span[0], self.passage.sentence_of
        if self.lower[word] != "it" or pronoun.entity is None:
            return False
        mentions = pronoun.entity.mentions
        later = bisect_right(mentions, word, key=lambda mention: mention.span[0])
        for start, end in (mention.span for mention in mentions[later : later + 1]):
            opens_clause = self.lower[start] in ("to", "whether") or "that" in self.lower[start - 1 : start + 1]
            is_first = self.lower[start] == "to" or all(mention.kind.is_pronoun for mention in mentions[:later])
            if sentence_of[start] == sentence_of[word] and opens_clause and is_first and end - start > 2:
                return True
        return False

    def _is_outvoted(self, pronoun: Pronoun) -> bool:
        """A `he` among many `she`s is a mistake in the cluster. A firm, though, is both `it` and `they`."""
        if pronoun.kind not in THIRD_PERSON or pronoun.span[0] < pronoun.span[1]:
            return False
        rivals = THIRD_PERSON if pronoun.kind in GENDERED else GENDERED
        return any(self.votes[pronoun.entity, kind] > self.votes[pronoun.entity, pronoun.kind] for kind in rivals)

    def _gives_the_name(self, word: int, phrase: Phrase, after: Sequence[str]) -> bool:
        """`She is Ann`, `her name is Ann`: with the name in its place the sentence would say nothing."""
        name = phrase.naming.head.lower() if phrase.naming else phrase.text.split()[0].lower()
        if (after[:1] == ["name"] and name in after[:6]) or (after[:1] in (["am"], ["'m"]) and name in after[1:3]):
            return True
        if after[:2] == ["would", "be"] and (name, "if") in pairwise(after[:7]):
            return True  # `it would be a great pity if`
        if after[:1] in (["is"], ["was"], ["'s"], ["are"], ["were"], ["'re"]) and name in after[1:8]:
            own = {part.lower() for part in phrase.naming.words} if phrase.naming else set()
            if _FILLERS.union(own).issuperset(after[1 : after.index(name)]):
                following = "".join(after[after.index(name) + 1 :][:1])
                if not following.isalpha() or following in FUNCTION_WORDS:
                    return following not in POSSESSIVE_MARKS  # `it's just a different style`
        span = self.said_of.get(word)
        if span is None or name not in self.lower[span[0] : span[1] + 1]:
            return False
        return (
            phrase.naming is None or phrase.naming.mention.span == span or span[1] - span[0] < len(phrase.naming.words)
        )

    def _is_in_compound(self, span: Span) -> bool:
        """`she-wolf`, `do-it-yourself`, `@her`."""
        (start, end), text = self.passage.locate(span), self.passage.text
        before, after = text[max(0, start - 2) : start].rjust(2), text[end : end + 2].ljust(2)
        is_joined = (before[1] in "-/" and before[0].isalpha()) or (after[0] in "-/=" and after[1].isalnum())
        return is_joined or before[1] in "@#$\\" or before[1].isalnum() and text[start].isalpha() or after[0].isdigit()

    def _is_possessive(self, span: Span) -> bool | None:
        if span[0] < span[1] or self.lower[span[0]] != "her":
            return not POSSESSIVES.isdisjoint(self.lower[span[0] : span[1] + 1])
        before, after = self.around(span)
        if after[:1] and after[0] in NEVER_NOUNS and is_plain_verb(after[0].removesuffix("s")) and after[0][-1] == "s":
            return False  # `all that we know of her comes from a will`
        by_grammar = her_is_possessive(previous := "".join(before[-1:]), after)
        if her_may_be_object(previous, after) or after[:1] in (["£"], ["$"], ["€"]):
            by_grammar = None
        if by_grammar is None and {span[0], span[0] + 1} & self.phrase_starts:
            return span[0] in self.phrase_starts  # which of `her flowers` and `flowers` is a mention
        return by_grammar

    def _with_verb(self, span: Span, is_plural: bool) -> tuple[int, str] | None:
        """Spell out a contraction, and make the verb agree where a singular name replaces `they`, `I` or `you`.

        Gives the last word to replace and what follows the name, or None if the verb can't be made to agree.
        """
        (before, after), word, pronoun = self.around(span), span[1], self.lower[span[1]]
        is_object = pronoun == "you" and (not after or not after[0][-1:].isalpha() or {*before[-1:]} & PREPOSITIONS)
        becomes_singular = pronoun == "i" or (pronoun in ("they", "we", "you") and not is_object and not is_plural)
        skipped = adverbs_before_verb(after)
        if becomes_singular and pronoun != "i" and not _ONLY_OF_SEVERAL.isdisjoint(after[: skipped + 3]):
            return None
        if after and CLITIC.match(after[0]) and after[0] != "n't":
            verb = spell_out(after[0], after[1:])
            if verb is None:
                return word, ""  # `the cook's gone` is as right, and as open, as `he's gone`
            agreeing = singular_verb(verb) if becomes_singular else verb
            return None if agreeing != verb and has_second_verb(after) else (word + 1, f" {agreeing}")
        if not becomes_singular:
            return word, ""
        auxiliary = [other for other in before[-2:] if other != "n't"][-1:]
        if auxiliary and auxiliary[0] in AUXILIARIES:  # a question
            return (word, "") if singular_verb(auxiliary[0]) == auxiliary[0] else None
        if pronoun == "i" and before[-1:] == ["and"] and before[-2:-1] != [","] and self._ends_phrase(word - 2):
            return word, ""  # `Ann and I are`
        place = word + 1 + skipped
        if skipped == len(after) or self.lower[place] != after[skipped]:
            return None
        verb = singular_verb(after[skipped], inflect=pronoun == "i")
        if verb == after[skipped]:
            return word, ""
        if verb is None or has_second_verb(after[skipped:]):
            return None
        return place, self.passage.text[self.passage.offsets[word][1] : self.passage.offsets[place][0]] + verb

    def _ends_phrase(self, word: int) -> bool:
        """Whether the clause begins with the short phrase that ends here."""
        before, _ = self.around((word + 1, word + 1))
        return len(before) <= 2 or before[-2] in (",", ":") or (before[-3] in (",", ":") and before[-2] in DETERMINERS)


def _is_action(phrase: Phrase) -> bool:
    """`do it` can't become `do winking`."""
    return phrase.text.split()[0].lower().endswith("ing")
