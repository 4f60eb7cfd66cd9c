"""What every model gives for a passage, in word indices."""

from collections import Counter
from dataclasses import dataclass

from .passage import Span


@dataclass(frozen=True, slots=True)
class ResolvedMention:
    span: Span
    score: float  # the probability that the span is a mention
    entity: int  # equal for the mentions of one cluster
    antecedent: Span | None = None
    probability: float = 0.0  # of the link to `antecedent`


Resolution = list[ResolvedMention]  # in document order


def group_by_entity(resolution: Resolution) -> list[Resolution]:
    """The clusters, in the order of their first mentions."""
    clusters: dict[int, Resolution] = {}
    for mention in resolution:
        clusters.setdefault(mention.entity, []).append(mention)
    return list(clusters.values())


def drop_singletons(resolution: Resolution, unless_above: float = 1.0) -> Resolution:
    """Leave out the unlinked mentions, but for those whose score exceeds `unless_above`."""
    sizes = Counter(mention.entity for mention in resolution)
    return [mention for mention in resolution if sizes[mention.entity] > 1 or mention.score > unless_above]
