"""Make each chunk of a text read alone: an entity's first mention in it becomes its full name."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from ..text.mention import Kind, Mention
from ..text.passage import Offsets, Span
from .cores import core_parts
from .lexicon import AUXILIARIES, DETERMINERS, FUNCTION_WORDS, POSSESSIVE_MARKS, PRONOUNS
from .naming import Naming, extends, is_predicate
from .nouns import is_adjective
from .rewriting import Edit, Pronoun, Rewriter
from .verbs import is_adverb, is_past
from .wording import Entity, Phrase, Reason

_NEAR = 60  # words
_POINTS_BACK = ("the", "this", "that", "these", "those")
_BETWEEN_APPOSITIVES = frozenset(
    [",", "(", ":", "-", "--", "—", "–", '"', "or", "called", "named", "known", "as", "of"]
)


class ChunkRewriter:
    def __init__(self, rewriter: Rewriter) -> None:
        self.rewriter = rewriter
        self.passage, self.wording = rewriter.passage, rewriter.wording
        mentions: list[tuple[Mention | Pronoun, Entity | None]] = [(p, p.entity) for p in rewriter.pronouns]
        mentions += [(m, e) for e in self.wording.entities for m in e.mentions if not m.kind.is_pronoun]
        self.mentions = sorted(mentions, key=lambda pair: (pair[0].span[0], -pair[0].span[1]))
        self.starts = [self.passage.offsets[mention.span[0]][0] for mention, _ in self.mentions]
        self.edges: defaultdict[int, list[Entity]] = defaultdict(list)  # whose mentions start or end at a word
        self.ends_beyond: dict[int, int] = {}  # the end of the longest mention that starts at a word
        for span, entity in self.wording.entity_of.items():
            self.edges[span[0]].append(entity)
            self.edges[span[1]].append(entity)
            self.ends_beyond[span[0]] = max(span[1], self.ends_beyond.get(span[0], 0))

    def edits(self, chunk: Offsets) -> list[Edit]:
        edits: list[Edit] = []
        known: set[object] = set()  # the entities that the chunk has named so far
        for mention, entity in self._mentions_in(chunk):
            key = entity or self.passage.speaker_of(mention.span[0])
            if key in known or (edits and self.passage.offsets[mention.span[0]][0] < edits[-1]["end"]):
                continue
            if isinstance(mention, Pronoun):
                edit = self.rewriter.replace(mention)
                if isinstance(edit, Reason) or edit["end"] > chunk[1]:
                    continue
                edits.append(edit)
            elif entity and (fuller := self._fuller_name(mention, entity, chunk)):
                edits.append(fuller)
            elif entity and entity.namings and entity.namings[0].is_proper and mention.kind != Kind.NAME:
                continue  # `her employer` stays, and leaves the name to the next mention
            known.add(key)
        return edits

    def entities(self, chunk: Offsets) -> list[str]:
        """The names of those that the chunk mentions, if they have a proper name or recur."""
        names = {}
        for _, entity in self._mentions_in(chunk):
            if entity and entity not in names and entity.namings:
                phrase = self.wording.phrase(None, entity, Kind.NOUN, False)
                if isinstance(phrase, Phrase) and (len(entity.mentions) > 1 or self._is_name(phrase)):
                    names[entity] = phrase.text
        return list(dict.fromkeys(names.values()))

    def _is_name(self, phrase: Phrase) -> bool:
        return phrase.naming is not None and phrase.naming.is_proper and not phrase.text.islower()

    def _mentions_in(self, chunk: Offsets) -> Iterator[tuple[Mention | Pronoun, Entity | None]]:
        for mention, entity in self.mentions[bisect_left(self.starts, chunk[0]) : bisect_left(self.starts, chunk[1])]:
            if self.passage.offsets[mention.span[0]][1] <= chunk[1]:
                yield mention, entity

    def _fuller_name(self, mention: Mention, entity: Entity, chunk: Offsets) -> Edit | None:
        """For `the company` or a bare surname."""
        parts = core_parts(self.passage, mention) if len(entity.mentions) > 1 and entity.namings else []
        if not parts or any(part.is_code for part in parts):
            return None
        span, own = (parts[0].span[0], parts[-1].span[1]), Naming(mention, "", parts)
        if span[1] - span[0] + 1 != len(parts) or self.passage.locate(span)[1] > chunk[1]:
            return None  # the core has gaps, or runs past the chunk
        phrase = self.wording.phrase(span[0], entity, Kind.NOUN, False)
        if isinstance(phrase, Reason) or phrase.naming is None:
            return None
        is_near = self._is_in_sentence(phrase.naming, span, chunk)
        if self._is_being_introduced(mention.span, entity) and (is_near or not self._is_described(span, own)):
            return None
        if self._are_initials_before_a_noun(span, own) and extends(phrase.naming, own) and not is_near:
            return self.rewriter.edit(span, phrase, phrase.text.removeprefix("the ").removeprefix("The "))
        if self._is_modifier(span, own) or not _says_more(phrase.naming, own):
            return None
        if not own.is_proper and is_near:
            return None  # the description tells the reader more than the name would a second time
        text = phrase.text
        if self.passage.words[span[1] + 1 : span[1] + 2] in (["'s"], ["'"]):
            if not own.is_proper and len(phrase.naming.parts) > 3 or phrase.naming.words[-1] == "'s":
                return None
            if self.passage.words[span[1] + 1] == "'" and not text.endswith("s"):
                return None
        return self.rewriter.edit(span, phrase, text)

    def _is_in_sentence(self, name: Naming, span: Span, chunk: Offsets) -> bool:
        """Whether the name's words stand near `span`, in the chunk."""
        passage = self.passage
        start, end = passage.sentence_ranges[passage.sentence_of[span[0]]]
        near = range(max(start, span[0] - _NEAR), min(end, span[1] + _NEAR))
        words = {passage.words[word].lower() for word in near if chunk[0] <= passage.offsets[word][0] < chunk[1]}
        return {word.lower() for word in name.words} - FUNCTION_WORDS <= words

    def _is_being_introduced(self, span: Span, entity: Entity) -> bool:
        """A predicate, or one of two mentions side by side: `the poet, John Keats`."""
        words = self.passage.words
        for step, edge in ((-1, span[0]), (1, span[1])):
            word = edge + step
            while 0 <= word < len(words) and abs(word - edge) < 5 and words[word] in _BETWEEN_APPOSITIVES | AUXILIARIES:
                word += step
            if entity in self.edges.get(word, ()) and not (words[word].lower() in PRONOUNS and step == 1):
                return True
        return is_predicate(self.passage, span)

    def _is_described(self, span: Span, own: Naming) -> bool:
        """`Keats, a poet` may as well be `John Keats, a poet`."""
        before, after = self.rewriter.around(span)
        is_given = before[-1:] in (["called"], ["named"], ["as"])
        return own.is_proper and not is_given and after[:2] in ([",", "a"], [",", "an"], [",", "the"])

    def _are_initials_before_a_noun(self, span: Span, own: Naming) -> bool:
        """`EU law` is `European Union law`. After `an`, the name might need `a`."""
        before, after = self.rewriter.around(span)
        is_inside = any(self.ends_beyond.get(start, 0) > span[1] for start in (span[0] - 1, span[0]))
        is_modifier = is_inside and bool(after) and self.passage.words[span[1] + 1].islower()
        is_modifier = is_modifier and after[0] not in FUNCTION_WORDS
        return len(own.words) == 1 and own.head.isupper() and is_modifier and before[-1:] not in (["a"], ["an"])

    def _is_modifier(self, span: Span, own: Naming) -> bool:
        """`Tesla` in `the Tesla coil`, `President Tesla` or `Tesla's Oscillator` is part of another name."""
        words = self.passage.words
        before, after = self.rewriter.around(span)
        previous, following = "".join(before[-1:]), "".join(after[:1])
        if "-" in (previous, following) or (following == '"' and own.is_proper):
            return True
        if not own.is_proper or own.words[0].lower() == "the":
            return self.ends_beyond.get(span[0], 0) > own.mention.span[1] and following not in FUNCTION_WORDS | {","}
        has_modifier = previous in DETERMINERS - {"that"} | POSSESSIVE_MARKS or is_adjective(previous)
        is_word = previous.rstrip(".").isalpha() and previous not in FUNCTION_WORDS and not is_adverb(previous)
        if (has_modifier and not is_past(previous)) or (is_word and words[span[0] - 1][0].isupper()):
            return True
        ahead = words[span[1] + 1 : span[1] + 1 + len(after)][following in POSSESSIVE_MARKS :]
        return bool(ahead) and ahead[0][0].isupper() and ahead[0] != "I"


def _says_more(name: Naming, own: Naming) -> bool:
    """Whether `name` adds to the mention, and can stand for it."""
    full, short = ({word.lower() for word in naming.words} - FUNCTION_WORDS for naming in (name, own))
    if full <= short:
        return False
    has_article = own.words[0].lower() in _POINTS_BACK
    if own.is_proper:  # a name that has no article here, as in `Parliament elections`, can't take one
        return name.is_proper and extends(name, own) and (has_article or name.words[0].lower() != "the")
    if not has_article or not short or own.mention.span[1] > own.parts[-1].span[1] + 1:
        return False
    if name.is_proper:
        is_one = not name.is_list or _is_one_name(name)
        return len(own.words) <= 3 and (name.is_plural if own.is_plural else is_one)
    if name.words[0].lower().endswith("ing"):
        return False
    if own.words[0].lower() != "the" and len(own.words) == 2:  # `these devices` points at nothing in a chunk
        return name.is_plural == own.is_plural
    return short < full and own.head.lower() == name.head.lower()


def _is_one_name(name: Naming) -> bool:
    """`the Tyne and Wear Metro`, unlike `the Tyne and the Wear`."""
    words = [word.lower() for word in name.words]
    return words[0] == "the" and words[-3:-2] == ["and"] and "the" not in words[1:] and "," not in words
