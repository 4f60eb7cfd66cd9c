"""`spancoref.load("rules")`: English coreference with no weights and no download."""

from collections.abc import Sequence

from ..linking.resolution import Resolution, ResolvedMention
from ..linking.resolver import Given, Resolver
from ..text.passage import Passage
from .detection import mentions_to_link
from .sieves import Sieves

# The sieves in their order. A link's probability is a fixed rank of its sieve, not an estimate for that link.
SIEVES = {
    "speaker": 0.9,
    "exact_string": 0.9,
    "head_word": 0.7,
    "alias": 0.8,
    "pronoun": 0.6,
    "quoted_speaker": 0.6,
    "dialogue": 0.5,
}


class RuleResolver(Resolver):
    @property
    def schemes(self) -> list[str]:
        return ["gum", "litbank"]

    def _resolve(
        self, passages: Sequence[Passage], scheme: str, mentions: Given, threshold: float, progress: bool | None
    ) -> list[Resolution]:
        resolutions = []
        for number, passage in enumerate(passages):
            found = mentions_to_link(passage, scheme, None if mentions is None else mentions[number])
            sieves = Sieves(passage, found)
            sieves.run([name for name, probability in SIEVES.items() if probability >= threshold])
            resolution = []
            for index, mention in enumerate(found):
                antecedent, sieve = sieves.links.get(index, (None, ""))
                span = None if antecedent is None else found[antecedent].span
                resolution.append(ResolvedMention.of(mention, 1.0, sieves.root(index), span, SIEVES.get(sieve, 0.0)))
            resolutions.append(resolution)
        return resolutions
