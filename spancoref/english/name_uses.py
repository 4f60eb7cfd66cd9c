"""Tell an entity's real names from those that only look like one: `Poor Gino`, `Hitherto Gino`, `Central Italy`."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from ..text.passage import Passage
from .lexicon import FUNCTION_WORDS
from .names import TITLES
from .nouns import is_adjective

Words = tuple[str, ...]

EPITHETS = frozenset("poor dear dearest darling old young little good".split())
_REGIONS = frozenset("north south east west northern southern eastern western central upper lower greater".split())
_RARE = 10  # times less often than the usual name


class NameUses:
    def __init__(self, passage: Passage, uses: Iterable[tuple[Words, int]]) -> None:
        """`uses` are an entity's names, each with the index of its first word, in the text's order."""
        self.passage = passage
        self.starts: defaultdict[Words, list[int]] = defaultdict(list)
        for words, start in uses:
            self.starts[words].append(start)
        self.usual = max(self.starts, key=self.count, default=())

    def count(self, words: Words) -> int:
        return len(self.starts[words])

    def is_rare(self, words: Words) -> bool:
        return _RARE * self.count(words) <= self.count(self.usual)

    def is_real(self, words: Words) -> bool:
        """The usual name is, and so is the one that introduces the entity, unless an epithet leads it."""
        first = words[0].lower()
        if words == self.usual or len(words) == 1:
            return True
        is_epithet = first in EPITHETS or first.endswith("-born") or words[1:3] == ("-", "born")
        if _runs_together(words) or is_epithet or first in ("this", "that", "these", "those"):
            return False
        if _is_title(first) or first == "the" or words == next(iter(self.starts)):
            return True
        if words[0] in self.usual or (words[0],) in self.starts:
            return True
        if first in _REGIONS and self.is_rare(words):
            return False
        if not all(opens_sentence(self.passage, start) for start in self.starts[words]):
            return True
        # Any word has a capital there.
        is_chance = self.count(words) == 1 and self.is_rare(words) and words[1:] == self.usual
        return not (is_chance or is_adjective(first) or first in FUNCTION_WORDS or first in self.passage.words)


def opens_sentence(passage: Passage, word: int) -> bool:
    """Also a quotation, or what follows a label."""
    start = passage.sentence_starts[passage.sentence_of[word]]
    for index in range(word - 1, start - 1, -1):
        before = passage.words[index]
        if before == ":" or (before in ('"', "'") and not passage.spaces[index + 1]):
            return True
        if before[0] == "`" or (before[0].isalnum() and index not in passage.verbatim) or word - index > 12:
            return False
    return True


def _is_title(word: str) -> bool:
    return word.lower().rstrip(".") in TITLES


def _runs_together(words: Words) -> bool:
    """Two names in one mention: `Mr. Bell Miss Howard`, `Alfred Alfred`."""
    is_repeated = len(words) == 2 and words[0] == words[1]
    is_second = (a.istitle() and not _is_title(a) and _is_title(b) for a, b in pairwise(words[1:-1]))
    return is_repeated or (_is_title(words[0]) and any(is_second))
