"""Head words, types, confidence and speakers against gold: `python benchmarks/entities.py $COREF_DATA test`.

Heads and types are scored on GUM's mentions that the model finds exactly; a mention has its cluster's type. A
third-person pronoun is right if its gold cluster has a mention with the span or the head of its representative.
Speakers are scored on LitBank's quotations by B³, where one that is missed or has no speaker stands alone.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

import spancoref
from coref_metric.coref_scores import score_corpus
from spancoref.data import Document, read_documents
from spancoref.data.litbank_layers import with_layers
from spancoref.english.lexicon import PRONOUNS
from spancoref.text.mention import Kind

CENTRES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)  # a pronoun counts for the nearest

Result = dict[str, Any]


def span_of(mention: dict[str, Any]) -> tuple[int, int]:
    return mention["first_word"], mention["last_word"]


def labels(document: Document, result: Result) -> Iterator[tuple[bool, bool]]:
    """Whether each matched mention's head and type are right."""
    offsets, heads, types = document.passage().offsets, document.heads or {}, document.types or {}
    for cluster in result["clusters"]:
        for mention in cluster["mentions"]:
            if (span := span_of(mention)) in heads:
                yield tuple(mention["head"]) == offsets[heads[span]], cluster["type"] == types[span]


def pronouns(document: Document, result: Result) -> Iterator[tuple[float, bool]]:
    """The confidence of each pronoun that is not its cluster's representative, and whether it is right."""
    offsets, entity_of = document.passage().offsets, document.entity_of
    by_head = {offsets[head]: entity_of[span] for span, head in sorted((document.heads or {}).items(), reverse=True)}
    for cluster in result["clusters"]:
        best = cluster["representative"]
        entity = entity_of.get(span_of(best), by_head.get(tuple(best["head"]), -1))
        for mention in cluster["mentions"]:
            if mention != best and PRONOUNS.get(mention["text"].lower(), 0) > Kind.SECOND:
                yield mention["confidence"], entity_of.get(span_of(mention)) == entity


def speakers(document: Document, result: Result) -> tuple[list[Any], list[Any]]:
    """The gold quotations, grouped by their gold speakers and by the model's."""
    passage, gold, predicted = document.passage(), {}, {}
    for span, speaker in (document.quotations or {}).items():
        start, end = passage.locate(span)
        found = next((q["speaker"] for q in result["quotations"] if q["start"] < end and start < q["end"]), None)
        gold.setdefault(document.entity_of.get(speaker, span), []).append(span)
        predicted.setdefault(span if found is None else found, []).append(span)
    return list(gold.values()), list(predicted.values())


def plot(rows: list[tuple[float, float, int]], path: Path) -> None:
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(figsize=(4.2, 4), layout="constrained")
    axes.plot([0, 1], [0, 1], color="0.7", linewidth=1)
    confidence, right, _ = zip(*rows, strict=True)
    axes.errorbar(confidence, right, [(p * (1 - p) / count) ** 0.5 for _, p, count in rows], marker="o", capsize=3)
    axes.set(xlabel="Confidence", ylabel="Share that is right, with its standard error", xlim=(0, 1), ylim=(0, 1))
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("split", choices=["dev", "test"])
    parser.add_argument("--model")
    parser.add_argument("--plot", type=Path, help="where to draw the confidence against the share that is right")
    args = parser.parse_args()
    model = spancoref.load(args.model)

    def predict(documents: list[Document], scheme: str) -> list[tuple[Document, Result]]:
        return [(d, model.predict(sentences=d.sentences, speakers=d.speakers, scheme=scheme)) for d in documents]

    gum = predict(read_documents(args.data / "gum" / args.split), "gum")
    heads, types = zip(*(verdict for pair in gum for verdict in labels(*pair)), strict=True)
    print(f"Of {len(heads)} matched mentions: heads {100 * fmean(heads):.1f}, types {100 * fmean(types):.1f}")

    cases = [(min(CENTRES, key=lambda c: abs(c - own)), own, right) for pair in gum for own, right in pronouns(*pair)]
    rows = []
    for centre, count in sorted(Counter(centre for centre, _, _ in cases).items()):
        confidence, right = (fmean(case[column] for case in cases if case[0] == centre) for column in (1, 2))
        print(f"Near {centre}: {count:4} pronouns, confidence {100 * confidence:.1f}, right {100 * right:.1f}")
        rows.append((confidence, right, count))
    if args.plot:
        plot(rows, args.plot)

    novels = [with_layers(d, args.data / "litbank_layers") for d in read_documents(args.data / "litbank" / args.split)]
    key, response = zip(*(speakers(*pair) for pair in predict(novels, "litbank")), strict=True)
    print(f"Speakers: B³ {score_corpus(references=key, predictions=response)['b_cubed_f1']:.1f}")


if __name__ == "__main__":
    main()
