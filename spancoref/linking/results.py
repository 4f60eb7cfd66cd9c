"""The plain, JSON-ready dicts that `predict` returns."""

from typing import Any

from ..english.aliases import name_and_aliases
from ..english.naming import representative
from ..text.passage import Passage, Span
from ..text.quotations import find_quotations
from .resolution import Resolution, cluster_type, confidences, group_by_entity

Result = dict[str, Any]


def build_result(passage: Passage, resolution: Resolution, with_word_indices: bool = False) -> Result:
    by_span = {mention.span: mention for mention in resolution}
    described: dict[Span, dict[str, Any]] = {}

    def note(span: Span, confidence: float) -> None:
        (start, end), own = passage.locate(span), by_span[span]
        mention = {"start": start, "end": end, "text": passage.text[start:end], "score": round(own.score, 6)}
        mention |= {"head": passage.offsets[own.head], "confidence": round(confidence, 6)}
        described[span] = mention | {"first_word": span[0], "last_word": span[1]} if with_word_indices else mention

    def describe(span: Span) -> dict[str, Any]:
        """A copy, so that a caller who changes one place changes no other."""
        mention = described[span].copy()
        mention["head"] = list(mention["head"])
        return mention

    speakers: dict[Span, tuple[int, float]] = {}  # by quotation
    clusters = []
    for number, cluster in enumerate(group_by_entity(resolution)):
        best = next((mention.span for mention in cluster if mention.represents), None) or representative(
            passage, cluster
        )
        for span, confidence in confidences(cluster, best).items():
            note(span, confidence)
        for mention in cluster:
            speakers.update((quotation, (number, probability)) for quotation, probability in mention.speaks)
        name, aliases = name_and_aliases(passage, cluster, best)
        listed = {"representative": describe(best), "mentions": [describe(mention.span) for mention in cluster]}
        clusters.append({"id": number, "name": name, "aliases": aliases, "type": cluster_type(cluster), **listed})

    quotations = []
    for span in find_quotations(passage):
        (start, end), (speaker, probability) = passage.locate(span), speakers.get(span, (None, 0.0))
        quotations.append({"start": start, "end": end, "speaker": speaker, "probability": round(probability, 6)})
    return {
        "mentions": [describe(mention.span) for mention in resolution],
        "clusters": clusters,
        "antecedents": [
            {
                "mention": describe(m.span),
                "antecedent": describe(m.antecedent),
                "probability": round(m.probability, 6),
            }
            for m in resolution
            if m.antecedent
        ],
        "quotations": quotations,
    }
