"""Sort a response's errors by kind."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..data import Document
from ..english.phrases import describe
from ..text.mention import Kind
from ..text.passage import Span
from .matching import as_scored

MISSED, EXTRA, SPLIT, MERGED = ERROR_KINDS = ("missed mention", "extra mention", "split entity", "merged entity")
MENTION_TYPES = ("pronoun", "name", "other phrase")
_DISTANCE_LIMITS = {"same sentence": 0, "1 sentence": 1, "2–3 sentences": 3, "4–10 sentences": 10}
DISTANCES = ("first mention", *_DISTANCE_LIMITS, "over 10 sentences")


@dataclass(frozen=True)
class Error:
    kind: str
    span: Span
    mention_type: str
    distance: str  # back to the previous mention of its cluster


def find_errors(gold: Document, predicted: Document, keep_singletons: bool = True, match: str = "exact") -> list[Error]:
    """A gold entity in n predicted clusters is n - 1 splits, each where a piece starts; merges mirror that."""
    scored = as_scored(gold, predicted, keep_singletons, match)
    in_key, in_response = scored.gold.entity_of, scored.predicted.entity_of
    pairs = scored.pairs.items()
    return [
        *_one_side(scored.gold, {theirs: in_response[ours] for ours, theirs in pairs}, MISSED, SPLIT),
        *_one_side(scored.predicted, {ours: in_key[theirs] for ours, theirs in pairs}, EXTRA, MERGED),
    ]


def _one_side(side: Document, other_cluster: dict[Span, int], absent: str, divided: str) -> Iterator[Error]:
    """`other_cluster` has, for each mention with a partner on the other side, that partner's cluster."""
    passage = side.passage()
    for cluster in map(sorted, side.clusters):
        pieces: set[int] = set()
        for previous, span in zip([None, *cluster], cluster, strict=False):
            piece = other_cluster.get(span)
            if piece is None or (pieces and piece not in pieces):
                kind = describe(passage, span).kind
                mention_type = MENTION_TYPES[0 if kind.is_pronoun else 1 if kind == Kind.NAME else 2]
                back = None if previous is None else passage.sentence_of[span[0]] - passage.sentence_of[previous[0]]
                yield Error(absent if piece is None else divided, span, mention_type, _distance(back))
            if piece is not None:
                pieces.add(piece)


def _distance(sentences: int | None) -> str:
    if sentences is None:
        return DISTANCES[0]
    return next((name for name, limit in _DISTANCE_LIMITS.items() if sentences <= limit), DISTANCES[-1])
