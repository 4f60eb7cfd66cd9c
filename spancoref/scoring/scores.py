"""Score predicted documents against gold ones. Nothing here imports torch."""

import warnings
from collections import Counter
from collections.abc import Callable, Sequence

from coref_metric.coref_scores import score_corpus

from ..data import Document
from ..data.gap import chosen_names
from ..english.lexicon import PRONOUNS
from ..errors import InputError
from ..text.mention import Kind

Scores = dict[str, float]


def require_annotations(documents: Sequence[Document]) -> None:
    for document in documents:
        if not document.annotated:
            raise InputError("has no `clusters`; write `[]` for a document that has none", document.place)


def match_documents(key: Sequence[Document], response: Sequence[Document]) -> list[Document]:
    """The response's documents in the key's order, checked to be the same texts."""
    key_by_id, response_by_id = _by_id(key), _by_id(response)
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
) -> Scores:
    """GAP's scores for GAP examples and the cluster scores for all others, each pair of documents in turn."""
    require_annotations([*key, *response])
    pairs = list(zip(key, response, strict=True))
    scores = {}
    if clustered := [(gold, predicted) for gold, predicted in pairs if gold.question is None]:
        links = [predicted.links for _, predicted in clustered]
        scores = compute(
            references=[gold.clusters for gold, _ in clustered],
            predictions=[predicted.clusters for _, predicted in clustered],
            antecedents=None if None in links else links,
            keep_singletons=keep_singletons,
        )
    if len(clustered) < len(pairs):
        scores.update(_score_gap(pairs))
    return scores


def _score_gap(pairs: Sequence[tuple[Document, Document]]) -> Scores:
    outcomes: Counter[tuple[Kind | None, bool, bool]] = Counter()  # (the pronoun's gender, right, chosen)
    for gold, predicted in pairs:
        if question := gold.question:
            gender = PRONOUNS.get(gold.words[question.pronoun[0]].lower())
            cluster = next(cluster for cluster in gold.clusters if question.pronoun in cluster)
            # A GAP file's labels are exact: one name may nest with the other.
            labels = next((c for c in predicted.clusters if question.pronoun in c), [])
            labelled = predicted.question is not None and predicted.links is None
            chosen = [n in labels for n in question.names] if labelled else chosen_names(question, predicted.clusters)
            outcomes.update(
                (gender, name in cluster, choice) for name, choice in zip(question.names, chosen, strict=True)
            )

    def f1(*genders: Kind | None) -> float:
        hits = sum(outcomes[gender, True, True] for gender in genders)
        errors = sum(outcomes[gender, True, False] + outcomes[gender, False, True] for gender in genders)
        return 200 * hits / (2 * hits + errors) if hits else 0.0

    masculine, feminine = f1(Kind.MASCULINE), f1(Kind.FEMININE)
    return {
        "gap_f1": f1(*{gender for gender, _, _ in outcomes}),
        "gap_masculine_f1": masculine,
        "gap_feminine_f1": feminine,
        "gap_bias": feminine / masculine if masculine else 0.0,
    }


def format_scores(scores: Scores) -> str:
    """A table of precision, recall and F1, then the single figures."""
    metrics = [name.removesuffix("_recall") for name in scores if name.endswith("_recall")]
    columns = ("precision", "recall", "f1")
    lines = [f"{'':<24}" + "".join(f"{column:>10}" for column in columns)] if metrics else []
    lines += [f"{metric:<24}" + "".join(f"{scores[f'{metric}_{c}']:>10.2f}" for c in columns) for metric in metrics]
    tabled = {f"{metric}_{column}" for metric in metrics for column in columns}
    lines += [f"{name:<44}{value:>10.2f}" for name, value in scores.items() if name not in tabled]
    return "\n".join(lines)
