"""The plain, JSON-ready dicts that `predict` returns."""

from typing import Any

from ..english.naming import representative
from ..text.passage import Passage, Span
from .resolution import Resolution, group_by_entity

Result = dict[str, Any]


def build_result(passage: Passage, resolution: Resolution, with_word_indices: bool = False) -> Result:
    scores = {mention.span: mention.score for mention in resolution}

    def describe(span: Span) -> dict[str, Any]:
        start, end = passage.locate(span)
        mention = {"start": start, "end": end, "text": passage.text[start:end], "score": round(scores[span], 6)}
        return {**mention, "first_word": span[0], "last_word": span[1]} if with_word_indices else mention

    return {
        "mentions": [describe(mention.span) for mention in resolution],
        "clusters": [
            {
                "id": number,
                "representative": describe(representative(passage, cluster)),
                "mentions": [describe(mention.span) for mention in cluster],
            }
            for number, cluster in enumerate(group_by_entity(resolution))
        ],
        "antecedents": [
            {"mention": describe(m.span), "antecedent": describe(m.antecedent), "probability": round(m.probability, 6)}
            for m in resolution
            if m.antecedent
        ],
    }
