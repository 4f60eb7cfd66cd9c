"""The errors that one of two systems makes and the other doesn't."""

from ..data import Document
from ..text.passage import Span
from .error_analysis import EXTRA, MERGED, MISSED, Error, find_errors
from .matching import as_scored


def find_disagreements(
    gold: Document, a: Document, b: Document, keep_singletons: bool = True, match: str = "exact"
) -> tuple[list[Error], list[Error]]:
    """Each system's own errors. Two that join one mention to different wrong entities are not the same error."""
    of_a, of_b = (_errors(gold, side, keep_singletons, match) for side in (a, b))
    return [of_a[key] for key in of_a if key not in of_b], [of_b[key] for key in of_b if key not in of_a]


def _errors(
    gold: Document, predicted: Document, keep_singletons: bool, match: str
) -> dict[tuple[str, Span, int | None], Error]:
    """By kind, place in the key, and the gold entity that the mention's predicted cluster starts as."""
    scored = as_scored(gold, predicted, keep_singletons, match)
    gold_entity, partner = scored.gold.entity_of, {theirs: ours for ours, theirs in scored.pairs.items()}
    taken_for: dict[Span, int | None] = {}
    for cluster in scored.predicted.clusters:
        entities = (gold_entity[scored.pairs[span]] for span in sorted(cluster) if span in scored.pairs)
        taken_for |= dict.fromkeys(cluster, next(entities, None))

    errors = {}
    for error in find_errors(gold, predicted, keep_singletons, match):
        ours = error.span if error.kind in (EXTRA, MERGED) else partner.get(error.span, error.span)
        place = scored.pairs[ours] if error.kind == MERGED else error.span
        errors[error.kind, place, None if error.kind == MISSED else taken_for[ours]] = error
    return errors
