"""What the models know about English words without learning it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum


class Kind(IntEnum):
    """What sort of phrase a mention is. Trained weights depend on these numbers."""

    FIRST_SINGULAR = 0
    FIRST_PLURAL = 1
    SECOND = 2
    MASCULINE = 3
    FEMININE = 4
    NEUTER = 5
    PLURAL = 6
    NAME = 7
    NOUN = 8

    @property
    def is_pronoun(self) -> bool:
        return self < Kind.NAME


PRONOUNS = {
    word: kind
    for kind, words in {
        Kind.FIRST_SINGULAR: "i me my mine myself",
        Kind.FIRST_PLURAL: "we us our ours ourselves",
        Kind.SECOND: "you your yours yourself yourselves thou thee thy thine thyself ye",
        Kind.MASCULINE: "he him his himself",
        Kind.FEMININE: "she her hers herself",
        Kind.NEUTER: "it its itself",
        Kind.PLURAL: "they them their theirs themselves themself 'em",
    }.items()
    for word in words.split()
}
DETERMINERS = frozenset(
    "the a an this that these those some any each every no another all both my our your his her its their".split()
)
PREPOSITIONS = frozenset(
    "of in on at to for from with by about as into onto over under between among through during without within "
    "against near around across along behind beyond upon like after before since until towards toward".split()
)
RELATIVES = frozenset("who whom whose which that where when".split())
MODALS = frozenset("will would can could shall should may might must ca wo".split())  # `can't` splits as `ca n't`
AUXILIARIES = MODALS | frozenset("am is are was were has have had do does did 're 've 'll 'd 'm".split())
POSSESSIVE_MARKS = frozenset(["'s", "'"])
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | RELATIVES | POSSESSIVE_MARKS | {"and", "or", "there", "here", "what"}
_AFTER_HEAD = PREPOSITIONS | RELATIVES | {",", "(", ":", ";", "--", "—", "–"}


def head_index(words: Sequence[str]) -> int:
    """The last word before any modifier that follows it: `mayor` in `the old mayor of York`."""
    if len(words) == 1:
        return 0
    end = next((i for i in range(1, len(words)) if words[i] in _AFTER_HEAD and words[i - 1] != "-"), len(words))
    while end > 1 and (words[end - 1].lower() in POSSESSIVE_MARKS or not any(map(str.isalnum, words[end - 1]))):
        end -= 1
    return end - 1


def kind_of(words: Sequence[str]) -> Kind:
    if len(words) == 1 and words[0].lower() in PRONOUNS and words[0] not in ("US", "IT"):
        return PRONOUNS[words[0].lower()]
    head = words[head_index(words)]
    return Kind.NAME if head[:1].isupper() and head.lower() not in FUNCTION_WORDS else Kind.NOUN


_IRREGULAR_PLURALS = frozenset("people men women children police feet teeth mice geese cattle folk sheep".split())


def is_plural(words: Sequence[str]) -> bool:
    """Whether a phrase looks plural; `James` does too, so ask only where a pronoun leaves it open."""
    end = head_index(words)
    head = words[end].lower()
    regular = head.endswith("s") and not head.endswith(("ss", "us", "is"))
    return regular or head in _IRREGULAR_PLURALS or head.endswith(("smen", "emen")) or "and" in words[:end]


TITLES = {
    title: kind
    for kind, titles in {
        Kind.MASCULINE: "mr mister sir lord master monsieur herr signor don king prince duke uncle",
        Kind.FEMININE: "mrs miss ms lady madam madame mademoiselle mistress dame queen princess duchess aunt",
        Kind.NAME: "dr doctor professor prof captain colonel major general president senator judge reverend rev",
    }.items()
    for title in titles.split()
}
_LONGEST_NAME = 6  # words


@dataclass(frozen=True)
class Name:
    """A proper name in lower case and without full stops."""

    title: str
    words: tuple[str, ...]

    @property
    def gender(self) -> Kind | None:
        return TITLES[self.title] if self.title and TITLES[self.title].is_pronoun else None

    def contradicts(self, other: "Name") -> bool:
        """`Mr. Bell` is not `Mrs. Bell`, and nor is `Miss Bell`: marriage would have changed her surname."""
        if {self.title, other.title} == {"mrs", "miss"} and self.words == other.words:
            return True
        return bool(self.gender and other.gender and self.gender != other.gender)

    def resembles(self, other: "Name") -> bool:
        """Whether the two share a word, or one is the other's initials."""
        short, long = sorted((self.words, other.words), key=len)
        return not set(short).isdisjoint(long) or short == ("".join(word[0] for word in long),)


def read_name(words: Sequence[str]) -> Name | None:
    """The name that a phrase consists of, if it is capitalised words and nothing else."""
    words = [word for word in words if word not in POSSESSIVE_MARKS and word.strip(".")]
    if not 0 < len(words) <= _LONGEST_NAME or not all(word[0].isupper() for word in words):
        return None
    lower = [word.lower().replace(".", "") for word in words]
    if lower[0] in FUNCTION_WORDS or kind_of(words).is_pronoun or (len(lower) == 1 and lower[0] in TITLES):
        return None
    title = lower.pop(0) if lower[0] in TITLES else ""
    return Name(title, tuple(lower))
