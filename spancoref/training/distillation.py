"""Have a teacher label text for a student: its clusters, heads and types, and its probabilities where it has doubts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..data import Document
from ..linking.resolution import Doubt, Found, Resolution
from ..model.modeling_coref import CorefModel
from ..text.passage import Span

_NEGLIGIBLE = 0.03  # a probability this close to 0 or 1 is taken for that, which keeps the files small
_DIGITS = 2


def label(teacher: CorefModel, documents: Sequence[Document], schemes: Sequence[str]) -> dict[str, list[Document]]:
    """The documents under each scheme. Whatever labels they had are replaced."""
    passages = [document.passage() for document in documents]  # as training will read them
    labelled = {scheme: [document.with_resolution([]) for document in documents] for scheme in schemes}
    for index, scheme, found in teacher.find_under(passages, schemes):
        linked = teacher.link(passages[index], found)
        kept = teacher.keep_mentions(linked, scheme)
        doubts = dict(_doubts(found, linked, {mention.span for mention in kept}))
        labelled[scheme][index] = replace(documents[index].with_resolution(kept), doubts=doubts)
    return labelled


def _doubts(found: Sequence[Found], linked: Resolution, kept: set[Span]) -> Iterator[tuple[Span, Doubt]]:
    """For the mentions of which the clusters don't tell all that the head thinks."""
    firsts: dict[int, Span] = {}  # of each entity
    for item, mention in zip(found, linked, strict=True):
        first = firsts.setdefault(mention.entity, mention.span)
        by_entity: defaultdict[Span, float] = defaultdict(float)
        for earlier, probability in zip(item.antecedents, item.probabilities, strict=True):
            by_entity[firsts[linked[earlier].entity]] += probability
        as_clustered = item.new if first == mention.span else by_entity[first]
        if mention.span not in kept or min(item.score, as_clustered) < 1 - _NEGLIGIBLE:
            likely = {span: p for span, p in by_entity.items() if p >= _NEGLIGIBLE}
            # What the unlikely links leave over is shared out, or it would all go to "a new entity".
            total = (item.new + sum(likely.values())) or 1.0
            links = {span: round(p / total, _DIGITS) for span, p in likely.items()}
            yield mention.span, Doubt(round(item.score, _DIGITS), links)
