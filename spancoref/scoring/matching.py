"""Give both sides' mentions their heads, and pair them as the scores do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from coref_metric.coref_scores import scored_clusters
from coref_metric.mention_matching import check_match, pair_mentions

from ..data import Document
from ..data.corefud import find_head
from ..english.phrases import describe
from ..text.passage import Span

Heads = dict[Span, int]


@dataclass(frozen=True)
class Scored:
    """A document's two sides as the scores see them: each span in one cluster, and singletons only if they count."""

    gold: Document
    predicted: Document
    pairs: dict[Span, Span]  # the gold partner of each predicted mention that has one


def as_scored(gold: Document, predicted: Document, keep_singletons: bool = True, match: str = "exact") -> Scored:
    heads = find_heads(gold, predicted) if check_match(match) != "exact" else ({}, {})
    gold, predicted = (
        replace(side, clusters=[list(map(_span, own)) for own in scored_clusters(side.clusters, keep_singletons)])
        for side in (gold, predicted)
    )
    pairs = pair_mentions(gold.mentions, predicted.mentions, match, *heads)  # type: ignore[arg-type]
    return Scored(gold, predicted, {_span(ours): _span(theirs) for ours, theirs in pairs.items()})


def _span(mention: Sequence[int]) -> Span:
    return mention[0], mention[1]


def has_heads(document: Document) -> bool:
    """Whether the file says where its mentions' heads are, which the head of a single word doesn't show."""
    heads = document.heads or {}
    return any(start < end for start, end in heads) or all(span in heads for span in document.mentions)


def find_heads(gold: Document, predicted: Document) -> tuple[Heads, Heads]:
    """A side's own heads, or else the key's, or else the English rule's. A key without any gets the rule for both."""
    passage, given = gold.passage(), has_heads(gold)

    def head(span: Span, *sources: Document) -> int:
        found = (word for source in sources if given and (word := find_head(source, span)) is not None)
        return describe(passage, span).head if (first := next(found, None)) is None else first

    return (
        {span: head(span, gold) for span in gold.mentions},
        {span: head(span, predicted, gold) for span in predicted.mentions},
    )


def describe_heads(key: Sequence[Document]) -> str:
    """Where the heads come from, for whoever reads the scores."""
    clustered = [document for document in key if document.question is None and document.clusters]
    without = sum(not has_heads(document) for document in clustered)
    if not without:
        return "as the key gives them"
    where = "" if without == len(clustered) else f" in {without} of {len(clustered)} documents"
    return f"by the English rule on both sides{where}, as the key has none"
