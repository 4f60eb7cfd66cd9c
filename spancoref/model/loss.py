"""The training objective: the antecedent loss plus λ × the mention loss, and optionally a similarity loss."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ..text.passage import Span
from .head import Head, Mentions, Selection
from .windows import Window

_LABEL_WEIGHT = 0.3  # heads and types are to be had from the encoder, but not at the links' expense


@dataclass(frozen=True)
class Annotation:
    """The gold clusters of a passage under one scheme."""

    entity_of: dict[Span, int]
    scheme: int = 0
    partial: bool = False  # only some mentions are marked, so that an unmarked span is no negative example
    weights: dict[Span, float] = field(default_factory=dict)  # of the mentions whose link counts more than once
    similarity_weight: float = 0.0  # beside the model's own


@dataclass(frozen=True)
class Labels:
    """The gold head words and types of a passage's mentions, which hold under any scheme."""

    heads: dict[Span, int] = field(default_factory=dict)
    types: dict[Span, int] = field(default_factory=dict)  # indices of TYPES


@dataclass(frozen=True)
class Example:
    """What one document, or one crop of it, gives to a training batch."""

    windows: list[Window]
    annotations: list[Annotation]
    labels: Labels = field(default_factory=Labels)


def batch_loss(head: Head, states: Tensor, examples: Sequence[Example]) -> Tensor:
    """The loss, summed in each example and averaged over them. `states` is [their windows, subwords, hidden]."""
    windows = [window for example in examples for window in example.windows]
    # One pass of the encoder serves every annotation of its words; the head runs once for each kind.
    tasks: dict[tuple[int, bool], list[tuple[range, Annotation]]] = {}
    rows = range(0)
    for example in examples:
        rows = range(rows.stop, rows.stop + len(example.windows))
        for annotation in example.annotations:
            tasks.setdefault((annotation.scheme, annotation.partial), []).append((rows, annotation))

    losses = _label_losses(head, states, examples)
    for (scheme, partial), annotated in tasks.items():
        chosen = [row for rows, _ in annotated for row in rows]
        inputs = (states[chosen], [windows[row] for row in chosen], scheme)
        gold = [annotation.entity_of for rows, annotation in annotated for _ in rows]
        selections = head.select(*inputs, gold, given=partial)
        mentions = head.embed(*inputs, selections)
        with torch.no_grad():  # unmarked mentions aren't linked, but they count in the distances between marked ones
            surroundings = head.select(*inputs, gold) if partial else selections
        own = slice(0, 0)
        for rows, annotation in annotated:
            own = slice(own.stop, own.stop + len(rows))
            losses.append(_link_loss(head, Mentions.join(mentions[own]), surroundings[own], annotation))
            if not partial:
                losses.append(head.config.mention_loss_weight * _mention_loss(selections[own]))
            if weight := head.config.similarity_loss_weight + annotation.similarity_weight:
                losses.append(weight * _similarity_loss(inputs[0][own], inputs[1][own], annotation))
    return torch.stack(losses).sum() / len(examples)


def _label_losses(head: Head, states: Tensor, examples: Sequence[Example]) -> list[Tensor]:
    if head.labeller is None:
        return []
    losses = [0 * head.labeller.type_output.bias.sum()]  # a batch may have no labels, and nothing else to learn
    located = [(window, example.labels) for example in examples for window in example.windows]
    for own, (window, labels) in zip(states, located, strict=True):
        if spans := sorted(span for span in {*labels.heads, *labels.types} if window.start <= span[0] < window.end):
            loss = head.labeller.loss(own[None], window, head.describe(window, spans), labels.heads, labels.types)
            losses.append(_LABEL_WEIGHT * loss)
    return losses


def _mention_loss(selections: Sequence[Selection]) -> Tensor:
    logits = torch.cat([selection.scores for selection in selections])  # [candidates]
    gold = torch.cat([selection.gold for selection in selections])
    return binary_cross_entropy_with_logits(logits, gold.float(), reduction="sum")


def _similarity_loss(states: Tensor, windows: Sequence[Window], annotation: Annotation) -> Tensor:
    """Have each gold anaphor choose among the earlier gold mentions by the product of their last states alone.

    A pretrained encoder already leans the right way here, so it can learn before a new head knows what to ask of it.
    """
    located = [
        (row, window.last[min(end, window.end - 1) - window.start], entity)
        for (start, end), entity in sorted(annotation.entity_of.items())
        for row, window in enumerate(windows)
        if window.start <= start < window.end
    ]
    rows, positions, entities = torch.tensor(located, dtype=torch.long, device=states.device).view(-1, 3).unbind(1)
    vectors = states[rows, positions]  # [mentions, hidden]
    scores = (vectors @ vectors.T).float() / math.sqrt(vectors.shape[1])  # [mentions, mentions]
    earlier = torch.ones_like(scores, dtype=torch.bool).tril(-1)
    right = earlier & (entities[:, None] == entities[None])
    anaphors = right.any(1)
    offered, correct = (scores[anaphors].masked_fill(~mask[anaphors], -math.inf) for mask in (earlier, right))
    return (offered.logsumexp(1) - correct.logsumexp(1)).sum()


def _link_loss(head: Head, mentions: Mentions, surroundings: Sequence[Selection], annotation: Annotation) -> Tensor:
    spans = sorted({*mentions.spans, *(span for selection in surroundings for span in selection.listed())})
    order = torch.tensor([bisect_left(spans, span) for span in mentions.spans], dtype=torch.long)
    order = order.to(mentions.scores.device)
    scores = head.score_pairs(mentions, mentions, order[:, None] - order[None], annotation.scheme)
    entities = order.new_tensor([annotation.entity_of.get(span, -1) for span in mentions.spans])
    weights = scores.new_tensor([annotation.weights.get(span, 1.0) for span in mentions.spans])
    return antecedent_loss(scores, entities, annotation.partial, weights)


def antecedent_loss(scores: Tensor, entities: Tensor, partial: bool = False, weights: Tensor | float = 1.0) -> Tensor:
    """Minus the log of the probability summed over each mention's right antecedents, or of "none".

    Args:
        scores: [mentions, 1 + mentions], "no antecedent" first.
        entities: [mentions], each one's gold cluster or -1.
        partial: Whether a mention may have antecedents that aren't marked.
        weights: [mentions]
    """
    right = ((entities[:, None] == entities[None]) & (entities >= 0)).tril(-1)  # [mentions, mentions]
    is_first = ~right.any(1, keepdim=True)
    if partial:
        # Links to other marked entities are still wrong, but nothing says that the mention is new.
        none = scores[:, :1]
        scores = torch.cat([torch.where(is_first, none.detach(), none), scores[:, 1:]], 1)
    right_scores = scores.masked_fill(~torch.cat([is_first, right], 1), -math.inf)
    return (weights * (scores.logsumexp(1) - right_scores.logsumexp(1))).sum()
