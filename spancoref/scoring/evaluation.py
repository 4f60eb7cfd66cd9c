"""Run a model on annotated documents and score it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from coref_metric.mention_matching import check_match

from ..data import Document
from ..errors import InputError
from ..linking.resolution import Resolution
from ..linking.resolver import Resolver
from ..text.passage import Passage, Span, is_punctuation
from ..text.words import covering_span, split_text
from .scores import Scores, require_annotations, score_documents


@dataclass(frozen=True)
class Evaluation:
    scores: Scores
    key: list[Document]
    response: list[Document]  # as scored: with `raw_text`, both sides are cut into words at both sides' boundaries
    predictions: list[Document]  # the input's documents with the model's clusters, to write back


def evaluate(
    model: Resolver,
    documents: Sequence[Document],
    scheme: str | None = None,
    gold_mentions: bool = False,
    raw_text: bool = False,
    keep_singletons: bool = True,
    match: str = "exact",
) -> Evaluation:
    """With `raw_text` the model gets what a user would give it: no words, sentences or speakers."""
    check_match(match)
    require_annotations(documents)
    passages = [_raw_passage(document, gold_mentions) if raw_text else document.passage() for document in documents]
    mentions = None
    if gold_mentions:
        mentions = [document.mentions for document in documents]
        if raw_text:
            sources = [document.located_passage() for document in documents]
            mentions = [
                [_move(s, old, new) for s in spans] for spans, old, new in zip(mentions, sources, passages, strict=True)
            ]
    resolutions = model.resolve(passages, scheme, mentions)

    key, response, predictions = [], [], []
    for document, passage, resolution in zip(documents, passages, resolutions, strict=True):
        if raw_text and document.split is None:
            gold_words = document.located_passage()
            common = split_text(passage.text, word_breaks=[edge for word in gold_words.offsets for edge in word])
            clusters = [[_move(span, gold_words, common) for span in cluster] for cluster in document.clusters]
            heads = {
                _move(span, gold_words, common): _move_head(head, gold_words, common)
                for span, head in (document.heads or {}).items()
            }
            key.append(Document.from_passage(document.id, common, clusters, heads=heads or None))
            response.append(key[-1].with_resolution(_move_all(resolution, passage, common)))
            predictions.append(document.with_resolution(_move_all(resolution, passage, gold_words)))
        else:
            key.append(document)
            response.append(document.with_resolution(resolution))
            predictions.append(response[-1])
    return Evaluation(score_documents(key, response, keep_singletons, match=match), key, response, predictions)


def _raw_passage(document: Document, gold_mentions: bool) -> Passage:
    if document.split is not None:
        return document.split
    if document.text is None:
        raise InputError("has no original text, which --raw-text needs", document.place)
    located = document.located_passage()
    edges = [edge for span in document.mentions for edge in located.locate(span)] if gold_mentions else []
    return split_text(located.text, word_breaks=edges)


def _move(span: Span, source: Passage, target: Passage) -> Span:
    """The words of `target` that cover the same characters."""
    last = len(target) - 1
    return covering_span(target.offsets, *source.locate(span)) or (last, last)


def _move_head(head: int, source: Passage, target: Passage) -> int:
    """Of a head that `target` cuts up, such as `co-founder`, the last piece that is a word."""
    first, last = _move((head, head), source, target)
    return next((word for word in range(last, first, -1) if not is_punctuation(target.words[word])), first)


def _move_all(resolution: Resolution, source: Passage, target: Passage) -> Resolution:
    moved: dict[Span, object] = {}
    result = []
    for mention in resolution:
        span = _move(mention.span, source, target)
        if moved.setdefault(span, mention) is mention:  # two mentions inside one of the target's words become one
            head = _move_head(mention.head, source, target)
            antecedent = mention.antecedent and _move(mention.antecedent, source, target)
            result.append(replace(mention, span=span, head=head, antecedent=antecedent))
    return result
