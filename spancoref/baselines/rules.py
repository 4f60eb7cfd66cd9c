"""`spancoref.load("rules")`: English coreference with no weights and no download."""

from collections.abc import Sequence

from ..model.passage import Passage, Span
from ..model.resolution import Resolution, ResolvedMention
from ..model.resolver import Resolver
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

    def resolve(
        self,
        passages: Sequence[Passage],
        scheme: str | None = None,
        mentions: Sequence[Sequence[Span]] | None = None,
        threshold: float = 0.0,
        progress: bool | None = None,
    ) -> list[Resolution]:
        scheme = self.check_scheme(scheme)
        resolutions = []
        for number, passage in enumerate(passages):
            found = mentions_to_link(passage, scheme, None if mentions is None else mentions[number])
            sieves = Sieves(passage, found)
            sieves.run([name for name, probability in SIEVES.items() if probability >= threshold])
            resolution = []
            for index, mention in enumerate(found):
                antecedent, sieve = sieves.links.get(index, (None, ""))
                span = None if antecedent is None else found[antecedent].span
                resolution.append(ResolvedMention(mention.span, 1.0, sieves.root(index), span, SIEVES.get(sieve, 0.0)))
            resolutions.append(resolution)
        return resolutions
