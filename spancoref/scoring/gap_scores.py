"""GAP's scores: an F1 over the two names of each example, in all and by the pronoun's gender."""

from collections import defaultdict
from collections.abc import Sequence

from coref_metric.coref_scores import Counts

from ..data import Document
from ..data.gap import chosen_names
from ..english.lexicon import PRONOUNS
from ..text.mention import Kind

_GROUPS: dict[Kind | None, str] = {Kind.MASCULINE: "gap_masculine", Kind.FEMININE: "gap_feminine"}


def count_example(gold: Document, predicted: Document) -> Counts:
    question = gold.question
    assert question
    cluster = next(cluster for cluster in gold.clusters if question.pronoun in cluster)
    if predicted.question is not None and predicted.links is None:
        # A GAP file's labels are exact: one name may nest with the other.
        labels = next((own for own in predicted.clusters if question.pronoun in own), [])
        chosen = [name in labels for name in question.names]
    else:
        chosen = chosen_names(question, predicted.clusters)
    outcomes = [(name in cluster, choice) for name, choice in zip(question.names, chosen, strict=True)]
    counts = {"hits": outcomes.count((True, True)), "errors": sum(right != choice for right, choice in outcomes)}
    gender = _GROUPS.get(PRONOUNS.get(gold.words[question.pronoun[0]].lower()))
    return {f"{group}_{name}": count for group in ("gap", gender) if group for name, count in counts.items()}


def summarise_examples(documents: Sequence[Counts]) -> dict[str, float]:
    """Empty where none of the documents is a GAP example."""
    totals: Counts = defaultdict(float)
    for example in (counts for counts in documents if "gap_hits" in counts):
        for name, value in example.items():
            totals[name] += value
    if not totals:
        return {}
    scores = {}
    for group in ("gap", *_GROUPS.values()):
        hits = totals[f"{group}_hits"]
        scores[f"{group}_f1"] = 200 * hits / (2 * hits + totals[f"{group}_errors"]) if hits else 0.0
    masculine = scores["gap_masculine_f1"]
    return scores | {"gap_bias": scores["gap_feminine_f1"] / masculine if masculine else 0.0}
