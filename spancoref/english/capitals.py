"""Tell a name's capital from one that only the start of a sentence gave."""

from collections import Counter
from collections.abc import Callable

from ..text.mention import GENDERED, Kind
from ..text.passage import Passage
from .lexicon import DETERMINERS, POSSESSIVE_MARKS
from .name_uses import opens_sentence
from .naming import Naming
from .nouns import COUNT_NOUNS, ORDINALS, ROLES, is_adjective, is_mass_noun, is_number, singular_noun

_RARE = 3  # a capital that is this much rarer than lower case comes from headings
_NAMED_TYPES = ("organization", "place")
_PLURAL_ENDINGS = ("ists", "tions", "ments", "ings", "ities", "ians", "rters", "kers", "chers", "mers", "ants", "dents")


class Capitals:
    """In doubt the capital stays: `Water` in mid-sentence is a blemish, but `apple` for Apple is wrong."""

    def __init__(self, passage: Passage, is_common_word: Callable[[str], bool]) -> None:
        self.passage = passage
        self.is_common_word = is_common_word
        self.mid_sentence_words = Counter(
            word
            for index, word in enumerate(passage.words)
            if index not in passage.verbatim and (word.islower() or not opens_sentence(passage, index))
        )

    def is_incidental(self, naming: Naming, pronoun: Kind) -> bool:
        """Whether the first of the naming's own words loses its capital in mid-sentence."""
        first, following = naming.parts[0], "".join(part.word for part in naming.parts[1:2])
        word, lower = first.word, first.word.lower()
        if first.is_code or word != word.capitalize() or word == "I" or not opens_sentence(self.passage, first.span[0]):
            return False
        if following and (lower in DETERMINERS or lower in ("such", "other") or (naming.article and is_number(lower))):
            return True
        if naming.article and following != "of" and (lower in ROLES or lower in ORDINALS or lower.endswith("ist")):
            return True
        is_person = pronoun in GENDERED
        is_usual = self.mid_sentence_words[word] * _RARE > self.mid_sentence_words[lower]
        if is_usual or following[:1].isupper() or (is_person and naming.head == word):
            return False
        if following in POSSESSIVE_MARKS or (following in ("and", "&", "of", ",") and naming.words[-1][0].isupper()):
            return lower in COUNT_NOUNS and lower in self.mid_sentence_words
        if lower in self.mid_sentence_words:
            return True
        if naming.head != word:  # `Solar panels`, `Acme customers`
            return is_adjective(lower) or is_mass_noun(lower) or lower in COUNT_NOUNS or self.is_common_word(lower)
        if naming.mention.type in _NAMED_TYPES:
            return False
        if pronoun == Kind.PLURAL and naming.is_plural:
            singular = singular_noun(lower) or lower
            is_known = singular in COUNT_NOUNS or singular in self.mid_sentence_words or lower.endswith(_PLURAL_ENDINGS)
            return is_known or naming.mention.type is not None or self.is_common_word(lower)
        # A singular with no article is a name or a mass.
        is_stuff = naming.mention.type in ("substance", "plant") or bool(following)
        return is_mass_noun(lower) or (is_stuff and self.is_common_word(lower))
