"""The clusters of a JSON record, with their heads and types, in the spellings of this and other tools."""

from collections import Counter
from dataclasses import replace
from itertools import accumulate
from typing import Any

from ..linking.resolution import Doubt
from ..text.passage import Span
from ..text.words import covering_span
from .document import Document

PREDICTED = "predicted_clusters"  # e2e-coref and its successors put this beside the gold `clusters`
_BY_SENTENCE = "mention_clusters"  # PreCo
CLUSTER_KEYS = ("clusters", _BY_SENTENCE, PREDICTED)
_HEADS, _TYPES, _DOUBTS = "mention_heads", "cluster_types", "mention_doubts"


def is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and all(type(item) is kind for item in value)


def is_spans(value: Any) -> bool:
    """Whether it has the shape of clusters: lists of lists of numbers."""
    return is_list_of(value, list) and all(is_list_of(span, int) for cluster in value for span in cluster)


def without_clusters(record: dict[str, Any]) -> dict[str, Any]:
    """The record less all that new clusters would outdate."""
    return {key: value for key, value in record.items() if key not in (*CLUSTER_KEYS, _HEADS, _TYPES, _DOUBTS)}


class ClusterReader:
    """Reads spans as words of `document`: they count characters if the record has only text."""

    def __init__(self, document: Document, record: dict[str, Any], repairs: Counter[str]) -> None:
        self.document, self.record, self.repairs = document, record, repairs
        self.words = document.words

    def read(self, key: str) -> Document:
        listed = self.record[key]
        clusters = []
        types: dict[Span, str] = {}
        heads: dict[Span, int] = {}
        try:
            kinds, head_spans = self._beside(key, _TYPES), self._beside(key, _HEADS)
            for cluster, kind, own_heads in zip(listed, kinds, head_spans, strict=True):
                mentions = cluster["mentions"] if isinstance(cluster, dict) else cluster
                spans = [self._span(mention, key) for mention in mentions]
                clusters += [spans] if spans else []
                if (kind := cluster.get("type") if isinstance(cluster, dict) else kind) and isinstance(kind, str):
                    types |= {span: kind for span in spans if span not in types}
                if own_heads is not None and not (isinstance(own_heads, list) and len(own_heads) == len(spans)):
                    raise ValueError(f"`{_HEADS}` must have the shape of `clusters`")
                for mention, span, given in zip(mentions, spans, own_heads or [None] * len(spans), strict=True):
                    if (head := self._head(mention, span, given)) is not None:
                        heads.setdefault(span, head)
        except (TypeError, KeyError) as error:
            form = "[sentence, start, end]" if key == _BY_SENTENCE else "[start, end]"
            raise ValueError(f"`{key}` must be a list of clusters, each a list of {form} in whole numbers") from error
        labels: dict[str, Any] = {"types": types or None, "heads": heads or None, "doubts": self._doubts(key)}
        return replace(self.document, clusters=clusters, annotated=True, **labels)

    def _doubts(self, key: str) -> dict[Span, Doubt] | None:
        if key != "clusters" or self.record.get(_DOUBTS) is None:
            return None
        doubts = {}
        try:
            for mention, score, links in self.record[_DOUBTS]:
                doubts[self._span(mention, key)] = Doubt(score, {self._span(other, key): p for other, p in links})
                if not all(0 <= p <= 1 for p in (score, *(p for _, p in links))):
                    raise ValueError(f"{mention} has a probability outside 0 to 1")
        except (TypeError, KeyError, ValueError) as error:
            form = "[span, probability, [[span, probability], ...]]"
            raise ValueError(f"`{_DOUBTS}` must be a list of {form}" + f" ({error})" * bool(error.args)) from error
        return doubts

    def _beside(self, key: str, name: str) -> list[Any]:
        """A value for each cluster. The clusters that `predict` returns hold their own."""
        listed, values = self.record[key], self.record.get(name)
        if not isinstance(listed, list):
            raise TypeError
        if key != "clusters" or values is None or is_list_of(listed, dict):
            return [None] * len(listed)
        if not isinstance(values, list) or len(values) != len(listed):
            raise ValueError(f"`{name}` must have one entry for each of the `clusters`")
        return values

    def _span(self, mention: Any, key: str) -> Span:
        in_characters = self.document.split is not None
        if isinstance(mention, dict):
            mention = [mention[name] for name in (("start", "end") if in_characters else ("first_word", "last_word"))]
        if not is_list_of(mention, int):
            raise TypeError
        if len(mention) == 3 and key != "clusters" and _BY_SENTENCE in self.record:
            return self._in_sentence(*mention)
        if len(mention) != 2 or key == _BY_SENTENCE:
            raise TypeError
        start, end = mention
        if in_characters:
            return self._align(start, end)
        if not 0 <= start <= end < len(self.words):
            raise ValueError(f"the span {mention} is out of range: {len(self.words)} words, both ends included")
        return start, end

    def _in_sentence(self, sentence: int, start: int, end: int) -> Span:
        sentences = self.record["sentences"]  # empty ones count
        if not (0 <= sentence < len(sentences) and 0 <= start < end <= len(sentences[sentence])):
            raise ValueError(f"the mention {[sentence, start, end]} is out of range: [sentence, start, end excluded]")
        before = sum(map(len, sentences[:sentence]))
        return before + start, before + end - 1

    def _align(self, start: int, end: int) -> Span:
        passage = self.document.passage()
        if not 0 <= start < end <= len(passage.text):
            raise ValueError(
                f"the span {[start, end]} is out of range: {len(passage.text)} characters, the end excluded"
            )
        if (words := covering_span(passage.offsets, start, end)) is None:
            raise ValueError(f"the span {[start, end]} holds no word")
        self.repairs["aligned"] += passage.locate(words) != (start, end)
        return words

    def _head(self, mention: Any, span: Span, given: Any) -> int | None:
        if isinstance(mention, dict) and is_list_of(mention.get("head"), int) and len(mention["head"]) == 2:
            if self.document.split is None:
                return self._head_by_spelling(mention, span)
            given = mention["head"]
        if given is None:
            return None
        if not (is_list_of(given, int) and len(given) == 2):
            raise ValueError(f"`{_HEADS}` must hold a [start, end] or null for each mention")
        words = given if self.document.split is None else covering_span(self.document.split.offsets, *given)
        if not words or not span[0] <= words[0] <= span[1]:
            raise ValueError(f"the head {given} lies outside its mention")
        return words[0]

    def _head_by_spelling(self, mention: dict[str, Any], span: Span) -> int | None:
        """A result's `head` counts characters of a text that the record may not have, but the mention has its own."""
        if not (isinstance(mention.get("text"), str) and type(mention.get("start")) is int):
            return None
        before = len("".join(mention["text"][: mention["head"][0] - mention["start"]].split()))
        ends = accumulate(len("".join(word.split())) for word in self.words[span[0] : span[1] + 1])
        return next((word for word, end in enumerate(ends, span[0]) if end > before), None)


def cluster_fields(document: Document, in_characters: bool) -> dict[str, Any]:
    """`clusters`, and beside it the heads, types and doubts where the document has any."""
    locate = document.passage().locate if in_characters else lambda span: span
    fields: dict[str, Any] = {"clusters": [list(map(locate, cluster)) for cluster in document.clusters]}
    if heads := document.heads:
        fields[_HEADS] = [
            [locate((heads[span], heads[span])) if span in heads else None for span in cluster]
            for cluster in document.clusters
        ]
    if types := document.types:
        fields[_TYPES] = [next((types[s] for s in cluster if s in types), None) for cluster in document.clusters]
    if document.doubts is not None:
        fields[_DOUBTS] = [
            [locate(span), doubt.score, [[locate(other), p] for other, p in doubt.links.items()]]
            for span, doubt in document.doubts.items()
        ]
    return fields
