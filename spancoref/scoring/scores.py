"""Score predicted documents against gold ones. Nothing here imports torch."""

import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from coref_metric.coref_scores import Counts, count_document, score_corpus, summarise
from coref_metric.mention_matching import check_match

from ..data import Document
from ..data.conll import name_and_part
from ..data.files import stem
from ..data.jsonlines import json_record
from ..errors import InputError
from .gap_scores import count_example, summarise_examples
from .matching import find_heads

Scores = dict[str, float]


def require_annotations(documents: Sequence[Document]) -> None:
    for document in documents:
        if not document.annotated:
            raise InputError(_unannotated(document), document.place)


def _unannotated(document: Document) -> str:
    if not (record := json_record(document)):
        return "has no coreference annotation"
    return f"has no `clusters`, only {', '.join(f'`{key}`' for key in record)}; write `[]` for a document that has none"


def match_documents(key: Sequence[Document], response: Sequence[Document]) -> list[Document]:
    """The response's documents in the key's order, checked to be the same texts."""
    key_by_id = _by_id(key)
    response = _under_ids_of(key_by_id, response)
    response_by_id = _by_id(response)
    for side, other, name in ((key, response_by_id, "response"), (response, key_by_id, "key")):
        for document in side:
            if document.id not in other:
                raise InputError(f"is not in the {name}", document.place)

    respelled = 0
    for gold in key:
        predicted = response_by_id[gold.id]
        if len(predicted.words) != len(gold.words):
            raise InputError(f"has {len(predicted.words)} words, and in the key {len(gold.words)}", predicted.place)
        respelled += sum(ours != theirs for ours, theirs in zip(gold.words, predicted.words, strict=True))
    if respelled:
        warnings.warn(
            f"{respelled} word(s) are spelled differently in key and response; scored by position.", stacklevel=2
        )
    return [response_by_id[gold.id] for gold in key]


def _under_ids_of(key: dict[str, Document], response: Sequence[Document]) -> list[Document]:
    """The response with the key's ids, if it has another system of naming all the same documents."""

    def underscored(id: str) -> str:  # e2e-coref and its successors call part 3 of a CoNLL document `name_3`
        return "{}_{}".format(*name_and_part(id))

    ours = [document.id for document in response]
    aliases = {underscored(id): id for id in key}
    namings = [ours, [aliases.get(id, id) for id in ours], list(map(underscored, ours))]
    unnamed = all(map(_named_after_file, response)) or all(map(_named_after_file, key.values()))
    if unnamed and [document.words for document in response] == [document.words for document in key.values()]:
        namings.append(list(key))
    ids = next((ids for ids in namings if all(id in key for id in ids)), ours)
    return [replace(document, id=id) for document, id in zip(response, ids, strict=True)]


def _named_after_file(document: Document) -> bool:
    """As the readers name a document that has no id."""
    return bool(document.source and re.fullmatch(rf"{re.escape(stem(document.source.path))}(-\d+)?", document.id))


def _by_id(documents: Sequence[Document]) -> dict[str, Document]:
    by_id: dict[str, Document] = {}
    for document in documents:
        if by_id.setdefault(document.id, document) is not document:
            raise InputError(f"has the same id as {by_id[document.id].place}", document.place)
    return by_id


def score_documents(
    key: Sequence[Document],
    response: Sequence[Document],
    keep_singletons: bool = True,
    compute: Callable[..., Scores] = score_corpus,
    match: str = "exact",
) -> Scores:
    """GAP's scores for GAP examples and the cluster scores for all others, each pair of documents in turn."""
    require_annotations([*key, *response])
    pairs = list(zip(key, response, strict=True))
    scores = {}
    if rows := [_inputs(gold, predicted, match) for gold, predicted in pairs if gold.question is None]:
        names = ("references", "predictions", "antecedents", "reference_heads", "prediction_heads")
        columns = zip(names, zip(*rows, strict=True), strict=True)
        given = {name: list(column) for name, column in columns if None not in column}
        scores = compute(**given, keep_singletons=keep_singletons, match=match)
    return scores | summarise_examples([count_example(*pair) for pair in pairs if pair[0].question])


def count_documents(
    key: Sequence[Document], response: Sequence[Document], keep_singletons: bool = True, match: str = "exact"
) -> list[Counts]:
    """Each document's share in the scores, which `summarise_counts` adds up."""
    require_annotations([*key, *response])
    counts = []
    for gold, predicted in zip(key, response, strict=True):
        if gold.question:
            counts.append(count_example(gold, predicted))
        else:
            reference, prediction, links, *heads = _inputs(gold, predicted, match)
            counts.append(count_document(reference, prediction, links, keep_singletons, match, *heads))
    return counts


def summarise_counts(counts: Sequence[Counts]) -> Scores:
    clustered = [document for document in counts if "mention_key" in document]
    return (summarise(clustered) if clustered else {}) | summarise_examples(counts)


def _inputs(gold: Document, predicted: Document, match: str) -> tuple[Any, ...]:
    """Both sides' clusters, the predicted links and both sides' heads, as the metric takes them."""
    heads: list[Any] = [None, None]
    if check_match(match) != "exact":
        sides = zip((gold, predicted), find_heads(gold, predicted), strict=True)
        heads = [[[head_of[span] for span in cluster] for cluster in side.clusters] for side, head_of in sides]
    return gold.clusters, predicted.clusters, predicted.links, *heads


def format_scores(scores: Scores) -> str:
    """A table of precision, recall and F1, then the single figures."""
    metrics = [name.removesuffix("_recall") for name in scores if name.endswith("_recall")]
    columns = ("precision", "recall", "f1")
    lines = [f"{'':<24}" + "".join(f"{column:>10}" for column in columns)] if metrics else []
    lines += [f"{metric:<24}" + "".join(f"{scores[f'{metric}_{c}']:>10.2f}" for c in columns) for metric in metrics]
    tabled = {f"{metric}_{column}" for metric in metrics for column in columns}
    lines += [f"{name:<44}{value:>10.2f}" for name, value in scores.items() if name not in tabled]
    return "\n".join(lines)
