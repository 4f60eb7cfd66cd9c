"""Swap a text's men and women, word for word, so that training sees each role as either's."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..text.mention import Kind
from ..text.passage import Passage, Span
from .grammar import her_is_possessive
from .lexicon import PRONOUNS
from .names import read_name

Clusters = Sequence[Sequence[Span]]

_PAIRS = [
    pair.split("/")
    for pair in (
        "he/she himself/herself mr/ms mr./ms. sir/madam lord/lady king/queen prince/princess duke/duchess man/woman "
        "men/women boy/girl boys/girls father/mother fathers/mothers son/daughter sons/daughters brother/sister "
        "brothers/sisters husband/wife husbands/wives uncle/aunt nephew/niece grandfather/grandmother dad/mom "
        "grandson/granddaughter grandpa/grandma papa/mamma gentleman/lady gentlemen/ladies boyfriend/girlfriend "
        "widower/widow emperor/empress monk/nun lad/lass male/female spokesman/spokeswoman chairman/chairwoman"
    ).split()
]
_ONE_WAY = {"him": "her", "hers": "his", "mrs": "mr", "mrs.": "mr.", "mum": "dad", "guy": "woman", "actress": "actor"}
_OPPOSITE = dict(_PAIRS) | {female: male for male, female in _PAIRS} | _ONE_WAY
_OTHER = {Kind.MASCULINE: Kind.FEMININE, Kind.FEMININE: Kind.MASCULINE}


def first_names(passage: Passage, clusters: Clusters) -> dict[str, Kind]:
    """The first names of the entities that are `he` or `she`, each with that gender."""
    found, surnames = {}, set()
    for cluster in clusters:
        phrases = [passage.words[start : end + 1] for start, end in cluster]
        genders = {PRONOUNS.get(words[0].lower()) for words in phrases if len(words) == 1} & _OTHER.keys()
        for name in filter(None, map(read_name, phrases)):
            if name.title or len(name.words) > 1:
                surnames.add(name.words[-1])
            if len(genders) == 1 and name.words[0].isalpha() and len(name.words[0]) > 2:
                found[name.words[0]] = next(iter(genders))
    return {name: gender for name, gender in found.items() if gender and name not in surnames | _OPPOSITE.keys()}


class GenderSwapper:
    """Draws new first names from all those of `documents`."""

    def __init__(self, documents: Iterable[tuple[Passage, Clusters]]) -> None:
        names = {item for document in documents for item in first_names(*document).items()}
        self.names = {gender: sorted(name for name, own in names if own == gender) for gender in _OTHER}

    def swap(self, passage: Passage, clusters: Clusters, generator: random.Random) -> Passage:
        """Every word keeps its index, so the clusters hold for the new passage."""
        names = {
            name: generator.choice(self.names[_OTHER[gender]] or [name])
            for name, gender in first_names(passage, clusters).items()
        }
        parts, offsets, position, length = [], [], 0, 0
        for index, (start, end) in enumerate(passage.offsets):
            word = passage.text[start:end]
            if new := (word[:1].isupper() and names.get(word.lower())) or _opposite(passage.words, index):
                word = new.upper() if word.isupper() else new.capitalize() if word[0].isupper() else new
            parts += [passage.text[position:start], word]
            length += start - position + len(word)
            offsets.append((length - len(word), length))
            position = end
        return replace(passage, text="".join(parts) + passage.text[position:], offsets=offsets)


def _opposite(words: Sequence[str], index: int) -> str | None:
    word = words[index].lower()
    if word in ("his", "her"):
        before = words[index - 1].lower() if index else ""
        owns = her_is_possessive(before, [following.lower() for following in words[index + 1 : index + 4]]) is not False
        return {"his": ("hers", "her"), "her": ("him", "his")}[word][owns]
    return "mr." if words[index] == "Miss" else _OPPOSITE.get(word)
