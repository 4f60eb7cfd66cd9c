"""What every model gives for a passage, in word indices."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter

from ..text.mention import Mention
from ..text.passage import Span


@dataclass(frozen=True, slots=True)
class Found:
    """A mention with the head's opinion of its links, before any is made."""

    mention: Mention
    score: float  # the probability that the span is a mention
    new: float  # the probability that it has no antecedent
    antecedents: Sequence[int]  # indices of earlier mentions, the likeliest first
    probabilities: Sequence[float]  # [antecedents]


@dataclass(frozen=True, slots=True)
class Doubt:
    """What a teacher thinks of a span where it isn't sure."""

    score: float  # the probability that the span is a mention
    links: dict[Span, float]  # of each entity that it may join, by a mention of that; the rest is for a new one


@dataclass(frozen=True, slots=True)
class ResolvedMention(Mention):
    score: float  # the probability that the span is a mention
    entity: int  # equal for the mentions of one cluster
    antecedent: Span | None = None
    probability: float = 0.0  # of the link to `antecedent`
    confidence: float | None = (
        None  # that it means the same as its cluster's representative, if a model has learned to say
    )
    represents: bool = False  # whether it is that representative
    nearest_name: tuple[Span, float] | None = None  # of a pronoun, with the same figure for that mention
    speaks: tuple[tuple[Span, float], ...] = ()  # the quotations whose speaker it names, each with that probability

    @classmethod
    def of(
        cls, mention: Mention, score: float, entity: int, antecedent: Span | None = None, probability: float = 0.0
    ) -> "ResolvedMention":
        return cls(mention.span, mention.head, mention.kind, score, entity, antecedent, probability, type=mention.type)


Resolution = list[ResolvedMention]  # in document order
Option = tuple[float, ResolvedMention | None]  # the probability of an antecedent; None is "a new entity"


def vote(options: Iterable[Option]) -> tuple[ResolvedMention | None, float, float]:
    """The likeliest antecedent of the likeliest entity, that entity's summed probability, and that of a new one."""
    by_entity: defaultdict[int | None, list[Option]] = defaultdict(list)
    for option in options:
        by_entity[option[1].entity if option[1] else None].append(option)
    new = sum(p for p, _ in by_entity.pop(None, ()))
    best = max(by_entity.values(), key=lambda own: sum(p for p, _ in own), default=[(0.0, None)])
    return max(best, key=itemgetter(0))[1], min(1.0, sum(p for p, _ in best)), new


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


def confident_clusters(resolution: Resolution, threshold: float) -> list[Resolution]:
    """Each cluster's mentions whose confidence reaches `threshold`. Other pronouns may go with their nearest name.

    Without a learned confidence, every link below `threshold` is cut instead.
    """
    if resolution and resolution[0].confidence is not None:
        sure = {mention.span: mention for mention in resolution if (mention.confidence or 0) >= threshold}
        doubtful: dict[Span, Resolution] = {}
        for mention in (mention for mention in resolution if mention.span not in sure):
            name, confidence = mention.nearest_name or (mention.span, 1.0)
            if confidence < threshold:
                name = mention.span
            doubtful.setdefault(name, [sure[name]] if name in sure else []).append(mention)
        return [*doubtful.values(), *group_by_entity(list(sure.values()))]
    cluster_of: dict[Span, Resolution] = {}
    clusters: list[Resolution] = []
    for mention in resolution:
        if mention.antecedent in cluster_of and mention.probability >= threshold:
            cluster = cluster_of[mention.antecedent]
        else:
            clusters.append(cluster := [])
        cluster.append(mention)
        cluster_of[mention.span] = cluster
    return clusters


def cluster_type(cluster: Resolution) -> str | None:
    """The commonest type among the mentions, where a pronoun counts for less."""
    votes: defaultdict[str | None, float] = defaultdict(float)
    for mention in cluster:
        votes[mention.type] += 0.0 if mention.type is None else 0.4 if mention.kind.is_pronoun else 1.0
    return max(votes, key=votes.__getitem__)


def confidences(cluster: Resolution, representative: Span) -> dict[Span, float]:
    """The model's own figure for each mention, or else the weakest link on its way to the representative."""
    links: defaultdict[Span, list[tuple[Span, float]]] = defaultdict(list)
    for mention in cluster:
        if mention.antecedent:
            links[mention.span].append((mention.antecedent, mention.probability))
            links[mention.antecedent].append((mention.span, mention.probability))
    weakest, waiting = {representative: 1.0}, [representative]
    while waiting:
        span = waiting.pop()
        for other, probability in links[span]:
            if other not in weakest:
                weakest[other] = min(weakest[span], probability)
                waiting.append(other)
    return {m.span: weakest.get(m.span, 1.0) if m.confidence is None else m.confidence for m in cluster}
