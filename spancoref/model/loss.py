"""The training objective: the antecedent loss plus λ × the mention loss, and optionally a similarity loss."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ..linking.resolution import Doubt
from ..text.passage import Span
from .head import Head, Mentions, Selection
from .labeller import Labels
from .windows import Window

_LABEL_WEIGHT = 0.3  # heads and types are to be had from the encoder, but not at the links' expense
# Short examples share a block of pairs, of this many mentions, because starting the scorer costs more than running it.
_BLOCK_ON_CPU, _BLOCK_ON_GPU = 96, 1024


@dataclass(frozen=True)
class Annotation:
    """The gold clusters of a passage under one scheme."""

    entity_of: dict[Span, int]
    scheme: int = 0
    partial: bool = False  # only some mentions are marked, so that an unmarked span is no negative example
    weights: dict[Span, float] = field(default_factory=dict)  # of the mentions whose link counts more than once
    similarity_weight: float = 0.0  # beside the model's own
    doubts: dict[Span, Doubt] = field(default_factory=dict)  # a teacher's; each of these spans is in `entity_of`


@dataclass(frozen=True)
class Example:
    """What one document, or one crop of it, gives to a training batch."""

    windows: list[Window]
    annotations: list[Annotation]
    labels: Labels = field(default_factory=Labels)
    share: float = 1.0  # of a place in the batch. A pack takes one place, or its words would count less than a crop's


@dataclass(frozen=True)
class _Linking:
    """What the link loss needs of one example under one annotation."""

    mentions: Sequence[Mentions]  # [windows]
    surroundings: Sequence[Selection]  # [windows] all that count in the distances
    annotation: Annotation

    @property
    def size(self) -> int:
        return sum(map(len, self.mentions))


def batch_loss(head: Head, states: Tensor, examples: Sequence[Example]) -> Tensor:
    """The loss, summed in each crop or pack and averaged over them. `states` is [windows, subwords, hidden]."""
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
        own, to_link = slice(0, 0), []
        for rows, annotation in annotated:
            own = slice(own.stop, own.stop + len(rows))
            to_link.append(_Linking(mentions[own], surroundings[own], annotation))
            if weight := head.config.similarity_loss_weight + annotation.similarity_weight:
                losses.append(weight * _similarity_loss(inputs[0][own], inputs[1][own], annotation))
        size = _BLOCK_ON_CPU if states.device.type == "cpu" else _BLOCK_ON_GPU
        losses += [_link_loss(head, block, scheme, partial) for block in _blocks(to_link, size)]
        if not partial:
            doubts = [annotation.doubts for rows, annotation in annotated for _ in rows]
            losses.append(head.config.mention_loss_weight * _mention_loss(selections, doubts))
    return torch.stack(losses).sum() / sum(example.share for example in examples)


def _label_losses(head: Head, states: Tensor, examples: Sequence[Example]) -> list[Tensor]:
    if head.labeller is None:
        return []
    windows = [window for example in examples for window in example.windows]
    labels = [example.labels for example in examples for _ in example.windows]
    mentions = [
        head.describe(window, sorted({s for s in (*own.heads, *own.types) if window.start <= s[0] < window.end}))
        for window, own in zip(windows, labels, strict=True)
    ]
    if not any(mentions):
        return [0 * head.labeller.type_output.bias.sum()]  # a batch may have nothing else to learn
    return [_LABEL_WEIGHT * head.labeller.loss(states, windows, mentions, labels)]


def _mention_loss(selections: Sequence[Selection], doubts: Sequence[dict[Span, Doubt]]) -> Tensor:
    targets = [selection.gold.float() for selection in selections]
    for own, selection, doubtful in zip(targets, selections, doubts, strict=True):
        if doubtful:
            scores = own.new_tensor([doubtful[span].score if span in doubtful else 1 for span in selection.listed()])
            own[selection.kept] *= scores
    logits = torch.cat([selection.scores for selection in selections])  # [candidates]
    return binary_cross_entropy_with_logits(logits, torch.cat(targets).to(logits.device), reduction="sum")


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


def _blocks(examples: list[_Linking], size: int) -> Iterator[list[_Linking]]:
    block: list[_Linking] = []
    count = 0
    for example in examples:
        if block and count + example.size > size:
            yield block
            block, count = [], 0
        block.append(example)
        count += example.size
    yield block


def _link_loss(head: Head, block: Sequence[_Linking], scheme: int, partial: bool) -> Tensor:
    """With a teacher's doubts it is the expected loss: a mention counts once for each entity that it may join."""
    places: list[tuple[int, int, int]] = []  # [mentions] each one's example, position and entity
    choices: list[tuple[int, int]] = []  # a mention, and an entity for it
    weights: list[float] = []  # [choices]
    for owner, example in enumerate(block):
        annotation, own = example.annotation, [span for mentions in example.mentions for span in mentions.spans]
        spans = sorted({*own, *(span for selection in example.surroundings for span in selection.listed())})
        for span in own:
            for entity, probability in _choices(span, annotation):
                choices.append((len(places), entity))
                weights.append(probability * annotation.weights.get(span, 1.0))
            places.append((owner, bisect_left(spans, span), annotation.entity_of.get(span, -1)))
    mentions = Mentions.join([mentions for example in block for mentions in example.mentions])
    owners, order, entities = torch.tensor(places, dtype=torch.long).view(-1, 3).to(mentions.scores.device).unbind(1)
    rows, wanted = order.new_tensor(choices).view(-1, 2).unbind(1)
    distances = (order[:, None] - order[None]) * (owners[:, None] == owners[None])  # [mentions, mentions]
    scores = head.score_pairs(mentions, mentions, distances, scheme)
    right = (wanted[:, None] == entities[None]) & (entities >= 0) & (distances[rows] > 0)  # [choices, mentions]
    return _marginal_loss(scores.index_select(0, rows), right, partial, scores.new_tensor(weights))


def _choices(span: Span, annotation: Annotation) -> list[tuple[int, float]]:
    """The entities that a span may join, or -1 for a new one, each with its probability."""
    if span not in annotation.doubts:
        return [(annotation.entity_of.get(span, -1), 1.0)]
    links = [(annotation.entity_of.get(other, -1), p) for other, p in annotation.doubts[span].links.items()]
    return [*links, (-1, max(0.0, 1 - sum(p for _, p in links)))]


def antecedent_loss(scores: Tensor, entities: Tensor, partial: bool = False, weights: Tensor | float = 1.0) -> Tensor:
    """Minus the log of the probability summed over each mention's right antecedents, or of "none".

    Args:
        scores: [mentions, 1 + mentions], "no antecedent" first.
        entities: [mentions], each one's gold cluster or -1.
        partial: Whether a mention may have antecedents that aren't marked.
        weights: [mentions]
    """
    right = ((entities[:, None] == entities[None]) & (entities >= 0)).tril(-1)  # [mentions, mentions]
    return _marginal_loss(scores, right, partial, weights)


def _marginal_loss(scores: Tensor, right: Tensor, partial: bool, weights: Tensor | float) -> Tensor:
    is_first = ~right.any(1, keepdim=True)
    if partial:
        # Links to other marked entities are still wrong, but nothing says that the mention is new.
        none = scores[:, :1]
        scores = torch.cat([torch.where(is_first, none.detach(), none), scores[:, 1:]], 1)
    right_scores = scores.masked_fill(~torch.cat([is_first, right], 1), -math.inf)
    return (weights * (scores.logsumexp(1) - right_scores.logsumexp(1))).sum()
